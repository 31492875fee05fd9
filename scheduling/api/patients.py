from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from scheduling.api.base import EditableViewSet
from scheduling.models import HealthPlan, Patient
from scheduling.patients.records import check_birth_date, remove_patient, save_patient
from tenants.api.fields import Id, PhoneField, StrictModel, assign
from tenants.api.filters import ChangeFilters
from tenants.scope import current_clinic


class PatientSerializer(StrictModel):
    phone = serializers.CharField(
        required=False, allow_blank=True, max_length=40, help_text="Typed any way; several patients may share one"
    )
    health_plan = Id(HealthPlan, required=False, allow_null=True)
    contact = serializers.IntegerField(source="contact_id", read_only=True, allow_null=True)

    class Meta:
        model = Patient
        fields = [
            "id",
            "name",
            "phone",
            "birth_date",
            "health_plan",
            "seen_before",
            "external_id",
            "contact",
            "death_reported_at",
            "marked_deceased_at",
            "created_at",
            "updated_at",
        ]


class PatientFilters(ChangeFilters):
    phone = PhoneField(source="contact__phone", required=False)
    name = serializers.CharField(source="folded_name__icontains", required=False, help_text="Any part of it")
    external_id = serializers.CharField(required=False)


class PatientViewSet(EditableViewSet):
    """The people who are seen."""

    serializer_class = PatientSerializer
    filters = PatientFilters

    def get_queryset(self) -> QuerySet[Patient]:
        patients = Patient.objects.select_related("contact")
        # Name the contact's clinic too, because the index of phones begins with that column.
        return patients.filter(contact__clinic=current_clinic()) if self.request.GET.get("phone") else patients

    def save(self, row: Patient, values: dict[str, Any]) -> Patient:
        check_birth_date(values.get("birth_date"))
        phone = values.pop("phone", None)
        return save_patient(assign(row, values), phone=phone)

    def destroy(self, request: Request, pk: str) -> Response:
        """Only a patient who never had an appointment can be removed."""
        remove_patient(self.get_object())
        return Response(status=204)
