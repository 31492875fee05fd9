"""Loading a backup into the tables of the release that made it, and migrating on from there."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from cryptography.fernet import InvalidToken
from django.apps.registry import Apps
from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import FieldDoesNotExist, ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.base import CommandError
from django.core.serializers.base import DeserializedObject
from django.db import DataError, IntegrityError, connection, transaction

from common.fields import encrypted_fields
from dashboard.totals import triggers
from operations.backups import schema
from operations.backups.archive import FILES, ROWS, Damaged, Manifest, open_backup
from operations.backups.sequences import continue_from
from operations.backups.set_aside import set_aside_all
from tenants.models import Clinic, User

BAD_ROW = (ValueError, LookupError, TypeError, AttributeError, FieldDoesNotExist, ValidationError, DataError)
# Every Fernet token begins with its version and the high bytes of its time.
START_OF_A_SECRET = b'"gAAAAA'


@dataclass
class Restored:
    items_for_staff: int
    missing_files: list[str]


def restore(path: Path, *, is_a_move: bool = False) -> Restored:
    """All in one transaction, migrations included, so a refusal or a failure leaves the database as it was.

    In a move, the old install has not run since the backup, so its queued work can go on here.
    """
    with open_backup(path) as (archive, manifest):
        if unknown := schema.unknown_among(manifest.migrations):
            raise CommandError(f"A newer release made this backup ({unknown[0]}). Upgrade Balcão, then restore.")
        schema.refuse_half_squashed(manifest.migrations, "This backup")
        models = schema.models_after(manifest.migrations)
        _check_keys(archive, models)
        # SQLite migrates inside a transaction only if its foreign keys were turned off before that began.
        with connection.constraint_checks_disabled(), transaction.atomic():
            _refuse_unless_empty()
            triggers.remove()  # the last step puts them back, and drops the backup's totals
            schema.migrate_to(manifest.migrations)
            _load_rows(archive, manifest, models)
            names = schema.file_names(models)
            schema.migrate_to_this_release()
            items = 0 if is_a_move else set_aside_all()
            return Restored(items, _copy_files(archive, names))


def _check_keys(archive: ZipFile, models: Apps) -> None:
    with archive.open(ROWS) as lines:
        for line in (line for line in lines if START_OF_A_SECRET in line):
            try:
                with suppress(*BAD_ROW):  # loading names the line
                    _row_of(json.loads(line), models)
            except InvalidToken as error:
                raise CommandError("Set ENCRYPTION_KEYS to the keys of the install that made this backup.") from error


def _refuse_unless_empty() -> None:
    if unknown := schema.unknown_among(schema.applied_migrations()):
        raise CommandError(
            f"A newer release or another program has migrated this database ({unknown[0]}). Restore into an empty one."
        )
    schema.refuse_half_squashed(schema.applied_migrations(), "This database")
    tables = connection.introspection.table_names()
    if any(model._meta.db_table in tables and model._base_manager.exists() for model in (Clinic, User)):
        raise CommandError("This install already has data. Restore into an empty database or data folder.")


def _load_rows(archive: ZipFile, manifest: Manifest, models: Apps) -> None:
    # Migrating makes content types and permissions. The backup brings its own, under the ids that its rows use.
    for model in schema.tables_of(models):
        model._base_manager.all().delete()
    ContentType.objects.clear_cache()
    try:
        with archive.open(ROWS) as lines:
            for number, line in enumerate(lines, 1):
                try:
                    _row_of(json.loads(line), models).save(force_insert=True)
                except (*BAD_ROW, InvalidToken) as error:
                    raise Damaged(f"line {number} of {ROWS} cannot be understood") from error
        connection.check_constraints()
    except IntegrityError as error:
        raise Damaged(f"{ROWS} lacks a row that others need, or repeats one") from error
    continue_from(manifest.last_ids)


def _row_of(written: dict[str, Any], models: Apps) -> DeserializedObject:
    """Django's own deserializer knows only today's models."""
    model = models.get_model(written["model"])
    values, links, secrets = {"pk": written["pk"]}, {}, encrypted_fields(model)
    for name, value in written["fields"].items():
        field = model._meta.get_field(name)
        if field.many_to_many:
            links[name] = value
        else:
            values[field.attname] = field.from_db_value(value) if field in secrets else field.to_python(value)
    return DeserializedObject(model(**values), links)


def _copy_files(archive: ZipFile, names: list[str]) -> list[str]:
    """Return the names of those that neither the backup nor the storage has."""
    sizes, missing = {member.filename: member.file_size for member in archive.infolist()}, []
    for name in names:
        size, is_stored = sizes.get(FILES + name), default_storage.exists(name)
        if size is None and not is_stored:
            missing.append(name)
        # A move keeps its files. One of another size was cut short by an earlier try.
        elif size is not None and not (is_stored and default_storage.size(name) == size):
            default_storage.delete(name)
            with archive.open(FILES + name) as file:
                default_storage.save(name, File(file))
    return missing
