"""Processes that hold the conversations. Each is an install of its own, which knows the real one's model and no more.

Django is set up only once the environment has been emptied, so this module imports none of the product at its top.
"""

import gc
import os
import signal
import sqlite3
import sys
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from multiprocessing import active_children, get_context
from typing import Any

import django

from operations.evaluation.results import Result
from operations.evaluation.script import Conversation

# With no DATABASE_URL or REDIS_URL, the database is a file in the data folder and the broker is in memory.
INHERITED = ("OPENAI_", "PRIVATE_HOSTS_ALLOWED", "SSL_CERT_")
_new_clinic: sqlite3.Connection


@dataclass(frozen=True)
class Model:
    name: str
    # The receptionist's fields, for a clinic's own model. Empty for the operator's model.
    own: dict[str, Any] = field(default_factory=dict, repr=False)
    environment: dict[str, str] = field(default_factory=dict)


@contextmanager
def sandboxes(count: int, model: Model) -> Iterator[ProcessPoolExecutor]:
    """A pool of sandbox processes, which run this module's public functions."""
    others = set(active_children())
    with (
        tempfile.TemporaryDirectory(prefix="balcao-evaluation-") as folder,
        ProcessPoolExecutor(count, get_context("spawn"), _install, (folder, model)) as pool,
    ):
        usual = signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))  # so that we tidy up
        try:
            yield pool
        finally:
            signal.signal(signal.SIGTERM, usual)
            for process in set(active_children()) - others:  # or an interrupted run would wait for the model
                process.terminate()


def _install(folder: str, model: Model) -> None:
    global _new_clinic
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent command ends this process
    inherited = {
        name: value for name, value in os.environ.items() if name.startswith(INHERITED) and "FALLBACK" not in name
    }
    os.environ.clear()
    os.environ.update(inherited | model.environment, LOG_LEVEL="WARNING", DJANGO_SETTINGS_MODULE="config.settings")
    os.environ["BALCAO_DATA_DIR"] = tempfile.mkdtemp(dir=folder)
    gc.set_threshold(50_000)  # as the `balcao` command does
    django.setup()
    from django.core.management import call_command
    from django.db import connection

    from operations.evaluation.clinic import make_clinic

    connection.cursor().execute("PRAGMA synchronous=OFF")
    call_command("migrate", verbosity=0)
    make_clinic(model.own)
    _new_clinic = sqlite3.connect(":memory:")
    connection.connection.backup(_new_clinic)


def trouble_with_the_model() -> str | None:
    """Only what rules the endpoint out. A model that answers badly is there to be scored."""
    from agents.llm.check import check
    from agents.llm.endpoints import endpoints_for
    from agents.models import Assistant

    with _in_a_new_clinic():
        verdict = check(endpoints_for(Assistant.current())[0])
    return None if verdict.answers else f"{verdict.model}: {verdict.text}"


def hold(conversation: Conversation, pauses: Sequence[float]) -> Result:
    from operations.evaluation.setbacks import persist

    return persist(_hold_once, conversation, pauses)


def _hold_once(conversation: Conversation) -> Result:
    from operations.evaluation.trial import run_trial

    with _in_a_new_clinic():
        return run_trial(conversation)


@contextmanager
def _in_a_new_clinic() -> Iterator[None]:
    """Start from a copy of the same clinic, ids included, so that the prompt begins alike in every run."""
    from django.core.cache import cache
    from django.db import connection

    from tenants.models import Clinic
    from tenants.scope import clinic_scope

    connection.ensure_connection()
    _new_clinic.backup(connection.connection)
    cache.clear()
    with clinic_scope(Clinic.objects.get()):
        yield
