"""Changing a professional's working hours."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta
from itertools import combinations

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from common.errors import Refusal
from scheduling.availability.planner import window
from scheduling.booking.absences import appointments_ahead, check_year, refuse_to_strand
from scheduling.booking.reservations import lock_professionals
from scheduling.catalog.wording import describe_period
from scheduling.models import Professional, Service, WaitlistOffer, WorkingHours
from scheduling.waitlist.freed import note_extra_hours, take_back_offers
from tenants.clinics.revisions import revise

MAX_PERIODS = 1000
# Any two patterns that ever share a day do so within this many weeks.
WEEKS_COMPARED = 6 * 53
TERMS = ["weekday", "start", "end", "day", "repeat", "first_day", "last_day", "location_id", "payer", "capacity"]


@transaction.atomic
def set_hours(professional: Professional, hours: Sequence[WorkingHours], *, tells_waitlist: bool = True) -> None:
    """Replace all of them. A period that stays as it was keeps its id."""
    _check(hours)
    lock_professionals(professional)
    before = list(WorkingHours.objects.filter(professional=professional))
    ahead = appointments_ahead().filter(professional=professional, remote_id="")
    visits = ((each, (each.starts_at, each.ends_at, each.location_id)) for each in ahead)
    refuse_to_strand(each for each, place in visits if _fits(before, *place) and not _fits(hours, *place))
    ids = {terms_of(period): period.pk for period in before}
    own = set(ids.values())
    kept = {ids[terms] for terms in map(terms_of, hours) if terms in ids}
    new = [period for period in hours if terms_of(period) not in ids]
    WorkingHours.objects.filter(pk__in=own - kept).delete()
    for period in new:
        period.pk, period.professional = period.pk if period.pk in own - kept else None, professional
    WorkingHours.objects.bulk_create(new)
    revise(professional.clinic_id)
    offers = WaitlistOffer.objects.filter(freed__professional=professional, outcome=WaitlistOffer.Outcome.OPEN)
    gone = [pk for pk, at in offers.values_list("pk", "starts_at") if _is_open(before, at) and not _is_open(hours, at)]
    take_back_offers(offers.filter(pk__in=gone))
    if tells_waitlist:
        offer_extra_hours(professional, before, new)


def offer_extra_hours(professional: Professional, before: Sequence[WorkingHours], now: Iterable[WorkingHours]) -> None:
    """Offer the waitlist the earliest of the dates that were opened, so that a year's rota sends one offer each."""
    dates = [window(period.day, period.start, period.end) for period in now if period.day]
    if opened := [span for span in dates if span[1] > timezone.now() and not _fits(before, *span)]:
        note_extra_hours(professional, *min(opened))


@transaction.atomic
def set_usual_week(professional: Professional, week: Sequence[WorkingHours]) -> None:
    """Leave the rota as it is."""
    lock_professionals(professional)
    set_hours(professional, [*week, *(period for period in _stored(professional) if not period.is_usual)])


@transaction.atomic
def save_period(period: WorkingHours) -> None:
    if period.pk is None and period.is_over(timezone.localdate()):
        raise Refusal(_("That day has passed."), field="day" if period.day else "last_day")
    lock_professionals(period.professional)
    set_hours(period.professional, [*_stored(period.professional, but=period), period])


@transaction.atomic
def remove_period(period: WorkingHours) -> None:
    lock_professionals(period.professional)
    set_hours(period.professional, _stored(period.professional, but=period))


def terms_of(period: WorkingHours) -> tuple[object, ...]:
    return *(getattr(period, name) for name in TERMS), *sorted(period.services)


def _stored(professional: Professional, but: WorkingHours | None = None) -> list[WorkingHours]:
    return [period for period in WorkingHours.objects.filter(professional=professional) if period != but]


def _check(hours: Sequence[WorkingHours]) -> None:
    if len(hours) > MAX_PERIODS:
        raise Refusal(_("A professional has at most %(count)s periods. Remove past ones.") % {"count": MAX_PERIODS})
    kept_for = {pk for period in hours for pk in period.services}
    if kept_for and kept_for - set(Service.objects.values_list("pk", flat=True)):
        raise Refusal(_("A period is kept for a service that does not exist."), field="hours")
    for period in hours:
        _check_days(period)
        period.services = sorted(set(period.services))
        if period.end <= period.start:
            raise Refusal(_("%(period)s must end after it starts.") % {"period": period}, field="hours")
    today = timezone.localdate()
    current = [period for period in hours if not period.is_over(today)]
    for first, second in combinations(sorted(current, key=lambda period: period.start), 2):
        if first.weekday == second.weekday and second.start < first.end and _share_a_day(first, second, today):
            names = {"first": describe_period(first), "second": describe_period(second)}
            raise Refusal(_("%(first)s overlaps %(second)s.") % names, field="hours")


def _check_days(period: WorkingHours) -> None:
    if period.day:
        if period.repeat != WorkingHours.Repeat.WEEKLY or period.first_day or period.last_day:
            raise Refusal(_("Hours on one date do not repeat, and have no first or last day."), field="hours")
        period.weekday = period.day.weekday()
    elif period.repeat == WorkingHours.Repeat.FORTNIGHTLY and not period.first_day:
        raise Refusal(_("For every second week, give the first day."), field="first_day")
    for name in ("day", "first_day", "last_day"):
        if day := getattr(period, name):
            check_year(day, name)
    if period.first_day and period.last_day and not any(_days_of(period, period.first_day)):
        raise Refusal(_("No such day falls between the first and the last."), field="last_day")


def _days_of(period: WorkingHours, since: date) -> Iterable[date]:
    if period.day:
        return [period.day]
    first = max(since, period.first_day or since)
    first += timedelta((period.weekday - first.weekday()) % 7)
    return filter(period.applies_on, (first + timedelta(weeks=weeks) for weeks in range(WEEKS_COMPARED)))


def _share_a_day(first: WorkingHours, second: WorkingHours, today: date) -> bool:
    if second.day:
        return first.applies_on(second.day)
    return any(map(second.applies_on, _days_of(first, max(today, second.first_day or today))))


def _is_open(hours: Sequence[WorkingHours], moment: datetime) -> bool:
    return _fits(hours, moment, moment + timedelta(minutes=1))


def _fits(hours: Sequence[WorkingHours], start: datetime, end: datetime, location_id: int | None = None) -> bool:
    day = timezone.localdate(start)
    for period in (period for period in hours if period.applies_on(day)):
        opens, closes = window(day, period.start, period.end)
        if opens <= start and end <= closes:
            return location_id in (None, period.location_id)
    return False
