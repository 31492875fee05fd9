"""A whole install in one zip, which restores into either kind of database."""

import io
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from cryptography.fernet import InvalidToken
from django.apps import apps
from django.contrib.contenttypes.models import ContentType
from django.core import serializers
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.core.management.base import CommandError
from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import FileField

from common.fields import encrypted_fields
from operations.sequences import continue_from, last_ids
from tenants.models import Clinic, User
from tenants.scope import all_clinics

ROWS, MANIFEST, FILES = "rows.jsonl", "manifest.json", "files/"


class ExactEncoder(DjangoJSONEncoder):
    """Keeps microseconds, which Django's encoder drops and which messages are ordered by."""

    def default(self, o: Any) -> Any:
        return o.isoformat() if isinstance(o, datetime | time) else super().default(o)


def _tables() -> list[Any]:
    return [model for model in apps.get_models() if not model._meta.proxy]


def _migrations() -> list[str]:
    return sorted(map(".".join, MigrationRecorder(connection).applied_migrations()))


@contextmanager
def _snapshot() -> Iterator[None]:
    """A read transaction for a consistent backup. `atomic` would keep every writer waiting on SQLite."""
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def back_up(path: Path) -> list[str]:
    """Return the names of any files that rows point at and the storage no longer has."""
    missing = []
    path.touch(mode=0o600, exist_ok=False)
    with ZipFile(path, "w", ZIP_DEFLATED) as archive, all_clinics(), _snapshot():
        with io.TextIOWrapper(archive.open(ROWS, "w", force_zip64=True), encoding="utf-8") as out:
            rows = (row for model in _tables() for row in model._base_manager.order_by("pk").iterator(2000))
            serializers.serialize("jsonl", rows, stream=out, cls=ExactEncoder)
        for name in _file_names():
            try:
                with default_storage.open(name) as source, archive.open(FILES + name, "w") as copy:
                    shutil.copyfileobj(source, copy)
            except FileNotFoundError:
                missing.append(name)
        manifest = {"migrations": _migrations(), "last_ids": last_ids()}
        archive.writestr(MANIFEST, json.dumps(manifest))  # last, so it marks a whole backup
    return missing


def _file_names() -> Iterator[str]:
    for model in _tables():
        for field in (field for field in model._meta.concrete_fields if isinstance(field, FileField)):
            yield from filter(None, model._base_manager.values_list(field.name, flat=True).iterator())


def restore(path: Path) -> None:
    call_command("migrate", verbosity=0, interactive=False)
    if Clinic.objects.exists() or User.objects.exists():
        raise CommandError("This install already has data. Restore into an empty database or data folder.")
    with ZipFile(path) as archive, all_clinics(), transaction.atomic():
        if MANIFEST not in archive.namelist():
            raise CommandError("This is not a backup, or it was cut short.")
        manifest = json.loads(archive.read(MANIFEST))
        if manifest["migrations"] != _migrations():
            raise CommandError("Another version made this backup. Restore it with that version, then upgrade.")
        ContentType.objects.all().delete()  # the backup brings its own, under the ids that its rows use
        for loaded in serializers.deserialize("jsonl", archive.open(ROWS)):
            _decrypt(loaded.object)
            loaded.save()
        continue_from(manifest["last_ids"])
        for member in (member for member in archive.namelist() if member.startswith(FILES)):
            if not default_storage.exists(name := member.removeprefix(FILES)):
                default_storage.save(name, File(io.BytesIO(archive.read(member))))


def _decrypt(row: Any) -> None:
    for field in encrypted_fields(type(row)):
        try:
            setattr(row, field.attname, field.from_db_value(getattr(row, field.attname)))
        except InvalidToken as error:
            raise CommandError("Set ENCRYPTION_KEYS to the keys of the install that made this backup.") from error
