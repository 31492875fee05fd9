"""Each clinic's share of a worker's threads, so that a flood or a dead gateway holds up only its own clinic."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from threading import Event, Lock

from django.db import close_old_connections

logger = logging.getLogger(__name__)

Arguments = tuple[int, ...]
# Set on SIGTERM, so that a worker does not first work through all that waits.
stopping = Event()
# With this many shares' worth waiting, an owner is flooded. While the others have a share's worth at work, its own
# is divided by as much, since the processor runs short long before the threads do.
FLOOD = 4


class Shares:
    """Past its share, a wake-up waits here for one of its own kind to end. Losing it is harmless, as with any other."""

    def __init__(self, threads: Callable[[], int]) -> None:
        self.threads, self.lock = threads, Lock()
        self.running: Counter[Hashable] = Counter()
        self.waiting: dict[Hashable, dict[Arguments, None]] = defaultdict(dict)

    def run(self, owner: Hashable, work: Callable[..., None], arguments: Arguments) -> None:
        with self.lock:
            if self.running[owner] >= self._share_of(owner):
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

    def _share_of(self, owner: Hashable) -> int:
        usual = self.threads()
        gives_way = len(self.waiting[owner]) > usual * FLOOD and self.running.total() - self.running[owner] >= usual
        return max(usual // FLOOD, 1) if gives_way else usual

    def _next(self, owner: Hashable) -> Arguments | None:
        with self.lock:
            if not (waiting := self.waiting[owner]) or self.running[owner] > self._share_of(owner) or stopping.is_set():
                self.running[owner] -= 1
                return None
            del waiting[arguments := next(iter(waiting))]
            return arguments
