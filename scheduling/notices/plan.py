"""Which messages a visit is owed, and when."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from channels_app.models import Message, Status
from channels_app.outbound.outbox import PROGRESS, UNSETTLED, withdraw
from common.wakeups import wake
from scheduling.booking.queries import lock_appointment, trip_of
from scheduling.models import Appointment, Notice, Policy, Reminder
from scheduling.models.appointment import EXPECTED
from scheduling.notices.rules import MOVES, NEWS, TIMED
from tenants.attention import items_about, resolve
from tenants.clinics.hours import quiet_period
from tenants.models import AttentionKind
from tenants.scope import current_clinic

# A reminder moved to before quiet hours needs time to get through the queue.
BEFORE_QUIET = timedelta(minutes=15)
_noted: ContextVar[list[Reminder] | None] = ContextVar("notices_planned", default=None)


@contextmanager
def noting_notices() -> Iterator[list[Reminder]]:
    """Collect the notices that the block plans to go at once, so that staff can be shown what becomes of them."""
    planned: list[Reminder] = []
    token = _noted.set(planned)
    try:
        yield planned
    finally:
        _noted.reset(token)
    # A transaction that was rolled back and run again left its first rows in the list.
    planned[:] = Reminder.objects.filter(pk__in=[each.pk for each in planned]).select_related("appointment__patient")


def plan_notices(appointment: Appointment, notice: Notice | None) -> None:
    """Plan the reminders that are still ahead, and a `notice` to go now."""
    if notice:
        plan_notice(appointment, notice)
    if appointment.status in EXPECTED:
        Reminder.objects.bulk_create(_timed(appointment))


def plan_notice(appointment: Appointment, kind: Notice, *, at: datetime | None = None, **values: object) -> None:
    reminder = _reminder(appointment, kind, at or timezone.now(), **values)
    reminder.save()
    if at is None:
        wake_queue(kind)
        if (noted := _noted.get()) is not None:
            noted.append(reminder)


def plan_notice_of_move(appointment: Appointment, *, was_at: datetime, has_new_professional: bool) -> None:
    """Tell of all that differs from what the patient last heard, which an unsent notice may not have changed."""
    last = appointment.reminders.filter(kind__in=MOVES, visit_starts_at=was_at).order_by("pk").last()
    if last and last.was_at and not (last.message and last.message.status in PROGRESS):
        was_at, has_new_professional = last.was_at, has_new_professional or last.has_new_professional
    kind = Notice.REASSIGNED if has_new_professional and was_at == appointment.starts_at else Notice.MOVED
    plan_notice(appointment, kind, was_at=was_at, has_new_professional=has_new_professional)


def wake_queue(kind: Notice | None = None, *, at: datetime | None = None) -> None:
    task = "queue_displaced" if kind == Notice.DISPLACED else "queue_reminders"
    wake(f"scheduling.tasks.{task}", current_clinic().pk, at=at)


def _reminder(appointment: Appointment, kind: Notice, at: datetime, **values: object) -> Reminder:
    return Reminder(
        appointment=appointment, kind=kind, visit_starts_at=appointment.starts_at, planned_for=at, due_at=at, **values
    )


def _timed(appointment: Appointment) -> Iterator[Reminder]:
    """A trip's are all timed by its first procedure, so that they go as one."""
    policy, now = Policy.current(), timezone.now()
    start = min(each.starts_at for each in trip_of(appointment) if each.is_active)
    if policy.first_lead and start - policy.first_lead > now:
        moment = _nearest_allowed(start - policy.first_lead, start - policy.last_lead)
        yield _reminder(appointment, Notice.FIRST_REMINDER, moment)
    if policy.last_lead and start - policy.last_lead > now:
        yield _reminder(appointment, Notice.LAST_REMINDER, start - policy.last_lead)


def _nearest_allowed(moment: datetime, deadline: datetime) -> datetime:
    now, quiet = timezone.now(), quiet_period(current_clinic(), moment)
    if quiet is None:
        return moment
    before, after = quiet[0] - BEFORE_QUIET, quiet[1]
    if after >= deadline:  # the last chance is before quiet hours
        return max(before, now)
    return before if now < before and moment - quiet[0] < after - moment else after


