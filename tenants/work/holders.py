"""Which of the processes that share the data folder have died.

Each keeps a lock on a file of its own, which the system lets go of however the process ends.
"""

import fcntl
import logging
import os
import secrets
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from django.conf import settings

logger = logging.getLogger(__name__)


def _folder() -> Path:
    return settings.DATA_DIR / "running"


@cache
def this_process() -> int | None:
    """The id to store in `held_by`. Without one, as on a full or read-only disk, its leases simply run out."""
    holder = secrets.randbits(62)
    unnamed = _folder() / f"{holder}.new"  # under its real name, it would pass for a dead process's until it is locked
    try:
        _folder().mkdir(exist_ok=True)
        fcntl.flock(os.open(unnamed, os.O_CREAT | os.O_RDWR, 0o600), fcntl.LOCK_EX)
        unnamed.rename(unnamed.with_suffix(".lock"))
    except OSError as error:
        logger.warning("If this process dies, its work will wait for its leases to end: %s", error)
        return None
    return holder


def dead_processes() -> Iterator[int]:
    """Yield each one's id. It is forgotten once the caller has dealt with it, and asks for the next."""
    for path in _folder().glob("*.lock"):
        # Locked, just removed, another user's or no lock file at all: none is known to be dead.
        with suppress(OSError, ValueError), path.open("r+") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            yield int(path.stem)
            path.unlink()
