"""Putting due notices in the send queue, after reading the visit, consent and quiet hours again."""

import logging
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from channels_app.models import Chat, Contact, Instance
from channels_app.routes import chat_for, must_be_phoned
from common.round_trips import with_round_trips
from scheduling.deposits import pix_code
from scheduling.models import Appointment, Notice, Policy, Reminder
from scheduling.models.appointment import EXPECTED
from scheduling.need import NEVER_HAPPENED
from scheduling.notices.letters import letter_for
from scheduling.notices.outreach import Letter, send
from scheduling.notices.plan import wake_queue
from scheduling.visits import visits
from tenants.attention import ask_for_attention
from tenants.hours import quiet_period
from tenants.models import AttentionKind
from tenants.scope import current_clinic

logger = logging.getLogger(__name__)

BATCH = 200
MAX_ATTEMPTS = 3
RETRY = timedelta(minutes=1)
INVITATION_LIFETIME = timedelta(days=7)
Outcome, Status = Reminder.Outcome, Appointment.Status

# Each of these says all that those before it do.
ABOUT_ATTENDING = [Notice.BOOKED, Notice.MOVED, Notice.FIRST_REMINDER, Notice.LAST_REMINDER]
INVITATIONS = [Notice.REBOOKING, Notice.RECALL]
# The status that each of the other notices is written for.
WRITTEN_FOR: dict[str, str] = {
    Notice.DEPOSIT: Status.AWAITING_DEPOSIT,
    Notice.DEPOSIT_LAPSED: Status.CANCELLED,
    Notice.CANCELLED: Status.CANCELLED,
    Notice.CALLED_OFF: Status.CANCELLED,
    Notice.DISPLACED: Status.DISPLACED,
    Notice.REBOOKING: Status.NO_SHOW,
    Notice.RECALL: Status.COMPLETED,
}
# A patient who is not told of these would come for nothing, or lose their time.
MUST_BE_TOLD = [Notice.MOVED, Notice.CANCELLED, Notice.DISPLACED, Notice.DEPOSIT, Notice.DEPOSIT_LAPSED]


def queue_due_reminders() -> None:
    """Work through one batch of the clinic's due reminders, then make way for other work."""
    due = Reminder.objects.filter(due_at__lte=timezone.now()).select_related("appointment__patient__contact")
    batch = list(due.order_by("due_at", "pk")[:BATCH])
    for reminder in batch:
        try:
            _queue(reminder)
        except Exception:
            logger.exception("Reminder %s could not be queued", reminder.pk)
            _back_off(reminder)
    if len(batch) == BATCH:
        wake_queue()


@with_round_trips
@transaction.atomic
def _queue(reminder: Reminder) -> None:
    # The chat before the visit: a turn that cancels this visit takes the two locks in that order.
    contact = reminder.appointment.patient.contact
    chat = chat_for(contact) if contact else None
    visit = _locked_visits().get(pk=reminder.appointment_id)
    now = timezone.now()
    waiting = list(visit.reminders.filter(due_at__lte=now))
    if reminder not in waiting or visit.patient.contact != contact:
        return

    is_last = reminder.kind == Notice.LAST_REMINDER
    quiet = None if _ignores_quiet_hours(reminder) else quiet_period(current_clinic(), now)
    deadline = _deadline(reminder, visit)
    if not _still_holds(reminder, visit):
        outcome = Outcome.VISIT_CHANGED
    elif now >= deadline or (not quiet and any(_replaces(other, reminder) for other in waiting)):
        outcome = Outcome.TOO_LATE  # after an outage, only the latest of the messages that piled up goes
    elif visit.patient.contact and visit.patient.contact.opted_out_at:
        outcome = Outcome.OPTED_OUT
    elif quiet and (is_last or quiet[1] >= deadline):
        outcome = Outcome.QUIET_HOURS
    elif quiet:
        reminder.update(due_at=quiet[1], planned_for=quiet[1])
        return
    elif chat is None:
        outcome = Outcome.UNREACHABLE
    else:
        _send(chat, reminder, visit, deadline)
        return
    reminder.update(due_at=None, outcome=outcome)
    _report_unsent(reminder, visit, now < deadline)


def _locked_visits() -> QuerySet[Appointment]:
    return visits().select_for_update(of=["self"], no_key=True)


def _send(chat: Chat, reminder: Reminder, visit: Appointment, deadline: datetime) -> None:
    together = {reminder.pk: visit, **_companions(reminder, visit)}
    options: dict[str, Any] = {
        "kind": reminder.kind,
        "expires_at": deadline,
        "ignores_quiet_hours": _ignores_quiet_hours(reminder),
    }
    with translation.override(chat.contact.spoken_language):
        letter = letter_for(reminder, sorted(together.values(), key=lambda each: (each.starts_at, each.pk)))
    message = send(chat, letter, **options)
    code = pix_code(visit) if reminder.kind == Notice.DEPOSIT else ""
    Reminder.objects.filter(pk__in=together).update(
        due_at=None,
        outcome=Outcome.QUEUED,
        message=message,
        pix_message=send(chat, Letter(code), **options) if code else None,
    )


