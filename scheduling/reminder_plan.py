"""Which messages a visit is owed, and when."""

from datetime import datetime, timedelta

from django.utils import timezone

from channels_app.models import Message
from channels_app.outbox import withdraw
from common.wakeups import wake
from scheduling.models import Appointment, Reminder
from tenants.hours import quiet_period
from tenants.scope import current_clinic

LEAD = {Reminder.Kind.DAY_BEFORE: timedelta(hours=24), Reminder.Kind.HOUR_BEFORE: timedelta(hours=1)}
# A reminder moved to before quiet hours needs time to get through the queue.
BEFORE_QUIET = timedelta(minutes=15)


def plan_reminders(appointment: Appointment, *, notice: Reminder.Kind | None) -> None:
    """Plan the reminders that are still ahead, and a `notice` to go now."""
    now = timezone.now()
    times = {kind: appointment.starts_at - lead for kind, lead in LEAD.items() if appointment.starts_at - lead > now}
    if Reminder.Kind.DAY_BEFORE in times:
        times[Reminder.Kind.DAY_BEFORE] = _nearest_allowed(times[Reminder.Kind.DAY_BEFORE], now)
    if notice:
        times[notice] = now
        wake("scheduling.tasks.queue_reminders", appointment.clinic_id)
    Reminder.objects.bulk_create(
        Reminder(appointment=appointment, kind=kind, visit_starts_at=appointment.starts_at, planned_for=at, due_at=at)
        for kind, at in times.items()
    )


def _nearest_allowed(moment: datetime, now: datetime) -> datetime:
    quiet = quiet_period(current_clinic(), moment)
    if quiet is None:
        return moment
    before, after = quiet[0] - BEFORE_QUIET, quiet[1]
    return before if now < before and moment - quiet[0] < after - moment else after


def drop_reminders(appointment: Appointment) -> None:
    """The visit changed, so nothing written for its old state may go, even if it is already in the send queue."""
    appointment.reminders.filter(due_at__isnull=False).update(due_at=None, outcome=Reminder.Outcome.VISIT_CHANGED)
    withdraw(Message.objects.filter(pk__in=list(appointment.reminders.values_list("message", flat=True))))
