"""The query planner's statistics. PostgreSQL refreshes them by itself, and SQLite never does."""

from django.db import connection, transaction

# Below this database size every plan is quick, and statistics taken so early would soon mislead.
WORTH_IT_BYTES = 10 * 2**20


def refresh_statistics() -> None:
    """Run ANALYZE on SQLite, which otherwise picks the index on `clinic` and reads all its rows to find one."""
    if connection.vendor != "sqlite":
        return
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        if cursor.fetchone()[0] >= WORTH_IT_BYTES:
            cursor.execute("DROP TABLE IF EXISTS sqlite_stat1")  # so that open connections reload the statistics
            cursor.execute("ANALYZE")
