"""A migration that rebuilds a table on SQLite forgets its highest id, so a deleted row's id would be given again."""

from typing import Any

from django.db import connections

_before_migrating: dict[str, int] = {}


def remember_sequences(using: str, **signal: Any) -> None:
    _before_migrating.clear()
    connection = connections[using]
    if connection.vendor == "sqlite" and connection.introspection.table_names():
        with connection.cursor() as cursor:
            cursor.execute("SELECT name, seq FROM sqlite_sequence")
            _before_migrating.update(cursor.fetchall())


def restore_sequences(using: str, **signal: Any) -> None:
    while _before_migrating:
        table, highest = _before_migrating.popitem()
        with connections[using].cursor() as cursor:
            cursor.execute("UPDATE sqlite_sequence SET seq = MAX(seq, %s) WHERE name = %s", [highest, table])
