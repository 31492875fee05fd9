"""The built-in responder: plain answers in code, and the rest by the model or, with none, by the guided menu."""

from django.utils import timezone
from django.utils.translation import gettext as _

from agents import guided
from agents.dialogue import phrases, requests
from agents.dialogue.answers import plain_answer
from agents.dialogue.attendance import visit_at_hand
from agents.dialogue.dates import doubt_about_the_day
from agents.dialogue.wish import Wish
from agents.models import Assistant, Question
from agents.receptionist import loop
from agents.receptionist.model import endpoint_for
from agents.speech import Speak
from agents.turn import Outcome, Turn
from channels_app.models import Kind
from tenants.attention import ask_for_attention
from tenants.models import AttentionKind

UNREADABLE = set(Kind) - {Kind.TEXT, Kind.REACTION}


def respond(turn: Turn) -> Outcome:
    outcome = _answer(turn)
    turn.needs_whole_burst = (
        isinstance(outcome, Speak) and outcome.wish is not None and outcome.wish.goal in ("accept", "take_offer")
    )
    unreadable = [message.get_kind_display() for message in turn.burst if message.kind in UNREADABLE]
    if not unreadable:
        return outcome

    def answer_and_tell_staff(turn: Turn) -> None:
        outcome(turn)
        ask_for_attention(AttentionKind.ATTACHMENT, turn.chat, ", ".join(dict.fromkeys(unreadable)))

    return answer_and_tell_staff


def _answer(turn: Turn) -> Outcome:
    if not turn.text:
        return Speak(_("I cannot open that here, so I have passed it to our team. Could you type what you need?"))
    if requests.asks_for_a_person(turn.text):
        return Speak(wish=Wish(goal="staff"))
    if turn.question and (wish := plain_answer(turn.question, turn.burst)):
        return Speak(wish=wish)
    if wish := _recognised(turn):
        return Speak(wish=wish)
    assistant = Assistant.current()
    endpoint = endpoint_for(assistant)
    if endpoint is None:
        return guided.respond(turn)
    doubt = doubt_about_the_day(turn.text, timezone.localdate(turn.burst[-1].written_at))
    return Speak(doubt) if doubt else loop.respond(turn, assistant, endpoint)


def _recognised(turn: Turn) -> Wish | None:
    contact = turn.chat.contact
    if requests.says_wrong_number(turn.text) and contact.patients.exists():
        return Wish(goal="wrong_number")
    if requests.says_new_number(turn.text):  # only staff can check that it is the same person
        return Wish(goal="staff")
    if requests.says_running_late(turn.text) and visit_at_hand(contact):
        return Wish(goal="running_late")
    if phrases.says_cancel(turn.text) and (turn.question is None or turn.question.kind == Question.Kind.MENU):
        return Wish(goal="cancel")
    return None
