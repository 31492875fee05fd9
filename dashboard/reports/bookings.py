"""The visits that were booked in a period, whenever they take place, and what they are worth."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from dashboard.reports.visits import real_visits
from scheduling.availability.closures import days_not_closed
from scheduling.availability.planner import window
from scheduling.models import Appointment, Source
from scheduling.models.appointment import ATTENDED, BY_ASSISTANT
from tenants.clinics.days import Days
from tenants.clinics.hours import day_start
from tenants.models import OpeningHours
from tenants.models.totals import Topic
from tenants.totals.tally import Rows, Tally, add_up

CHANNELS = [Source.ASSISTANT, Source.PHONE, Source.WEB, Source.WAITLIST, Source.STAFF, Source.API]
LOST = {Appointment.Status.CANCELLED, Appointment.Status.NO_SHOW}


class Kind(NamedTuple):
    """All that the figures tell bookings apart by."""

    source: str
    status: str
    while_closed: bool


# The figures that bookings are put down to, unless they were lost.
CREDITS: dict[str, Callable[[Kind], bool]] = {
    "by_assistant": lambda kind: kind.source in BY_ASSISTANT,
    "after_hours": lambda kind: kind.source in BY_ASSISTANT and kind.while_closed,
    "on_the_page": lambda kind: kind.source == Source.WEB,
    "from_waitlist": lambda kind: kind.source == Source.WAITLIST,
}


class Worth(NamedTuple):
    visits: int
    unpriced: int
    value: Decimal
    attended: Decimal


@dataclass(frozen=True)
class Bookings:
    period: Days

    @property
    def all(self) -> QuerySet[Appointment]:
        return real_visits().filter(self.period.holds("created_at"), source__in=CHANNELS).order_by("created_at")

    def each(self) -> Iterator[tuple[int, date, Kind, Decimal | None]]:
        """Its id, the day on which it was made, its kind and its price."""
        days, hours = self.period.days, _desk_hours(self.period)
        starts = [day_start(day) for day in days]
        opens_and_closes = [edge for day in days for span in hours.get(day, ()) for edge in window(day, *span)]
        rows = self.all.values_list("pk", _as_text("created_at"), "source", "status", _as_text("price"))
        for pk, text, source, status, price in rows:
            at = datetime.fromisoformat(text).replace(tzinfo=UTC)
            kind = Kind(source, status, bool(hours) and bisect_right(opens_and_closes, at) % 2 == 0)
            yield pk, days[bisect_right(starts, at) - 1], kind, price and Decimal(price)

    def ids_of(self, credit: str) -> list[int]:
        return [pk for pk, _day, kind, _price in self.each() if _is_credited(kind, credit)]

    def worth(self, credit: str) -> Worth:
        kept = {kind: sums for kind, sums in self._by_kind.items() if _is_credited(kind, credit)}
        visits, unpriced, cents = (sum(sums[place] for sums in kept.values()) for place in range(3))
        attended = sum(cents for kind, (_visits, _unpriced, cents) in kept.items() if kind.status in ATTENDED)
        return Worth(visits, unpriced, Decimal(cents) / 100, Decimal(attended) / 100)

    def count(self, channel: Source, days: list[date] | None = None) -> int:
        """In the whole period, or on some of its days."""
        made = self._by_day[channel]
        return sum(made.get(day.toordinal(), 0) for day in days) if days else made.total()

    @cached_property
    def _rows(self) -> Rows:
        return TALLY.read(self.period)

    @cached_property
    def _by_kind(self) -> dict[Kind, list[int]]:
        return {Kind(*kind): sums for kind, sums in add_up([row[1:] for row in self._rows], by=3).items()}

    @cached_property
    def _by_day(self) -> dict[str, Counter[int]]:
        made: dict[str, Counter[int]] = defaultdict(Counter)
        for day, source, _status, _while_closed, visits, _unpriced, _cents in self._rows:
            made[source][day] += visits
        return made


def _is_credited(kind: Kind, credit: str) -> bool:
    return kind.status not in LOST and CREDITS[credit](kind)


def _desk_hours(period: Days) -> dict[date, list[tuple[time, time]]]:
    """When it opens and closes on each day. Empty if the clinic gave no hours, and so counts as always open."""
    week = defaultdict(list)
    for weekday, start, end in OpeningHours.objects.order_by("start").values_list("weekday", "start", "end"):
        week[weekday].append((start, end))
    if not week:
        return {}
    open_days = set(days_not_closed(period.first_day, period.last_day))
    return {day: week[day.weekday()] if day in open_days else [] for day in period.days}


def _count(days: Days) -> Rows:
    """For each day and kind: how many there are, how many have no price, and their value in cents."""
    prices = defaultdict(list)
    for _pk, day, kind, price in Bookings(days).each():
        prices[day, kind].append(price)
    return [
        (day.toordinal(), *kind, len(each), sum(price is None for price in each), round(100 * sum(filter(None, each))))
        for (day, kind), each in prices.items()
    ]


def _as_text(field: str) -> Cast:
    """The ORM takes several times as long to convert a time or a price as to read it."""
    return Cast(field, TextField())


TALLY = Tally("bookings", _count, Topic.BOOKINGS, settings=_desk_hours)
