"""Passing any number of ids to the database as one parameter."""

import json
from collections.abc import Iterable

from django.db import connection
from django.db.models.expressions import RawSQL


def id_list(ids: Iterable[int]) -> RawSQL:
    """For `pk__in`. With a plain list, the ORM prepares each id, and the databases limit how many there may be."""
    written = json.dumps(sorted(ids))
    if connection.vendor == "sqlite":
        return RawSQL("SELECT value FROM json_each(%s)", [written])
    # The inner SELECT hides their number, so PostgreSQL looks each one up and never reads a whole table.
    # Told that they are in order, it can also stop at the end of a page.
    return RawSQL("SELECT DISTINCT unnest((SELECT %s::bigint[])) ORDER BY 1", ["{" + written[1:-1] + "}"])
