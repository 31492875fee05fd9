"""The built-in responder in a chat that it shares with staff: while a patient waits for one, or after one answered."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext
from django.utils.translation import gettext as _

from agents.dialogue import meanwhile
from agents.dialogue.answers import last_words_of_ours, message_answered, plain_answer
from agents.dialogue.conduct import ALARMS
from agents.dialogue.request_list import LISTED, requests_in
from agents.dialogue.requests import Request
from agents.engine import builtin
from agents.engine.outcomes import SendReply
from agents.engine.screening import leave_to_staff
from agents.engine.state import Outcome, Turn
from agents.models import AgentCall
from agents.reader import phrases
from agents.reader.vocabulary.lookup import says
from channels_app.conversations import handoff as handoffs
from channels_app.conversations import quiet_handoffs
from channels_app.conversations.chats import lock_chat
from channels_app.conversations.silence import why_silent
from channels_app.models import Chat, Origin, Silence, SilenceReason
from tenants.attention import open_items
from tenants.clinics.hours import quiet_period
from tenants.models import AttentionKind
from tenants.scope import current_clinic

# An answered handoff is looked at this often, so that a changed setting reaches it.
REVIEW_EVERY = timedelta(hours=1)
ALWAYS_OBEYED = (*ALARMS, "opt_out")
# Anything else that follows up on a staff message is left to whoever has the chat.
SERVED_BESIDE_ASSIGNEE = {*ALWAYS_OBEYED, *LISTED, "book_or_move", "list", "confirm", "staff"}


def respond(turn: Turn) -> Outcome:
    if turn.handoff:
        return _while_waiting(turn, turn.handoff)
    if turn.chat.question_answered_at:
        return _after_an_answer(turn)
    outcome = builtin.respond(turn)
    if turn.is_for_assignee and isinstance(outcome, SendReply) and not outcome.goals & SERVED_BESIDE_ASSIGNEE:
        return lambda turn: turn.log(AgentCall.Status.SKIPPED, SilenceReason.STAFF)
    return _starting_the_wait(turn, outcome)


# After staff answered a question from its task


def _after_an_answer(turn: Turn) -> Outcome:
    """What answers the staff member's own question goes back to them, and is never a yes to anything of ours."""
    last = message_answered(turn.burst[-1])
    staffs = last.text if last and last.origin == Origin.HUMAN else ""
    summary = _reply_for_staff(staffs, turn.text) if "?" in staffs and turn.text else ""
    is_yes_or_no = phrases.is_plain_yes(turn.text, "") or phrases.is_plain_no(turn.text)
    is_short = is_yes_or_no or phrases.is_courtesy(turn.text) or phrases.chosen_number(turn.text)
    if summary and (is_yes_or_no or (is_short and not turn.has_a_model)):
        outcome: Outcome = SendReply(requests=[Request(goal="ask_staff", note=summary)])
    elif staffs and is_short and turn.open_question and not turn.has_a_model:
        outcome = SendReply()  # with nothing new, the dialogue comes back to its open question
    else:
        outcome = builtin.respond(turn)
    outcome = _starting_the_wait(turn, outcome)

    def apply(turn: Turn) -> None:
        chat = turn.chat
        if summary:
            handoffs.ask_staff(chat, summary)
        if chat.question_answered_at and chat.question_answered_at <= turn.newest.created_at:
            chat.update(question_answered_at=None)
        outcome(turn)

    return apply


def _reply_for_staff(asked: str, reply: str) -> str:
    with translation.override(current_clinic().language):
        return gettext("Replied “%(reply)s” to “%(asked)s”") % {"reply": reply[:500], "asked": asked[-200:]}


# While the patient waits for a person


def _starting_the_wait(turn: Turn, outcome: Outcome) -> Outcome:
    """If the patient asks for a person, note since when, and offer a booking at once if the desk is closed."""
    if not (isinstance(outcome, SendReply) and "staff" in outcome.goals):
        return outcome
    unfinished = [*outcome.requests, *requests_in(turn.open_question)]

    def apply(turn: Turn) -> None:
        outcome(turn)
        if handoff := turn.chat.silences.filter(is_routine=True, until=None).first():
            meanwhile.start_waiting(handoff, unfinished)
            if meanwhile.may_book_meanwhile(turn.chat, handoff):
                meanwhile.offer_booking(turn.chat, handoff)

    return apply


def _while_waiting(turn: Turn, handoff: Silence) -> Outcome:
    """Serve a patient who wants to book. Anything else is for the person whom they asked for."""
    is_to_the_offer = turn.question is not None and "while_waiting" in turn.question.message.details
    answer = plain_answer(turn.question, turn.burst) if turn.question and is_to_the_offer else None
    if answer and answer.goal == "decline":
        text = _("All right. Our team will answer you here.")
        return _unless_answered(None if text == last_words_of_ours(turn.chat) else SendReply(text), serves=False)
    if answer:
        return _unless_answered(SendReply(requests=[answer]), serves=True)
    asks_to_book = any(says("ASKING_TO_BOOK", phrases.words(message.text)) for message in turn.burst)
    reading = builtin.respond(turn)
    if isinstance(reading, SendReply) and not reading.asks_again:
        if urgent := [request for request in reading.requests if request.goal in ALWAYS_OBEYED]:
            return SendReply(requests=urgent)
        is_the_models_own = asks_to_book and reading.is_the_models and not reading.requests
        if "staff" not in reading.goals and (reading.goals & set(LISTED) or is_the_models_own):
            return _unless_answered(reading, serves=True)
    if asks_to_book:
        return _unless_answered(SendReply(requests=[meanwhile.booking_to_resume(handoff)]), serves=True)
    return _unless_answered(None, serves=False)


def _unless_answered(outcome: Outcome | None, *, serves: bool) -> Outcome:
    """Apply `outcome`, or with none make the offer, unless a person has come while the turn was deciding."""

    def apply(turn: Turn) -> None:
        chat = turn.chat
        silence = why_silent(chat)
        if silence and not (outcome and meanwhile.may_book_meanwhile(chat, silence)):
            leave_to_staff(turn, silence)
            if meanwhile.may_book_meanwhile(chat, silence):
                meanwhile.offer_booking(chat, silence)
            return
        if silence and serves:
            meanwhile.start_serving(chat, silence)
        if outcome:
            outcome(turn)
        else:  # staff gave the chat back meanwhile, and may not have seen these words
            handoffs.ask_staff(chat, turn.text)

    return apply


@transaction.atomic
def review_handoff(chat_id: int) -> None:
    """End a handoff that staff are done with, or offer a booking in one that they have not come to."""
    chat, now = lock_chat(chat_id), timezone.now()
    handoff = chat.silences.filter(due_at__lte=now).first() if chat else None
    if chat is None or handoff is None:
        return
    if not (handoff.is_routine and handoff.is_answered):
        handoff.update(due_at=None)
        if _may_write_unasked(chat) and why_silent(chat) == handoff and meanwhile.may_book_meanwhile(chat, handoff):
            meanwhile.offer_booking(chat, handoff)
    elif not quiet_handoffs.end_if_quiet(chat, handoff):
        end = quiet_handoffs.ends_at(chat, handoff)
        handoff.update(due_at=min(filter(None, [end, now + REVIEW_EVERY])))


def _may_write_unasked(chat: Chat) -> bool:
    """If not, the offer waits for the patient's next message."""
    is_unwelcome = chat.contact.opted_out_at or quiet_period(current_clinic(), timezone.now())
    is_waiting = open_items(chat).filter(kind=AttentionKind.HANDOFF).exists()
    return is_waiting and chat.is_warm and chat.due_at is None and not is_unwelcome
