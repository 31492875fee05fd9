"""The guided menu: what to do, with no model, about a message that is not a plain answer."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from agents.dialogue import phrases
from agents.dialogue.menu import MENU
from agents.dialogue.who import full_name
from agents.dialogue.wish import Wish
from agents.models import Question
from agents.speech import Speak
from agents.turn import Turn

# After this long, a message that answers nothing starts a new conversation.
TRAIN_OF_THOUGHT = timedelta(minutes=30)


def respond(turn: Turn) -> Speak:
    question = turn.question
    if question is None or question.kind == Question.Kind.MENU or phrases.asks_for_menu(turn.burst[-1].text):
        return Speak(wish=MENU)
    wish = Wish.model_validate(question.wish)
    if question.kind == Question.Kind.NAME and (name := full_name(turn.text) or full_name(turn.burst[-1].text)):
        return Speak(wish=wish.but(patient_name=name))
    if timezone.now() - question.message.created_at > TRAIN_OF_THOUGHT:
        return Speak(wish=MENU)
    if question.kind == Question.Kind.NAME:
        return Speak(_('I need the first and last name. To start again, write "menu".'), wish, asks_again=True)
    return Speak(
        _('Sorry, I did not understand. Reply with the number of an option, or write "menu".'), wish, asks_again=True
    )
