"""The database's own refusal of overlapping reservations, in SQL written for each database."""

from typing import Any

from django.db import connection
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

NAME = "reservation_no_overlap"

POSTGRESQL = [
    "CREATE EXTENSION IF NOT EXISTS btree_gist",
    f"ALTER TABLE scheduling_reservation DROP CONSTRAINT IF EXISTS {NAME}",
    f"""ALTER TABLE scheduling_reservation ADD CONSTRAINT {NAME}
        EXCLUDE USING gist (resource WITH =, seat WITH =, tstzrange(starts_at, ends_at) WITH &&)""",
]
SQLITE = [
    f"""CREATE TRIGGER IF NOT EXISTS {NAME}_{event.lower()} BEFORE {event} ON scheduling_reservation
        WHEN EXISTS (
            SELECT 1 FROM scheduling_reservation
            WHERE resource = NEW.resource AND seat = NEW.seat AND id IS NOT NEW.id
              AND ends_at > NEW.starts_at AND starts_at < NEW.ends_at
        )
        BEGIN SELECT RAISE(ABORT, '{NAME}'); END"""
    for event in ("INSERT", "UPDATE")
]


def install(apps: Any, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in {"postgresql": POSTGRESQL, "sqlite": SQLITE}[editor.connection.vendor]:
        editor.execute(statement)


def restore_triggers(**signal: Any) -> None:
    """Runs after every `migrate`: SQLite drops a table's triggers when Django rebuilds it, even to undo a step."""
    if connection.vendor == "sqlite" and "scheduling_reservation" in connection.introspection.table_names():
        with connection.cursor() as cursor:
            for statement in SQLITE:
                cursor.execute(statement)
