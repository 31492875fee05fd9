"""The visits that were booked in a period, whenever they take place, and what they are worth."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from django.db.models import TextField
from django.db.models.functions import Cast

from dashboard.reports.period import Period
from dashboard.reports.visits import real_visits
from scheduling.availability.closures import days_not_closed
from scheduling.availability.planner import window
from scheduling.models import Appointment, Source
from scheduling.models.appointment import ATTENDED, BY_PATIENT
from tenants.clinics.hours import day_start
from tenants.models import OpeningHours

CHANNELS = [Source.ASSISTANT, Source.PHONE, Source.WAITLIST, Source.STAFF, Source.API]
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

    @cached_property
    def all(self) -> list[Booking]:
        made = real_visits().filter(self.period.holds("created_at"), source__in=CHANNELS).order_by("created_at")
        # Read as text, since the ORM takes several times as long to convert each value.
        created_at, price = (Cast(name, TextField()) for name in ("created_at", "price"))
        rows = made.values_list(created_at, "pk", "source", "status", price)
        return [
            Booking(datetime.fromisoformat(at).replace(tzinfo=UTC), pk, source, status, price and Decimal(price))
            for at, pk, source, status, price in rows
        ]

    @cached_property
    def by_assistant(self) -> list[Booking]:
        return [each for each in self.all if each.source in BY_PATIENT and each.status not in LOST]

    @property
    def from_waitlist(self) -> list[Booking]:
        return [each for each in self.all if each.source == Source.WAITLIST and each.status not in LOST]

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
        return sum(self._by_day[day, channel] for day in days or self.period.days)

    @cached_property
    def _by_day(self) -> Counter[tuple[date, str]]:
        days = self.period.days
        starts = [day_start(day) for day in days]
        return Counter((days[bisect_right(starts, each.made_at) - 1], each.source) for each in self.all)
