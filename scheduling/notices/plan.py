"""Which messages a visit is owed, and when."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.db.models import F, Q
from django.utils import timezone

from channels_app.models import Message, Status
from channels_app.outbound.outbox import withdraw
from common.wakeups import wake
from scheduling.models import Appointment, Notice, Policy, Reminder
from scheduling.models.appointment import EXPECTED
from tenants.clinics.hours import quiet_period
from tenants.scope import current_clinic

TIMED = [Notice.FIRST_REMINDER, Notice.LAST_REMINDER]
# A reminder moved to before quiet hours needs time to get through the queue.
BEFORE_QUIET = timedelta(minutes=15)


def plan_notices(appointment: Appointment, notice: Notice | None) -> None:
    """Plan the reminders that are still ahead, and a `notice` to go now."""
    if notice:
        plan_notice(appointment, notice)
    if appointment.status in EXPECTED:
        Reminder.objects.bulk_create(_timed(appointment))


def plan_notice(appointment: Appointment, kind: Notice, *, at: datetime | None = None, minutes_late: int = 0) -> None:
    reminder = _reminder(appointment, kind, at or timezone.now())
    reminder.minutes_late = minutes_late
    reminder.save()
    if at is None:
        wake_queue(kind)


def wake_queue(kind: Notice | None = None, *, at: datetime | None = None) -> None:
    task = "queue_displaced" if kind == Notice.DISPLACED else "queue_reminders"
    wake(f"scheduling.tasks.{task}", current_clinic().pk, at=at)


def _reminder(appointment: Appointment, kind: Notice, at: datetime) -> Reminder:
    return Reminder(
        appointment=appointment, kind=kind, visit_starts_at=appointment.starts_at, planned_for=at, due_at=at
    )


def _timed(appointment: Appointment) -> Iterator[Reminder]:
    policy, now = Policy.current(), timezone.now()
    if policy.first_lead and appointment.starts_at - policy.first_lead > now:
        yield _reminder(
            appointment, Notice.FIRST_REMINDER, _nearest_allowed(appointment.starts_at - policy.first_lead, now)
        )
    if policy.last_lead and appointment.starts_at - policy.last_lead > now:
        yield _reminder(appointment, Notice.LAST_REMINDER, appointment.starts_at - policy.last_lead)


def _nearest_allowed(moment: datetime, now: datetime) -> datetime:
    quiet = quiet_period(current_clinic(), moment)
    if quiet is None:
        return moment
    before, after = quiet[0] - BEFORE_QUIET, quiet[1]
    return before if now < before and moment - quiet[0] < after - moment else after


def replan_reminders() -> None:
    """Plan reminders again after a change of offsets.

    None goes twice, and one whose new moment has passed keeps its old one.
    """
    now, policy = timezone.now(), Policy.current()
    ahead = Appointment.objects.filter(status__in=EXPECTED, starts_at__gt=now)
    timed = Reminder.objects.filter(appointment__in=ahead, kind__in=TIMED, visit_starts_at=F("appointment__starts_at"))
    for kind, lead in zip(TIMED, (policy.first_lead, policy.last_lead), strict=True):
        timed.filter(kind=kind, due_at__isnull=False, visit_starts_at__gt=now + lead).delete()
    kept = set(timed.exclude(outcome=Reminder.Outcome.VISIT_CHANGED).values_list("appointment", "kind"))
    planned = (reminder for appointment in ahead.iterator() for reminder in _timed(appointment))
    Reminder.objects.bulk_create((row for row in planned if (row.appointment_id, row.kind) not in kept), batch_size=500)


def drop_notices(appointment: Appointment, kind: Notice | None = None) -> None:
    """The visit changed, so nothing written for its old state may go, even if it is already in the send queue."""
    reminders = appointment.reminders.filter(kind=kind) if kind else appointment.reminders.all()
    owed = reminders.filter(Q(due_at__isnull=False) | Q(outcome=Reminder.Outcome.HELD))
    owed.update(due_at=None, outcome=Reminder.Outcome.VISIT_CHANGED)
    written = reminders.values_list("message", "pix_message")
    messages = Message.objects.filter(pk__in=[pk for pair in written for pk in pair if pk])
    messages.filter(status=Status.SENT).update(withdrawn=True)  # or a late failure would send it again by SMS
    queued = messages.filter(due_at__isnull=False)
    if ids := list(queued.values_list("pk", flat=True)):
        withdraw(queued)
        # The other visits that a recalled message spoke of are still owed theirs.
        others = Reminder.objects.filter(message__in=ids, message__status=Status.CANCELLED).exclude(
            appointment=appointment
        )
        if others.update(due_at=timezone.now(), outcome=Reminder.Outcome.WAITING, message=None):
            wake_queue()
