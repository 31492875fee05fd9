"""The psycopg connection and cursor that the settings give to Django's PostgreSQL backend."""

from collections.abc import Mapping
from multiprocessing.connection import wait
from time import monotonic
from typing import Any, Self

import psycopg
from django.db import connections
from psycopg.types.datetime import TimestamptzLoader

# The protocol's limit. Django passes it when it deletes a large clinic's rows by their ids.
MOST_PARAMETERS = 65_535
# A message alone runs some fifty statements, which those of pages and sweeps must not push out.
STATEMENTS_PREPARED = 300
CHECKED_EVERY_SECONDS = 1
TIMESTAMPTZ = psycopg.adapters.types["timestamptz"].oid


class Connection(psycopg.Connection[Any]):
    """The pool checks it with an empty query each time that it lends it, which is five times for a message."""

    checked_at = 0.0

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.prepared_max = STATEMENTS_PREPARED

    def execute(self, query: Any, *args: Any, **options: Any) -> Any:
        if query == "":
            # An idle connection has something to read only if the server has closed it.
            if monotonic() - self.checked_at < CHECKED_EVERY_SECONDS and not wait([self.fileno()], timeout=0):
                return None
            self.checked_at = monotonic()
        return super().execute(query, *args, **options)


class Cursor(psycopg.RawCursor[Any]):
    """Binds parameters on the server, so that statements can be prepared, unless there are too many for that.

    It numbers Django's placeholders itself: psycopg's parser takes longer over a long statement than the server does.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Django's subclass of it runs in Python, only to set the zone that the connection already has.
        self.adapters.register_loader(TIMESTAMPTZ, TimestamptzLoader)

    def execute(self, query: Any, params: Any = None, **options: Any) -> Self:
        if params and (isinstance(params, Mapping) or len(params) > MOST_PARAMETERS):
            query, params = psycopg.ClientCursor(self.connection).mogrify(query, params), None
        try:
            return super().execute(query if params is None else _numbered(query, len(params)), params, **options)
        except psycopg.OperationalError:
            # After a restart every pooled connection is dead. The pool would try each, with pauses, until it timed out.
            if self.connection.broken:
                connections["default"].pool.drain()  # type: ignore[attr-defined]
            raise

    def executemany(self, query: Any, params_seq: Any, **options: Any) -> None:
        if rows := list(params_seq):
            super().executemany(_numbered(query, len(rows[0])), rows, **options)


def _numbered(query: str, count: int) -> str:
    return query % tuple([f"${place}" for place in range(1, count + 1)])
