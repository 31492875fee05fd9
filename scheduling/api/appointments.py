from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from scheduling.appointments import book_appointment, cancel_appointment, move_appointment
from scheduling.models import Appointment, Patient, Professional, Service, Source
from tenants.api.fields import Id, Strict, StrictModel
from tenants.api.filters import DayBound
from tenants.api.idempotency import idempotent
from tenants.api.views import ClinicViewSet


class AppointmentSerializer(StrictModel):
    patient = Id(Patient)
    professional = Id(Professional)
    service = Id(Service)
    starts_at = serializers.DateTimeField(help_text="With no offset, it is read in the clinic's time zone")

    class Meta:
        model = Appointment
        read_only_fields = ["id", "ends_at", "status", "source", "created_at", "updated_at"]
        fields = ["patient", "professional", "service", "starts_at", *read_only_fields]


class MoveSerializer(Strict):
    starts_at = serializers.DateTimeField(required=False)
    professional = Id(Professional, required=False)


class AppointmentFilters(serializers.Serializer):
    patient = Id(Patient, required=False)
    professional = Id(Professional, required=False)
    service = Id(Service, required=False)
    status = serializers.ChoiceField(Appointment.Status.values, required=False)
    to = DayBound(source="starts_at__lt", after=True, help_text="The last local date, inclusive")

    def get_fields(self) -> dict[str, Any]:
        return {"from": DayBound(source="starts_at__gte", help_text="The first local date"), **super().get_fields()}


class AppointmentViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ClinicViewSet):
    """Visits, earliest first."""

    serializer_class = AppointmentSerializer
    filters = AppointmentFilters
    ordering = ("starts_at", "id")

    def get_queryset(self) -> QuerySet[Appointment]:
        return Appointment.objects.all()

    @idempotent
    def create(self, request: Request) -> Response:
        """Book a visit. A time that is taken gives 409; any other time that cannot be had gives 400."""
        appointment = book_appointment(**self.read(AppointmentSerializer), by=Source.API)
        return Response(AppointmentSerializer(appointment).data, status=201)

    @extend_schema(request=MoveSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Move a visit. It keeps its id, and its old time if the new one is refused."""
        appointment = self.get_object()
        move_appointment(
            appointment, **{"starts_at": appointment.starts_at, **self.read(MoveSerializer)}, by=Source.API
        )
        return Response(AppointmentSerializer(appointment).data)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        """Free the time and stop the reminders. Cancelling twice changes nothing."""
        appointment = self.get_object()
        cancel_appointment(appointment, by=Source.API)
        return Response(AppointmentSerializer(appointment).data)