def _companions(reminder: Reminder, visit: Appointment) -> dict[int, Appointment]:
    """The other visits of that phone and day that are owed the same message, by the id of their reminder."""
    if reminder.kind not in ABOUT_ATTENDING:
        return {}
    owed = Reminder.objects.filter(
        appointment__patient__contact=visit.patient.contact_id, kind=reminder.kind, due_at__isnull=False
    ).exclude(appointment=visit)
    if reminder.kind == Notice.LAST_REMINDER:
        owed = owed.filter(due_at__lte=timezone.now() + Policy.current().last_lead)
    day = timezone.localdate(visit.starts_at)
    others = [other for other in owed if timezone.localdate(other.visit_starts_at) == day]
    locked = _locked_visits().in_bulk([other.appointment_id for other in others])
    return {
        other.pk: locked[other.appointment_id] for other in others if _still_holds(other, locked[other.appointment_id])
    }


def _ignores_quiet_hours(reminder: Reminder) -> bool:
    return reminder.kind == Notice.LAST_REMINDER and Policy.current().last_reminder_in_quiet_hours


def _still_holds(reminder: Reminder, visit: Appointment) -> bool:
    statuses = [WRITTEN_FOR[reminder.kind]] if reminder.kind in WRITTEN_FOR else EXPECTED
    if visit.status not in statuses or visit.starts_at != reminder.visit_starts_at:
        return False
    if reminder.kind not in INVITATIONS:
        return True
    is_wanted = visit.service.recall_months if reminder.kind == Notice.RECALL else Policy.current().rebooks_no_shows
    since = visit.patient.appointments.filter(service=visit.service, starts_at__gt=visit.starts_at)
    return bool(is_wanted and visit.service.active) and not since.exclude(status__in=NEVER_HAPPENED).exists()


def _replaces(other: Reminder, reminder: Reminder) -> bool:
    if other.kind not in ABOUT_ATTENDING or reminder.kind not in ABOUT_ATTENDING:
        return False
    return ABOUT_ATTENDING.index(Notice(other.kind)) > ABOUT_ATTENDING.index(Notice(reminder.kind))


def _deadline(reminder: Reminder, visit: Appointment) -> datetime:
    if reminder.kind in INVITATIONS:
        return reminder.planned_for + INVITATION_LIFETIME
    if reminder.kind == Notice.FIRST_REMINDER:
        return visit.starts_at - Policy.current().last_lead
    if reminder.kind == Notice.DEPOSIT:
        return visit.due_at or visit.starts_at
    if reminder.kind in (Notice.DISPLACED, Notice.DEPOSIT_LAPSED):
        return visit.ends_at
    return visit.starts_at + timedelta(minutes=reminder.minutes_late)


def _report_unsent(reminder: Reminder, visit: Appointment, is_in_time: bool) -> None:
    if reminder.outcome == Outcome.UNREACHABLE:
        contact = visit.patient.contact
        if visit.patient.phone and contact and not (must_be_phoned(contact) or contact.preferred_channel):
            ask_for_attention(AttentionKind.NO_NUMBER, current_clinic())
        elif reminder.kind == Notice.FIRST_REMINDER:
            ask_for_attention(AttentionKind.CALL_PATIENT, visit, _why_unreachable(contact))
    if (
        reminder.kind in MUST_BE_TOLD
        and is_in_time
        and reminder.outcome not in (Outcome.VISIT_CHANGED, Outcome.TOO_LATE)
    ):
        ask_for_attention(AttentionKind.CALL_PATIENT, visit, Notice(reminder.kind).label)


def _why_unreachable(contact: Contact | None) -> StrOrPromise:
    if contact is None or not contact.phone:
        return _("The patient has no phone on file.")
    if must_be_phoned(contact):
        return _("The patient has a landline, or prefers a call.")
    return _("The clinic has no number for the patient's preferred channel.")


@transaction.atomic
def _back_off(reminder: Reminder) -> None:
    waiting = Reminder.objects.filter(pk=reminder.pk, due_at__isnull=False)
    if reminder.attempts + 1 < MAX_ATTEMPTS:
        waiting.update(attempts=F("attempts") + 1, due_at=timezone.now() + RETRY)
    elif waiting.update(due_at=None, outcome=Outcome.UNREACHABLE):
        ask_for_attention(AttentionKind.CALL_PATIENT, reminder.appointment)


def first_contacts_still_due_today(instance: Instance, end_of_day: datetime) -> int:
    """How many people who never wrote to this number are still owed a reminder today. The ramp keeps room for them."""
    today = timezone.localdate(timezone=instance.zone)
    counted = Chat.objects.filter(
        Q(last_received_at__isnull=False) | Q(approached_on=today), contact=OuterRef("appointment__patient__contact")
    )
    owed = Reminder.objects.filter(~Exists(counted), due_at__lt=end_of_day, appointment__patient__contact__isnull=False)
    return owed.order_by().values("appointment__patient__contact").distinct().count()
