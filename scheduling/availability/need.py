"""What someone wants to book, and a time that would do."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any, Literal, NamedTuple, Self

from channels_app.models import Contact
from scheduling.models import Appointment, HealthPlan, Location, Patient, Professional, Resource, Service

# How a visit is paid for: by this plan, privately (None), or as the patient's record says.
Payer = HealthPlan | Literal["on file"] | None
ON_FILE: Literal["on file"] = "on file"
NEVER_HAPPENED = [Appointment.Status.CANCELLED, Appointment.Status.NO_SHOW]


@dataclass(frozen=True)
class Need:
    service: Service
    patient: Patient | None = None
    professional: Professional | None = None
    location: Location | None = None
    plan: HealthPlan | None = None
    is_first_visit: bool = False
    # Only a patient who books for themselves owes notice.
    by_patient: bool = False
    moving: Appointment | None = None
    overbooks: bool = False
    # The ids of further visits that give up their time in the same step as `moving`.
    leaving: tuple[int, ...] = ()
    # A price that was agreed in place of the catalog's.
    price: Decimal | None = None

    @classmethod
    def of(
        cls, service: Service, patient: Patient, *, payer: Payer = ON_FILE, first_visit: bool | None = None, **rest: Any
    ) -> Self:
        """`patient` may be someone who is not on file yet."""
        on_file = patient.health_plan if patient.health_plan and patient.health_plan.active else None
        is_first = _is_new(patient) if first_visit is None else first_visit
        return cls(service, patient, plan=on_file if payer == ON_FILE else payer, is_first_visit=is_first, **rest)

    @classmethod
    def to_move(cls, appointment: Appointment, **rest: Any) -> Self:
        same: dict[str, Any] = {"plan": appointment.health_plan, "is_first_visit": appointment.is_first_visit}
        return cls(appointment.service, appointment.patient, moving=appointment, **same, **rest)

    @property
    def duration(self) -> timedelta:
        first_visit_minutes = self.service.first_visit_minutes if self.is_first_visit else None
        return timedelta(minutes=first_visit_minutes or self.service.duration_minutes)

    def age_on(self, day: date) -> int | None:
        """The patient's whole years on that day, if the birth date is known."""
        born = self.patient.birth_date if self.patient else None
        return max(day.year - born.year - ((day.month, day.day) < (born.month, born.day)), 0) if born else None

    @property
    def holder(self) -> Contact | None:
        """The contact whose own holds do not block this need."""
        return self.patient.contact if self.patient else None


def _is_new(patient: Patient) -> bool:
    return not (
        patient.seen_before or (patient.pk and patient.appointments.exclude(status__in=NEVER_HAPPENED).exists())
    )


class Slot(NamedTuple):
    professional: Professional
    starts_at: datetime
    ends_at: datetime
    location: Location | None = None
    rooms: tuple[Resource, ...] = ()
    seat: int | None = 0
    # Above zero in a block that is seen in order of arrival.
    places_left: int = 0
    # Set once another system's agenda has booked it.
    remote_id: str = ""
    remote_status: str = ""

    @property
    def next_start(self) -> datetime:
        """When a companion would be seen."""
        if self.places_left:
            return self.starts_at
        return self.ends_at + max((room.cleaning for room in self.rooms), default=timedelta(0))
