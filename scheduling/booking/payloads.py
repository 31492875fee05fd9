"""An appointment as other systems see it: the same in the API and in events."""

from collections.abc import Iterable, Iterator

from rest_framework import serializers

from scheduling.models import Appointment, HealthPlan, Location, Patient, Professional, Service, Source
from tenants.api.fields import Id, MomentField, StrictModel
from tenants.events.emitting import emit_each


class AppointmentSerializer(StrictModel):
    patient = Id(Patient)
    professional = Id(Professional)
    service = Id(Service)
    starts_at = MomentField(help_text="With no offset, it is read in the clinic's time zone")
    location = Id(Location, required=False, allow_null=True)
    health_plan = Id(HealthPlan, required=False, allow_null=True, help_text="Left out: the patient's. null: private")
    ends_at = MomentField(required=False, help_text="It follows from the service. Any other end is refused")
    cancelled_by = serializers.ChoiceField(Source.choices, read_only=True, allow_blank=True)
    series = serializers.IntegerField(source="series_id", read_only=True, allow_null=True)
    trip = serializers.IntegerField(source="trip_id", read_only=True, allow_null=True)

    class Meta:
        model = Appointment
        read_only_fields = [
            *("id", "status", "source", "deposit", "deposit_paid_at", "in_arrival_order", "series"),
            *("trip", "cancelled_by", "cancelled_late", "created_at", "updated_at"),
        ]
        extra_kwargs = {"price": {"help_text": "Left out or null when booking: the catalogue's"}}
        fields = [
            *("patient", "professional", "service", "starts_at", "location", "health_plan", "is_first_visit", "notes"),
            *("ends_at", "price", "overbooking_reason", "external_id", "remote_id", *read_only_fields),
        ]


def announce(change: str, appointment: Appointment, by: Source, **facts: object) -> None:
    announce_each(change, [appointment], by, **facts)


def announce_each(change: str, appointments: Iterable[Appointment], by: Source, **facts: object) -> None:
    def data() -> Iterator[dict[str, object]]:
        for appointment in appointments:
            patient = appointment.patient
            yield {
                **AppointmentSerializer(appointment).data,
                "patient_name": patient.name,
                "patient_phone": patient.phone,
                "patient_external_id": patient.external_id,
                "is_test": patient.is_test,
                "changed_by": by,
                **facts,
            }

    emit_each(f"appointment.{change}", data())
