"""What the database knows about its own tables. PostgreSQL keeps it fresh by itself, and SQLite never does."""

from django.db import connection, transaction

# Below this every plan is quick, and figures taken so early would soon mislead.
WORTH_IT_BYTES = 10 * 2**20


def refresh_statistics() -> None:
    """Without them SQLite takes `clinic` for a narrow filter, and reads a whole clinic's rows to find one."""
    if connection.vendor != "sqlite":
        return
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        if cursor.fetchone()[0] >= WORTH_IT_BYTES:
            cursor.execute("DROP TABLE IF EXISTS sqlite_stat1")  # a change of schema makes open connections read it
            cursor.execute("ANALYZE")
