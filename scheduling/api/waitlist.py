from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from scheduling.api.base import RemovableViewSet
from scheduling.availability.need import Need
from scheduling.models import HealthPlan, Patient, Professional, Service, WaitlistEntry
from scheduling.waitlist.entries import join_waitlist, leave_waitlist
from scheduling.waitlist.freed import waiting
from tenants.api.fields import ClockField, Id, ShortList, StrictModel, assign


class WaitlistEntrySerializer(StrictModel):
    patient = Id(Patient)
    service = Id(Service)
    professional = Id(Professional, required=False, allow_null=True)
    health_plan = Id(
        HealthPlan, required=False, allow_null=True, help_text="Left out: the patient's own. Null: private"
    )
    appointment = serializers.IntegerField(source="appointment_id", read_only=True, allow_null=True)
    weekdays = ShortList(child=serializers.IntegerField(min_value=0, max_value=6), required=False, max_length=7)
    earliest = ClockField(required=False, allow_null=True)
    latest = ClockField(required=False, allow_null=True)

    class Meta:
        model = WaitlistEntry
        fields = [
            *("id", "patient", "service", "professional", "health_plan", "appointment", "weekdays", "earliest"),
            *("latest", "first_day", "last_day", "created_at"),
        ]


class WaitlistViewSet(RemovableViewSet):
    """Who is waiting for a time, in the order in which freed times are offered."""

    serializer_class = WaitlistEntrySerializer

    def get_queryset(self) -> QuerySet[WaitlistEntry]:
        return waiting()

    def save(self, row: WaitlistEntry, values: dict[str, Any]) -> WaitlistEntry:
        if row.pk is None and "health_plan" not in values:
            row.health_plan = Need.of(values["service"], values["patient"]).plan
        return join_waitlist(assign(row, values))

    def remove(self, row: WaitlistEntry) -> None:
        leave_waitlist(row)
