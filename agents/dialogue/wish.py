from dataclasses import dataclass, field, replace
from datetime import date, datetime, time
from typing import Any, Literal, Self

from pydantic import BaseModel

from agents.models import Question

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
    "crisis",
    "emergency",
    "opt_out",
]


class Wish(BaseModel, frozen=True):
    """What the patient wants, as far as we know it. Each answer fills in more, until there is enough to read back.

    A menu option and a model's tool call are both just a wish, which is why they cannot behave differently.
    """

    goal: Goal
    service: int | None = None
    professional: int | None = None
    any_professional: bool = False
    appointment: int | None = None
    patient: int | None = None
    patient_name: str | None = None
    for_someone_else: bool = False
    starts_at: datetime | None = None

    # Where to look for times.
    first_day: date | None = None
    last_day: date | None = None
    earliest: time | None = None
    latest: time | None = None
    choosing_day: bool = False

    # The visit's time and professional when it was read back, to notice a change made since.
    was: tuple[datetime, int] | None = None
    question: int | None = None
    faq: int | None = None
    note: str = ""

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)

    def without_time(self) -> Self:
        professional = None if self.any_professional else self.professional
        return self.but(starts_at=None, professional=professional, was=None)

    def stored(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)


Option = tuple[str, Wish]


@dataclass(frozen=True)
class Reply:
    """A text for the patient and, if it asks something, the wish that each answer stands for."""

    text: str
    asks: Question.Kind | None = None
    wish: Wish | None = None
    options: list[Wish] = field(default_factory=list)
    is_confirmation: bool = False
    hands_off: bool = False

    def after(self, opening: str) -> Self:
        return replace(self, text=f"{opening}\n\n{self.text}".strip())


def ask(kind: Question.Kind, text: str, wish: Wish, options: list[Option]) -> Reply:
    lines = "\n".join(f"{number}. {label}" for number, (label, _) in enumerate(options, 1))
    return Reply(f"{text}\n\n{lines}".strip(), kind, wish, [meaning for _, meaning in options])
