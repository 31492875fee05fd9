"""The outcomes of the built-in responders: something to say, and perhaps a step of the dialogue."""

from dataclasses import dataclass, field
from typing import Any

from django.utils import translation
from django.utils.functional import Promise

from agents.dialogue import desk
from agents.dialogue.steps import advance
from agents.dialogue.wish import Reply, Wish
from agents.models import Question, ToolSteps
from agents.turn import Turn
from channels_app.models import Chat, Message, Origin
from channels_app.outbox import queue_message
from scheduling.wording import language_of


def say(chat: Chat, reply: Reply) -> Message:
    message = queue_message(chat, reply.text, origin=Origin.AGENT, is_confirmation=reply.is_confirmation)
    if reply.asks and reply.wish:
        is_proposal = reply.asks == Question.Kind.READ_BACK
        if is_proposal:
            chat.questions.filter(is_open=True).update(is_open=False)
        Question.objects.create(
            chat=chat,
            message=message,
            kind=reply.asks,
            wish=reply.wish.stored(),
            options=[option.stored() for option in reply.options],
            is_open=is_proposal,
        )
    return message


@dataclass
class Speak:
    """Say `text`, then whatever `wish` leads to."""

    text: str = ""
    wish: Wish | None = None
    language: str | None = None
    tool_steps: list[dict[str, Any]] = field(default_factory=list)

    def __call__(self, turn: Turn) -> None:
        chat = turn.chat
        if self.language and self.language != language_of(chat.contact):
            chat.contact.update(language=self.language)
        with translation.override(language_of(chat.contact)):
            reply = advance(chat, self.wish).after(self.text) if self.wish else Reply(self.text)
        message = say(chat, reply)
        if self.tool_steps:
            ToolSteps.objects.create(message=message, steps=self.tool_steps)

    @property
    def changes_the_calendar(self) -> bool:
        return self.wish is not None and self.wish.goal == "accept"


@dataclass
class Apologise:
    """`cause` is for staff; the patient gets one apology."""

    cause: str | Promise

    def __call__(self, turn: Turn) -> None:
        say(turn.chat, desk.apologise(turn.chat, self.cause))
