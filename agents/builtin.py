"""The built-in responder: plain answers in code, and the rest by the model or, with none, by the guided menu."""

from django.utils.translation import gettext as _

from agents import guided
from agents.dialogue.answers import plain_answer
from agents.dialogue.requests import asks_for_a_person
from agents.dialogue.wish import Wish
from agents.models import Assistant
from agents.receptionist import loop
from agents.receptionist.model import endpoint_for
from agents.speech import Speak
from agents.turn import Outcome, Turn
from channels_app.models import Kind
from tenants.attention import ask_for_attention
from tenants.models import AttentionKind

UNREADABLE = set(Kind) - {Kind.TEXT}


def respond(turn: Turn) -> Outcome:
    outcome = _answer(turn)
    turn.needs_whole_burst = isinstance(outcome, Speak) and outcome.wish is not None and outcome.wish.goal == "accept"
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
    if asks_for_a_person(turn.text):
        return Speak(wish=Wish(goal="staff"))
    if turn.question and (wish := plain_answer(turn.question, turn.burst)):
        return Speak(wish=wish)
    assistant = Assistant.current()
    endpoint = endpoint_for(assistant)
    return loop.respond(turn, assistant, endpoint) if endpoint else guided.respond(turn)
