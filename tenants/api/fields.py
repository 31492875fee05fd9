"""Serializer pieces that the apps share."""

from collections.abc import Mapping
from typing import Any

from django.db import models
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import NotFound


class Strict(serializers.Serializer):
    """Refuses a field that it does not know, so that a misspelt one is never silently dropped."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (unknown := [name for name in data if name not in self.fields]):
            raise serializers.ValidationError({ascii(name)[1:-1][:60]: "Unknown field." for name in unknown[:10]})
        return super().to_internal_value(data)


class StrictModel(Strict, serializers.ModelSerializer):
    def get_validators(self) -> list[Any]:
        return []  # uniqueness is for the services and the database to decide


class Id(serializers.IntegerField):
    """The id of one of the clinic's rows. Another clinic's id is as unknown as one that never existed."""

    def __init__(self, model: type[models.Model], **options: Any) -> None:
        self.model = model
        super().__init__(**options)

    def to_internal_value(self, data: Any) -> Any:
        row = self.model._default_manager.filter(pk=super().to_internal_value(data)).first()
        if row is None:
            raise NotFound(f"No such {self.model._meta.model_name}.")
        return row

    def get_attribute(self, instance: Any) -> Any:
        column = f"{self.source}_id"
        return getattr(instance, column) if hasattr(instance, column) else super().get_attribute(instance)

    def to_representation(self, value: Any) -> int:
        return getattr(value, "pk", value)


@extend_schema_field({"type": "string", "pattern": r"^\d\d?:\d\d(:\d\d)?$", "example": "09:00"})
class ClockField(serializers.TimeField):
    """A local time of day, which has no offset."""

    def __init__(self, **options: Any) -> None:
        super().__init__(format="%H:%M", input_formats=["%H:%M", "%H:%M:%S"], **options)


def assign(row: Any, values: Mapping[str, Any]) -> Any:
    for name, value in values.items():
        setattr(row, name, value)
    return row
