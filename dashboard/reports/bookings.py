"""The visits that were booked in a period, whenever they take place, and what they are worth."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from dashboard.reports.period import Period
from dashboard.reports.visits import real_visits
from scheduling.availability.closures import days_not_closed
from scheduling.availability.planner import window
from scheduling.models import Appointment, Source
from scheduling.models.appointment import ATTENDED, BY_ASSISTANT, BY_PATIENT
from tenants.clinics.hours import DAY, day_start
from tenants.models import OpeningHours

CHANNELS = [Source.ASSISTANT, Source.PHONE, Source.WEB, Source.WAITLIST, Source.STAFF, Source.API]
LOST = {Appointment.Status.CANCELLED, Appointment.Status.NO_SHOW}


class Booking(NamedTuple):
    made_at: datetime
    pk: int
    source: str
    status: str
    price: Decimal | None


@dataclass(frozen=True)
class Worth:
    bookings: list[Booking]

    @property
    def value(self) -> Decimal:
        return sum((each.price for each in self.bookings if each.price), Decimal(0))

    @property
    def attended(self) -> "Worth":
        return Worth([each for each in self.bookings if each.status in ATTENDED])

    @property
    def unpriced(self) -> int:
        return sum(each.price is None for each in self.bookings)


@dataclass(frozen=True)
class Bookings:
    period: Period

    @property
    def all(self) -> QuerySet[Appointment]:
        return real_visits().filter(self.period.holds("created_at"), source__in=CHANNELS).order_by("created_at")

    @cached_property
    def _credited(self) -> list[Booking]:
        """Those whose value is put down to the assistant, the booking page or the waitlist."""
        kept = self.all.filter(source__in=[*BY_PATIENT, Source.WAITLIST]).exclude(status__in=LOST)
        rows = kept.values_list(_as_text("created_at"), "pk", "source", "status", _as_text("price"))
        return [
            Booking(datetime.fromisoformat(at).replace(tzinfo=UTC), pk, source, status, price and Decimal(price))
            for at, pk, source, status, price in rows
        ]

    @cached_property
    def by_assistant(self) -> list[Booking]:
        return [each for each in self._credited if each.source in BY_ASSISTANT]

    @property
    def on_the_page(self) -> list[Booking]:
        return [each for each in self._credited if each.source == Source.WEB]

    @property
    def from_waitlist(self) -> list[Booking]:
        return [each for each in self._credited if each.source == Source.WAITLIST]

    @property
    def after_hours(self) -> list[Booking]:
        """The assistant's, while the desk was closed. A clinic that gave no hours counts as always open."""
        days = days_not_closed(self.period.first_day, self.period.last_day)
        periods = ((day, hours) for day in days for hours in self.desk_hours if hours.weekday == day.weekday())
        opens_and_closes = [edge for day, hours in periods for edge in window(day, hours.start, hours.end)]
        made = self.by_assistant if self.desk_hours else []
        return [each for each in made if bisect_right(opens_and_closes, each.made_at) % 2 == 0]

    @cached_property
    def desk_hours(self) -> list[OpeningHours]:
        return list(OpeningHours.objects.order_by("start"))

    def count(self, channel: Source, days: list[date] | None = None) -> int:
        """In the whole period, or on some days in a row."""
        days, moments = days or self.period.days, self._moments[channel]
        start, end = (f"{day_start(day).astimezone(UTC):%Y-%m-%d %H:%M:%S}" for day in (days[0], days[-1] + DAY))
        return bisect_left(moments, end) - bisect_left(moments, start)

    @cached_property
    def _moments(self) -> dict[str, list[str]]:
        """When each channel's bookings were made, as text in UTC, which sorts as the moments do."""
        moments = defaultdict(list)
        for at, source in self.all.values_list(_as_text("created_at"), "source"):
            moments[source].append(at)
        return moments


def _as_text(field: str) -> Cast:
    """The ORM takes several times as long to convert a time or a price as to read it."""
    return Cast(field, TextField())
