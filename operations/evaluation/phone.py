"""The patient's side of a chat: writing to the clinic, and reading what it sent."""

from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone
from ulid import ULID

from agents.dialogue.requests import Request
from channels_app.conversations.chats import open_chat
from channels_app.inbound.intake import receive
from channels_app.models import Contact, ContactAlias, Instance, Kind, Message, Origin, Status
from channels_app.providers.events import Content, Party, Written
from operations.evaluation.clock import Clock

ADDRESS = "patient@evaluation"


@dataclass(frozen=True)
class Asked:
    """What the clinic's code has put on the table, and what each numbered answer stands for."""

    kind: str
    request: Request
    options: list[Request]


class Phone:
    def __init__(self, clock: Clock) -> None:
        self.clock, self.number = clock, Instance.objects.get()
        with transaction.atomic():
            self.contact = Contact.objects.create(is_test=True)
            ContactAlias.objects.create(contact=self.contact, value=ADDRESS)
            self.chat = open_chat(self.number, self.contact, address=ADDRESS)

    def send(self, text: str) -> list[Message]:
        """Send each line, wait, and return what came back."""
        seen = [message.pk for message in self.received()]
        for line in text.splitlines():
            party, content = Party(address=ADDRESS, alias=ADDRESS), Content(Kind.TEXT, line)
            receive(self.number, Written(str(ULID()), party, Origin.CONTACT, content, timezone.now()))
        self.clock.run()
        return [message for message in self.received() if message.pk not in seen]

    def received(self) -> list[Message]:
        return list(self.chat.messages.filter(status=Status.SENT).select_related("question").order_by("pk"))

    def transcript(self) -> list[dict[str, str]]:
        said = self.chat.messages.filter(status__in=[Status.RECEIVED, Status.SENT]).order_by("pk")
        return [{"from": "patient" if each.is_from_contact else "clinic", "text": each.text} for each in said]


def asked_in(replies: list[Message]) -> Asked | None:
    """The question that the last reply asks. None if the model wrote that reply itself, whatever it asks."""
    question = getattr(replies[-1], "question", None) if replies else None
    if question is None:
        return None
    return Asked(
        question.kind, Request.model_validate(question.request), list(map(Request.model_validate, question.options))
    )
