"""What a message is read against: who writes, their visits, and what we last asked."""

from dataclasses import dataclass
from datetime import date, datetime, time
from functools import cached_property

from django.utils import timezone

from agents.dialogue.answers import TRAIN_OF_THOUGHT, message_answered
from agents.dialogue.request_list import requests_in
from agents.dialogue.requests import Request, Window
from agents.engine.state import Turn
from agents.models import Question
from agents.reader.names import directory, people
from agents.reader.sentences import Clause, clauses_in
from agents.reader.when.windows import Setting
from channels_app.models import Message, Origin
from scheduling.booking.queries import list_changeable_appointments
from scheduling.models import Appointment, Patient
from scheduling.patients.records import writer_among
from tenants.scope import current_clinic

MESSAGES_RECALLED = 3
MONTH_FIRST = {"US"}


@dataclass
class Scene:
    turn: Turn

    @cached_property
    def clauses(self) -> list[Clause]:
        return clauses_in(self.turn.text)

    @cached_property
    def text(self) -> str:
        return " ".join(clause.text for clause in self.clauses)

    @property
    def patients(self) -> list[Patient]:
        return self.turn.patients

    @cached_property
    def writer(self) -> Patient | None:
        return writer_among(self.patients, self.turn.chat.contact)

    @cached_property
    def visits(self) -> list[Appointment]:
        return list_changeable_appointments(self.turn.chat.contact) if self.patients else []

    @cached_property
    def last_of_ours(self) -> Message | None:
        return message_answered(self.turn.burst[-1]) if self.turn.has_a_past else None

    @property
    def is_mid_conversation(self) -> bool:
        return self.last_of_ours is not None and timezone.now() - self.last_of_ours.created_at < TRAIN_OF_THOUGHT

    @cached_property
    def just_asked_about(self) -> list[Clause]:
        """What they wrote before a plain answer of ours, such as a price. A booking that follows is for that."""
        last = self.last_of_ours
        if last is None or not self.is_mid_conversation or last.is_confirmation or self.question:
            return []
        recent = self.turn.chat.messages.filter(pk__lt=last.pk, created_at__gt=last.created_at - TRAIN_OF_THOUGHT)
        texts = recent.filter(origin=Origin.CONTACT).order_by("-pk").values_list("text", flat=True)[:MESSAGES_RECALLED]
        return clauses_in("\n".join(reversed(texts)))

    @cached_property
    def today(self) -> date:
        return timezone.localdate(self.turn.burst[-1].written_at)

    @cached_property
    def question(self) -> Question | None:
        """The one that the message answers or, after a side answer or the menu, the one that is still open."""
        answered = self.turn.question
        return answered if answered and answered.kind != Question.Kind.MENU else self.turn.open_question

    @cached_property
    def kind(self) -> Question.Kind | None:
        return Question.Kind(self.question.kind) if self.question else None

    @cached_property
    def request(self) -> Request | None:
        """What the question is about."""
        return next(iter(requests_in(self.question)), None)

    @cached_property
    def times_shown(self) -> dict[datetime, Request]:
        options = self.question.options if self.question and self.kind == Question.Kind.OFFER else []
        requests = map(Request.model_validate, options)
        return {timezone.localtime(each.starts_at): each for each in requests if each.starts_at}

    def professionals_in(self, text: str) -> list[int]:
        """A first name that is also a patient's needs its title."""
        return directory.professionals_named(text, self._patients_names)

    @cached_property
    def _patients_names(self) -> set[str]:
        return people.first_names(self.patients) | people.names_introduced(self.turn.text)

    def setting(self, request: Request, visit: Appointment | None = None, *, goes_on: bool = False) -> Setting:
        """`goes_on` if `request` is the one that we asked about."""
        anchor = request.starts_at or (visit and visit.starts_at)
        service = visit.service_id if visit else request.service
        return Setting(
            today=self.today,
            is_month_first=current_clinic().country in MONTH_FIRST,
            shown=list(self.times_shown) if goes_on else [],
            earlier=Window(**{name: getattr(request, name) for name in Window.model_fields}),
            anchor=timezone.localtime(anchor) if anchor else None,
            work_starts=time(*divmod(directory.earliest_start(request.professional, service), 60)),
        )
