"""The guided menu: what to do, with no model, about a message that is not a plain answer."""

import re
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from agents.dialogue.attendance import appointment_at_hand
from agents.dialogue.changes.who import full_name
from agents.dialogue.menu import MENU
from agents.dialogue.requests import Request
from agents.engine.outcomes import SendReply
from agents.engine.state import Turn
from agents.models import Question
from agents.reader import patterns, phrases

# After this long, a message that answers nothing starts a new conversation.
TRAIN_OF_THOUGHT = timedelta(minutes=30)
SQUEEZE_IN = re.compile(r"\bencaix|\b(?:squeeze|fit) (?:me|us) in\b")
ANOTHER_TIME = re.compile(r"\b(?:mais (?:tarde|cedo)|outro (?:dia|horario)|remarc|later|earlier|another|resched)")


def respond(turn: Turn) -> SendReply:
    question, said = turn.question or turn.open_question, phrases.words(turn.text)
    if request := _recognised(turn):
        return SendReply(requests=[request])
    if SQUEEZE_IN.search(said):
        today = timezone.localdate()
        return SendReply(
            requests=[Request(goal="book", first_day=today, last_day=today, any_professional=True, squeeze_in=True)]
        )
    if question is None or question.kind == Question.Kind.MENU or phrases.asks_for_menu(turn.burst[-1].text):
        return SendReply(requests=[MENU])
    request = Request.model_validate(question.request)
    if question.kind == Question.Kind.NAME and (name := full_name(turn.text) or full_name(turn.burst[-1].text)):
        return SendReply(requests=[request.for_person(name)])
    if question.kind == Question.Kind.INTAKE:
        return SendReply(requests=[request.answering_intake(turn.text)])
    if question.kind == Question.Kind.REMINDER:
        about = Request(goal="move" if ANOTHER_TIME.search(said) else "hesitate", visits=request.visits)
        return SendReply(requests=[about], asks_again=True)
    if question.kind == Question.Kind.WAITLIST:
        return SendReply(_("Sorry, I did not understand."), [request.but(goal="show_offer")], asks_again=True)
    if request.goal == "wrong_number":
        return SendReply(requests=[MENU])
    if timezone.now() - question.message.created_at > TRAIN_OF_THOUGHT:
        return SendReply(requests=[MENU])
    if question.kind == Question.Kind.NAME:
        return SendReply(_('I need the first and last name. To start again, write "menu".'), [request], asks_again=True)
    return SendReply(
        _('Sorry, I did not understand. Reply with the number of an option, or write "menu".'),
        [request],
        asks_again=True,
    )


def _recognised(turn: Turn) -> Request | None:
    contact = turn.chat.contact
    # Only staff can check that a new number is the same person's.
    if patterns.asks_for_a_person(turn.text) or patterns.says_new_number(turn.text):
        return Request(goal="staff")
    if patterns.says_wrong_number(turn.text) and contact.patients.exists():
        return Request(goal="maybe_wrong_number")
    if patterns.says_running_late(turn.text) and appointment_at_hand(contact):
        return Request(goal="running_late")
    return None
