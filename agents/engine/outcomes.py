"""The outcomes of the built-in responders: something to say, and perhaps a step of the dialogue."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from django.db import transaction
from django.utils import translation
from django.utils.functional import Promise
from django.utils.translation import gettext as _

from agents.dialogue import to_staff
from agents.dialogue.answers import last_words_of_ours
from agents.dialogue.conduct import conduct
from agents.dialogue.maps import pin_of
from agents.dialogue.request_list import LISTED, open_question
from agents.dialogue.requests import Reply, Request
from agents.dialogue.wording import ends_on_a_question, said_once
from agents.engine.state import Failure, Turn
from agents.knowledge.passages import Passage
from agents.knowledge.search import as_sources, with_keys
from agents.models import Question, ToolSteps
from channels_app.conversations.handoff import escalate_unless_taken
from channels_app.models import Chat, Kind, Message, Origin
from channels_app.outbound.bubbles import after_welcome
from channels_app.outbound.outbox import queue_message
from scheduling.errors import AgendaUnavailable
from tenants.attention import open_items
from tenants.models import AttentionKind

BOOKING_GOALS = {"book", "move", "cancel", "accept", "confirm", "wait", "take_offer"}

# In the details of a message that had to ask again.
NOT_UNDERSTOOD = "not_understood"
SHOW_THE_CALENDAR = {"confirm", "list", "drop", "wait", "running_late"}


def say(
    chat: Chat,
    reply: Reply,
    *,
    replacing: Question | None = None,
    was_not_understood: bool = False,
    sources: Sequence[Passage] = (),
) -> Message:
    """`replacing` is the chat's open question, and `sources` what the reply drew on."""
    details: dict[str, Any] = (
        {"hands_off": True} if reply.hands_off else {"choices": reply.labels} if reply.labels else {}
    )
    if reply.asks == Question.Kind.READ_BACK:
        details["takes_a_reaction"] = True
    if was_not_understood:
        details[NOT_UNDERSTOOD] = True
    if sources:
        details["sources"] = as_sources(sources)
    text = after_welcome(chat, reply.written)
    for unit in dict.fromkeys(reply.pins):  # first, so that an answer follows the question that it is to
        queue_message(chat, unit.name, origin=Origin.AGENT, kind=Kind.LOCATION, details={"location": pin_of(unit)})
    message = queue_message(chat, text, origin=Origin.AGENT, is_confirmation=reply.is_confirmation, details=details)
    for code in reply.codes:
        queue_message(chat, code, origin=Origin.AGENT, is_confirmation=True)
    if reply.asks and reply.request:
        is_open = reply.request.goal in LISTED
        if is_open and replacing and replacing.is_open:
            replacing.update_compiled(is_open=False)
        Question(
            chat=chat,
            message=message,
            kind=reply.asks,
            request=reply.request.stored(),
            options=[option.stored() for option in reply.options],
            others=[other.stored() for other in reply.others],
            is_open=is_open,
        ).insert_compiled()
    return message


@dataclass
class SendReply:
    """Say `text`, then whatever the requests lead to."""

    text: str = ""
    requests: Sequence[Request] = ()
    language: str | None = None
    tool_steps: list[dict[str, Any]] = field(default_factory=list)
    sources: Sequence[Passage] = ()
    asks_again: bool = False
    is_the_models: bool = False
    # What the calendar holds, to go under a model's words that may suggest otherwise.
    reminder_of_the_facts: Callable[[], str] | None = None

    @property
    def goals(self) -> set[str]:
        return {request.goal for request in self.requests}

    def __call__(self, turn: Turn) -> None:
        chat = turn.chat
        # Read again, since the transaction may have been rolled back for a call to an outside agenda.
        question = open_question(chat.pk) if turn.has_a_past else None
        model_asks = self.is_the_models and ends_on_a_question(self.text)
        with translation.override(self.language or chat.contact.spoken_language):
            try:
                with transaction.atomic(savepoint=bool(question or self.requests)):  # words alone change nothing
                    reply = conduct(chat, question, self.requests, model_asks=model_asks)
            except AgendaUnavailable as error:
                Apologise(str(error), "agenda_error")(turn)
                return
            reply = reply and self._finished(turn, reply)
        if self.language and self.language != chat.contact.spoken_language:
            chat.contact.update(language=self.language)
        if reply is None:
            return
        sources = [*self.sources, *with_keys([key for request in self.requests for key in request.passages])]
        turn.call.reply = say(chat, reply, replacing=question, was_not_understood=self.asks_again, sources=sources)
        turn.call.advances_booking = bool(self.goals & BOOKING_GOALS) and not self.asks_again
        if self.tool_steps:
            ToolSteps(message=turn.call.reply, steps=self.tool_steps).insert_compiled()

    def _finished(self, turn: Turn, reply: Reply) -> Reply:
        if reply.with_a_model and turn.has_a_model:
            reply = reply.conversational()
        if self.reminder_of_the_facts and not (reply.is_confirmation or reply.asks or self.goals & SHOW_THE_CALENDAR):
            reply = reply.after(self.reminder_of_the_facts())
        by_code = bool(reply.text)
        reply = replace(reply, text=said_once(self.text, reply.text))
        if by_code and turn.has_a_past and reply.written == last_words_of_ours(turn.chat):
            return reply.after(_("As before:"))
        return reply


@dataclass
class Apologise:
    """`cause` is for staff; the patient gets one apology, and the promise of a person."""

    cause: str | Promise
    reason: str = "llm_error"

    def __call__(self, turn: Turn) -> None:
        Failure(self.reason, self.cause)(turn)
        escalate_unless_taken(open_items(turn.chat).get(kind=AttentionKind.ASSISTANT_FAILED))
        turn.call.reply = say(turn.chat, to_staff.apologise(turn.chat))
