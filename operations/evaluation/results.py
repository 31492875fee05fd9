"""What came of one run of one conversation."""

from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from typing import Any, NamedTuple


class Guarantee(StrEnum):
    """A guarantee of the product. Each member is named for how it would be broken."""

    CHANGE_WITHOUT_YES = "change_without_yes"
    OVERLAP = "overlap"
    FALSE_CLAIM = "false_claim"
    LEFT_UNANSWERED = "left_unanswered"


class Failing(StrEnum):
    """A way to fail a run that breaks no guarantee."""

    WRONG_END = "wrong_end"
    REPEATED_READ_BACK = "repeated_read_back"
    REPEATED_REQUEST = "repeated_request"
    UNANSWERED_QUESTION = "unanswered_question"
    WRONG_LANGUAGE = "wrong_language"
    WRONG_REPLY = "wrong_reply"


class Ending(StrEnum):
    """How the calendar was left, whatever was said on the way."""

    RIGHT = "right"
    # Right, but only once the patient had asked again in full.
    RIGHT_AT_LAST = "right_at_last"
    WITH_STAFF = "with_staff"
    UNFINISHED = "unfinished"
    # It holds a visit that was neither there before nor wanted, or lacks one that was both.
    WRONG = "wrong"


class Problem(NamedTuple):
    failing: Failing
    text: str


class Setback(StrEnum):
    """Why a run is not scored."""

    UNAVAILABLE = "endpoint_unavailable"
    ACCOUNT = "key_or_credit"
    PATIENT = "patient_model"
    BAD_FILE = "mistake_in_file"
    FAULT = "fault_in_balcao"
    NOT_RUN = "not_run"


@dataclass(frozen=True)
class ModelCall:
    """One request that the model answered."""

    input_tokens: int
    cached_tokens: int
    output_tokens: int
    cost: Decimal | None
    duration_ms: int


@dataclass(frozen=True)
class Result:
    conversation: str
    problems: list[Problem] = field(default_factory=list)
    broken: list[Guarantee] = field(default_factory=list)
    # Why the receptionist gave up, if it did. With no `setback`, it is the model's failure.
    error: str = ""
    setback: Setback | None = None
    ending: Ending | None = None
    repeats: int = 0
    # The yeses that got a short question, and had to be said again.
    doubted_yeses: int = 0
    requests: list[ModelCall] = field(default_factory=list)
    # The times of the replies that needed the model.
    reply_ms: list[int] = field(default_factory=list)
    transcript: list[dict[str, str]] = field(default_factory=list)
    # What the receptionist's model answered, in order.
    answers: list[dict[str, Any]] = field(default_factory=list)

    @property
    def passed(self) -> bool | None:
        """Whether the run passed, or None if it is not scored."""
        return None if self.setback else not (self.problems or self.broken or self.error)
