"""A call from its first ring to its end, and what follows it."""

import re
from datetime import timedelta
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import Q
from django.utils import timezone

from agents.dialogue.requests import Request
from agents.voice.agreement import flag_unsupported_changes
from agents.voice.envelope import Envelope
from agents.voice.models import PhoneCall, Voice
from channels_app.contacts.language import LEAD_TO_CHANGE
from channels_app.contacts.records import identify
from channels_app.conversations.chats import add_message, lock_chat, open_chat
from channels_app.models import Chat, Contact, Instance, Kind, Origin, Status
from channels_app.outbound.staff_alerts import alert_on_call
from channels_app.providers.events import Party
from channels_app.safety.danger_rules import Danger, danger_in
from common.language_guess import language_of
from scheduling.booking.reservations import release_holds
from scheduling.notices import follow_ups
from tenants.attention import ask_for_attention, open_items
from tenants.events.emitting import emit
from tenants.models import AttentionKind
from tenants.scope import current_clinic

Outcome = PhoneCall.Outcome
WAIT_FOR_REPORT = timedelta(minutes=2)
LATEST_ENTRIES = 4
LONGEST_CALL = timedelta(minutes=125)
TRANSFERRED = re.compile(r"assistant-forwarded-call|returned-forwarding-phone-number|hook-executed-transfer")
NEVER_SERVED = re.compile(
    r"^assistant-(?:request-|not-|join-timed-out)|^call[.-]start[.-]|transport-never-connected|failed-to-connect"
    r"|hungup-before-call-connect"
)
CUT_OFF = re.compile(
    r"error|worker-shutdown|closed-websocket|exceeded-max-duration|silence-timed-out|^call\.forwarding\.|transfer"
)


def locked_call(instance: Instance, envelope: Envelope) -> PhoneCall:
    """The call, made on whichever of its messages comes first, and held until the transaction ends."""
    calls = PhoneCall.objects.select_for_update(of=["self"], no_key=True).select_related("chat__contact", "callback")
    same = calls.filter(instance=instance, vapi_id=envelope.call_id)
    call = same.first()
    if call is None:
        try:
            with transaction.atomic():
                call = _begin(instance, envelope)
        except IntegrityError:  # another message of this call, or of this caller, came at the same time
            call = same.first() or _begin(instance, envelope)
    call.instance = call.chat.instance = instance
    return call


def _begin(instance: Instance, envelope: Envelope) -> PhoneCall:
    chat = open_chat(instance, identify(Party(address="", phone=envelope.caller)))
    now = timezone.now()
    call = PhoneCall.objects.create(instance=instance, vapi_id=envelope.call_id, chat=chat, due_at=now + LONGEST_CALL)
    heard: dict[str, Any] = {"origin": Origin.CONTACT, "status": Status.RECEIVED, "written_at": now}
    call.update(message=add_message(chat, provider_id=call.vapi_id, kind=Kind.CALL, details=_summary(call), **heard))
    follow_ups.disarm_text_back(chat.contact)  # they have called again
    return call


def _summary(call: PhoneCall) -> dict[str, Any]:
    """What the conversation's timeline shows of it."""
    cost = None if call.cost is None else str(call.cost)
    return {"call": {"id": call.pk, "outcome": call.outcome, "seconds": call.seconds, "cost": cost}}


def follow_language(call: PhoneCall, envelope: Envelope) -> None:
    """Go on in the language of the caller's latest words, and write to them in it unless they already have one."""
    said = " ".join(envelope.caller_said[-LATEST_ENTRIES:])
    heard = language_of(said, current_clinic().offered_languages, lead=LEAD_TO_CHANGE)
    if heard and heard != call.spoken_language and Voice.current().follows_language:
        call.update(language=heard)
    if call.spoken_language != current_clinic().language and not call.contact.language:
        call.contact.update(language=call.language)


def note_ending(call: PhoneCall, envelope: Envelope) -> None:
    """Note Vapi's "ended" status, and wait for its report, which says more and usually follows."""
    if call.outcome != Outcome.UNDER_WAY:
        return
    call.update(ended_reason=envelope.ended_reason, due_at=timezone.now() + WAIT_FOR_REPORT)
    if NEVER_SERVED.search(call.ended_reason):
        _close(call, caller_spoke=False)


