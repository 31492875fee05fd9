"""What already takes up the time of professionals and rooms, read once for a span of days."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from functools import cache
from operator import itemgetter
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from scheduling.availability.need import Need
from scheduling.calendars.busy import busy_intervals
from scheduling.models import Appointment, Professional, Reservation, TimeOff
from scheduling.models.appointment import TRIAL
from tenants.models.compiled import compiled

Interval = tuple[datetime, datetime]
AS_TEXT = [Cast(name, TextField()) for name in ("starts_at", "ends_at")]


class Taken(NamedTuple):
    starts_at: datetime
    ends_at: datetime
    seat: int | None = None
    professional_id: int | None = None
    is_time_off: bool = False


class Timeline:
    def __init__(self, taken: Iterable[Taken] = ()) -> None:
        self.taken = sorted(taken, key=itemgetter(0))
        # Overlapping intervals are merged, so that each check is one binary search.
        self._starts: list[datetime] = []
        self._ends: list[datetime] = []
        for start, end in map(itemgetter(0, 1), self.taken):
            if self._ends and start <= self._ends[-1]:
                self._ends[-1] = max(self._ends[-1], end)
            else:
                self._starts.append(start)
                self._ends.append(end)

    def is_free(self, start: datetime, end: datetime) -> bool:
        following = bisect_right(self._ends, start)
        return following == len(self._ends) or self._starts[following] >= end

    def taken_between(self, start: datetime, end: datetime) -> timedelta:
        overlapping = range(bisect_right(self._ends, start), bisect_left(self._starts, end))
        return sum((min(self._ends[at], end) - max(self._starts[at], start) for at in overlapping), timedelta(0))

    def during(self, start: datetime, end: datetime) -> list[Taken]:
        return [item for item in self.taken if item.starts_at < end and start < item.ends_at]


@compiled
def _reservations(
    resources: list[str], start: datetime, end: datetime, now: datetime, holder_id: int | None, leaving: list[int]
) -> QuerySet[Reservation, tuple[Any, ...]]:
    rows = Reservation.objects.filter(
        Q(held_until=None) | Q(held_until__gt=now), resource__in=resources, ends_at__gt=start, starts_at__lt=end
    )
    if holder_id:
        rows = rows.exclude(held_for=holder_id)
    if leaving:
        rows = rows.exclude(appointment__pk__in=leaving)
    return rows.values_list("resource", *AS_TEXT, "seat", "professional")


def reserved(resources: list[str], span: Interval, need: Need) -> dict[str, Timeline]:
    """All reservations but lapsed holds, the asker's own holds and the appointments being moved.

    Those of Try it count only against another trial.
    """
    leaving = [need.moving.pk, *need.leaving] if need.moving else list(need.leaving)
    of_trials = [TRIAL + resource for resource in resources] if need.holder and need.holder.is_test else []
    names = [*resources, *of_trials]
    rows = _reservations(names, *span, timezone.now(), need.holder.pk if need.holder else None, leaving)
    # Thousands of rows share few distinct times, and the ORM would convert each one anew.
    moment = cache(lambda text: datetime.fromisoformat(text).replace(tzinfo=UTC))
    taken = defaultdict(list)
    for resource, start, end, seat, professional_id in rows:
        taken[resource].append(Taken(moment(start), moment(end), seat, professional_id))
    return {resource: Timeline(taken[resource] + taken[TRIAL + resource]) for resource in resources}


@compiled
def _time_off(professional_ids: list[int], start: datetime, end: datetime) -> QuerySet[TimeOff, tuple[Any, ...]]:
    time_off = TimeOff.objects.filter(professional__pk__in=professional_ids, ends_at__gt=start, starts_at__lt=end)
    return time_off.values_list("professional", "starts_at", "ends_at")


def away(
    professionals: Sequence[Professional], span: Interval, moving: Appointment | None = None
) -> dict[int, Timeline]:
    taken = defaultdict(list)
    for professional_id, start, end in _time_off([person.pk for person in professionals], *span):
        taken[professional_id].append(Taken(start, end, is_time_off=True))
    for professional_id, start, end in busy_intervals(professionals, *span, moving):
        taken[professional_id].append(Taken(start, end))
    return {person.pk: Timeline(taken[person.pk]) for person in professionals}
