"""The psycopg cursor that the settings give to Django's PostgreSQL backend."""

from typing import Any, Self

import psycopg
from django.db import connections

# The protocol's limit. Django passes it when it deletes a large clinic's rows by their ids.
MOST_PARAMETERS = 65_535


class Cursor(psycopg.Cursor[Any]):
    """Binds parameters on the server, so that statements can be prepared, unless there are too many for that."""

    def execute(self, query: Any, params: Any = None, **options: Any) -> Self:
        if params and len(params) > MOST_PARAMETERS:
            query, params = psycopg.ClientCursor(self.connection).mogrify(query, params), None
        try:
            return super().execute(query, params, **options)
        except psycopg.OperationalError:
            # After a restart every pooled connection is dead. The pool would try each, with pauses, until it timed out.
            if self.connection.broken:
                connections["default"].pool.drain()  # type: ignore[attr-defined]
            raise
