from dataclasses import dataclass, field, replace
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any, Literal, Self

from pydantic import BaseModel

from agents.models import Question
from common.text import numbered
from scheduling.models import Appointment

Goal = Literal[
    "menu",
    "book",
    "move",
    "cancel",
    "list",
    "info",
    "staff",
    "language",
    "accept",
    "decline",
    "confirm",
    "hesitate",
    "running_late",
    "wrong_number",
    "prepare",
    "wait",
    "show_offer",
    "take_offer",
    "pass_offer",
    "leave_waitlist",
    "crisis",
    "emergency",
    "opt_out",
]

LONGEST_ANSWER = 500


class Request(BaseModel, frozen=True):
    """What the patient wants, as far as we know it. Each answer fills in more, until there is enough to read back.

    A menu option and a model's tool call are both just a request, which is why they cannot behave differently.
    """

    goal: Goal
    service: int | None = None
    professional: int | None = None
    any_professional: bool = False
    appointment: int | None = None
    patient: int | None = None
    patient_name: str | None = None
    for_someone_else: bool = False
    # On the phone: the name is only claimed, so nothing on file under it may show in what we say.
    unverified: bool = False
    birth_date: date | None = None
    starts_at: datetime | None = None
    location: int | None = None
    any_location: bool = False
    plan: int | None = None
    private: bool = False
    first_visit: bool | None = None
    # Who is seen straight after the patient: each an id on file, or a name.
    companions: tuple[int | str, ...] = ()
    adding_companion: bool = False
    weekly: bool = False
    whole_series: bool = False
    squeeze_in: bool = False
    intake_answers: tuple[str, ...] = ()

    # Where to look for times.
    first_day: date | None = None
    last_day: date | None = None
    earliest: time | None = None
    latest: time | None = None
    weekdays: tuple[int, ...] = ()
    choosing_day: bool = False

    # In answer to a reminder: the visits meant, those of it that are not, and the times that it showed.
    visits: tuple[int, ...] = ()
    undecided: tuple[int, ...] = ()
    as_of: tuple[datetime, ...] = ()
    offer: int | None = None

    # The visit's time and professional when it was read back, to notice a change made since.
    was: tuple[datetime, int] | None = None
    quoted_prices: tuple[Decimal | None, ...] = ()
    leave_out: tuple[date, ...] = ()
    question: int | None = None
    faq: int | None = None
    note: str = ""

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)

    def for_person(self, person: int | str) -> Self:
        """With the answer to "who?": a patient's id, or a name."""
        if self.adding_companion:
            return self.but(companions=(*self.companions, person), adding_companion=False, for_someone_else=False)
        return self.but(patient=person) if isinstance(person, int) else self.but(patient_name=person)

    def answering_intake(self, answer: str) -> Self:
        return self.but(intake_answers=(*self.intake_answers, answer[:LONGEST_ANSWER]))

    def without_time(self) -> Self:
        professional = None if self.any_professional else self.professional
        return self.but(starts_at=None, professional=professional, was=None)

    def stored(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)


Option = tuple[str, Request]


@dataclass(frozen=True)
class Reply:
    """A text for the patient and, if it asks something, the request that each answer stands for."""

    text: str
    asks: Question.Kind | None = None
    request: Request | None = None
    options: list[Request] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    # Sent as messages of their own, so that each can be copied whole.
    codes: list[str] = field(default_factory=list)
    is_confirmation: bool = False
    # The visits that a confirmation is about.
    visits: list[Appointment] = field(default_factory=list)
    hands_off: bool = False

    @property
    def without_options(self) -> str:
        return self.text.removesuffix(numbered("", self.labels)).strip()

    def after(self, opening: str) -> Self:
        return replace(self, text=f"{opening}\n\n{self.text}".strip())


def ask(kind: Question.Kind, text: str, request: Request, options: list[Option]) -> Reply:
    labels = [label for label, _meaning in options]
    return Reply(numbered(text, labels), kind, request, [meaning for _label, meaning in options], labels)
