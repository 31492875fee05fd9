"""Offering a booking to a patient who is waiting for a person."""

from datetime import timedelta

from django.utils import timezone, translation
from django.utils.translation import gettext
from django.utils.translation import gettext as _

from agents.dialogue.requests import Request
from agents.models import Question
from channels_app.conversations.quiet_handoffs import is_in_danger
from channels_app.conversations.silence import running_silences
from channels_app.models import AgentHook, Chat, Message, Silence
from channels_app.outbound.bubbles import add_to_reply
from common.text import paragraphs
from scheduling.models import Service
from tenants.attention import ask_for_attention, open_items
from tenants.clinics.hours import after_working_time
from tenants.models import AttentionKind
from tenants.scope import current_clinic

LONG_WAIT = timedelta(minutes=30)


def start_waiting(handoff: Silence, unfinished: list[Request]) -> None:
    """The patient has just asked for a person, leaving these requests undone."""
    now, booking = timezone.now(), next((each.stored() for each in unfinished if each.goal == "book"), {})
    handoff.update(asked_at=now, unfinished=booking, due_at=now + LONG_WAIT)


def may_book_meanwhile(chat: Chat, handoff: Silence) -> bool:
    """Whether a person is all that they wait for, and the desk is closed or the wait has been long."""
    if not (handoff.is_routine and handoff.asked_at) or handoff.is_answered or AgentHook.of(chat.instance).is_outside:
        return False
    now = timezone.now()
    return (
        (now - handoff.asked_at >= LONG_WAIT or after_working_time(current_clinic(), now) != now)
        and list(running_silences().filter(chat=chat)) == [handoff]
        and not (chat.contact.is_group or is_in_danger(chat))
        and Service.objects.filter(active=True).exists()
    )


def booking_to_resume(handoff: Silence) -> Request:
    return Request.model_validate(handoff.unfinished or {"goal": "book"})


def offer_booking(chat: Chat, handoff: Silence) -> Message | None:
    """Make the offer, unless it was made already in this handoff."""
    if handoff.has_offered_booking:
        return None
    handoff.update(has_offered_booking=True)
    with translation.override(chat.contact.spoken_language):
        if handoff.unfinished:
            text = _("While you wait for our team, I can go on with your booking. Would you like that?")
        else:
            text = _("While you wait for our team, I can book a visit for you. Would you like that?")
    # It carries its question as a notice does, so that an offer which nobody takes leaves no request open.
    asks = {"kind": Question.Kind.INVITATION, "wish": booking_to_resume(handoff).stored(), "options": []}
    return add_to_reply(chat, text, {"asks": asks, "while_waiting": True})


def start_serving(chat: Chat, handoff: Silence) -> None:
    """Let the assistant speak until a person answers. The handoff's task stays open, and tells staff so."""
    handoff.update(until=timezone.now(), has_offered_booking=True, due_at=None)
    if item := open_items(chat).filter(kind=AttentionKind.HANDOFF).first():
        with translation.override(current_clinic().language):
            line = gettext("The assistant went on with a booking meanwhile. They still wait for a person.")
        ask_for_attention(AttentionKind.HANDOFF, chat, paragraphs(item.detail.replace(f"\n\n{line}", ""), line))
