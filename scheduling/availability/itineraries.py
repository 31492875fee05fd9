"""Times at which several procedures fit one after another, in one unit, with the shortest wait."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cache, cached_property
from itertools import combinations, count, pairwise
from operator import attrgetter, itemgetter

from django.utils import timezone

from scheduling.availability.need import Need, Slot
from scheduling.backends.base import Agenda, Times
from scheduling.errors import TimeRefused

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
    """One need's free times on one day, in one unit."""

    def __init__(self, need: Need, times: Times, slots: list[Slot]) -> None:
        self.need, self.times, self.slots = need, times, slots
        self.step, self.starts = need.service.step, list(map(START, slots))
        self.earliest_from = cache(self._earliest_from)

    def _earliest_from(self, ready: datetime) -> list[Slot]:
        """The slots that start soonest from `ready` on."""
        following = bisect_left(self.starts, ready)
        start = self.starts[following] if following < len(self.starts) else None
        if start != ready and (between := list(self._between_the_steps(ready))):
            return between
        if start is None or start - ready > LONGEST_WAIT:
            return []
        return self.slots[following : bisect_right(self.starts, start)]

    def _between_the_steps(self, start: datetime) -> Iterator[Slot]:
        """Straight after another procedure may be free too, for whoever has an offered time close by."""
        near = self.slots[bisect_right(self.starts, start - self.step) : bisect_left(self.starts, start + self.step)]
        for person in {slot.professional.pk: slot.professional for slot in near}.values():
            with suppress(TimeRefused):
                slot = self.times.at(person, start)
                if slot.location == near[0].location:
                    yield slot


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
    for units in _days_with_room_for_all(agenda, needs, first_day, last_day):
        best: Itinerary | None = None
        for start, openers in _openers_in(units):
            if best and start >= best.ends_at:
                yield best
                best = None
            if (best is None or best.wait) and may_start(start):
                best = _better_than(best, openers, suits)
        if best:
            yield best


def itinerary_at(
    agenda: Agenda, needs: Sequence[Need], starts_at: datetime, suits: Callable[[Itinerary], bool] = lambda each: True
) -> Itinerary | None:
    day = timezone.localdate(starts_at)
    return next(find_itineraries(agenda, needs, day, day, may_start=starts_at.__eq__, suits=suits), None)


@dataclass(frozen=True)
class _Unit:
    """What one unit has free on one day."""

    procedures: list[_Procedure]

    @cached_property
    def fewest_professionals(self) -> int:
        able = [{slot.professional.pk for slot in each.slots} for each in self.procedures]
        teams = (team for size in count(1) for team in combinations(set().union(*able), size))
        return len(next(team for team in teams if not any(each.isdisjoint(team) for each in able)))


# A procedure that may come first, at one of its free times.
Opener = tuple[_Unit, _Procedure, Slot]


def _days_with_room_for_all(agenda: Agenda, needs: Sequence[Need], *days: date) -> Iterator[list[_Unit]]:
    zone, found = timezone.get_current_timezone(), [agenda.find_times(need, *days) for need in needs]
    free: dict[date, dict[int | None, list[list[Slot]]]] = defaultdict(lambda: defaultdict(lambda: [[] for _ in needs]))
    for place, times in enumerate(found):
        for slot in times:
            free[slot.starts_at.astimezone(zone).date()][slot.location.pk if slot.location else None][place].append(
                slot
            )
    for day in sorted(free):
        yield [_Unit(list(map(_Procedure, needs, found, slots))) for slots in free[day].values() if all(slots)]


def _openers_in(units: list[_Unit]) -> list[tuple[datetime, list[Opener]]]:
    by_start = defaultdict(list)
    for unit in units:
        for procedure in unit.procedures:
            for slot in procedure.slots:
                by_start[slot.starts_at].append((unit, procedure, slot))
    return sorted(by_start.items(), key=itemgetter(0))


def _better_than(best: Itinerary | None, openers: list[Opener], suits: Callable[[Itinerary], bool]) -> Itinerary | None:
    """The best itinerary that one of these opens, if it beats `best`."""
    for unit, first, slot in openers:
        rest = [each for each in unit.procedures if each is not first]
        for found in _completed(((first.need, slot),), NO_WAIT, rest, best.wait if best else timedelta.max):
            if (best is None or found.cost < best.cost) and suits(found):
                best = found
                if found.cost == (NO_WAIT, unit.fewest_professionals):
                    return best
    return best


def _completed(
    stops: tuple[Stop, ...], wait: timedelta, rest: list[_Procedure], most: timedelta
) -> Iterator[Itinerary]:
    """In every order of the rest that waits no more than `most`."""
    if not rest:
        yield Itinerary(stops, wait)
    for procedure in rest:
        slot, more = _following(stops, procedure)
        if slot and wait + more <= most:
            others = [each for each in rest if each is not procedure]
            yield from _completed((*stops, (procedure.need, slot)), wait + more, others, most)


def _following(stops: tuple[Stop, ...], procedure: _Procedure) -> tuple[Slot | None, timedelta]:
    """The procedure's next slot, with the last one's professional if they are as soon as any, and the wait for it."""
    last = stops[-1][1]
    ready = last.ends_at
    while slots := procedure.earliest_from(ready):
        slot = next((each for each in slots if each.professional.pk == last.professional.pk), slots[0])
        cleaned = [done.ends_at + room.cleaning for room in slot.rooms for _need, done in stops if room in done.rooms]
        if not cleaned or max(cleaned) <= slot.starts_at:
            return slot, slot.starts_at - ready
        ready = max(cleaned)
    return None, NO_WAIT
