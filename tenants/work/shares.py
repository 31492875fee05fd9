"""Each clinic's share of a worker's threads, so that a flood or a dead gateway holds up only its own clinic."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from threading import Event, Lock

from django.db import close_old_connections

logger = logging.getLogger(__name__)

Arguments = tuple[int, ...]
# Set on SIGTERM, so that a worker stops without first running every waiting task.
stopping = Event()


class Shares:
    """Limits each owner's threads.

    A task over the limit waits in memory until one of that owner's tasks ends. If the process dies, the sweep wakes the
    waiting tasks again. An owner may go up to `burst`, but one that overflows it is held to `threads` until it has
    caught up.
    """

    def __init__(self, threads: Callable[[], int], burst: Callable[[], int] | None = None) -> None:
        self.threads, self.burst, self.lock = threads, burst or threads, Lock()
        self.running: Counter[Hashable] = Counter()
        self.waiting: dict[Hashable, dict[Arguments, None]] = defaultdict(dict)

    def run(self, owner: Hashable, work: Callable[..., None], arguments: Arguments) -> None:
        with self.lock:
            if self.running[owner] >= (self.threads if self.waiting[owner] else self.burst)():
                self.waiting[owner][arguments] = None
                return
            self.running[owner] += 1
        try:
            work(*arguments)
        finally:
            while (following := self._next(owner)) is not None:
                try:
                    close_old_connections()
                    work(*following)
                except Exception:
                    logger.exception("A task failed after waiting for its share")

    def _next(self, owner: Hashable) -> Arguments | None:
        with self.lock:
            if not (waiting := self.waiting[owner]) or self.running[owner] > self.threads() or stopping.is_set():
                self.running[owner] -= 1
                return None
            del waiting[arguments := next(iter(waiting))]
            return arguments
