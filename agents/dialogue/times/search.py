"""Free times for one patient, or for several who come one after another."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import cached_property
from itertools import groupby
from typing import ClassVar, Self

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from agents.dialogue.requests import Request
from channels_app.models import Chat
from common.errors import Refusal
from scheduling.availability.need import Need, Slot
from scheduling.availability.rules import last_bookable_day
from scheduling.availability.timelines import Taken, Timeline
from scheduling.backends import agenda_for
from scheduling.backends.base import Agenda, Times
from scheduling.booking.queries import list_upcoming_appointments
from scheduling.booking.reservations import lock_whole_agenda, release_holds
from scheduling.models import Policy
from tenants.clinics.hours import DAY

# The calendar is read a fortnight at a time, because most offers need only its first days.
FORTNIGHT = timedelta(days=14)
# The times of the chat's earlier requests. The contact's own holds block nothing, so the search itself avoids them.
Held = Sequence[tuple[Need, Slot]]
MayStart = Callable[[datetime], bool]


def any_time(start: datetime) -> bool:
    return True


@dataclass(frozen=True)
class Search:
    chat: Chat
    needs: tuple[Need, ...]
    held: Held = ()
    is_a_trip: ClassVar[bool] = False

    @property
    def need(self) -> Need:
        return self.needs[0]

    @property
    def has_companions(self) -> bool:
        return len(self.needs) > 1

    @property
    def what(self) -> str:
        return self.need.service.name

    def notes(self, slot: Slot) -> list[str]:
        """What is said beside an offered time."""
        notes = slot.professional, slot.location, slot.places_left and _("in order of arrival")
        return [str(note) for note in notes if note]

    def choosing(self, request: Request, slot: Slot) -> Request:
        """With what comes with that time."""
        return request.but(professional=slot.professional.pk)

    @cached_property
    def agenda(self) -> Agenda:
        return agenda_for(self.need.moving)

    def alone(self) -> Self:
        return replace(self, needs=self.needs[:1])

    def with_anyone(self) -> Self:
        return replace(self, needs=tuple(replace(need, professional=None) for need in self.needs))

    def slots(
        self, first_day: date | None = None, last_day: date | None = None, may_start: MayStart = any_time
    ) -> Iterator[Slot]:
        return (run[0] for run in self._runs(first_day, last_day) if may_start(run[0].starts_at))

    def fortnights(self, first_day: date | None, last_day: date | None) -> Iterator[tuple[date, date]]:
        day, last_day = max(first_day or date.min, timezone.localdate()), min(last_day or date.max, last_bookable_day())
        while day <= last_day:
            yield day, min(last_day, day + FORTNIGHT)
            day += FORTNIGHT + DAY

    def run_at(self, starts_at: datetime) -> list[Slot] | None:
        day = timezone.localdate(starts_at)
        return next((run for run in self._runs(day, day) if run[0].starts_at == starts_at), None)

    @transaction.atomic
    def hold(self, run: list[Slot]) -> None:
        """Hold these times in place of the contact's earlier holds: a contact holds one proposal's times at most."""
        if not self.held:
            release_holds(self.chat.contact)
        if self.is_a_trip:
            lock_whole_agenda()
        until = timezone.now() + timedelta(minutes=Policy.current().hold_minutes)
        for need, slot in sorted(zip(self.needs, run, strict=True), key=lambda stop: stop[1].starts_at):
            self.agenda.hold(need, slot, until)

    def _runs(self, first_day: date | None, last_day: date | None) -> Iterator[list[Slot]]:
        """A run of back-to-back slots for each free time, with the first professional who has it."""
        moving = self.need.moving
        current = (moving.starts_at, moving.professional) if moving and moving.is_active else None
        for days in self.fortnights(first_day, last_day):
            first, *others = (self.agenda.find_times(need, *days) for need in self.needs)
            slots = (slot for slot in first if (slot.starts_at, slot.professional) != current)
            runs = filter(None, (_run_from(slot, others) for slot in slots))
            runs = filter(self.suits_everyone, runs)
            yield from (next(same) for _start, same in groupby(runs, lambda run: run[0].starts_at))

    def suits_everyone(self, run: list[Slot]) -> bool:
        """Nobody can be with two professionals at once. A block in order of arrival leaves time for other visits."""
        if any(_clash(need, slot, *other) for need, slot in zip(self.needs, run, strict=True) for other in self.held):
            return False
        return all(
            slot.places_left or elsewhere.is_free(slot.starts_at, slot.ends_at)
            for slot, elsewhere in zip(run, self._other_appointments, strict=True)
        )

    @cached_property
    def _other_appointments(self) -> list[Timeline]:
        ahead = list_upcoming_appointments(self.chat.contact)
        moving = [*(need.moving for need in self.needs), *(need.moving for need, _slot in self.held)]
        others = [each for each in ahead if not each.in_arrival_order and each not in moving]
        return [
            Timeline(
                Taken(appointment.starts_at, appointment.ends_at)
                for appointment in others
                if appointment.patient == need.patient
            )
            for need in self.needs
        ]


def _clash(need: Need, slot: Slot, other_need: Need, other: Slot) -> bool:
    shared = set(slot.rooms) & set(other.rooms)
    ends, other_ends = (slot.next_start, other.next_start) if shared else (slot.ends_at, other.ends_at)
    if slot.places_left or other.places_left or slot.starts_at >= other_ends or other.starts_at >= ends:
        return False
    return bool(shared) or slot.professional == other.professional or str(need.patient) == str(other_need.patient)


def _run_from(first: Slot, companions: list[Times]) -> list[Slot] | None:
    if 0 < first.places_left <= len(companions):
        return None
    run = [first]
    for times in companions:
        try:
            run.append(times.at(first.professional, run[-1].next_start))
        except Refusal:
            return None
    return run
