"""The days that a report covers."""

from dataclasses import dataclass
from datetime import date
from itertools import groupby

from django.utils.formats import date_format

from tenants.clinics.days import Days

MOST_YEARS = 10
MOST_BARS = 45


@dataclass(frozen=True)
class Stretch:
    """The days under one bar of a chart."""

    label: str
    days: list[date]


class Period(Days):
    @property
    def stretches(self) -> list[Stretch]:
        """Days, weeks, months or years: the shortest that fit in a chart."""
        if len(self.days) <= MOST_BARS:
            return [Stretch(str(day.day), [day]) for day in self.days]
        if len(self.days) <= 7 * MOST_BARS // 2:
            weeks = (list(days) for _week, days in groupby(self.days, lambda day: day.isocalendar()[:2]))
            return [Stretch(date_format(days[0], "j b"), days) for days in weeks]
        months = [list(days) for _month, days in groupby(self.days, lambda day: day.month)]
        if len(months) <= MOST_BARS:
            return [Stretch(date_format(days[0], "b"), days) for days in months]
        return [Stretch(str(year), list(days)) for year, days in groupby(self.days, lambda day: day.year)]
