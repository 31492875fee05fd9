"""The psycopg connection and cursor that the settings give to Django's PostgreSQL backend."""

import select
from collections import OrderedDict
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from time import monotonic
from typing import Any, Self

import psycopg
from django.db import connections
from psycopg.adapt import Buffer, Loader

# The protocol's limit. Django passes it when it deletes a large clinic's rows by their ids.
MOST_PARAMETERS = 65_535
# A message alone runs some fifty statements, which those of pages and sweeps must not push out.
STATEMENTS_PREPARED = 300
# An idle cursor holds on to its last parameters and rows, so only small ones are kept.
STATEMENTS_KEPT, MOST_PARAMETERS_KEPT, MOST_ROWS_KEPT = 100, 400, 20
CHECKED_EVERY_SECONDS = 1


class _MomentLoader(Loader):
    """Django's own parses each value in Python, which takes several times longer."""

    timezone = UTC  # the session's, and Django keeps a loader that names it

    def load(self, data: Buffer) -> datetime:
        return datetime.fromisoformat(str(data, "ascii"))


class Connection(psycopg.Connection[Any]):
    """The pool checks it with an empty query each time that it lends it, which is five times for a message."""

    checked_at = 0.0

    @classmethod
    def connect(cls, *args: Any, **kwargs: Any) -> Self:
        made = super().connect(*args, **kwargs)
        made.prepared_max = STATEMENTS_PREPARED
        made.adapters.register_loader("timestamptz", _MomentLoader)
        return made

    def execute(self, query: Any, *args: Any, **options: Any) -> Any:
        if query == "":
            if monotonic() - self.checked_at < CHECKED_EVERY_SECONDS and not self._was_closed():
                return None
            self.checked_at = monotonic()
        return super().execute(query, *args, **options)

    def _was_closed(self) -> bool:
        """An idle connection has something to read only if the server has closed it."""
        poll = select.poll()
        poll.register(self, select.POLLIN)
        return bool(poll.poll(0))


class _Statement:
    """A psycopg cursor for one query. Used again, it need not look up each type's adapter afresh."""

    def __init__(self, connection: psycopg.Connection[Any], query: Any, params: Any, options: dict[str, Any]) -> None:
        self.cursor = psycopg.RawCursor(connection, **options)
        # psycopg's own parser of placeholders takes longer over a long statement than the server does.
        self.numbered = query if params is None else query % tuple([f"${at + 1}" for at in range(len(params))])
        self.key = query if params and len(params) <= MOST_PARAMETERS_KEPT else None


class Cursor:
    """Binds parameters on the server, so that statements can be prepared, unless there are too many for that."""

    def __init__(self, connection: psycopg.Connection[Any], **options: Any) -> None:
        self.connection, self._options = connection, options
        self._idle: OrderedDict[str, _Statement] = vars(connection).setdefault("idle_statements", OrderedDict())
        self._statement: _Statement | None = None

    def execute(self, query: Any, params: Any = None, **options: Any) -> Self:
        if params and (isinstance(params, Mapping) or len(params) > MOST_PARAMETERS):
            query, params = psycopg.ClientCursor(self.connection).mogrify(query, params), None
        statement = self._begin(query, params)
        try:
            statement.cursor.execute(statement.numbered, params, **options)
        except psycopg.OperationalError:
            # After a restart every pooled connection is dead. The pool would try each, with pauses, until it timed out.
            if self.connection.broken:
                connections["default"].pool.drain()  # type: ignore[attr-defined]
            raise
        return self

    def executemany(self, query: Any, params_seq: Any) -> None:
        if rows := list(params_seq):
            statement = self._begin(query, rows[0])
            statement.cursor.executemany(statement.numbered, rows)

    def _begin(self, query: Any, params: Any) -> _Statement:
        self.close()
        kept = self._idle.pop(query, None) if params else None
        self._statement = kept or _Statement(self.connection, query, params, self._options)
        return self._statement

    def close(self) -> None:
        statement, self._statement = self._statement, None
        if statement and statement.key and statement.cursor.rowcount <= MOST_ROWS_KEPT:
            self._idle[statement.key] = statement
            if len(self._idle) > STATEMENTS_KEPT:
                self._idle.popitem(last=False)

    def __getattr__(self, name: str) -> Any:
        """The results, and all else that a cursor has."""
        return getattr(self._statement and self._statement.cursor, name)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.fetchone, None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
