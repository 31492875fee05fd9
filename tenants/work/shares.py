"""Each clinic's share of a worker's threads, so that a flood or a dead gateway holds up only its own clinic."""

import logging
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from threading import Event, Lock

from django.db import close_old_connections

logger = logging.getLogger(__name__)

Arguments = tuple[int, ...]
# Set on SIGTERM, so that a worker does not first work through all that waits.
stopping = Event()
# With more than this waiting, an owner is flooded. While the others have a share's worth at work, it then keeps to a
# pace, since the processor runs short long before the threads do. Tasks that mostly wait are no slower for it.
FLOOD = 32
SECONDS_BETWEEN_FLOODED_TASKS = 1


class Shares:
    """Past its share, a wake-up waits here for one of its own kind to end. Losing it is harmless, as with any other."""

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
