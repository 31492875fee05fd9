"""One turn, as a responder sees it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from agents.dialogue.answers import common_question
from agents.models import Question
from channels_app.models import Chat, Message


@dataclass
class Turn:
    chat: Chat
    # What the contact wrote since the last answer, oldest first.
    burst: list[Message]

    @cached_property
    def question(self) -> Question | None:
        return common_question(self.burst)

    @property
    def text(self) -> str:
        return "\n".join(message.text for message in self.burst if message.text)


# A responder only reads. What it decides is applied in one transaction, if the turn still holds the chat's lease.
Outcome = Callable[[Turn], None]
