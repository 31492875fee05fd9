"""Lists page by the values that they are sorted on, so a late page costs what the first does."""

from collections.abc import Sequence
from typing import Any

from django.core import signing
from django.db.models import Q
from rest_framework import serializers
from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response

DEFAULT_LIMIT = 50
MAX_LIMIT = 200


def _signer(request: Request) -> signing.Signer:
    # The salt includes `updated_since`, which changes the sort order: a cursor is valid only in its own order.
    return signing.Signer(salt=f"{request.path}?{'updated_since' in request.query_params}")


def make_cursor(request: Request, position: Sequence[object]) -> str:
    return _signer(request).sign_object([str(value) for value in position])


def read_cursor(request: Request) -> list[str] | None:
    cursor = request.query_params.get("cursor")
    try:
        return _signer(request).unsign_object(cursor) if cursor else None
    except signing.BadSignature as error:
        raise serializers.ValidationError({"cursor": "Use a next_cursor that this list gave."}) from error


class LimitQuery(serializers.Serializer):
    limit = serializers.IntegerField(min_value=1, max_value=MAX_LIMIT, default=DEFAULT_LIMIT)


class PageQuery(LimitQuery):
    cursor = serializers.CharField(required=False)


class KeysetPagination(BasePagination):
    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        limit = view.query(LimitQuery)["limit"]
        # In order of change, a row that changes during a sync comes again later and is never skipped.
        follows_changes = "updated_since" in request.query_params and hasattr(queryset.model, "updated_at")
        ordering = ("updated_at", "id") if follows_changes else view.ordering
        if position := read_cursor(request):
            queryset = queryset.filter(_after(ordering, position))
        rows = list(queryset.order_by(*ordering)[: limit + 1])
        last = [getattr(rows[limit - 1], name.lstrip("-")) for name in ordering] if len(rows) > limit else None
        self.next_cursor = last and make_cursor(request, last)
        return rows[:limit]

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"results": data, "next_cursor": self.next_cursor})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        properties = {"results": schema, "next_cursor": {"type": ["string", "null"]}}
        return {"type": "object", "required": list(properties), "properties": properties}

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        limit = {"type": "integer", "minimum": 1, "maximum": MAX_LIMIT, "default": DEFAULT_LIMIT}
        return [
            {"name": "cursor", "in": "query", "required": False, "schema": {"type": "string"}},
            {"name": "limit", "in": "query", "required": False, "schema": limit},
        ]


def _after(ordering: Sequence[str], position: Sequence[str]) -> Q:
    name, comparison = ordering[0].lstrip("-"), "lt" if ordering[0].startswith("-") else "gt"
    beyond = Q(**{f"{name}__{comparison}": position[0]})
    if len(ordering) == 1:
        return beyond
    # The first term repeats the others in a form that an index can start from.
    return Q(**{f"{name}__{comparison}e": position[0]}) & (beyond | _after(ordering[1:], position[1:]))
