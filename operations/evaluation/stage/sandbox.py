"""Processes that hold the conversations. Each is an install of its own, which knows the real one's model and no more.

Django is set up only once the environment has been emptied, so this module imports none of the product at its top.
"""

import gc
import os
import signal
import sys
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from multiprocessing import active_children, get_context
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any

import django
from cryptography.fernet import Fernet

from operations.evaluation.results import Result
from operations.evaluation.scripts.files import BadFile, Case

if TYPE_CHECKING:
    from agents.llm.endpoints import Endpoint

# With no DATABASE_URL or REDIS_URL, the database is a file in the data folder and the broker is in memory.
INHERITED = ("OPENAI_", "PRIVATE_HOSTS_ALLOWED", "SSL_CERT_")
_folder: Path
_model: "Model"


@dataclass(frozen=True)
class PatientModel:
    """With no address and no key, it is asked where the receptionist's model is."""

    name: str
    address: str = ""
    api_key: str = field(default="", repr=False)


@dataclass(frozen=True)
class Model:
    name: str
    # The receptionist's fields, for a clinic's own model. Empty for the operator's model.
    own: dict[str, Any] = field(default_factory=dict, repr=False)
    environment: dict[str, str] = field(default_factory=dict)
    # Seconds for one request, in place of the product's limit.
    timeout: int | None = None


@contextmanager
def sandboxes(count: int, model: Model) -> Iterator[ProcessPoolExecutor]:
    """A pool of sandbox processes, which run this module's public functions. `prepare` comes first."""
    others = set(active_children())
    # They share an encryption key, since each reads the clinics that one of them made.
    key = Fernet.generate_key().decode()
    with (
        tempfile.TemporaryDirectory(prefix="balcao-evaluation-") as folder,
        ProcessPoolExecutor(count, get_context("spawn"), _install, (folder, key, model)) as pool,
    ):
        usual = signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))  # so that we tidy up
        try:
            yield pool
        finally:
            signal.signal(signal.SIGTERM, usual)
            for process in set(active_children()) - others:  # or an interrupted run would wait for the model
                process.terminate()


def _install(folder: str, key: str, model: Model) -> None:
    global _folder, _model
    _folder, _model = Path(folder), model
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent command ends this process
    inherited = {
        name: value for name, value in os.environ.items() if name.startswith(INHERITED) and "FALLBACK" not in name
    }
    os.environ.clear()
    os.environ.update(inherited | model.environment, LOG_LEVEL="WARNING", DJANGO_SETTINGS_MODULE="config.settings")
    os.environ.update(BALCAO_DATA_DIR=tempfile.mkdtemp(dir=folder), ENCRYPTION_KEYS=key)
    gc.set_threshold(50_000)  # as the `balcao` command does
    django.setup()
    from django.db import connection

    from agents.llm import client, tool_loop

    connection.cursor().execute("PRAGMA synchronous=OFF")
    if model.timeout:
        tool_loop.TURN_DEADLINE = tool_loop.TURN_DEADLINE * model.timeout // client.REQUEST_TIMEOUT
        client.REQUEST_TIMEOUT = model.timeout


def prepare(cases: list[Case]) -> list[Case]:
    """Make each clinic, and give the cases their full names. A mistake in a file shows here, before any request."""
    from operations.evaluation.stage.scene import book_all, scene, with_full_names
    from operations.evaluation.stage.snapshots import fresh_clinic, save_clinic

    prepared = []
    for case in cases:
        with _mistakes_in(case.source):
            save_clinic(_folder, case.clinic, _model.own)
        with _mistakes_in(case.place), fresh_clinic(_folder, case.clinic):
            conversation = with_full_names(case.conversation)
            # The desk may take a time that the patient has at the start, once they have given it up.
            theirs = [visit.at.start for visit in conversation.start.visits]
            with scene(conversation.start):
                for number, turn in enumerate(conversation.turns, 1):
                    taken = [visit for visit in turn.desk_takes if visit.at.start not in theirs]
                    book_all(taken, f"turns[{number}].desk_takes")
        prepared.append(case.with_conversation(conversation))
    return prepared


@contextmanager
def _mistakes_in(place: str) -> Iterator[None]:
    try:
        yield
    except BadFile as error:
        raise BadFile(f"{place}, {error}") from None


def trouble_with_the_models(case: Case, patient: PatientModel | None) -> str | None:
    """Only what rules an endpoint out. A model that answers badly is there to be scored."""
    from django.utils import translation

    from agents.llm import client, messages, tool_loop
    from agents.llm.check import LONGEST_PAUSE, GetRoom
    from agents.llm.errors import EndpointError, NoAnswer
    from agents.llm.toolbox import declaration
    from operations.evaluation.stage.snapshots import fresh_clinic

    # The admin's own check asks for a random number, and every request here must be the same in each run.
    asked = messages.conversation("This is a test of the connection.", [messages.user("Hello")], "Answer OK.")
    with fresh_clinic(_folder, case.clinic), translation.override("en"):
        for endpoint in filter(None, (_receptionists_endpoint(), _endpoint_of(patient))):
            deadline = monotonic() + tool_loop.TURN_DEADLINE
            session = client.Session(endpoint, None, deadline=deadline, longest_pause=LONGEST_PAUSE)
            try:
                session.ask(asked, [declaration(GetRoom)])
            except NoAnswer:
                continue
            except EndpointError as error:
                return f"{endpoint.model}: {error.cause}"
    return None


def _receptionists_endpoint() -> "Endpoint | None":
    from agents.llm.endpoints import endpoints_for
    from agents.models import Assistant

    return next(iter(endpoints_for(Assistant.current())), None)


def _endpoint_of(patient: PatientModel | None) -> "Endpoint | None":
    from agents.llm.endpoints import Account, Endpoint

    if patient is None:
        return None
    own = Account(patient.address, patient.api_key, is_operators=True)
    theirs = _receptionists_endpoint()
    return Endpoint(own if own.address or own.api_key or theirs is None else theirs.account, patient.name)


def hold(case: Case, patient: PatientModel | None, pauses: Sequence[float]) -> Result:
    from operations.evaluation.setbacks import persist

    return persist(lambda each: _hold_once(each, patient), case, pauses)


def _hold_once(case: Case, patient: PatientModel | None) -> Result:
    from operations.evaluation.stage.snapshots import fresh_clinic
    from operations.evaluation.trial import run_trial

    with fresh_clinic(_folder, case.clinic):
        return run_trial(case.conversation, _endpoint_of(patient))
