"""Writing down who is on a list, and then putting its messages in the send queue a few at a time."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from channels_app.conversations.chats import open_chat
from channels_app.models import Chat, Lane, Message, Status
from channels_app.outbound.send_rules import next_spare_moment, spare_in_ramp
from scheduling.broadcasts.audience import is_overtaken, obstacle_for, on_the_list, wrote_to
from scheduling.broadcasts.content import content_for, kind_of
from scheduling.broadcasts.pace import batch_size, room_today
from scheduling.broadcasts.records import in_the_queue, stop_broadcast, wake_feeder
from scheduling.models import Broadcast, Patient, Recipient
from scheduling.notices.outreach import send
from scheduling.notices.ratings import AFTER_CHATTING
from tenants.attention import ask_for_attention
from tenants.models import AttentionKind
from tenants.scope import current_clinic

Outcome, State = Recipient.Outcome, Broadcast.State
# SQLite has one writer, so a reply may wait for one such batch.
LISTED_AT_ONCE = 500
# Less than the sweep's period, so that each sweep finds the list due.
NEXT_LOOK = timedelta(seconds=10)
WHILE_NOBODY_CAN_GO = timedelta(minutes=5)
FAILURES_IN_A_ROW = 10
# An answer is read as an answer to the message for this long.
LIFETIME = timedelta(days=7)


def feed(broadcast_id: int) -> None:
    now = timezone.now()
    if Broadcast.objects.filter(pk=broadcast_id, due_at__lte=now).update(due_at=now + NEXT_LOOK):
        _go_on(Broadcast.objects.select_related("instance").get(pk=broadcast_id))
    _report_if_it_ended_failing(broadcast_id)


def look_after_failure(message: Message) -> None:
    """A provider may take a message, and report its failure only after the list has finished."""
    for broadcast in Broadcast.objects.filter(recipients__message=message):
        wake_feeder(broadcast)


def _go_on(broadcast: Broadcast) -> None:
    if broadcast.state == State.LISTING and broadcast.conditions == broadcast.count_conditions():
        _list_some(broadcast)
        return
    queued = len(in_the_queue(broadcast))
    if broadcast.state == State.SENDING and not (queued or _waiting(broadcast).exists()):
        _running(broadcast).update(state=State.FINISHED, due_at=None)
    elif problem := _why_to_stop(broadcast):
        with transaction.atomic():
            stop_broadcast(broadcast, problem)
            ask_for_attention(AttentionKind.SEND_FAILED, broadcast, problem)
    elif not why_waiting(broadcast):
        _top_up(broadcast, queued)


def _report_if_it_ended_failing(broadcast_id: int) -> None:
    finished = Broadcast.objects.filter(pk=broadcast_id, state=State.FINISHED)
    if (broadcast := finished.first()) and (problem := _failures(broadcast, has_ended=True)):
        with transaction.atomic():
            if finished.update(state=State.STOPPED, problem=problem[:400]):
                ask_for_attention(AttentionKind.SEND_FAILED, broadcast, problem)


def _running(broadcast: Broadcast) -> QuerySet[Broadcast]:
    return Broadcast.objects.filter(pk=broadcast.pk, due_at__isnull=False)


def _waiting(broadcast: Broadcast) -> QuerySet[Recipient]:
    return broadcast.recipients.filter(outcome=Outcome.WAITING).order_by("pk")


@transaction.atomic
def _list_some(broadcast: Broadcast) -> None:
    """Patients are taken in the order of their ids, and the first on each phone stands for it."""
    if not _running(broadcast).filter(state=State.LISTING).select_for_update(no_key=True).first():
        return
    after = broadcast.recipients.aggregate(last=Max("patient", default=0))["last"]
    found = list(on_the_list(broadcast).filter(pk__gt=after).order_by("pk")[:LISTED_AT_ONCE])
    is_listed = Exists(_waiting(broadcast).filter(patient=OuterRef("pk")))
    relatives = Patient.objects.filter(is_listed, contact__in=[patient.contact_id for patient in found])
    taken = set(relatives.values_list("contact", flat=True))
    rows = []
    for patient in found:
        outcome = patient.outcome
        if outcome == Outcome.WAITING:
            outcome = Outcome.SAME_PHONE if patient.contact_id in taken else outcome
            taken.add(patient.contact_id)
        rows.append(Recipient(broadcast=broadcast, patient=patient, outcome=outcome))
    Recipient.objects.bulk_create(rows)
    state = State.LISTING if len(found) == LISTED_AT_ONCE else State.SENDING
    _running(broadcast).update(state=state, due_at=timezone.now())
    wake_feeder(broadcast)


def _why_to_stop(broadcast: Broadcast) -> str:
    if broadcast.instance.is_retired:
        return _("The number was retired.")
    if broadcast.conditions != broadcast.count_conditions():
        return _("The list's label or professional was removed.")
    if is_overtaken(broadcast):
        return _("The day of the visits passed before everyone had the message.")
    return _failures(broadcast, has_ended=False)


def _failures(broadcast: Broadcast, *, has_ended: bool) -> str:
    """Why its latest messages all failed, if they did. Once it has ended, a list too short for a full row counts."""
    settled = broadcast.recipients.filter(queued_at__isnull=False, message__due_at=None)
    latest = settled.exclude(message__status=Status.CANCELLED).order_by("-queued_at")
    ends = list(latest.values_list("message__status", "message__error")[:FAILURES_IN_A_ROW])
    if {status for status, _error in ends} != {Status.FAILED}:
        return ""
    if len(ends) == FAILURES_IN_A_ROW:
        return _("%(count)s messages in a row failed: %(cause)s") % {"count": FAILURES_IN_A_ROW, "cause": ends[0][1]}
    return _("Every message failed: %(cause)s") % {"cause": ends[0][1]} if has_ended else ""


def why_waiting(broadcast: Broadcast) -> str:
    number, now = broadcast.instance, timezone.now()
    if current_clinic().notices_held_since:
        return _("Held until the notices are released after the restore.")
    if number.is_suspended():
        return _("Waiting: the operator has suspended sending.")
    if number.is_down:
        return _("Waiting: number %(number)s is disconnected.") % {"number": number}
    if next_spare_moment(number, now) > now:
        return _("Waiting for the end of quiet hours, or for the number's sending window.")
    return "" if room_today(broadcast) else _("Today's messages have gone. It goes on tomorrow.")


def _top_up(broadcast: Broadcast, queued: int) -> None:
    number, room = broadcast.instance, min(batch_size(broadcast.instance) - queued, room_today(broadcast))
    if room <= 0:
        return
    chatting = wrote_to(number, "patient__contact", last_received_at__gt=timezone.now() - AFTER_CHATTING)
    free = _waiting(broadcast).filter(~chatting)
    if number.has_ramp:
        spare = spare_in_ramp(number) - queued
        if spare > 0:
            room = min(room, spare)
        else:  # those who have written to the number are outside its warm-up
            free = free.filter(wrote_to(number, "patient__contact"))
    batch = list(free.values_list("pk", flat=True)[:room])
    for recipient_id in batch:
        _write_to(broadcast, recipient_id)
    if not (batch or queued):
        _running(broadcast).update(due_at=timezone.now() + WHILE_NOBODY_CAN_GO)


@transaction.atomic
def _write_to(broadcast: Broadcast, recipient_id: int) -> None:
    """The message and the record of it commit together, so a restart repeats nothing."""
    if not _running(broadcast).select_for_update(no_key=True).first():
        return
    recipient = _waiting(broadcast).filter(pk=recipient_id).select_related("patient__contact").first()
    if recipient is None:
        return
    contact, number = recipient.patient.contact, broadcast.instance
    if contact is None:
        recipient.update(outcome=Outcome.NO_PHONE)
        return
    # Someone who is left out gets no empty conversation.
    chat = Chat.objects.filter(instance=number, contact=contact).first() or Chat(instance=number, contact=contact)
    if obstacle := obstacle_for(recipient, chat):
        recipient.update(outcome=obstacle)
        return
    content, now = content_for(broadcast, recipient.patient), timezone.now()
    chat = open_chat(number, contact)
    message = send(chat, content, kind=kind_of(broadcast), lane=Lane.SPARE, expires_at=now + LIFETIME)
    recipient.update(outcome=Outcome.QUEUED, contact=contact, message=message, queued_at=now)
