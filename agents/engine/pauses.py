"""How long to wait for more from a patient, judged by what they have just written."""

import re
from datetime import datetime, timedelta
from time import sleep

from django.db import close_old_connections
from django.utils import timezone, translation

from agents.dialogue.answers import common_question, message_answered, plain_answer
from agents.llm.endpoints import endpoints_for
from agents.models import Assistant, Question
from agents.reader import phrases
from agents.reader.names.people import name_given
from channels_app.conversations.chats import unanswered_before
from channels_app.inbound.turns_due import Pause
from channels_app.models import AgentHook, Chat, Kind, Message
from common.text import fold

# After a complete answer, only what is already on its way is waited for.
BRIEF = timedelta(milliseconds=200)
# A model takes about this long. Starting it sooner would gain nothing, and waste more calls on those who go on.
HEAD_START = timedelta(milliseconds=1500)
LONGEST_SHORT_ANSWER = 80
FEWEST_WORDS_IN_A_THOUGHT = 3
# After a "no", what they would like instead usually follows.
LEADS_ON = ("decline", "hesitate")


def pause_after(chat: Chat, message: Message) -> Pause:
    debounce, burst = chat.instance.debounce, [*unanswered_before(chat, message), message]
    with translation.override(chat.contact.spoken_language):
        if _is_complete(chat, burst):
            return Pause(min(BRIEF, debounce))
        if _seems_finished(burst) and _is_for_the_model(chat, message):
            return Pause(debounce, min(HEAD_START, debounce))
    return Pause(debounce)


def _is_complete(chat: Chat, burst: list[Message]) -> bool:
    """Whether the burst is a whole answer to what we asked."""
    last = burst[-1]
    if "choice_id" in last.details:
        return True
    if len(burst) >= chat.message_count or "?" in last.text or not 0 < len(last.text) <= LONGEST_SHORT_ANSWER:
        return False
    if len(burst) == 1 and last.text.strip().isdecimal() and _is_listed(last):
        return True
    question = common_question(burst)
    if question is None:
        return False
    if request := plain_answer(question, burst):
        return request.goal not in LEADS_ON
    if len(burst) > 1 or last.kind != Kind.TEXT:
        return False
    if question.kind == Question.Kind.NAME:
        return fold(name_given(last.text) or "") == fold(last.text.strip())
    return fold(last.text.strip()) in map(fold, question.message.details.get("choices", []))


def _is_listed(number: Message) -> bool:
    """Whether it answers a numbered list, whoever wrote that: our dialogue, a model or an outside agent."""
    asked = message_answered(number)
    return asked is not None and bool(re.search(rf"^\W*{number.text.strip()}(?!:?\d)", asked.text, re.MULTILINE))


def _seems_finished(burst: list[Message]) -> bool:
    """True at most once in a burst, so that someone who types in pieces wastes at most one call."""
    *opening, last = burst
    text = last.text.strip()
    if last.kind != Kind.TEXT or "may_opt_out" in last.details or phrases.only_greets(text):
        return False
    if opening:
        return text.endswith("?") and all(phrases.only_greets(message.text) for message in opening)
    if text.endswith((",", ":", "..", "…")):
        return False
    return text.endswith(("?", ".", "!")) or len(text.split()) >= FEWEST_WORDS_IN_A_THOUGHT


def _is_for_the_model(chat: Chat, message: Message) -> bool:
    """Only the receptionist may start early: until its turn ends, it has changed nothing."""
    is_receptionists = not (message.is_private or AgentHook.of(chat.instance).is_outside)
    return is_receptionists and bool(endpoints_for(Assistant.current()))


def wait_until(moment: datetime) -> None:
    """Hold an answer that was ready before the pause was over. It lives in this thread, so no wake-up can do that."""
    if (seconds := (moment - timezone.now()).total_seconds()) > 0:
        close_old_connections()
        sleep(seconds)
