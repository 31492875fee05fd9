"""The built-in responder: plain answers in code, and the rest by the model or, with none, by the reader."""

from django.utils import translation
from django.utils.functional import Promise
from django.utils.text import format_lazy
from django.utils.translation import gettext as _

from agents.dialogue.answers import plain_answer
from agents.dialogue.requests import Request
from agents.engine.outcomes import SendReply
from agents.engine.state import Outcome, Turn
from agents.llm.errors import EndpointError
from agents.llm.lineup import Lineup
from agents.media.showing import shown_to_the_model
from agents.media.unheard import PLEASE_TYPE, ask_to_type, is_unheard, why_unheard
from agents.models import AgentCall, Question
from agents.reader import patterns, phrases, responder
from agents.reader.agreement import acceptance
from agents.receptionist import loop
from channels_app.models import Kind, Message
from common.text import paragraphs
from tenants.attention import ask_for_attention
from tenants.models import AttentionKind
from tenants.scope import current_clinic

NOTES_FOR_STAFF = 3


def respond(turn: Turn) -> Outcome:
    outcome = _answer(turn)
    turn.needs_whole_burst = isinstance(outcome, SendReply) and bool(outcome.goals & {"accept", "take_offer"})
    attachments = _attachments(turn)
    if not attachments:
        return outcome
    if turn.text and isinstance(outcome, SendReply) and any(map(is_unheard, attachments)):
        outcome.text = paragraphs(str(PLEASE_TYPE), outcome.text)
    # Lazy, so that staff read it in the clinic's language and not the patient's.
    notes = [_note_for_staff(message) for message in attachments[-NOTES_FOR_STAFF:]]

    def answer_and_tell_staff(turn: Turn) -> None:
        outcome(turn)
        ask_for_attention(AttentionKind.ATTACHMENT, turn.chat, format_lazy(" / ".join(["{}"] * len(notes)), *notes))

    return answer_and_tell_staff


def _attachments(turn: Turn) -> list[Message]:
    return [message for message in turn.burst if not message.is_in_words and message.kind != Kind.REACTION]


def _note_for_staff(message: Message) -> str | Promise:
    label = Kind(message.kind).label
    problem = why_unheard(message) if is_unheard(message) else hasattr(message, "media") and message.media.problem
    return format_lazy("{}: {}", label, problem) if problem else label


def _answer(turn: Turn) -> Outcome:
    if not turn.text:
        return _answer_without_words(turn)
    if request := _plainly_asked(turn):
        return SendReply(requests=[request])
    if outcome := _by_the_model(turn):
        return outcome
    speech = responder.respond(turn)
    if any(not is_unheard(message) for message in _attachments(turn)):
        speech.text = paragraphs(_("I have passed what you sent to our team."), speech.text)
    return speech


def _answer_without_words(turn: Turn) -> Outcome:
    if any(map(is_unheard, turn.burst)):
        return ask_to_type(turn.question)
    if shown_to_the_model(turn.burst) and (outcome := _by_the_model(turn)):
        return outcome
    return SendReply(_("I cannot open that here, so I have passed it to our team. Could you type what you need?"))


def _by_the_model(turn: Turn) -> Outcome | None:
    """None if there is no model, its budget is spent, or it is not answering."""
    lineup = Lineup.current()
    if not lineup.endpoints:
        return None
    try:
        outcome = loop.respond(turn, lineup)
    except EndpointError as error:
        with translation.override(current_clinic().language):
            turn.log(AgentCall.Status.OK, f"model_{error.trouble}", error.cause)
        return None
    turn.has_a_model = True
    return outcome


def _plainly_asked(turn: Turn) -> Request | None:
    """What the whole burst says, if that needs no reader."""
    question = turn.question
    if patterns.only_asks_for_a_person(turn.text):
        return Request(goal="staff")
    if question and (request := plain_answer(question, turn.burst)):
        return acceptance.to_a_reminder(turn, request) if question.kind == Question.Kind.REMINDER else request
    if phrases.says_cancel(turn.text) and (question is None or question.kind == Question.Kind.MENU):
        return None if turn.open_question else Request(goal="cancel")
    return None
