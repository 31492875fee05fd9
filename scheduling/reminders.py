"""Putting due reminders in the send queue, after reading the visit, consent and quiet hours again."""

import logging
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone, translation
from django.utils.translation import gettext_lazy as _

from channels_app.chats import lock_chat, open_chat
from channels_app.instances import numbers
from channels_app.models import Chat, ConnectionState, Contact, Instance, Lane, Origin
from channels_app.outbox import queue_message
from channels_app.send_rules import typing_time
from common.wakeups import wake
from scheduling.appointments import visits
from scheduling.models import Appointment, Reminder
from scheduling.reminder_plan import LEAD
from scheduling.wording import spoken_time
from tenants.attention import ask_for_attention
from tenants.hours import quiet_period
from tenants.models import AttentionKind
from tenants.scope import current_clinic

logger = logging.getLogger(__name__)

BATCH = 200
MAX_ATTEMPTS = 3
RETRY = timedelta(minutes=1)
Outcome = Reminder.Outcome

# Discreet on purpose: others may read the phone, so no service and no professional is named.
TEXTS = {
    Reminder.Kind.BOOKED: _("Hello, %(name)s! Your visit at %(clinic)s is booked for %(when)s."),
    Reminder.Kind.MOVED: _("Hello, %(name)s! Your visit at %(clinic)s was moved to %(when)s."),
    Reminder.Kind.DAY_BEFORE: _(
        "Hello, %(name)s! A reminder of your visit at %(clinic)s on %(when)s. "
        "If you need to change it, just write here."
    ),
    Reminder.Kind.HOUR_BEFORE: _("%(name)s, your visit at %(clinic)s is coming up: %(when)s. See you soon!"),
}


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
        wake("scheduling.tasks.queue_reminders", current_clinic().pk)


@transaction.atomic
def _queue(reminder: Reminder) -> None:
    # The chat before the visit: a turn that cancels this visit takes the two locks in that order.
    contact = reminder.appointment.patient.contact
    chat = _chat_for(contact) if contact else None
    visit = visits().select_for_update(of=["self"], no_key=True).get(pk=reminder.appointment_id)
    now, clinic = timezone.now(), current_clinic()
    waiting = list(visit.reminders.filter(due_at__lte=now))
    if reminder not in waiting or visit.patient.contact != contact:
        return

    is_last = reminder.kind == Reminder.Kind.HOUR_BEFORE
    ignores_quiet_hours = is_last and clinic.last_reminder_in_quiet_hours
    quiet = None if ignores_quiet_hours else quiet_period(clinic, now)
    deadline = _deadline(reminder, visit)
    if not visit.is_active or visit.starts_at != reminder.visit_starts_at:
        outcome = Outcome.VISIT_CHANGED
    elif now >= deadline or (not quiet and any(_lead(other) < _lead(reminder) for other in waiting)):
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
        _report_unreachable(reminder, visit)
    else:
        outcome = Outcome.QUEUED
        reminder.message = queue_message(
            chat,
            _text(reminder, visit, chat.contact),
            origin=Origin.AUTOMATIC,
            lane=Lane.REMINDER,
            expires_at=deadline,
            typing_ms=typing_time(chat.instance),
            ignores_quiet_hours=ignores_quiet_hours,
        )
    reminder.update(due_at=None, outcome=outcome, message=reminder.message)


def _lead(reminder: Reminder) -> timedelta:
    return LEAD.get(Reminder.Kind(reminder.kind), timedelta.max)


def _deadline(reminder: Reminder, visit: Appointment) -> datetime:
    if reminder.kind == Reminder.Kind.DAY_BEFORE:
        return visit.starts_at - LEAD[Reminder.Kind.HOUR_BEFORE]
    return visit.starts_at


def _chat_for(contact: Contact) -> Chat | None:
    """The locked chat in which the contact last wrote, or a new one on the clinic's best number."""
    latest = contact.chats.order_by(F("last_received_at").desc(nulls_last=True)).values_list("pk", flat=True).first()
    if latest:
        return lock_chat(latest)
    instance = numbers().filter(state=ConnectionState.OPEN).first() or numbers().first()
    return open_chat(instance, contact) if instance and contact.phone else None


def _text(reminder: Reminder, visit: Appointment, contact: Contact) -> str:
    with translation.override(contact.spoken_language):
        facts = {"name": visit.patient.first_name, "clinic": current_clinic(), "when": spoken_time(visit.starts_at)}
        return TEXTS[Reminder.Kind(reminder.kind)] % facts


def _report_unreachable(reminder: Reminder, visit: Appointment) -> None:
    if visit.patient.phone:
        ask_for_attention(AttentionKind.NO_NUMBER, current_clinic())
    elif reminder.kind == Reminder.Kind.DAY_BEFORE:
        ask_for_attention(AttentionKind.CALL_PATIENT, visit, _("The patient has no phone on file."))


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
