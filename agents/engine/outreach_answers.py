"""Answers that code takes before any responder: a score, and a reply to a list's question for staff."""

from typing import Any

from django.utils import translation
from django.utils.translation import gettext
from django.utils.translation import gettext as _

from agents.dialogue import to_staff
from agents.engine.state import Turn
from agents.reader import patterns, phrases, scores
from agents.reader.reading import read
from agents.reader.scene import Scene
from channels_app.conversations.handoff import ask_staff
from channels_app.models import Message, Origin
from channels_app.outbound.outbox import queue_message
from scheduling.broadcasts.content import TO_A_LIST_FOR_STAFF
from scheduling.models import Notice, Rating
from scheduling.models.rating import HIGHEST_LOW_SCORE
from scheduling.notices.outreach import AFRESH
from scheduling.notices.ratings import record_answer
from tenants.scope import current_clinic

# A longer remark beside a good score, if it is not plain praise, may be a request that the reader does not know.
SHORT_ANSWER = 4
# In the details of our thanks for a score: the id of the question. What follows may mend the score, or explain it.
THANKS_FOR = "thanks_for"


def settles_outreach(turn: Turn) -> bool:
    """Take such an answer, and say whether that leaves nothing for a responder."""
    asked = turn.question.message if turn.text and turn.question else None
    kind = asked.details.get("notice") if asked else None
    if asked and (kind == Notice.RATING or THANKS_FOR in asked.details):
        rating = Rating.objects.filter(question=asked.details.get(THANKS_FOR, asked.pk)).first()
        return bool(rating and rating.question and _takes_score(turn, rating, rating.question))
    if asked and kind == TO_A_LIST_FOR_STAFF:
        return _passes_to_staff(turn, asked)
    return False


def _takes_score(turn: Turn, rating: Rating, asked: Message) -> bool:
    score, is_happy = scores.score_in(turn.text), scores.is_happy(turn.text)
    is_unwell = scores.tells_of_health(turn.text)
    if score is None and is_happy is None and not is_unwell:
        return False
    asks_for_more = _asks_for_something(turn)
    if score is None and asks_for_more:  # "a bad cough: can I come today?" is no opinion of the visit
        return False
    turn.require_whole_pause()
    is_low = not is_happy if score is None else score <= HIGHEST_LOW_SCORE
    answer = max(turn.burst, key=lambda message: len(message.text))
    if is_unwell:  # it goes to staff as a question, and nobody who is ill is asked for a review
        if score is not None:
            record_answer(rating, answer, turn.text, score=score, is_low=is_low)
        _say(turn, to_staff.ask_staff(turn.chat, _summary(turn, asked)).text)
        return not asks_for_more
    thanks = record_answer(rating, answer, turn.text, score=score, is_low=is_low)
    _say(turn, thanks, details={THANKS_FOR: asked.pk, "asks": {"kind": "menu", "wish": AFRESH, "options": []}})
    if not (asks_for_more or is_low or is_happy) and len(turn.text.split()) > SHORT_ANSWER:
        ask_staff(turn.chat, _summary(turn, asked))
    return not asks_for_more


def _passes_to_staff(turn: Turn, asked: Message) -> bool:
    turn.require_whole_pause()
    ask_staff(turn.chat, _summary(turn, asked))
    if _asks_for_something(turn):
        return False
    _say(turn, _("Thank you! I have passed your answer to our team."))
    return True


def _summary(turn: Turn, asked: Message) -> str:
    with translation.override(current_clinic().language):
        return gettext("Replied “%(reply)s” to “%(asked)s”") % {"reply": turn.text[:500], "asked": asked.text[:200]}


def _asks_for_something(turn: Turn) -> bool:
    if "?" in turn.text or patterns.asks_for_a_person(turn.text) or phrases.asks_for_menu(turn.text):
        return True
    return bool(read(Scene(turn)).verbs - {""})


def _say(turn: Turn, text: str, **values: Any) -> None:
    turn.call.reply = queue_message(turn.chat, text, origin=Origin.AUTOMATIC, **values)
