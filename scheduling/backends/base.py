from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from datetime import date, datetime
from typing import Protocol

from django.utils import timezone
from django.utils.translation import gettext as _

from common.errors import Refusal
from scheduling.availability.need import Need, Slot
from scheduling.availability.rules import last_bookable_day, providers_of
from scheduling.models import Appointment, HealthPlan, Location, Professional, Service, WorkingHours
from scheduling.models.catalog import not_over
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

    def locations_for(self, service: Service, plan: HealthPlan | None, professional_id: int | None) -> list[Location]:
        """The units at which someone offers it."""
        people = providers_of(service, plan)
        places = self._places(service, people.filter(pk=professional_id) if professional_id else people)
        return list(Location.objects.filter(pk__in={location for _person, location in places}))

    def working_at(
        self, location: Location | None, service: Service, people: Iterable[Professional]
    ) -> list[Professional]:
        places = self._places(service, people) if location else set()
        return [person for person in people if location is None or (person.pk, location.pk) in places]

    def _places(self, service: Service, people: Iterable[Professional]) -> set[tuple[int, int]]:
        """Where these people offer the service: pairs of a professional's id and a location's."""
        hours = WorkingHours.objects.filter(not_over(timezone.localdate()), professional__in=people)
        return {
            (each.professional_id, each.location_id) for each in hours if each.location_id and each.is_for(service.pk)
        }

    @abstractmethod
    def hold(self, need: Need, slot: Slot, until: datetime, **owner: object) -> None:
        """Keep a free time for the patient who is deciding, if this agenda can."""

    @abstractmethod
    def book(self, need: Need, professional: Professional, starts_at: datetime) -> Slot: ...

    @abstractmethod
    def move(self, need: Need, professional: Professional, starts_at: datetime) -> Slot:
        """Give `need.moving` this time."""

    @abstractmethod
    def cancel(self, appointment: Appointment, *, by_clinic: bool) -> None: ...

    def confirm(self, appointment: Appointment) -> None:  # noqa: B027
        """The patient will come. An agenda that wants to know is told later, so that it cannot fail the patient."""

    def copy(self, need: Need, professional: Professional, starts_at: datetime, remote_id: str) -> Slot:
        """The slot of a visit that the other system booked by itself."""
        raise Refusal(_("This clinic has no outside agenda."), field="remote_id")