def replan_reminders(**only: object) -> None:
    """Plan reminders again after a change of offsets, or for the visits that `only` selects.

    None goes twice, and one whose new moment has passed keeps its old one.
    """
    now, policy = timezone.now(), Policy.current()
    ahead = Appointment.objects.filter(status__in=EXPECTED, starts_at__gt=now, **only)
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
    ids = list(messages.filter(due_at__isnull=False).values_list("pk", flat=True))
    withdraw(messages)
    if ids:
        # The other visits that a recalled message spoke of are still owed theirs.
        plan_again(
            Reminder.objects.filter(message__in=ids, message__status=Status.CANCELLED).exclude(appointment=appointment)
        )


def replan_for_quiet_hours() -> None:
    """Quiet hours changed: first reminders get their new moments, and whatever was held is judged again."""
    replan_reminders()
    now = timezone.now()
    is_overdue = Q(kind=Notice.FIRST_REMINDER, visit_starts_at__lte=now + Policy.current().first_lead)
    is_news = Q(kind__in=[*NEWS, Notice.DEPOSIT_LAPSED])
    is_skipped = Q(outcome=Reminder.Outcome.QUIET_HOURS, visit_starts_at__gt=now)
    plan_again(Reminder.objects.filter((is_overdue | is_news) & Q(due_at__gt=now) | is_skipped))


def plan_again(reminders: QuerySet[Reminder], **values: object) -> None:
    """Make these due now. Each then meets the usual rules, which skip what is out of date."""
    unwritten = {"outcome": Reminder.Outcome.WAITING, "message": None, "pix_message": None, "attempts": 0}
    if reminders.update(due_at=timezone.now(), **unwritten, **values):
        wake_queue()
        wake_queue(Notice.DISPLACED)


def recall_notices(reminders: QuerySet[Reminder], **values: object) -> None:
    """Take these out of the send queue, to be written again as things then stand."""
    written = reminders.filter(message__due_at__isnull=False).values_list("message", "pix_message")
    ids = [pk for pair in written for pk in pair if pk]
    withdraw(Message.objects.filter(pk__in=ids))
    plan_again(Reminder.objects.filter(message__in=ids, message__status=Status.CANCELLED), **values)


def readdress_notices(appointments: QuerySet[Appointment]) -> None:
    """The patient's phone is changing. What is queued for the old one, or could not reach it, goes to the new one."""
    theirs = Reminder.objects.filter(appointment__in=appointments)
    recall_notices(theirs, reported_at=None)
    undelivered = theirs.filter(Q(outcome=Reminder.Outcome.UNREACHABLE) | Q(message__status=Status.FAILED))
    undelivered = undelivered.filter(visit_starts_at__gt=timezone.now()).exclude(message__error_code=UNSETTLED)
    _try_again(undelivered)


@transaction.atomic
def send_in_quiet_hours(appointment: Appointment) -> None:
    """Staff chose to wake the patient with the news that quiet hours are keeping back."""
    lock_appointment(appointment)
    news = appointment.reminders.filter(kind__in=NEWS, ignores_quiet_hours=False)
    recall_notices(news)
    _try_again(news.filter(Q(due_at__isnull=False) | Q(outcome=Reminder.Outcome.QUIET_HOURS)), ignores_quiet_hours=True)


def _try_again(reminders: QuerySet[Reminder], **values: object) -> None:
    """The call that staff were asked for is not needed. If the notice fails again, they are asked again."""
    # A deposit that was handed to staff is asked for again only by them, so its item stays.
    with_staff = Q(appointment__status=Appointment.Status.AWAITING_DEPOSIT, appointment__due_at=None)
    reported = reminders.exclude(Q(reported_at=None) | with_staff).values("appointment")
    resolve(items_about(Appointment).filter(kind=AttentionKind.CALL_PATIENT, subject_id__in=reported))
    plan_again(reminders, reported_at=None, **values)
