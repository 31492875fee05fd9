"""The patient's side of a chat: writing to the clinic, and reading what it sent."""

from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone
from ulid import ULID

from agents.dialogue.request_list import changes_in, open_question
from agents.dialogue.requests import Request
from agents.models import Question
from channels_app.conversations.chats import open_chat
from channels_app.inbound.intake import receive
from channels_app.models import Contact, ContactAlias, Instance, Kind, Message, Origin, Status
from channels_app.providers.events import Content, Party, Written
from operations.evaluation.stage.clock import SteppedClock

ADDRESS = "patient@evaluation"


@dataclass(frozen=True)
class Line:
    """What the patient sends in one go."""

    texts: list[str]
    # The changes that it is a yes to.
    agrees_to: tuple[Request, ...] = ()
    is_reaction: bool = False


@dataclass(frozen=True)
class Asked:
    """What the clinic's code has put on the table, and what each numbered answer stands for."""

    kind: str
    request: Request
    options: list[Request]
    # Empty unless it is a read-back.
    changes: tuple[Request, ...]
    message: Message

    @classmethod
    def of(cls, question: Question) -> "Asked":
        options = list(map(Request.model_validate, question.options))
        changes = tuple(changes_in(question)) if question.kind == Question.Kind.READ_BACK else ()
        return cls(question.kind, Request.model_validate(question.request), options, changes, question.message)


def asked_in(reply: Message) -> Asked | None:
    """None if the model wrote the reply by itself, whatever it asks."""
    question = getattr(reply, "question", None)
    return Asked.of(question) if question else None


class Phone:
    def __init__(self, clock: SteppedClock, profile_name: str) -> None:
        self.clock, self.number = clock, Instance.objects.get()
        self.received: list[Message] = []
        self.transcript: list[dict[str, str]] = []
        with transaction.atomic():
            self.contact = Contact.objects.create(is_test=True, name=profile_name)
            ContactAlias.objects.create(contact=self.contact, value=ADDRESS)
            self.chat = open_chat(self.number, self.contact, address=ADDRESS)

    def send(self, line: Line) -> None:
        """Send it, and leave the clinic time to answer."""
        asked = self.on_the_table() if line.is_reaction else None
        for text in line.texts:
            content = Content(Kind.REACTION, text, asked.message.provider_id) if asked else Content(Kind.TEXT, text)
            party = Party(address=ADDRESS, alias=ADDRESS)
            receive(self.number, Written(str(ULID()), party, Origin.CONTACT, content, timezone.now()))
            self.note("patient", f"(reacts) {text}" if asked else text)
        self.clock.run()

    def collect(self) -> list[Message]:
        """What has arrived since the last time."""
        sent = self.chat.messages.filter(status=Status.SENT).exclude(pk__in=[each.pk for each in self.received])
        new = list(sent.select_related("question").order_by("pk"))
        self.received += new
        for message in new:
            self.note("clinic", message.text)
        return new

    def on_the_table(self) -> Asked | None:
        """The question of the last message, or else one that has outlived it."""
        if self.received and (asked := asked_in(self.received[-1])):
            return asked
        question = open_question(self.chat.pk)
        return Asked.of(question) if question else None

    def note(self, who: str, text: str) -> None:
        self.transcript.append({"from": who, "text": text})
