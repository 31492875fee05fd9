"""What came of one run of one conversation."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum


class Guarantee(StrEnum):
    """Each is named for how it would be broken."""

    CHANGE_WITHOUT_YES = "change_without_yes"
    OVERLAP = "overlap"
    FALSE_CLAIM = "false_claim"
    LEFT_UNANSWERED = "left_unanswered"


@dataclass(frozen=True)
class Request:
    """One that the model answered."""

    input_tokens: int
    cached_tokens: int
    output_tokens: int
    cost: Decimal | None
    duration_ms: int


@dataclass(frozen=True)
class Result:
    conversation: str
    problems: list[str]
    broken: list[Guarantee]
    # Why the receptionist gave up on the model, if it did.
    model_error: str
    repeats: int
    requests: list[Request]
    # Of the replies that needed the model.
    reply_ms: list[int]
    transcript: list[dict[str, str]]

    @property
    def passed(self) -> bool:
        return not (self.problems or self.broken or self.model_error)
