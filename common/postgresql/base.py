"""Django's PostgreSQL backend, with statements prepared on the server."""

import select
from typing import Any

from django.db.backends.postgresql import base
from psycopg import ClientCursor, adapters
from psycopg.pq import Format

# The protocol's limit. Django passes it when it deletes a large clinic's rows by their ids.
MOST_PARAMETERS = 65_535
PREPARED_AFTER, KEPT_PREPARED = 3, 300
# In C. Django's own is in Python, only to set the zone, and our connections are in UTC already.
TIME_LOADER: Any = adapters.get_loader(adapters.types["timestamptz"].oid, Format.TEXT)
ServerBindingCursor: Any = base.ServerBindingCursor


class Cursor(ServerBindingCursor):
    def execute(self, query: str, params: Any = None, **options: Any) -> Any:
        if params and len(params) > MOST_PARAMETERS:
            query, params = ClientCursor(self.connection).mogrify(query, params), None
        return super().execute(query, params, **options)


class DatabaseWrapper(base.DatabaseWrapper):
    def get_connection_params(self) -> dict[str, Any]:
        return {**super().get_connection_params(), "cursor_factory": Cursor, "prepare_threshold": PREPARED_AFTER}

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        """In place of Django's health check, which costs a round trip each time the pool lends a connection."""
        while _was_dropped(connection := super().get_new_connection(conn_params)) and self.pool:
            connection.close()
            self.pool.putconn(connection)
        connection.prepared_max = KEPT_PREPARED
        connection.adapters.register_loader("timestamptz", TIME_LOADER)
        return connection

    def create_cursor(self, name: str | None = None) -> Any:
        if name:
            return self.connection.cursor(name, scrollable=False, withhold=self.connection.autocommit)
        return self.connection.cursor()


def _was_dropped(connection: Any) -> bool:
    """An idle connection has nothing to read, unless the server has hung up or a keepalive has failed."""
    waiting = select.poll()
    waiting.register(connection.fileno(), select.POLLIN)
    return bool(waiting.poll(0))
