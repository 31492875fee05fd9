"""The outcomes of the built-in responders: something to say, and perhaps a step of the dialogue."""

from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.utils import translation
from django.utils.functional import Promise

from agents.dialogue import to_staff
from agents.dialogue.requests import Reply, Request
from agents.dialogue.steps import advance
from agents.engine.state import Failure, Turn
from agents.models import Question, ToolSteps
from channels_app.conversations.handoff import escalate_unless_taken
from channels_app.models import Chat, Message, Origin
from channels_app.outbound.outbox import queue_message
from scheduling.errors import AgendaUnavailable
from tenants.attention import open_items
from tenants.models import AttentionKind

BOOKING_GOALS = {"book", "move", "cancel", "accept", "confirm", "wait", "take_offer"}


def say(chat: Chat, reply: Reply) -> Message:
    message = queue_message(
        chat,
        reply.text,
        origin=Origin.AGENT,
        is_confirmation=reply.is_confirmation,
        details={"hands_off": True} if reply.hands_off else {"choices": reply.labels} if reply.labels else {},
    )
    for code in reply.codes:
        queue_message(chat, code, origin=Origin.AGENT, is_confirmation=True)
    if reply.asks and reply.request:
        is_proposal = reply.asks == Question.Kind.READ_BACK
        if is_proposal:
            chat.questions.filter(is_open=True).update(is_open=False)
        Question(
            chat=chat,
            message=message,
            kind=reply.asks,
            request=reply.request.stored(),
            options=[option.stored() for option in reply.options],
            is_open=is_proposal,
        ).insert_compiled()
    return message


@dataclass
class SendReply:
    """Say `text`, then whatever `request` leads to."""

    text: str = ""
    request: Request | None = None
    language: str | None = None
    tool_steps: list[dict[str, Any]] = field(default_factory=list)
    asks_again: bool = False

    def __call__(self, turn: Turn) -> None:
        chat, goal = turn.chat, self.request and self.request.goal
        try:
            reply = self._advance(chat, self.request) if self.request else Reply("")
        except AgendaUnavailable as error:
            Apologise(str(error), "agenda_error")(turn)
            return
        if self.language and self.language != chat.contact.spoken_language:
            chat.contact.update(language=self.language)
        if reply is None:
            return
        turn.call.reply = say(chat, reply.after(self.text))
        turn.call.advances_booking = goal in BOOKING_GOALS and not self.asks_again
        if self.tool_steps:
            ToolSteps.objects.create(message=turn.call.reply, steps=self.tool_steps)

    def _advance(self, chat: Chat, request: Request) -> Reply | None:
        with translation.override(self.language or chat.contact.spoken_language), transaction.atomic():
            return advance(chat, request)


@dataclass
class Apologise:
    """`cause` is for staff; the patient gets one apology, and the promise of a person."""

    cause: str | Promise
    reason: str = "llm_error"

    def __call__(self, turn: Turn) -> None:
        Failure(self.reason, self.cause)(turn)
        escalate_unless_taken(open_items(turn.chat).get(kind=AttentionKind.ASSISTANT_FAILED))
        turn.call.reply = say(turn.chat, to_staff.apologise(turn.chat))
