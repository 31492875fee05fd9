"""Working hours in words."""

from datetime import date

from babel.dates import format_date
from django.utils.translation import gettext as _

from common.languages import active_language
from scheduling.models import WorkingHours
from scheduling.wording import spoken_clock


def describe_days(period: WorkingHours) -> str:
    """Such as "Saturday, every second week, until Jun 30, 2027"."""
    if period.day:
        return f"{period.get_weekday_display()}, {_written(period.day)}"
    parts = [
        period.get_weekday_display(),
        period.repeat != WorkingHours.Repeat.WEEKLY and period.get_repeat_display().lower(),
        period.first_day and _("from %(day)s") % {"day": _written(period.first_day)},
        period.last_day and _("until %(day)s") % {"day": _written(period.last_day)},
    ]
    return ", ".join(str(part) for part in parts if part)


def describe_clocks(period: WorkingHours) -> str:
    return f"{spoken_clock(period.start)}–{spoken_clock(period.end)}"


def describe_period(period: WorkingHours) -> str:
    return f"{describe_days(period)}: {describe_clocks(period)}"


def _written(day: date) -> str:
    return format_date(day, "medium", active_language().locale)
