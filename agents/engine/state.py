"""One turn, as a responder sees it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from django.utils import timezone
from django.utils.functional import Promise

from agents.dialogue.answers import common_question
from agents.dialogue.request_list import open_question
from agents.llm.lineup import Lineup
from agents.models import AgentCall, Question
from agents.reader.mentions import Mentions, mentions_in
from channels_app.conversations.payloads import announce_about
from channels_app.models import AgentHook, Chat, Message, Silence
from scheduling.booking.queries import recent_and_upcoming_appointments
from scheduling.models import Appointment, Patient
from scheduling.patients.records import patients_of
from tenants.attention import ask_for_attention
from tenants.models import AttentionKind


class TooEarly(Exception):
    """Screening would act in a turn that had a head start. What it did is undone, since the contact may still go on."""


class Turn:
    def __init__(self, chat: Chat, waiting: list[Message], *, may_have_silences: bool = True) -> None:
        self.chat = chat
        self.may_have_silences = may_have_silences
        self.hook = AgentHook.of(chat.instance)
        self.lease_token = chat.lease_token
        # A turn that starts during the contact's pause ends after it, and starts again if they have written more.
        now = timezone.now()
        self.quiet_at = chat.quiet_at or now
        self.is_early = self.quiet_at > now
        # The turn settles every message up to this one.
        self.newest = waiting[-1]
        # The messages that the responder reads, oldest first. Screening may leave some out.
        self.burst = waiting
        # The turn's entry in the call log, filled in along the way.
        self.call = AgentCall(instance=chat.instance, chat=chat, message=self.newest)
        # Set before changing the calendar: if the patient has written more by then, the turn starts again.
        self.needs_whole_burst = False
        # Set by screening when the patient waits for a person, and so is answered only about a booking.
        self.handoff: Silence | None = None
        # Set by screening when the patient follows up on what the chat's assignee wrote a short while ago.
        self.is_for_assignee = False

    @cached_property
    def question(self) -> Question | None:
        return common_question(self.burst) if self.has_a_past else None

    @cached_property
    def open_question(self) -> Question | None:
        """The question about the chat's requests. The burst may be answering another: see `question`."""
        return open_question(self.chat.pk) if self.has_a_past else None

    @cached_property
    def mentions(self) -> Mentions:
        """The days and times that the burst names."""
        return mentions_in(self.text[-2000:])

    @cached_property
    def patients(self) -> list[Patient]:
        return list(patients_of(self.chat.contact_id))

    @cached_property
    def appointments(self) -> list[Appointment]:
        return recent_and_upcoming_appointments(self.chat.contact)

    @cached_property
    def has_a_model(self) -> bool:
        """Whether the patient's next words would be read by a model."""
        return Lineup.current().has_a_working_model

    @property
    def has_a_past(self) -> bool:
        return self.chat.message_count > len(self.burst)

    @property
    def text(self) -> str:
        return "\n".join(message.text for message in self.burst if message.text)

    def require_whole_pause(self) -> None:
        """In the claim's transaction: give up a head start, and come back when the contact's pause is over."""
        if self.is_early:
            raise TooEarly

    def log(self, status: AgentCall.Status, reason: str, detail: str | Promise = "") -> None:
        self.call.status, self.call.reason, self.call.detail = status, reason, str(detail)[:300]


# A responder only reads. What it decides is applied in one transaction, if the turn still holds the chat's lease.
Outcome = Callable[[Turn], None]


@dataclass
class Failure:
    """Nothing is sent, and both staff and other systems are told why."""

    reason: str
    cause: str | Promise
    kind: AttentionKind = AttentionKind.ASSISTANT_FAILED

    def __call__(self, turn: Turn) -> None:
        item = ask_for_attention(self.kind, turn.chat, self.cause)
        turn.log(AgentCall.Status.FAILED, self.reason, item.detail)
        facts = {"reason": self.reason, "error": item.detail, "http_status": turn.call.http_status}
        announce_about("agent.failed", turn.chat, turn.call.message, **facts)
