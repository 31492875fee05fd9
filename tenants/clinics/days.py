"""Some days in a row, in the clinic's time zone."""

from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property

from django.db.models import Q

from tenants.clinics.hours import DAY, day_start, days_between


@dataclass(frozen=True)
class Days:
    first_day: date
    last_day: date

    @cached_property
    def days(self) -> list[date]:
        return days_between(self.first_day, self.last_day)

    @cached_property
    def span(self) -> tuple[datetime, datetime]:
        return day_start(self.first_day), day_start(self.last_day + DAY)

    def holds(self, field: str) -> Q:
        return Q(**{f"{field}__gte": self.span[0], f"{field}__lt": self.span[1]})
