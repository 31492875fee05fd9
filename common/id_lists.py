"""Passing any number of ids to the database, or from it, as one value."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from django.db import connection
from django.db.models import Aggregate, JSONField
from django.db.models.expressions import RawSQL


def id_list(ids: Iterable[int]) -> RawSQL:
    """For `pk__in`. With a plain list, the ORM prepares each id, and the databases limit how many there may be."""
    written = json.dumps(sorted(ids))
    if connection.vendor == "sqlite":
        return RawSQL("SELECT value FROM json_each(%s)", [written])
    # The inner SELECT hides their number, so PostgreSQL looks each one up and never reads a whole table.
    # Told that they are in order, it can also stop at the end of a page.
    return RawSQL("SELECT DISTINCT unnest((SELECT %s::bigint[])) ORDER BY 1", ["{" + written[1:-1] + "}"])


def id_for_each(by_pk: Mapping[int, int]) -> RawSQL:
    """For `update`: each row's own value, or null. `bulk_update` is slow to build its cases."""
    written = json.dumps(by_pk)
    if connection.vendor == "sqlite":
        return RawSQL("json_extract(%s, '$.' || id)", [written])
    return RawSQL("((SELECT %s::jsonb) ->> id::text)::bigint", [written])


class IdsOf(Aggregate):
    """The ids in each group, as a list. Reading as many rows would take several times as long."""

    function = "JSON_GROUP_ARRAY"
    output_field = JSONField()

    def as_postgresql(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        sql, parameters = self.as_sql(compiler, connection, function="ARRAY_AGG", **extra)
        return f"array_to_json({sql})::text", parameters
