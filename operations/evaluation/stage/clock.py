"""A clock that moves only when told to, with a worker and beat in the caller's thread. The tests use it too."""

import contextvars
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache
from queue import Empty
from typing import Any
from unittest.mock import patch

from celery import current_app as app
from django.conf import settings
from time_machine import Traveller

from tenants.install import note_heartbeat


def outside_any_scope(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Requests and tasks must find their clinic for themselves, so they do not inherit the caller's."""
    return contextvars.Context().run(function, *args, **kwargs)


@cache
def _load_tasks() -> None:
    app.loader.import_default_modules()  # once, since it also runs all of Django's checks


class SteppedClock:
    """Takes real wake-ups from the real broker, and runs each task when its time comes."""

    def __init__(self, traveller: Traveller) -> None:
        self.traveller = traveller
        self.timers: list[tuple[datetime, str, list[int]]] = []
        _load_tasks()
        self.connection = app.connection_for_read()
        names = (app.conf.task_default_queue, settings.MEDIA_QUEUE)
        declared: Any = app.amqp.queues  # the stubs take only a queue's name
        self.queues: list[Any] = [self.connection.SimpleQueue(declared[name], no_ack=True) for name in names]
        self.lose_wakeups()

    @property
    def now(self) -> datetime:
        return datetime.now(UTC)

    def shift(self, **duration: float) -> None:
        """Move the clock with nothing running, as in an outage."""
        self.traveller.shift(timedelta(**duration))

    def run(self, **duration: float) -> None:
        """Let this much time pass (by default, enough for an answer), running each wake-up at its time."""
        until = self.now + timedelta(**(duration or {"seconds": 20}))
        for _ in range(10_000):
            self._collect()
            self.timers.sort(key=lambda timer: timer[0])
            if not self.timers or self.timers[0][0] > until:
                self.traveller.move_to(max(until, self.now))
                return
            at, task, args = self.timers.pop(0)
            self.traveller.move_to(max(at, self.now + timedelta(milliseconds=1)))
            with patch("agents.engine.pauses.sleep", self.traveller.shift):
                outside_any_scope(app.tasks[task], *args)
        raise RuntimeError("Tasks keep waking each other")

    def beat(self) -> None:
        """Run everything on beat's schedule once, and what that wakes. The time since the last beat was no outage."""
        note_heartbeat()
        self._sweep()

    def come_back_at(self, moment: datetime) -> None:
        """The install is down from now until `moment`."""
        note_heartbeat()
        self.traveller.move_to(moment.astimezone(UTC))
        self.come_back()

    def come_back(self) -> None:
        """The install has been down since the last beat."""
        self.lose_wakeups()
        self._sweep()

    def _sweep(self) -> None:
        for entry in settings.CELERY_BEAT_SCHEDULE.values():
            outside_any_scope(app.tasks[str(entry["task"])])
        self.run()

    def jump_to(self, moment: datetime) -> None:
        self.traveller.move_to(moment.astimezone(UTC))
        self.beat()

    def lose_wakeups(self) -> None:
        self._collect()
        self.timers.clear()

    def _collect(self) -> None:
        for queue in self.queues:
            with suppress(Empty):
                while message := queue.get_nowait():
                    eta = message.headers["eta"]
                    at = datetime.fromisoformat(eta) if eta else self.now
                    self.timers.append((at, message.headers["task"], message.payload[0]))
