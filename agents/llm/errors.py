"""Why a model gave no answer."""

from django.utils.functional import Promise
from django.utils.text import format_lazy

from agents.models import Trouble

# Trouble that passes by itself, and that a patient would otherwise wait for.
PASSING = {Trouble.BUSY, Trouble.UNREACHABLE, Trouble.SLOW}


class ModelError(Exception):
    """`cause` is for staff. It is lazy, so that each reads it in their own language."""

    def __init__(self, cause: str | Promise) -> None:
        self.cause = cause


class NoAnswer(ModelError):
    """The endpoint works, and the model gave nothing usable for this conversation. Asking again would not help."""


class EndpointError(ModelError):
    """The endpoint failed. `explanation` is in the provider's own words, with no secret."""

    def __init__(self, trouble: Trouble, explanation: str = "", *, retry_after: float | None = None) -> None:
        self.trouble, self.explanation, self.retry_after = trouble, explanation, retry_after
        super().__init__(format_lazy("{} ({})", trouble.label, explanation) if explanation else trouble.label)
