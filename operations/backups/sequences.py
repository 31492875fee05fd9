"""The last id that each table gave out. A restore keeps it, or a deleted row's id would name someone new to a CRM."""

from django.db import connection

# PostgreSQL's name for the sequence of a table's ids.
SEQUENCE = "pg_get_serial_sequence(%s, 'id')"


def last_ids() -> dict[str, int]:
    found = {}
    is_sqlite = connection.vendor == "sqlite"
    query = (
        "SELECT max(seq) FROM sqlite_sequence WHERE name = %s"
        if is_sqlite
        else f"SELECT pg_sequence_last_value({SEQUENCE})"
    )
    with connection.cursor() as cursor:
        of_this_release = {sequence["table"] for sequence in connection.introspection.sequence_list()}
        for table in of_this_release.intersection(connection.introspection.table_names(cursor)):  # it may be unmigrated
            cursor.execute(query, [table])
            if last := cursor.fetchone()[0]:
                found[table] = last
    return found


def continue_from(last_ids: dict[str, int]) -> None:
    with connection.cursor() as cursor:
        for table, last in last_ids.items():
            if connection.vendor == "sqlite":
                cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
                cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])
            else:
                # Never backwards, since a rollback does not undo this.
                highest = f"GREATEST(%s, pg_sequence_last_value({SEQUENCE}))"
                cursor.execute(f"SELECT setval({SEQUENCE}, {highest})", [table, last, table])
