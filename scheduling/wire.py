"""An appointment as other systems see it: the same in the API and in events."""

from rest_framework import serializers

from scheduling.models import Appointment, Patient, Professional, Service, Source
from tenants.api.fields import Id, StrictModel
from tenants.events import emit


class AppointmentSerializer(StrictModel):
    patient = Id(Patient)
    professional = Id(Professional)
    service = Id(Service)
    starts_at = serializers.DateTimeField(help_text="With no offset, it is read in the clinic's time zone")

    class Meta:
        model = Appointment
        read_only_fields = ["id", "ends_at", "status", "source", "created_at", "updated_at"]
        fields = ["patient", "professional", "service", "starts_at", "external_id", *read_only_fields]


def announce(change: str, appointment: Appointment, by: Source, **facts: object) -> None:
    def data() -> dict[str, object]:
        patient = appointment.patient
        return {
            **AppointmentSerializer(appointment).data,
            "patient_name": patient.name,
            "patient_phone": patient.phone,
            "patient_external_id": patient.external_id,
            "is_test": bool(patient.contact and patient.contact.is_test),
            "changed_by": by,
            **facts,
        }

    emit(f"appointment.{change}", data)
