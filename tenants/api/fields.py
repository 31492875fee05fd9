"""Serializer pieces that the apps share."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from django.db import models
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import NotFound

from common.durations import format_duration, parse_duration
from common.errors import Refusal
from common.phones import parse_phone
from tenants.clinics.hours import exact_instant
from tenants.scope import current_clinic


class Strict(serializers.Serializer):
    """Refuses a field that it does not know, so that a misspelt one is never silently dropped."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (unknown := [name for name in data if name not in self.fields]):
            raise serializers.ValidationError({ascii(name)[1:-1][:60]: "Unknown field." for name in unknown[:10]})
        return super().to_internal_value(data)


class MomentField(serializers.DateTimeField):
    """A time with no offset is read in the clinic's zone, and refused if a clock change skips or repeats it."""

    def enforce_timezone(self, value: datetime) -> datetime:
        if not 1 < value.year < 9999:  # on the way to another zone it would overflow
            raise serializers.ValidationError("Check the year.")
        if value.tzinfo is None:
            try:
                value = exact_instant(value, current_clinic().zone)
            except Refusal as refusal:
                raise serializers.ValidationError(str(refusal)) from refusal
        return super().enforce_timezone(value)


class StrictModel(Strict, serializers.ModelSerializer):
    serializer_field_mapping = {
        **serializers.ModelSerializer.serializer_field_mapping,
        models.DateTimeField: MomentField,
    }

    def get_validators(self) -> list[Any]:
        return []  # uniqueness is for the services and the database to decide


class ShortList(serializers.ListField):
    """A list that checks `max_length` first. DRF would validate every item before that, at up to a query each."""

    def to_internal_value(self, data: Any) -> list[Any]:
        if isinstance(data, list) and self.max_length and len(data) > self.max_length:
            self.fail("max_length", max_length=self.max_length)
        return super().to_internal_value(data)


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


@extend_schema_field({"type": "string", "examples": ["09:00"]})
class ClockField(serializers.TimeField):
    """A local time of day, which has no offset."""

    def __init__(self, **options: Any) -> None:
        super().__init__(format="%H:%M", input_formats=["%H:%M", "%H:%M:%S"], **options)


@extend_schema_field({"oneOf": [{"type": "string"}, {"type": "number"}], "examples": ["10m"]})
class GoDurationField(serializers.Field):
    """A text such as 30s or 1h30m, or a number of seconds."""

    def __init__(self, shortest: timedelta, longest: timedelta, **options: Any) -> None:
        self.shortest, self.longest = shortest, longest
        super().__init__(**{"required": False, **options})

    def to_internal_value(self, data: Any) -> timedelta:
        try:
            duration = timedelta(seconds=data) if type(data) in (int, float) else parse_duration(str(data))
        except (ValueError, OverflowError) as error:
            raise serializers.ValidationError("Use a duration such as 30s, 10m or 1h30m.") from error
        if not self.shortest <= duration <= self.longest:
            bounds = f"{format_duration(self.shortest)} and {format_duration(self.longest)}"
            raise serializers.ValidationError(f"It must be between {bounds}.")
        return duration

    def to_representation(self, value: timedelta) -> str:
        return format_duration(value)


class SecretField(serializers.CharField):
    def __init__(self) -> None:
        super().__init__(
            write_only=True,
            required=False,
            allow_blank=True,
            trim_whitespace=False,
            min_length=16,
            max_length=256,
            help_text="Signs the calls. If it is empty one is made, and returned in that answer only.",
        )


class TextField(serializers.CharField):
    """For megabytes of text, which CharField's own validators would walk a character at a time."""

    def run_validators(self, value: Any) -> None:
        pass


class ExactBooleanField(serializers.BooleanField):
    """true or false, and not the many spellings that DRF would guess at."""

    def to_internal_value(self, data: Any) -> bool:
        if not isinstance(data, bool):
            self.fail("invalid", input=data)
        return data


class PhoneField(serializers.CharField):
    def to_internal_value(self, data: Any) -> str:
        return parse_phone(super().to_internal_value(data), current_clinic().country)


def validated(serializer: type[serializers.BaseSerializer], data: Any, *, partial: bool = False) -> Any:
    parsed = serializer(data=data, partial=partial)
    parsed.is_valid(raise_exception=True)
    return parsed.validated_data


def assign(row: Any, values: Mapping[str, Any]) -> Any:
    for name, value in values.items():
        setattr(row, name, value)
    return row
