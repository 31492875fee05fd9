"""Celery messages are only wake-ups: the work itself is a due row, which a sweep finds if the message is lost."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime

from celery import current_app
from django.db import transaction
from kombu.exceptions import OperationalError

logger = logging.getLogger(__name__)

_kept_here: ContextVar[tuple[str, list[tuple[object, ...]]] | None] = ContextVar("kept_here", default=None)


def wake(task: str, *args: object, at: datetime | None = None) -> None:
    """Run `task` once the current transaction commits, and not before `at`."""

    def send() -> None:
        kept_task, kept = _kept_here.get() or ("", [])
        if task == kept_task and at is None and kept in ([], [args]):
            kept[:] = [args]
            return
        try:
            current_app.send_task(task, args, eta=at, retry=False, ignore_result=True)
        except OperationalError:
            logger.warning("The broker is unreachable; %s waits for its sweep", task)

    transaction.on_commit(send, robust=True)


@contextmanager
def followed_by(task: str) -> Iterator[None]:
    """If the block wakes `task`, this thread runs it next. That costs far less than a trip through the broker."""
    kept: list[tuple[object, ...]] = []
    token = _kept_here.set((task, kept))
    try:
        yield
    finally:
        _kept_here.reset(token)
    for args in kept:
        current_app.tasks[task].run(*args)
