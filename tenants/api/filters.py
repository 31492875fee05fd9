"""A list's filters are a serializer of its query string, in which each field's `source` is the ORM lookup."""

from datetime import date, datetime
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.filters import BaseFilterBackend
from rest_framework.request import Request

from tenants.api.fields import MomentField
from tenants.clinics.hours import DAY, day_start


class ChangeFilters(serializers.Serializer):
    updated_since = MomentField(source="updated_at__gte", required=False)


class DayBound(serializers.DateField):
    """A local date, read as the instant at which it starts or, with `after`, ends."""

    def __init__(self, *, after: bool = False, **options: Any) -> None:
        self.after = after
        super().__init__(required=False, **options)

    def to_internal_value(self, value: Any) -> datetime:
        day = min(max(super().to_internal_value(value), date(1900, 1, 1)), date(3000, 1, 1))
        return day_start(day + DAY if self.after else day)


class FilterBackend(BaseFilterBackend):
    def filter_queryset(self, request: Request, queryset: QuerySet, view: Any) -> QuerySet:
        return queryset.filter(**view.query(view.filters)) if view.filters else queryset
