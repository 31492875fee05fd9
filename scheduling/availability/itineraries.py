"""Times at which several procedures fit one after another, in one unit, with the shortest wait."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property
from itertools import pairwise
from operator import attrgetter

from django.utils import timezone

from scheduling.availability.need import Need, Slot
from scheduling.backends.base import Agenda, Times
from scheduling.errors import TimeRefused
from scheduling.models import Professional
from tenants.clinics.hours import DAY, day_start, days_between

MOST_PROCEDURES = 5
# Between one procedure and the next.
LONGEST_WAIT = timedelta(hours=1)
NO_WAIT = timedelta(0)
START = attrgetter("starts_at")

Stop = tuple[Need, Slot]


@dataclass(frozen=True)
class Itinerary:
    # In order of time.
    stops: tuple[Stop, ...]
    # The wait that another time might avoid. The cleaning of a room that is used twice is no part of it.
    wait: timedelta = NO_WAIT

    @cached_property
    def slots(self) -> list[Slot]:
        return [slot for _need, slot in self.stops]

    @property
    def starts_at(self) -> datetime:
        return self.stops[0][1].starts_at

    @property
    def ends_at(self) -> datetime:
        return self.stops[-1][1].ends_at

    @property
    def minutes_between(self) -> int:
        gaps = (later.starts_at - earlier.ends_at for earlier, later in pairwise(self.slots))
        return sum(gaps, NO_WAIT) // timedelta(minutes=1)

    @cached_property
    def cost(self) -> tuple[timedelta, int]:
        return self.wait, len({slot.professional.pk for slot in self.slots})


class _Procedure:
    """One need's free times."""

    def __init__(self, need: Need, times: Times) -> None:
        self.need, self.times = need, times
        self.slots = list(times)
        self.starts = list(map(START, self.slots))
        self._earliest: dict[tuple[datetime, int | None], list[Slot]] = {}

    def between(self, start: datetime, end: datetime) -> list[Slot]:
        return self.slots[bisect_left(self.starts, start) : bisect_left(self.starts, end)]

    def earliest_from(self, ready: datetime, before: Slot) -> list[Slot]:
        """The slots that start soonest from `ready` on, in the unit of the slot `before`."""
        key = ready, before.location.pk if before.location else None
        if key not in self._earliest:
            self._earliest[key] = self._find_earliest(ready, before)
        return self._earliest[key]

    def _find_earliest(self, ready: datetime, before: Slot) -> list[Slot]:
        step = self.need.service.step
        near = self.between(ready - step, ready + max(step, LONGEST_WAIT + timedelta.resolution))
        near = [slot for slot in near if slot.location == before.location]
        ahead = [slot for slot in near if ready <= slot.starts_at <= ready + LONGEST_WAIT]
        if not (ahead and ahead[0].starts_at == ready):
            # Straight after the other procedure may be free too, although it falls between the offered times.
            people = dict.fromkeys(slot.professional for slot in near if slot.starts_at < ready + step)
            ahead = [slot for slot in self._at(ready, people) if slot.location == before.location] or ahead
        return [slot for slot in ahead if slot.starts_at == ahead[0].starts_at]

    def _at(self, start: datetime, people: dict[Professional, None]) -> Iterator[Slot]:
        for person in people:
            with suppress(TimeRefused):
                yield self.times.at(person, start)


def find_itineraries(
    agenda: Agenda,
    needs: Sequence[Need],
    first_day: date,
    last_day: date,
    *,
    may_start: Callable[[datetime], bool] = lambda start: True,
    suits: Callable[[Itinerary], bool] = lambda itinerary: True,
) -> Iterator[Itinerary]:
    """Earliest first, and one straight after another, as a single service's times are. Of those that overlap, the one
    with the shortest wait is given and, at equal waits, the one with fewest professionals."""
    procedures = [_Procedure(need, agenda.find_times(need, first_day, last_day)) for need in needs]
    if not all(each.slots for each in procedures):
        return
    scarcest = min(procedures, key=lambda each: len(each.slots)).starts
    for day in days_between(timezone.localdate(scarcest[0]), timezone.localdate(scarcest[-1])):
        best: Itinerary | None = None
        for start, openers in _openers_on(day, procedures):
            if best and start >= best.ends_at:
                yield best
                best = None
            if (best is None or best.wait) and may_start(start):
                found = min(filter(suits, _starting_with(openers, procedures)), key=attrgetter("cost"), default=None)
                best = found if found and (best is None or found.cost < best.cost) else best
        if best:
            yield best


def itinerary_at(
    agenda: Agenda, needs: Sequence[Need], starts_at: datetime, suits: Callable[[Itinerary], bool] = lambda each: True
) -> Itinerary | None:
    day = timezone.localdate(starts_at)
    return next(find_itineraries(agenda, needs, day, day, may_start=starts_at.__eq__, suits=suits), None)


Opener = tuple[_Procedure, Slot]


def _openers_on(day: date, procedures: list[_Procedure]) -> list[tuple[datetime, list[Opener]]]:
    """By start, each free time of each procedure. None if one of them has no time that day."""
    span = day_start(day), day_start(day + DAY)
    of_the_day = [(each, each.between(*span)) for each in procedures]
    by_start = defaultdict(list)
    for procedure, slots in of_the_day if all(slots for _each, slots in of_the_day) else ():
        for slot in slots:
            by_start[slot.starts_at].append((procedure, slot))
    return sorted(by_start.items(), key=lambda pair: pair[0])


def _starting_with(openers: list[Opener], procedures: list[_Procedure]) -> Iterator[Itinerary]:
    for first, slot in openers:
        yield from _completed(((first.need, slot),), NO_WAIT, [each for each in procedures if each is not first])


def _completed(stops: tuple[Stop, ...], wait: timedelta, rest: list[_Procedure]) -> Iterator[Itinerary]:
    """In every order of the rest."""
    if not rest:
        yield Itinerary(stops, wait)
    for procedure in rest:
        if following := _following(stops, procedure):
            slot, more = following
            others = [each for each in rest if each is not procedure]
            yield from _completed((*stops, (procedure.need, slot)), wait + more, others)


def _following(stops: tuple[Stop, ...], procedure: _Procedure) -> tuple[Slot, timedelta] | None:
    """The procedure's next slot, with the last one's professional if they are as soon as any, and the wait for it."""
    last = stops[-1][1]
    ready = last.ends_at
    while slots := procedure.earliest_from(ready, last):
        slot = next((each for each in slots if each.professional.pk == last.professional.pk), slots[0])
        cleaned = [done.ends_at + room.cleaning for room in slot.rooms for _need, done in stops if room in done.rooms]
        if not cleaned or max(cleaned) <= slot.starts_at:
            return slot, slot.starts_at - ready
        ready = max(cleaned)
    return None
