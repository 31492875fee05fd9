"""An appointment as other systems see it: the same in the API and in events."""

from rest_framework import serializers

from scheduling.models import Appointment, HealthPlan, Location, Patient, Professional, Service, Source
from tenants.api.fields import Id, MomentField, StrictModel
from tenants.events.emitting import emit


class AppointmentSerializer(StrictModel):
    patient = Id(Patient)
    professional = Id(Professional)
    service = Id(Service)
    starts_at = MomentField(help_text="With no offset, it is read in the clinic's time zone")
    location = Id(Location, required=False, allow_null=True)
    health_plan = Id(HealthPlan, required=False, allow_null=True, help_text="Left out: the patient's. null: private")
    cancelled_by = serializers.ChoiceField(Source.choices, read_only=True, allow_blank=True)
    series = serializers.IntegerField(source="series_id", read_only=True, allow_null=True)
    trip = serializers.IntegerField(source="trip_id", read_only=True, allow_null=True)

    class Meta:
        model = Appointment
        read_only_fields = [
            *("id", "ends_at", "status", "source", "price", "deposit", "deposit_paid_at", "in_arrival_order", "series"),
            *("trip", "cancelled_by", "cancelled_late", "created_at", "updated_at"),
        ]
        fields = [
            *("patient", "professional", "service", "starts_at", "location", "health_plan", "is_first_visit", "notes"),
            *("overbooking_reason", "external_id", "remote_id", *read_only_fields),
        ]


def announce(change: str, appointment: Appointment, by: Source, **facts: object) -> None:
    def data() -> dict[str, object]:
        patient = appointment.patient
        return {
            **AppointmentSerializer(appointment).data,
            "patient_name": patient.name,
            "patient_phone": patient.phone,
            "patient_external_id": patient.external_id,
            "is_test": patient.is_test,
            "changed_by": by,
            **facts,
        }

    emit(f"appointment.{change}", data)
