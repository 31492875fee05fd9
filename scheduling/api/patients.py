from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from scheduling.api.base import EditableViewSet
from scheduling.models import Patient
from scheduling.patients import save_patient
from tenants.api.fields import StrictModel, assign


class PatientSerializer(StrictModel):
    phone = serializers.CharField(
        required=False, allow_blank=True, max_length=40, help_text="Typed any way; several patients may share one"
    )

    class Meta:
        model = Patient
        fields = ["id", "name", "phone", "birth_date", "created_at", "updated_at"]


class PatientViewSet(EditableViewSet):
    """The people who are seen."""

    serializer_class = PatientSerializer

    def get_queryset(self) -> QuerySet[Patient]:
        return Patient.objects.select_related("contact")

    def save(self, row: Patient, values: dict[str, Any]) -> Patient:
        phone = values.pop("phone", None)
        return save_patient(assign(row, values), phone=phone)
