"""Reading what was counted. A stored total is used unless a change was noted in its time, so figures are exact."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import chain, groupby, islice
from typing import Any

from django.db.models import Exists, OuterRef

from tenants.clinics.days import Days
from tenants.models import Change, DayTotal
from tenants.models.totals import Topic
from tenants.scope import current_clinic

Rows = list[Sequence[Any]]
# Each gap between stored days takes its own queries. With more than these, one pass over them all is quicker.
MOST_GAPS = 12


@dataclass(frozen=True)
class Tally:
    """Something that can be counted a day at a time."""

    name: str
    # Rows of JSON values. Those of separate days, put together, must mean the same as those of the whole.
    count: Callable[[Days], Rows]
    topic: Topic
    # How long before its day a change may still alter it.
    looks_back: timedelta = timedelta(0)
    # Any setting that a day's rows depend on, besides the time zone.
    settings: Callable[[Days], dict[date, Any]] = lambda days: {}

    def bases(self, days: Days) -> dict[date, str]:
        zone, settings = current_clinic().zone.key, self.settings(days)
        return {day: f"{zone} {settings.get(day, '')}" for day in days.days}

    def read(self, days: Days) -> Rows:
        """What `count` would give now, from the stored totals where there are any."""
        stored = self._stored(days)
        runs = (list(run) for is_stored, run in groupby(days.days, stored.__contains__) if not is_stored)
        gaps = [Days(run[0], run[-1]) for run in runs]
        if len(gaps) > MOST_GAPS:
            gaps = [whole := Days(gaps[0].first_day, gaps[-1].last_day)]
            stored = {day: rows for day, rows in stored.items() if not whole.first_day <= day <= whole.last_day}
        return list(chain(*stored.values(), *map(self.count, gaps)))

    def _stored(self, days: Days) -> dict[date, Rows]:
        totals = DayTotal.objects.filter(name=self.name, day__range=(days.first_day, days.last_day))
        found = list(totals.exclude(is_outdated()).values_list("day", "basis", "rows"))
        bases = self.bases(days) if found else {}
        return {day: rows for day, basis, rows in found if rows is not None and basis == bases[day]}


def add_up(rows: Rows, by: int) -> dict[tuple[Any, ...], list[int]]:
    """Group rows by their first `by` values, and sum each of the others."""
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[:by])].append(row)
    return {key: list(map(sum, islice(zip(*each, strict=True), by, None))) for key, each in groups.items()}


def is_outdated() -> Exists:
    return Exists(Change.objects.filter(topic=OuterRef("topic"), at__gte=OuterRef("since"), at__lt=OuterRef("until")))
