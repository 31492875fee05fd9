"""Django's PostgreSQL backend, with statements prepared on the server."""

from typing import Any

from django.db.backends.postgresql import base
from psycopg import ClientCursor

# The protocol's limit. Django passes it when it deletes a large clinic's rows by their ids.
MOST_PARAMETERS = 65_535
PREPARED_AFTER = 3
ServerBindingCursor: Any = base.ServerBindingCursor


class Cursor(ServerBindingCursor):
    def execute(self, query: str, params: Any = None, **options: Any) -> Any:
        if params and len(params) > MOST_PARAMETERS:
            query, params = ClientCursor(self.connection).mogrify(query, params), None
        return super().execute(query, params, **options)


class DatabaseWrapper(base.DatabaseWrapper):
    def get_connection_params(self) -> dict[str, Any]:
        return {**super().get_connection_params(), "cursor_factory": Cursor, "prepare_threshold": PREPARED_AFTER}
