from abc import ABC, abstractmethod
from collections.abc import Iterator
from datetime import date, datetime
from typing import Protocol

from django.utils import timezone
from django.utils.translation import gettext as _

from common.errors import Refusal
from scheduling.availability.need import Need, Slot
from scheduling.availability.rules import last_bookable_day
from scheduling.models import Appointment, Professional
from tenants.clinics.hours import DAY


class Times(Protocol):
    def __iter__(self) -> Iterator[Slot]:
        """Earliest first."""

    def at(self, person: Professional, starts_at: datetime) -> Slot:
        """The slot at this time. If it cannot be booked, a Refusal says why."""


class Agenda(ABC):
    """All that the rest of Balcão asks of an agenda. The writes run inside the caller's transaction."""

    # Whether its free times follow the working hours that are entered here.
    keeps_our_hours = False
    # Whether a write is undone with the caller's transaction.
    rolls_back = False

    def find_times(self, need: Need, first_day: date, last_day: date) -> Times:
        """Free times on these local dates, as far as they lie between today and the horizon."""
        today, horizon = timezone.localdate(), last_bookable_day()
        if first_day > horizon or last_day < today:
            first_day, last_day = today + DAY, today
        return self._times(need, max(first_day, today), min(last_day, horizon))

    @abstractmethod
    def _times(self, need: Need, first_day: date, last_day: date) -> Times: ...

    @abstractmethod
    def hold(self, need: Need, slot: Slot, until: datetime, **owner: object) -> None:
        """Keep a free time for the patient who is deciding, if this agenda can."""

    @abstractmethod
    def book(self, need: Need, professional: Professional, starts_at: datetime) -> Slot: ...

    @abstractmethod
    def move(self, need: Need, professional: Professional, starts_at: datetime) -> Slot:
        """Give `need.moving` this time."""

    @abstractmethod
    def cancel(self, appointment: Appointment) -> None: ...

    def copy(self, need: Need, professional: Professional, starts_at: datetime, remote_id: str) -> Slot:
        """The slot of a visit that the other system booked by itself."""
        raise Refusal(_("This clinic has no outside agenda."), field="remote_id")