def take_report(call: PhoneCall, envelope: Envelope) -> None:
    if call.has_report:
        return
    facts = {"transcript": envelope.transcript, "seconds": envelope.seconds, "cost": envelope.cost}
    call.update(has_report=True, ended_reason=envelope.ended_reason or call.ended_reason, **facts)
    follow_language(call, envelope)
    said = envelope.caller_said
    for words in said:
        if danger := danger_in(words):
            sound_alarm(call, danger, words)
    flag_unsupported_changes(call, envelope.spoken)
    _close(call, caller_spoke=any(said))


@transaction.atomic
def give_up_waiting(call_id: int) -> None:
    due = PhoneCall.objects.select_for_update(no_key=True).filter(pk=call_id, due_at__lte=timezone.now())
    if call := due.first():
        call.update(ended_reason=call.ended_reason or "error-no-report")
        _close(call, caller_spoke=True)


def _close(call: PhoneCall, *, caller_spoke: bool) -> None:
    is_first_word = call.outcome == Outcome.UNDER_WAY
    call.update(outcome=_outcome(call.ended_reason, caller_spoke or call.steps.exists()), due_at=None)
    if call.message:
        call.message.update(text=call.transcript, details=_summary(call))
    if not is_first_word:
        return
    data = {
        **_summary(call)["call"],
        "contact": call.contact.pk,
        "phone": call.contact.phone,
        "reason": call.ended_reason,
    }
    emit("call.ended", lambda: data, instance_id=call.instance_id)
    is_lost = call.outcome in (Outcome.MISSED, Outcome.DROPPED) and not call.was_served
    if is_lost and call.contact.phone and not _rang_again(call):
        if Voice.current().texts_back:
            follow_ups.text_back(call.contact, resume_of(call).stored())
        else:
            ask_for_attention(AttentionKind.MISSED_CALL, call.contact, call.shown_phone)


def _rang_again(call: PhoneCall) -> bool:
    """Whether the caller has rung again since. People redial faster than Vapi reports a call's end."""
    later = PhoneCall.objects.filter(created_at__gte=call.created_at, pk__gt=call.pk)
    return later.filter(Q(chat__contact__in=call.contacts) | Q(callback=call.contact)).exists()


def _outcome(reason: str, caller_spoke: bool) -> PhoneCall.Outcome:
    if TRANSFERRED.search(reason):
        return Outcome.TRANSFERRED
    if NEVER_SERVED.search(reason) or not caller_spoke:
        return Outcome.MISSED
    return Outcome.DROPPED if CUT_OFF.search(reason) else Outcome.COMPLETED


def resume_of(call: PhoneCall) -> Request:
    """The booking so far, for a chat to take up after the call."""
    return Request(goal="book", service=call.intake.get("service"), patient_name=call.intake.get("name"))


def sound_alarm(call: PhoneCall, danger: Danger, words: str) -> None:
    """Alert staff, once for each call and kind of danger. Speaking the approved text is left to the calling code."""
    kind = AttentionKind(danger.value)
    if not open_items(call).filter(kind=kind).exists():
        alert_on_call(ask_for_attention(kind, call, words, urgent=True), call.chat)
    mark_served(call)  # a text about booking is no answer to this


def mark_served(call: PhoneCall) -> None:
    """Record that the caller was served, so that they get neither a text-back nor a follow-up."""
    call.update(was_served=True)
    for contact in call.contacts:
        follow_ups.disarm(contact)


def change_callback(call: PhoneCall, contact: Contact) -> None:
    """Change the callback number. The earlier one may have been misheard, so it keeps no hold or follow-up."""
    if contact != call.contact:
        follow_ups.disarm(call.contact)
        release_holds(call.contact)
        call.update(callback=contact)


@transaction.atomic
def forget_call(instance: Instance, vapi_id: str) -> None:
    """Remove a test call, with the nameless contact that it made."""
    chats = Chat.objects.filter(contact__phone="", calls__instance=instance, calls__vapi_id=vapi_id)
    for chat in filter(None, map(lock_chat, chats.values_list("pk", flat=True))):
        chat.contact.delete()
