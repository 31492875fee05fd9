"""Local time: weekly periods and quiet hours, turned into instants across clock changes."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from itertools import pairwise
from zoneinfo import ZoneInfo

from django.conf import settings
from django.utils.module_loading import import_string
from django.utils.translation import gettext
from django.utils.translation import gettext as _

from common.errors import Refusal
from tenants.models import Clinic, OpeningHours, WeeklyPeriod
from tenants.scope import current_clinic

DAY = timedelta(days=1)
MINUTE = timedelta(minutes=1)
WEEKS_AHEAD = 8


@lru_cache(4096)
def instant(day: date, clock: time, zone: ZoneInfo) -> datetime:
    """That local time in UTC, where adding and comparing mean elapsed time.

    A time that a clock change repeats is its first pass, and one that it skips is the moment of the change.
    """
    wall = datetime.combine(day, clock)
    moment = wall.replace(tzinfo=zone).astimezone(UTC)
    while (moment - MINUTE).astimezone(zone).replace(tzinfo=None) >= wall:
        moment -= MINUTE
    return moment


def day_start(day: date, zone: ZoneInfo | None = None) -> datetime:
    """The first instant of `day`, in the clinic's zone unless another is given."""
    return instant(day, time.min, zone or current_clinic().zone)


def days_between(first: date, last: date) -> list[date]:
    """The dates from `first` to `last`, both included."""
    return [first + DAY * ahead for ahead in range((last - first).days + 1)]


def exact_instant(wall: datetime, zone: ZoneInfo) -> datetime:
    """A local time that someone named, in UTC. Refuses one that a clock change skips or repeats."""
    first, second = (wall.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1))
    if first > second:
        raise Refusal(_("That time does not exist on that day: the clocks go forward over it."))
    if first < second:
        raise Refusal(_("That time happens twice on that day, because the clocks go back. Choose another."))
    return first


def check_periods(periods: Iterable[WeeklyPeriod]) -> None:
    ordered = sorted(periods, key=lambda period: (period.weekday, period.start))
    for period in ordered:
        if period.end <= period.start:
            raise Refusal(gettext("%(period)s must end after it starts.") % {"period": period}, field="hours")
    for first, second in pairwise(ordered):
        if first.weekday == second.weekday and second.start < first.end:
            raise Refusal(gettext("%(first)s overlaps %(second)s.") % {"first": first, "second": second}, field="hours")


def quiet_period(clinic: Clinic, moment: datetime) -> tuple[datetime, datetime] | None:
    """The start and end of the quiet hours that hold `moment`, if any do."""
    today = moment.astimezone(clinic.zone).date()
    overnight = clinic.quiet_until < clinic.quiet_from
    for day in (today - DAY, today):
        start = instant(day, clinic.quiet_from, clinic.zone)
        end = instant(day + DAY if overnight else day, clinic.quiet_until, clinic.zone)
        if start <= moment < end:
            return start, end
    return None


def after_working_time(clinic: Clinic, moment: datetime, wait: timedelta = timedelta(0)) -> datetime:
    """When the desk will have been open for `wait`. With no wait, that is when it next opens, or now.

    A clinic that gave no hours counts as always open.
    """
    today = moment.astimezone(clinic.zone).date()
    periods = list(OpeningHours.objects.all())
    days = import_string(settings.WORKING_DAYS)(today, today + DAY * 7 * WEEKS_AHEAD) if periods else ()
    for day in days:
        for period in (period for period in periods if period.weekday == day.weekday()):
            start = max(moment, instant(day, period.start, clinic.zone))
            open_for = instant(day, period.end, clinic.zone) - start
            if wait < open_for:
                return start + wait
            wait -= max(open_for, timedelta(0))
    return moment + wait


def last_night(clinic: Clinic, today: date) -> tuple[datetime, datetime]:
    """From the desk's last closing before `today` to its next opening, so a weekend or a holiday is one night."""
    periods = list(OpeningHours.objects.all())
    span = DAY * 7 * WEEKS_AHEAD
    days = import_string(settings.WORKING_DAYS)(today - span, today + span)
    open_times = [(day, period) for day in days for period in periods if period.weekday == day.weekday()]
    closed = max(((day, period.end) for day, period in open_times if day < today), default=(today - DAY, time(18)))
    opens = min(((day, period.start) for day, period in open_times if day >= today), default=(today, time(8)))
    return instant(closed[0], closed[1], clinic.zone), instant(opens[0], opens[1], clinic.zone)
