"""manage.py for the short runs: waits take seconds, and the guard named by the first argument is gone."""

import sys
from datetime import timedelta
from unittest.mock import patch

import django
from django.conf import settings
from django.core.management import execute_from_command_line

# In the same order as the real ones: a request's timeout, then the turn's deadline, then the leases.
HURRIED = {
    "channels_app.providers.codechat.adapter.TIMEOUT": 2,
    "agents.llm.client.REQUEST_TIMEOUT": 4,
    "agents.llm.client.LEAST_TIME_TO_ANSWER": 1,
    "agents.llm.tool_loop.TURN_DEADLINE": 5,
    "agents.engine.turns.LEASE": timedelta(seconds=6),
    "channels_app.outbound.sender.ATTEMPT_LEASE": timedelta(seconds=6),
    "channels_app.outbound.delivery.LEASE_MARGIN": timedelta(seconds=2),
    "channels_app.outbound.delivery.FIRST_RETRY": timedelta(seconds=0.5),
    "channels_app.outbound.delivery.WAIT_FOR_ECHO": timedelta(seconds=1),
    "scheduling.notices.queue.RETRY": timedelta(seconds=2),
    "operations.processes.IDLE_TRANSACTION_SECONDS": 5,
}
GUARDS: dict[str, dict[str, object]] = {
    "": {},
    "sweeps": {"agents.tasks.sweep": lambda *_: None},
    "lease": {"agents.engine.turns._holds_lease": lambda *_: True},
    "settling": {"channels_app.providers.codechat.adapter.CodeChat.sent_as": lambda *_: ""},
    "reservations": {"scheduling.booking.reservations._insert": lambda *_, **__: None},
    "claims": {"agents.receptionist.claims.Claims.objection": lambda *_: None},
    "takeover": {"channels_app.conversations.silence.interrupt": lambda *_: None},
}

if __name__ == "__main__":
    for entry in settings.CELERY_BEAT_SCHEDULE.values():
        entry["schedule"] = 2 if entry["schedule"] <= 10 else entry["schedule"]  # type: ignore[operator]
    django.setup()
    for name, value in {**HURRIED, **GUARDS[sys.argv.pop(1)]}.items():
        patch(name, value).start()
    execute_from_command_line()
