"""Network calls that a transaction finds it needs.

No transaction may stay open across one. So the transaction is rolled back, the call is made, and the work runs again
from its start with the answer at hand. Work with many steps gathers their calls, so that it is not run again for each.
"""

from collections.abc import Callable, Hashable, Iterable
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from django.db import connection

from common.errors import Refusal

Answer = TypeVar("Answer")
Item = TypeVar("Item")
Arguments = ParamSpec("Arguments")

_answers: ContextVar[dict[Hashable, Any]] = ContextVar("answers")


class _CallNeeded(BaseException):
    """A BaseException, so that no `except Exception` on the way takes it for a failure."""

    def __init__(self, calls: dict[Hashable, Callable[[], Any]]) -> None:
        self.calls = calls


def round_trip(key: Hashable, call: Callable[[], Answer]) -> Answer:
    """What `call` returns or refuses. `key` must name the same call on each run of the work."""
    if not connection.in_atomic_block:
        return call()
    answers = _answers.get()
    if key not in answers:
        raise _CallNeeded({key: call})
    if isinstance(answers[key], Refusal):
        raise answers[key]
    return answers[key]


def gathering_round_trips(items: Iterable[Item], step: Callable[[Item], object]) -> None:
    """Run `step` on each item, and ask for all of their calls at once. They are made in the items' order.

    A step must be atomic, and its call must not depend on an earlier step's answer.
    """
    calls: dict[Hashable, Callable[[], Any]] = {}
    for item in items:
        try:
            step(item)
        except _CallNeeded as needed:
            calls |= needed.calls
    if calls:
        raise _CallNeeded(calls)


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
                    calls = needed.calls
                for key, call in calls.items():
                    try:
                        answers[key] = call()
                    except Refusal as refusal:
                        answers[key] = refusal
                        if refusal.is_an_outage:
                            break  # each further call would wait as long
        finally:
            _answers.reset(token)

    return run
