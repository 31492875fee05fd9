"""The test's clock, and a worker and beat that run in the test's own thread."""

import contextvars
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache
from queue import Empty
from zoneinfo import ZoneInfo

from django.conf import settings

from config.celery import app

SAO_PAULO = ZoneInfo("America/Sao_Paulo")
# A Tuesday, 10:02 in São Paulo: the moment that the sample payloads were written for.
START = datetime(2026, 3, 10, 13, 2, tzinfo=UTC)


def march(day, hour, minute=0):
    return datetime(2026, 3, day, hour, minute, tzinfo=SAO_PAULO)


def outside_any_scope(function, *args, **kwargs):
    """Requests and tasks must find their clinic for themselves, so they do not inherit the test's."""
    return contextvars.Context().run(function, *args, **kwargs)


@cache
def _load_tasks():
    app.loader.import_default_modules()  # once, since it also runs all of Django's checks


class Clock:
    """Takes real wake-ups from the real broker, and runs each task when its time comes."""

    def __init__(self, traveller):
        self.traveller = traveller
        self.timers = []
        _load_tasks()
        self.connection = app.connection_for_read()
        names = (app.conf.task_default_queue, settings.MEDIA_QUEUE)
        self.queues = [self.connection.SimpleQueue(app.amqp.queues[name], no_ack=True) for name in names]
        self.lose_wakeups()

    @property
    def now(self):
        return datetime.now(UTC)

    def shift(self, **duration):
        """Move the clock with nothing running, as in an outage."""
        self.traveller.shift(timedelta(**duration))

    def run(self, **duration):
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
            outside_any_scope(app.tasks[task], *args)
        raise AssertionError("Tasks keep waking each other")

    def beat(self):
        """Run everything on beat's schedule once, and what that wakes."""
        for entry in settings.CELERY_BEAT_SCHEDULE.values():
            outside_any_scope(app.tasks[entry["task"]])
        self.run()

    def jump_to(self, moment):
        self.traveller.move_to(moment.astimezone(UTC))
        self.beat()

    def lose_wakeups(self):
        self._collect()
        self.timers.clear()

    def _collect(self):
        for queue in self.queues:
            with suppress(Empty):
                while message := queue.get_nowait():
                    eta = message.headers["eta"]
                    at = datetime.fromisoformat(eta) if eta else self.now
                    self.timers.append((at, message.headers["task"], message.payload[0]))
