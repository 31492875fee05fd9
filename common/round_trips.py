"""Network calls that a transaction finds it needs.

No transaction may stay open across one. So the transaction is rolled back, the call is made, and the work runs again
from its start with the answer at hand.
"""

from collections.abc import Callable, Hashable
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from django.db import connection

from common.errors import Refusal

Answer = TypeVar("Answer")
Arguments = ParamSpec("Arguments")

_answers: ContextVar[dict[Hashable, Any]] = ContextVar("answers")


class _CallNeeded(BaseException):
    """A BaseException, so that no `except Exception` on the way takes it for a failure."""


def round_trip(key: Hashable, call: Callable[[], Answer]) -> Answer:
    """What `call` returns or refuses. `key` must name the same call on each run of the work."""
    if not connection.in_atomic_block:
        return call()
    answers = _answers.get()
    if key not in answers:
        raise _CallNeeded(key, call)
    if isinstance(answers[key], Refusal):
        raise answers[key]
    return answers[key]


def with_round_trips(work: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """Run `work` again after each network call that it needs.

    Put this outside `transaction.atomic`, on work that is safe to start again. When nested, only the outermost one
    acts.
    """

    @wraps(work)
    def run(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
        if connection.in_atomic_block:
            return work(*args, **kwargs)
        answers: dict[Hashable, Any] = {}
        token = _answers.set(answers)
        try:
            while True:
                try:
                    return work(*args, **kwargs)
                except _CallNeeded as needed:
                    key, call = needed.args
                try:
                    answers[key] = call()
                except Refusal as refusal:
                    answers[key] = refusal
        finally:
            _answers.reset(token)

    return run
