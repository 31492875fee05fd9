from typing import Any

from django.db.models import QuerySet
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from scheduling.api.base import EditableViewSet
from scheduling.models import Patient, RemovedPatient
from scheduling.patients.own_fields import set_values
from scheduling.patients.payloads import PatientSerializer
from scheduling.patients.records import check_birth_date, remove_patient, save_patient
from scheduling.patients.values import OF_A_RECORD
from tenants.api.fields import Id, PhoneField, assign
from tenants.api.filters import ChangeFilters
from tenants.api.views import ClinicViewSet
from tenants.models import Label
from tenants.scope import current_clinic


class PatientFilters(ChangeFilters):
    phone = PhoneField(source="contact__phone", required=False)
    name = serializers.CharField(source="folded_name__icontains", required=False, help_text="Any part of it")
    external_id = serializers.CharField(required=False)
    cpf = serializers.CharField(required=False, help_text="With or without punctuation")
    email = serializers.CharField(required=False)
    plan_card_number = serializers.CharField(required=False)
    label = Id(Label, source="labels", required=False)  # type: ignore[assignment]

    def validate(self, filters: dict[str, Any]) -> dict[str, Any]:
        return filters | {name: clean(filters[name]) for name, clean in OF_A_RECORD.items() if name in filters}


class PatientViewSet(EditableViewSet):
    """The people who are seen."""

    serializer_class = PatientSerializer
    filters = PatientFilters

    def get_queryset(self) -> QuerySet[Patient]:
        patients = Patient.objects.select_related("contact").prefetch_related("labels")
        # Name the contact's clinic too, because the index of phones begins with that column.
        return patients.filter(contact__clinic=current_clinic()) if self.request.GET.get("phone") else patients

    def save(self, row: Patient, values: dict[str, Any]) -> Patient:
        check_birth_date(values.get("birth_date"))
        phone, labels = values.pop("phone", None), values.pop("labels", None)
        set_values(row, values.pop("custom_fields", {}))
        return save_patient(assign(row, values), phone=phone, labels=labels)

    def destroy(self, request: Request, pk: str) -> Response:
        """Only a patient who never had an appointment can be removed."""
        remove_patient(self.get_object())
        return Response(status=204)


class RemovedPatientSerializer(serializers.ModelSerializer):
    id = serializers.IntegerField(source="patient", help_text="The id that the patient had")
    removed_at = serializers.DateTimeField(source="updated_at")

    class Meta:
        model = RemovedPatient
        fields = ["id", "external_id", "merged_into", "removed_at"]


class RemovedPatientViewSet(mixins.ListModelMixin, ClinicViewSet):
    """Patients who were deleted, erased or merged into another, for a system that polls."""

    serializer_class = RemovedPatientSerializer
    filters = ChangeFilters

    def get_queryset(self) -> QuerySet[RemovedPatient]:
        return RemovedPatient.objects.all()
