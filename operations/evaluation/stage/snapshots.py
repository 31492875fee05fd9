"""SQLite files that the sandboxes share: the migrated database, and a copy of it with each clinic."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from django.core.cache import cache
from django.core.management import call_command
from django.db import connection

from agents.models import Assistant
from common.text import digest_of
from operations.evaluation.scripts.files import ClinicCopy
from operations.evaluation.scripts.format import ClinicData
from operations.evaluation.stage.clinic import make_clinic
from tenants.models import Clinic
from tenants.scope import clinic_scope


def save_clinic(folder: Path, source: ClinicData | ClinicCopy, own_model: dict[str, Any]) -> None:
    """`own_model` holds the receptionist's fields. With none, the operator's model answers."""
    migrated, snapshot = folder / "migrated.sqlite3", _path(folder, source)
    if snapshot.exists():
        return
    if not migrated.exists():
        call_command("migrate", verbosity=0)
        _save(migrated)
    _load(migrated)
    make_clinic(source)
    with clinic_scope(Clinic.objects.get()):
        Assistant.objects.update_or_create(defaults=own_model)
    _save(snapshot)


@contextmanager
def fresh_clinic(folder: Path, source: ClinicData | ClinicCopy) -> Iterator[None]:
    """Start from a copy of the same clinic, ids included, so that the requests are alike in every run."""
    _load(_path(folder, source))
    with clinic_scope(Clinic.objects.get()):
        yield


def _path(folder: Path, source: ClinicData | ClinicCopy) -> Path:
    return folder / f"{digest_of(repr(source))}.sqlite3"


def _save(path: Path) -> None:
    with closing(sqlite3.connect(path)) as file:
        connection.connection.backup(file)


def _load(path: Path) -> None:
    connection.ensure_connection()
    with closing(sqlite3.connect(path)) as file:
        file.backup(connection.connection)
    cache.clear()
