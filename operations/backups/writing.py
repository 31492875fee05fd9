"""Writing a backup."""

import io
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.core import serializers
from django.core.files.storage import default_storage
from django.core.management.base import CommandError
from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection

from operations.backups import schema
from operations.backups.archive import FILES, MANIFEST, ROWS, Manifest
from operations.backups.sequences import last_ids

ROWS_AT_ONCE = 2000


class ExactEncoder(DjangoJSONEncoder):
    """Keeps microseconds, which order messages. Django's own encoder drops them."""

    def default(self, o: Any) -> Any:
        return o.isoformat() if isinstance(o, datetime | time) else super().default(o)


def back_up(path: Path) -> list[str]:
    """Return the names of any files that rows point at and the storage no longer has."""
    if path.exists():
        raise CommandError(f"{path} already exists. Choose another name.")
    # The zip gets its name only once it is whole, so not even a killed process leaves half of one there.
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".unfinished-backup-") as folder:
        draft = Path(folder, "draft")
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            missing = _write(file)
            file.flush()
            os.fsync(file.fileno())
        draft.rename(path)
    return missing


def _write(file: IO[bytes]) -> list[str]:
    copied, missing = [], []
    with ZipFile(file, "w", ZIP_DEFLATED) as archive, _snapshot():
        migrations = _migrations()
        # The tables as they stand: a new release may be installed and not yet have migrated.
        models = schema.models_after(migrations)
        with io.TextIOWrapper(archive.open(ROWS, "w", force_zip64=True), encoding="utf-8") as out:
            rows = (row for model in schema.tables_of(models) for row in _rows_of(model))
            serializers.serialize("jsonl", rows, stream=out, cls=ExactEncoder)
        for name in schema.file_names(models):
            try:
                with default_storage.open(name) as source, archive.open(FILES + name, "w") as copy:
                    shutil.copyfileobj(source, copy)
                copied.append(name)
            except FileNotFoundError:
                missing.append(name)
        archive.writestr(MANIFEST, Manifest(migrations=migrations, last_ids=last_ids(), files=copied).model_dump_json())
    return missing


def _rows_of(model: Any) -> Iterator[Any]:
    """A page at a time. `iterator` would leave its cursor open past the rollback when a row cannot be read."""
    left = rows = model._base_manager.order_by("pk")
    while page := list(left[:ROWS_AT_ONCE]):
        yield from page
        left = rows.filter(pk__gt=page[-1].pk)


def _migrations() -> list[str]:
    migrations = schema.applied_migrations()
    if not migrations:
        raise CommandError("The database is empty. Run this with the same settings as the server.")
    if unknown := schema.unknown_among(migrations):
        raise CommandError(f"A newer release has migrated this database ({unknown[0]}). Back up with that release.")
    schema.refuse_half_squashed(migrations, "This database")
    return migrations


@contextmanager
def _snapshot() -> Iterator[None]:
    """A consistent view of the database. `atomic` would keep every writer waiting on SQLite."""
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
