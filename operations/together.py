"""Several parts on one machine. Each is forked from this process, so they share the memory that holds the code."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.connection import wait

from django.core.management import execute_from_command_line
from django.core.management.base import CommandError

SHUTDOWN_SECONDS = 20


def run_together(parts: Sequence[str]) -> None:
    """Run until SIGTERM, or until any part stops. No connection may have been opened, or the parts would share it."""
    forking = get_context("fork")
    children = [forking.Process(target=_run, args=[part]) for part in parts]
    try:
        for child in children:
            child.start()
        with suppress(KeyboardInterrupt):
            ended = wait([child.sentinel for child in children])
            stopped = next(part for part, child in zip(parts, children, strict=True) if child.sentinel in ended)
            raise CommandError(f"The {stopped} process stopped, so the others are stopping too.")
    finally:
        running = [child for child in children if child.is_alive()]
        for child in running:
            child.terminate()
        for child in running:
            child.join(SHUTDOWN_SECONDS)
            child.kill()


def _run(part: str) -> None:
    sys.argv[1:] = ["run", part]  # Celery restarts with these on SIGHUP
    execute_from_command_line()
