from typing import Any

from django.db.models import QuerySet


def lock_rows(*querysets: QuerySet[Any]) -> list[int]:
    """Hold their rows until the transaction ends, and return the ids. Each is locked by id, so no two orders cross."""
    locked = (rows.select_for_update(of=["self"], no_key=True).order_by("pk") for rows in querysets)
    return [pk for rows in locked for pk in rows.values_list("pk", flat=True)]
