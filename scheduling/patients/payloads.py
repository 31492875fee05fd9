"""A patient as other systems see it: the same in the API and in events."""

from functools import cached_property
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from scheduling.models import HealthPlan, Patient, PatientField
from scheduling.patients.details import Kind
from scheduling.patients.own_fields import Value, value_of
from tenants.api.fields import ExactBooleanField, Id, ShortList, StrictModel
from tenants.clinics.labels import MOST_LABELS
from tenants.models import Label


@extend_schema_field({"type": "object", "additionalProperties": {}, "examples": [{"7": "Google", "8": True}]})
class OwnValues(serializers.Field):
    """By the id of a patient field. Those that are not named stay as they are, and null removes one."""

    READERS: dict[str, serializers.Field] = {
        Kind.NUMBER: serializers.DecimalField(max_digits=21, decimal_places=6),
        Kind.DATE: serializers.DateField(),
        Kind.YES_NO: ExactBooleanField(),
    }

    @cached_property
    def defined(self) -> dict[str, PatientField]:
        return {str(field.pk): field for field in PatientField.objects.all()}

    def get_attribute(self, instance: Patient) -> Patient:
        return instance

    def to_representation(self, patient: Patient) -> dict[str, Value]:
        return {key: value_of(patient, self.defined[key]) for key in patient.custom_fields if key in self.defined}

    def to_internal_value(self, data: Any) -> dict[PatientField, Value]:
        if not isinstance(data, dict) or not data.keys() <= self.defined.keys():
            raise serializers.ValidationError("Send an object whose keys are ids from /v1/patient-fields.")
        return {self.defined[key]: self._read(self.defined[key], value) for key, value in data.items()}

    def _read(self, field: PatientField, value: Any) -> Value:
        try:
            reader = self.READERS.get(field.kind) or serializers.CharField()
            return None if value in (None, "") else reader.run_validation(value)
        except serializers.ValidationError as error:
            raise serializers.ValidationError({str(field.pk): error.detail}) from error


class LabelIds(ShortList):
    def get_attribute(self, instance: Patient) -> list[Label]:
        return list(instance.labels.all())


def _typed_any_way(help_text: str) -> serializers.CharField:
    return serializers.CharField(required=False, allow_blank=True, max_length=60, help_text=help_text)


class PatientSerializer(StrictModel):
    phone = serializers.CharField(
        required=False, allow_blank=True, max_length=40, help_text="Typed any way; several patients may share one"
    )
    health_plan = Id(HealthPlan, required=False, allow_null=True)
    cpf = _typed_any_way("With or without punctuation, and returned as 11 digits. No two patients share one")
    sex = _typed_any_way("female, male or other. F and M are understood")
    plan_card_number = _typed_any_way("Of the patient's health plan. Returned without spaces or punctuation")
    labels = LabelIds(child=Id(Label), max_length=MOST_LABELS, required=False, help_text="Replaces all of them")
    custom_fields = OwnValues(required=False, help_text=OwnValues.__doc__)
    contact = serializers.IntegerField(source="contact_id", read_only=True, allow_null=True)

    class Meta:
        model = Patient
        fields = [
            "id",
            "name",
            "phone",
            "birth_date",
            "health_plan",
            "plan_card_number",
            "cpf",
            "email",
            "sex",
            "guardian",
            "notes",
            "labels",
            "custom_fields",
            "seen_before",
            "external_id",
            "contact",
            "death_reported_at",
            "marked_deceased_at",
            "created_at",
            "updated_at",
        ]
