"""The answer to a read-back."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from agents.dialogue import booking, rescheduling
from agents.dialogue.requests import Reply, Request
from agents.models import Question
from channels_app.models import Chat
from common.errors import Refusal
from scheduling.booking.reservations import release_holds
from scheduling.errors import AgendaUnavailable
from scheduling.notices import follow_ups

PROPOSAL_LIFETIME = timedelta(hours=24)
PROPOSE = {
    "book": booking.propose_booking,
    "move": rescheduling.propose_move,
    "cancel": rescheduling.propose_cancellation,
}


def accept(chat: Chat, answer: Request) -> Reply:
    """Carry out the read-back that the patient said yes to. If it no longer holds, propose afresh."""
    question = chat.questions.select_related("message").get(pk=answer.question or 0, kind=Question.Kind.READ_BACK)
    request = Request.model_validate(question.request)
    if question.is_open and timezone.now() - question.message.created_at < PROPOSAL_LIFETIME:
        question.update(is_open=False)
        if confirmation := carry_out(chat, request):
            return confirmation
    return PROPOSE[request.goal](chat, request)


def carry_out(chat: Chat, request: Request) -> Reply | None:
    """The confirmation, or None if what was read back no longer holds."""
    try:
        with transaction.atomic():
            confirmation = (booking if request.goal == "book" else rescheduling).carry_out(chat, request)
    except AgendaUnavailable:
        raise
    except Refusal:
        return None
    if confirmation:
        release_holds(chat.contact)
        follow_ups.disarm(chat.contact)
    return confirmation


def decline(chat: Chat) -> Reply:
    chat.questions.filter(is_open=True).update(is_open=False)
    release_holds(chat.contact)
    follow_ups.disarm(chat.contact)
    return Reply(_("All right, I have changed nothing. Write to me if you need anything else."))
