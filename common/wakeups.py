"""Celery messages are only wake-ups: the work itself is a due row, which a sweep finds if the message is lost."""

import logging
from datetime import datetime

from celery import current_app
from django.db import transaction
from kombu.exceptions import OperationalError

logger = logging.getLogger(__name__)


def wake(task: str, *args: int, at: datetime | None = None) -> None:
    """Run `task` once the current transaction commits, and not before `at`."""

    def send() -> None:
        try:
            current_app.send_task(task, args, eta=at, retry=False, ignore_result=True)
        except OperationalError:
            logger.warning("The broker is unreachable; %s waits for its sweep", task)

    transaction.on_commit(send, robust=True)
