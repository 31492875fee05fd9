"""Putting due notices in the send queue, a batch in one transaction."""

import logging
from collections import defaultdict
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone, translation

from channels_app.models import Chat, Message
from channels_app.outbound.outbox import queue_notices
from channels_app.outbound.routes import chats_for
from common.id_lists import id_for_each, id_list
from common.round_trips import with_round_trips
from scheduling.booking.queries import appointments
from scheduling.models import Appointment, Notice, Reminder
from scheduling.notices import call_list, rules, warm_up
from scheduling.notices.agenda_check import AgendaCheck
from scheduling.notices.content import content_for
from scheduling.notices.outreach import NoticeContent, drafted
from scheduling.notices.plan import wake_queue
from scheduling.payments.deposits import pix_code
from tenants.attention import ask_for_attention
from tenants.clinics.hours import DAY
from tenants.models import AttentionKind
from tenants.models.compiled import compiled
from tenants.scope import current_clinic

logger = logging.getLogger(__name__)

BATCH = 100
MAX_ATTEMPTS = 3
RETRY = timedelta(minutes=1)
WHILE_IN_USE = timedelta(seconds=1)
Outcome = Reminder.Outcome


def queue_due_reminders() -> None:
    """Work through one batch of the clinic's due reminders, then make way for other work."""
    batch = _due(displaced=False, limit=BATCH)
    if batch:
        warm_up.ration(batch)
    _queue_or_split(batch)
    if batch and (left := _due(displaced=False, limit=1)):
        wake_queue(at=timezone.now() + WHILE_IN_USE if left[0] in batch else None)


def queue_displaced_notices() -> None:
    """Queue displacement notices one at a time, since the times that they offer may come from a slow outside agenda."""
    if due := _due(displaced=True):
        warm_up.ration(due)
    for pk in due:
        _queue_or_split([pk])


def _due(*, displaced: bool, limit: int | None = None) -> list[int]:
    found = [] if current_clinic().notices_held_since else _due_by(timezone.now(), displaced).at_most(limit)
    return [pk for (pk,) in found]


@compiled
def _due_by(now: datetime, displaced: bool) -> QuerySet[Reminder, tuple[int]]:
    of_kind = Q(kind=Notice.DISPLACED) if displaced else ~Q(kind=Notice.DISPLACED)
    return Reminder.objects.filter(of_kind, due_at__lte=now).order_by("due_at", "pk").values_list("pk")


