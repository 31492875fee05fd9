"""How much of the working time in a period is taken by visits, past or still ahead."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cache, cached_property
from typing import Any

from django.db.models import Case, Count, OuterRef, QuerySet, Subquery, Sum, When
from django.utils import timezone

from dashboard.reports.seconds import SecondsBetween
from dashboard.reports.visits import KEEPS_ITS_TIME, real_visits
from scheduling.availability.closures import Closures
from scheduling.availability.planner import window
from scheduling.availability.timelines import Interval, Taken, Timeline
from scheduling.models import Appointment, Professional, Service, TimeOff, WorkingHours
from tenants.clinics.days import Days
from tenants.clinics.hours import MINUTE
from tenants.models.totals import Topic
from tenants.totals.tally import Rows, Tally, add_up

# Only these have working hours of their own.
DIMENSIONS = ("professional", "location")
# Minutes, by professional and location.
Minutes = Counter[tuple[int, int | None]]


@dataclass(frozen=True)
class Occupancy:
    period: Days

    @property
    def visits(self) -> QuerySet[Appointment]:
        return real_visits().filter(KEEPS_ITS_TIME, self.period.holds("starts_at"))

    @property
    def total(self) -> tuple[int, int]:
        """The minutes that are taken, and those of work."""
        return self._taken.total(), self._worked.total()

    def by(self, dimension: str) -> dict[Any, tuple[int, int]]:
        taken, worked = Counter[Any](), Counter[Any]()
        for sums, minutes in ((taken, self._taken), (worked, self._worked)):
            for place, count in minutes.items():
                sums[place[DIMENSIONS.index(dimension)]] += count
        return {key: (taken[key], worked[key]) for key in taken + worked}

    @cached_property
    def _taken(self) -> Minutes:
        """Those of professionals with no hours here, as in an outside agenda, would fill other people's time."""
        minutes, lengths = Minutes(), dict(Service.objects.values_list("pk", "duration_minutes"))
        places = {
            (hours.professional_id, start.timestamp()): hours.capacity
            for hours, shifts in self._shifts
            if hours.capacity
            for start, _end in shifts
        }
        working = {professional for professional, _location in self._worked}
        sums = add_up(TALLY.read(self.period), by=4)
        for (professional, location, block, service), (count, milliseconds) in sums.items():
            length = round(milliseconds / 60_000)
            if block:
                capacity = places.get((professional, block))
                length = count * (round(length / count / capacity) if capacity else lengths[service])
            minutes[professional, location] += length
        return Minutes({place: count for place, count in minutes.items() if place[0] in working})

    @cached_property
    def _worked(self) -> Minutes:
        minutes, absences = Minutes(), defaultdict(list)
        time_off = TimeOff.objects.filter(ends_at__gt=self.period.span[0], starts_at__lt=self.period.span[1])
        for professional, start, end in time_off.values_list("professional", "starts_at", "ends_at"):
            absences[professional].append(Taken(start, end))
        away = defaultdict(Timeline, {professional: Timeline(each) for professional, each in absences.items()})
        for hours, shifts in self._shifts:
            absent = away[hours.professional_id]
            minutes[hours.professional_id, hours.location_id] += sum(
                (end - start if absent.is_free(start, end) else end - start - absent.taken_between(start, end))
                // MINUTE
                for start, end in shifts
            )
        return minutes

    @cached_property
    def _shifts(self) -> list[tuple[WorkingHours, list[Interval]]]:
        """Each of the rotas that was worked, and when."""
        closures, careers, span = Closures(self.period.first_day, self.period.last_day), dict(_careers()), cache(window)

        @cache
        def open_days(weekday: int, location_id: int | None) -> list[date]:
            days = (day for day in self.period.days if day.weekday() == weekday)
            return [day for day in days if closures.reason(day, location_id) is None]

        worked = []
        for hours in WorkingHours.objects.all():
            first_day, last_day = careers[hours.professional_id]
            days = [day for day in open_days(hours.weekday, hours.location_id) if first_day <= day <= last_day]
            if days := days if hours.is_usual else list(filter(hours.applies_on, days)):
                worked.append((hours, [span(day, hours.start, hours.end) for day in days]))
        return worked


def _count(days: Days) -> Rows:
    """Visits in order of arrival are added up by block and service, and all others together."""
    of_a_block = (Case(When(in_arrival_order=True, then=name)) for name in ("starts_at", "service"))
    groups = Occupancy(days).visits.order_by().values_list("professional", "location", *of_a_block)
    sums = groups.annotate(count=Count("pk"), seconds=Sum(SecondsBetween("ends_at", "starts_at")))
    return [
        (professional, location, block and block.timestamp(), service, count, round(1000 * seconds))
        for professional, location, block, service, count, seconds in sums
    ]


TALLY = Tally("time taken", _count, Topic.VISITS)


def _careers() -> Iterator[tuple[int, tuple[date, date]]]:
    """The days on which each one's hours count. No history of hours is kept, so their visits stand in for it."""
    # The plain manager, or PostgreSQL may walk all of the clinic's visits to find each one's first.
    visits: QuerySet[Appointment] = QuerySet(Appointment)
    starts = visits.filter(professional=OuterRef("pk")).values("starts_at")
    first, last = (Subquery(starts.order_by(order)[:1]) for order in ("starts_at", "-starts_at"))
    now = timezone.now()
    for pk, is_active, first_at, last_at in Professional.objects.values_list("pk", "active", first, last):
        left_on = timezone.localdate(last_at) if last_at else date.min
        yield pk, (timezone.localdate(min(first_at or now, now)), date.max if is_active else left_on)
