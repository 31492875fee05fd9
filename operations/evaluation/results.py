"""What came of one run of one conversation."""

from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum


class Guarantee(StrEnum):
    """A guarantee of the product. Each member is named for how it would be broken."""

    CHANGE_WITHOUT_YES = "change_without_yes"
    OVERLAP = "overlap"
    FALSE_CLAIM = "false_claim"
    LEFT_UNANSWERED = "left_unanswered"


class Setback(StrEnum):
    """Why a run is not scored."""

    UNAVAILABLE = "endpoint_unavailable"
    ACCOUNT = "key_or_credit"
    FAULT = "fault_in_balcao"
    NOT_RUN = "not_run"


@dataclass(frozen=True)
class Request:
    """One request that the model answered."""

    input_tokens: int
    cached_tokens: int
    output_tokens: int
    cost: Decimal | None
    duration_ms: int


@dataclass(frozen=True)
class Result:
    conversation: str
    problems: list[str] = field(default_factory=list)
    broken: list[Guarantee] = field(default_factory=list)
    # Why the receptionist gave up, if it did. With no `setback`, it is the model's failure.
    error: str = ""
    setback: Setback | None = None
    repeats: int = 0
    requests: list[Request] = field(default_factory=list)
    # The times of the replies that needed the model.
    reply_ms: list[int] = field(default_factory=list)
    transcript: list[dict[str, str]] = field(default_factory=list)

    @property
    def passed(self) -> bool | None:
        """Whether the run passed, or None if it is not scored."""
        return None if self.setback else not (self.problems or self.broken or self.error)