def _queue_or_split(ids: list[int]) -> None:
    try:
        if ids:
            _queue(ids)
    except Exception:
        if len(ids) > 1:  # one bad row must not hold the others
            _queue_or_split(ids[: len(ids) // 2])
            _queue_or_split(ids[len(ids) // 2 :])
        else:
            logger.exception("Reminder %s could not be queued", ids[0])
            _back_off(ids[0])


@with_round_trips
@transaction.atomic
def _queue(ids: list[int]) -> None:
    """Queue these reminders. One whose appointment or chat is locked elsewhere is skipped, and stays due."""
    locked = _locked_appointments(ids)
    chats = chats_for(
        {appointment.patient.contact: None for appointment in locked.values() if appointment.patient.contact}
    )
    now, pending = timezone.now(), list(_pending(set(locked)))
    of_appointment, of_phone = defaultdict(list), defaultdict(list)
    for reminder in pending:
        reminder.appointment = locked[reminder.appointment_id]
        of_appointment[reminder.appointment_id].append(reminder)
        of_phone[reminder.appointment.patient.contact_id].append(reminder)

    drafts: list[Message] = []
    settled: list[Reminder] = []
    agenda_check = AgendaCheck()
    for reminder in (reminder for reminder in pending if reminder.pk in ids):
        contact = reminder.appointment.patient.contact
        if not (reminder.due_at and reminder.due_at <= now) or (contact and contact not in chats):
            continue
        chat = chats[contact] if contact else None
        obstacle = rules.held_back(reminder, of_appointment[reminder.appointment_id], chat)
        if isinstance(obstacle, datetime):
            reminder.update(due_at=obstacle, planned_for=obstacle)
            call_list.report_held(reminder, obstacle)
        elif obstacle:
            reminder.update(due_at=None, outcome=obstacle)
            call_list.report_unsent(reminder)
        elif chat and not agenda_check.holds(reminder):
            together = [reminder, *(other for other in of_phone[chat.contact_id] if rules.goes_along(other, reminder))]
            drafts += _write(chat, together)
            settled += together
    queue_notices(drafts)
    Reminder.objects.filter(pk__in=id_list(each.pk for each in settled)).update(
        due_at=None,
        outcome=Outcome.QUEUED,
        message=id_for_each({each.pk: each.message.pk for each in settled if each.message}),
        pix_message=id_for_each({each.pk: each.pix_message.pk for each in settled if each.pix_message}),
    )


def _locked_appointments(reminder_ids: list[int]) -> dict[int, Appointment]:
    """Lock the reminders' appointments, and the same phones' others around those days, which may share a message."""
    rows = list(_visits_of(set(reminder_ids)))
    if not rows:
        return {}
    ids, contacts, starts = zip(*rows, strict=True)
    around = _of_phones(set(filter(None, contacts)), min(starts) - DAY, max(starts) + DAY)
    return {appointment.pk: appointment for appointment in _unless_in_use({*ids, *(pk for (pk,) in around)})}


@compiled
def _visits_of(reminder_ids: set[int]) -> QuerySet[Reminder, tuple[int, int | None, datetime]]:
    about = Reminder.objects.filter(pk__in=reminder_ids).order_by()
    return about.values_list("appointment", "appointment__patient__contact", "visit_starts_at")


@compiled
def _of_phones(contact_ids: set[int], first: datetime, last: datetime) -> QuerySet[Appointment, tuple[int]]:
    theirs = Appointment.objects.filter(patient__contact__in=contact_ids).order_by()
    return theirs.filter(starts_at__gte=first, starts_at__lte=last).values_list("pk")


@compiled
def _unless_in_use(ids: set[int]) -> QuerySet[Appointment]:
    return appointments().filter(pk__in=ids).select_for_update(of=["self"], no_key=True, skip_locked=True)


@compiled
def _pending(appointment_ids: set[int]) -> QuerySet[Reminder]:
    return Reminder.objects.filter(appointment__in=appointment_ids, due_at__isnull=False).order_by("due_at", "pk")


def _write(chat: Chat, together: list[Reminder]) -> list[Message]:
    """One letter for all of these reminders, which now point at it."""
    first, appointment = together[0], together[0].appointment
    options: dict[str, Any] = {
        "kind": first.kind,
        "expires_at": rules.deadline_of(first, appointment),
        "ignores_quiet_hours": rules.ignores_quiet_hours(first),
        "is_awaited": rules.is_awaited(first, chat),
    }
    in_order = sorted((each.appointment for each in together), key=lambda each: (each.starts_at, each.pk))
    with translation.override(chat.contact.spoken_language):
        content = drafted(chat, content_for(first, in_order), **options)
    code = pix_code(appointment) if first.kind == Notice.DEPOSIT else ""
    payment = drafted(chat, NoticeContent(code), **options) if code else []
    for each in together:
        each.due_at, each.outcome = None, Outcome.QUEUED
        each.message, each.pix_message = content[-1], payment[-1] if payment else None
    return [*content, *payment]


@transaction.atomic
def _back_off(reminder_id: int) -> None:
    reminder = Reminder.objects.select_for_update(no_key=True).filter(pk=reminder_id, due_at__isnull=False).first()
    if reminder and reminder.attempts + 1 < MAX_ATTEMPTS:
        reminder.update(attempts=reminder.attempts + 1, due_at=timezone.now() + RETRY)
    elif reminder:
        reminder.update(due_at=None, outcome=Outcome.UNREACHABLE)
        ask_for_attention(AttentionKind.CALL_PATIENT, reminder.appointment)
