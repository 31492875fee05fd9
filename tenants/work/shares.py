"""Each clinic's share of a worker's threads, so that a flood or a dead gateway holds up only its own clinic."""

import logging
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from threading import Event, Lock

from django.db import close_old_connections

logger = logging.getLogger(__name__)

Arguments = tuple[int, ...]
# Set on SIGTERM, so that a worker stops without first running every waiting task.
stopping = Event()
# An owner with more than FLOOD tasks waiting is flooded. While other owners are using a share's worth of threads,
# its tasks start at a fixed pace, because the processor runs short long before the threads do.
FLOOD = 32
SECONDS_BETWEEN_FLOODED_TASKS = 1


class Shares:
    """Limits each owner's threads.

    A task over the limit waits in memory until one of that owner's tasks ends. If the process dies, the sweep wakes the
    waiting tasks again.
    """

    def __init__(self, threads: Callable[[], int]) -> None:
        self.threads, self.lock = threads, Lock()
        self.running: Counter[Hashable] = Counter()
        self.waiting: dict[Hashable, dict[Arguments, None]] = defaultdict(dict)
        self.next_start: dict[Hashable, float] = {}

    def run(self, owner: Hashable, work: Callable[..., None], arguments: Arguments) -> None:
        with self.lock:
            if self.running[owner] >= self.threads():
                self.waiting[owner][arguments] = None
                return
            self.running[owner] += 1
        try:
            work(*arguments)
        finally:
            while (following := self._next(owner)) is not None:
                try:
                    close_old_connections()
                    stopping.wait(self._rest(owner))
                    work(*following)
                except Exception:
                    logger.exception("A task failed after waiting for its share")

    def _rest(self, owner: Hashable) -> float:
        with self.lock:
            if len(self.waiting[owner]) <= FLOOD or self.running.total() - self.running[owner] < self.threads():
                return 0
            now = time.monotonic()
            self.next_start[owner] = max(self.next_start.get(owner, now), now) + SECONDS_BETWEEN_FLOODED_TASKS
            return self.next_start[owner] - now

    def _next(self, owner: Hashable) -> Arguments | None:
        with self.lock:
            if not (waiting := self.waiting[owner]) or self.running[owner] > self.threads() or stopping.is_set():
                self.running[owner] -= 1
                return None
            del waiting[arguments := next(iter(waiting))]
            return arguments
