"""What a row of a file says, and what came of it."""

from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from enum import StrEnum

from django.utils import timezone

from common.text import fold
from scheduling.models import Appointment, Professional, Service
from scheduling.models.appointment import EXPECTED


class Outcome(StrEnum):
    NEW = "new"
    KNOWN = "known"
    UPDATED = "updated"


@dataclass
class VisitRow:
    starts_at: datetime
    minutes: int | None
    professional: Professional
    service: Service
    status: str
    notes: str
    external_id: str

    @property
    def is_cancelled(self) -> bool:
        return self.status == Appointment.Status.CANCELLED

    @property
    def takes_time(self) -> bool:
        """History is only recorded. A visit that is still to come must fit the agenda."""
        return self.status in EXPECTED and self.starts_at > timezone.now()

    @property
    def length(self) -> timedelta:
        return timedelta(minutes=self.minutes or self.service.duration_minutes)


@dataclass
class Record:
    sheet: str
    line: int
    # With the given name first, and as the file has it.
    name: str = ""
    written_name: str = ""
    phone: str = ""
    birth_date: date | None = None
    plan: str = ""
    external_id: str = ""
    # The rest of the record, as it is stored, by the key of a `Detail` or by "notes".
    details: dict[str, str] = field(default_factory=dict)
    labels: tuple[str, ...] = ()
    visit: VisitRow | None = None
    problem: str = ""

    # Set when it is saved.
    outcome: Outcome = Outcome.KNOWN
    adds_a_patient: bool = False
    note: str = ""

    @property
    def cpf(self) -> str:
        return self.details.get("cpf", "")

    def add_note(self, text: str) -> None:
        self.note = self.note if text in self.note else f"{self.note} {text}".strip()

    @property
    def folded_name(self) -> str:
        return fold(self.name)
