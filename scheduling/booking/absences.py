"""When the clinic cannot keep its times: time off, holidays, and a professional who is running late."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date, datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from common.errors import Conflict, Refusal
from scheduling.availability.closures import Closures
from scheduling.booking.queries import appointments, expected_today
from scheduling.booking.reservations import lock_professionals
from scheduling.booking.statuses import displace
from scheduling.models import Appointment, Holiday, Notice, Professional, Source, TimeOff
from scheduling.models.appointment import ACTIVE
from scheduling.notices.plan import drop_notices, plan_notice
from tenants.clinics.hours import DAY

APPOINTMENTS_NAMED = 20
PLAUSIBLE_YEARS = 10
LONGEST_HORIZON = 731 * DAY
MAX_MINUTES_LATE = 8 * 60


class WouldStrand(Conflict):
    def __init__(self, stranded: list[Appointment]) -> None:
        names = "; ".join(map(str, stranded[:APPOINTMENTS_NAMED])) + (
            "; …" if len(stranded) > APPOINTMENTS_NAMED else ""
        )
        text = _("Booked visits would be left with nobody to see them (%(count)s): %(visits)s")
        super().__init__(text % {"count": len(stranded), "visits": names})
        self.visits = stranded


def appointments_ahead() -> QuerySet[Appointment]:
    now = timezone.now()
    return appointments().filter(status__in=ACTIVE, starts_at__gt=now - DAY, ends_at__gt=now)


def refuse_to_strand(stranded: Iterable[Appointment]) -> None:
    if listed := list(stranded):
        raise WouldStrand(listed)


def _displace_or_refuse(hit: Iterable[Appointment], by: Source | None, absence: TimeOff | None = None) -> None:
    if by is None:
        return refuse_to_strand(hit)
    for appointment in list(hit):
        displace(appointment, by=by, absence=absence)
    return None


def appointments_during(professional: Professional, starts_at: datetime, ends_at: datetime) -> QuerySet[Appointment]:
    hit = appointments_ahead().filter(professional=professional, starts_at__lt=ends_at, ends_at__gt=starts_at)
    return hit.exclude(status=Appointment.Status.ARRIVED)


@transaction.atomic
def save_time_off(time_off: TimeOff, *, displace_by: Source | None = None) -> TimeOff:
    """Save time off.

    It is refused if it covers booked appointments, unless `displace_by` says who chose to rebook them.
    """
    check_time_off(time_off)
    lock_professionals(time_off.professional)
    time_off.save()
    _displace_or_refuse(
        appointments_during(time_off.professional, time_off.starts_at, time_off.ends_at), displace_by, time_off
    )
    return time_off


@transaction.atomic
def leave_until(professional: Professional, ends_at: datetime, *, by: Source) -> TimeOff:
    """Away from now on. Someone who is already away that long gets no second absence."""
    lock_professionals(professional)
    now = timezone.now()
    running = professional.time_off.filter(starts_at__lte=now, ends_at__gte=ends_at).first()
    return save_time_off(running or TimeOff(professional=professional, starts_at=now, ends_at=ends_at), displace_by=by)


def check_time_off(time_off: TimeOff) -> None:
    if time_off.ends_at <= time_off.starts_at:
        raise Refusal(_("The end must come after the start."), field="ends_at")
    for field in ("starts_at", "ends_at"):
        check_year(getattr(time_off, field), field)


def check_year(day: date, field: str) -> None:
    if abs(day.year - timezone.now().year) > PLAUSIBLE_YEARS:
        raise Refusal(_("Check the year."), field=field)


@contextmanager
def changing_closures(displace_by: Source | None) -> Iterator[None]:
    """Around a change that may close days: the visits on them are named in a refusal, or displaced."""
    span = timezone.localdate(), timezone.localdate() + LONGEST_HORIZON
    with transaction.atomic():
        lock_professionals(*Professional.objects.all())
        before = Closures(*span)
        yield
        after = Closures(*span)
        places = appointments_ahead().values_list("pk", "starts_at", "location")
        days = ((pk, timezone.localdate(starts_at), location) for pk, starts_at, location in places)
        hit = [pk for pk, day, location in days if after.reason(day, location) and not before.reason(day, location)]
        _displace_or_refuse(appointments().filter(pk__in=hit), displace_by)


def save_holiday(holiday: Holiday, *, displace_by: Source | None = None) -> Holiday:
    check_year(holiday.day, "day")
    with changing_closures(displace_by):
        holiday.save()
    return holiday


def remove_holiday(holiday: Holiday) -> None:
    with changing_closures(None):
        holiday.delete()


@transaction.atomic
def announce_delay(professional: Professional, minutes: int) -> int:
    """Tell today's remaining patients. Returns how many visits that is."""
    if not 5 <= minutes <= MAX_MINUTES_LATE:
        raise Refusal(_("Give the delay in minutes, from 5 to 480."), field="minutes")
    lock_professionals(professional)
    still_due = timezone.now() - timedelta(minutes=minutes)
    remaining = list(expected_today().filter(professional=professional, starts_at__gt=still_due))
    for appointment in remaining:
        earlier = appointment.reminders.filter(kind=Notice.RUNNING_LATE, visit_starts_at=appointment.starts_at)
        if not earlier.filter(minutes_late=minutes).exists():  # a second click tells nobody twice
            drop_notices(appointment, Notice.RUNNING_LATE)
            plan_notice(appointment, Notice.RUNNING_LATE, minutes_late=minutes)
    return len(remaining)
