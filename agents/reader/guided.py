"""The guided menu: what to do, with no model, about a message that is not a plain answer."""

import re
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from agents.dialogue.menu import MENU
from agents.dialogue.requests import Wish
from agents.dialogue.who import full_name
from agents.engine.outcomes import Speak
from agents.engine.state import Turn
from agents.models import Question
from agents.reader import phrases

# After this long, a message that answers nothing starts a new conversation.
TRAIN_OF_THOUGHT = timedelta(minutes=30)
SQUEEZE_IN = re.compile(r"\bencaix|\b(?:squeeze|fit) (?:me|us) in\b")
ANOTHER_TIME = re.compile(r"\b(?:mais (?:tarde|cedo)|outro (?:dia|horario)|remarc|later|earlier|another|resched)")


def respond(turn: Turn) -> Speak:
    question, said = turn.question, phrases.words(turn.text)
    if SQUEEZE_IN.search(said):
        today = timezone.localdate()
        return Speak(wish=Wish(goal="book", first_day=today, last_day=today, any_professional=True, squeeze_in=True))
    if question is None or question.kind == Question.Kind.MENU or phrases.asks_for_menu(turn.burst[-1].text):
        return Speak(wish=MENU)
    wish = Wish.model_validate(question.wish)
    if question.kind == Question.Kind.NAME and (name := full_name(turn.text) or full_name(turn.burst[-1].text)):
        return Speak(wish=wish.for_person(name))
    if question.kind == Question.Kind.INTAKE:
        return Speak(wish=wish.answering_intake(turn.text))
    if question.kind == Question.Kind.REMINDER:
        return Speak(
            wish=Wish(goal="move" if ANOTHER_TIME.search(said) else "hesitate", visits=wish.visits), asks_again=True
        )
    if question.kind == Question.Kind.WAITLIST:
        return Speak(_("Sorry, I did not understand."), wish.but(goal="show_offer"), asks_again=True)
    if timezone.now() - question.message.created_at > TRAIN_OF_THOUGHT:
        return Speak(wish=MENU)
    if question.kind == Question.Kind.NAME:
        return Speak(_('I need the first and last name. To start again, write "menu".'), wish, asks_again=True)
    return Speak(
        _('Sorry, I did not understand. Reply with the number of an option, or write "menu".'), wish, asks_again=True
    )
