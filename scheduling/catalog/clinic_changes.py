"""Re-planning what depended on the clinic's time zone and quiet hours."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from django.db import IntegrityError
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from channels_app.instances.configuration import judge_held_again
from channels_app.models import Message
from common.errors import Conflict
from scheduling.booking.payloads import announce
from scheduling.booking.queries import appointments
from scheduling.booking.reservations import lock_whole_agenda
from scheduling.calendars.mirror import note_change
from scheduling.models import Appointment, FollowUp, FreedTime, Reminder, Reservation, Source, TimeOff, WaitlistOffer
from scheduling.notices import follow_ups
from scheduling.notices.plan import recall_notices, replan_for_quiet_hours
from scheduling.notices.rules import TIMED
from scheduling.waitlist.freed import take_back_offers
from tenants.clinics.hours import day_start, instant
from tenants.models import Clinic
from tenants.scope import clinic_scope


def follow_change(before: Clinic, clinic: Clinic, *, keeps_clock_times: bool) -> None:
    """Call it in the transaction that saved `clinic`."""
    with clinic_scope(clinic):
        if before.timezone != clinic.timezone:
            lock_whole_agenda()
            if keeps_clock_times:
                _keep_clock_times(before.zone, clinic.zone)
            # Whatever is already written names a time of the old zone.
            recall_notices(Reminder.objects.all())
            take_back_offers(WaitlistOffer.objects.all())
        if _quiet_hours(before) != _quiet_hours(clinic):
            now = timezone.now()
            replan_for_quiet_hours()
            judge_held_again(Message.objects.all())
            FreedTime.objects.filter(due_at__gt=now).update(due_at=now)
            FollowUp.objects.filter(due_at__gt=now + follow_ups.AFTER).update(due_at=now)


def _quiet_hours(clinic: Clinic) -> tuple[object, ...]:
    return clinic.quiet_from, clinic.quiet_until, clinic.timezone


def _keep_clock_times(old: ZoneInfo, new: ZoneInfo) -> None:
    """Shift everything from today on, so that 09:00 stays 09:00. Another system's visits stay as it gave them."""

    def shifted(moment: datetime) -> datetime:
        wall = moment.astimezone(old)
        return instant(wall.date(), wall.time(), new)

    today = day_start(timezone.localdate(timezone=old), old)
    visits = list(appointments().filter(starts_at__gte=today, remote_id="").select_for_update(of=["self"], no_key=True))
    shifts = {visit.pk: shifted(visit.starts_at) - visit.starts_at for visit in visits}
    taken = Reservation.objects.filter(appointment__starts_at__gte=today, appointment__remote_id="")
    reservations = list(taken)
    # All are freed before any is taken again, or each would overlap its neighbour on the way.
    Reservation.objects.filter(Q(pk__in=taken) | Q(appointment=None)).delete()
    for row in reservations:
        shift = shifts[row.appointment_id or 0]
        row.starts_at, row.ends_at = row.starts_at + shift, row.ends_at + shift
    try:
        Reservation.objects.bulk_create(reservations, batch_size=500)
    except IntegrityError as error:
        raise Conflict(
            _("In this time zone, visits would overlap if they kept their clock time."), field="timezone"
        ) from error
    for visit in visits:
        if shifts[visit.pk]:
            _shift(visit, shifts[visit.pk])
    periods: list[TimeOff | FreedTime] = [
        *TimeOff.objects.filter(ends_at__gt=today),
        *FreedTime.objects.exclude(due_at=None),
    ]
    for period in periods:
        period.update(starts_at=shifted(period.starts_at), ends_at=shifted(period.ends_at))


def _shift(visit: Appointment, shift: timedelta) -> None:
    previous = timezone.localtime(visit.starts_at).isoformat()
    reminders = visit.reminders.filter(visit_starts_at=visit.starts_at)
    reminders.filter(kind__in=TIMED).update(due_at=F("due_at") + shift, planned_for=F("planned_for") + shift)
    reminders.update(visit_starts_at=visit.starts_at + shift, was_at=F("was_at") + shift)
    # A deposit's deadline was told as a clock time too, but it never comes sooner than it would have.
    due_at = visit.due_at and min(max(visit.due_at, visit.due_at + shift), visit.starts_at + shift)
    visit.update(starts_at=visit.starts_at + shift, ends_at=visit.ends_at + shift, due_at=due_at)
    if visit.is_changeable:
        note_change(visit)
        announce("rescheduled", visit, Source.CLINIC, previous_starts_at=previous)
