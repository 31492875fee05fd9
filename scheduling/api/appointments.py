from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from scheduling import appointments
from scheduling.models import Appointment, Patient, Professional, Service, Source
from scheduling.wire import AppointmentSerializer
from tenants.api.fields import Id, StrictModel
from tenants.api.filters import ChangeFilters, DayBound
from tenants.api.idempotency import idempotent
from tenants.api.views import ClinicViewSet


class BookingSerializer(AppointmentSerializer):
    notify = serializers.BooleanField(default=True, write_only=True, help_text="Send the patient a confirmation")

    class Meta(AppointmentSerializer.Meta):
        fields = [*AppointmentSerializer.Meta.fields, "notify"]


class MoveSerializer(StrictModel):
    professional = Id(Professional, required=False)
    notify = serializers.BooleanField(required=False, help_text="Tell the patient the new time; true if left out")

    class Meta:
        model = Appointment
        fields = ["starts_at", "professional", "external_id", "notify"]


class AppointmentFilters(ChangeFilters):
    patient = Id(Patient, required=False)
    professional = Id(Professional, required=False)
    service = Id(Service, required=False)
    status = serializers.ChoiceField(Appointment.Status.values, required=False)
    external_id = serializers.CharField(required=False)
    to = DayBound(source="starts_at__lt", after=True, help_text="The last local date, inclusive")

    def get_fields(self) -> dict[str, Any]:
        return {"from": DayBound(source="starts_at__gte", help_text="The first local date"), **super().get_fields()}


class AppointmentViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ClinicViewSet):
    """Visits, earliest first; with `updated_since`, in order of change."""

    serializer_class = AppointmentSerializer
    filters = AppointmentFilters
    ordering = ("starts_at", "id")

    def get_queryset(self) -> QuerySet[Appointment]:
        return Appointment.objects.all()

    @extend_schema(request=BookingSerializer)
    @idempotent
    def create(self, request: Request) -> Response:
        """Book a visit. A time that is taken gives 409; any other time that cannot be had gives 400."""
        appointment = appointments.book_appointment(**self.read(BookingSerializer), by=Source.API)
        return Response(AppointmentSerializer(appointment).data, status=201)

    @extend_schema(request=MoveSerializer)
    @idempotent
    @transaction.atomic
    def partial_update(self, request: Request, pk: str) -> Response:
        """Move a visit. It keeps its id, and its old time if the new one is refused."""
        appointment, values = self.get_object(), self.read(MoveSerializer, partial=True)
        external_id = values.pop("external_id", None)
        if values.keys() - {"notify"}:
            appointments.move_appointment(appointment, **{"starts_at": appointment.starts_at, **values}, by=Source.API)
        if external_id is not None:
            appointments.set_external_id(appointment, external_id)
        return Response(AppointmentSerializer(appointment).data)

    def _mark(self, status: Appointment.Status) -> Response:
        appointment = self.get_object()
        appointments.set_status(appointment, status, by=Source.API)
        return Response(AppointmentSerializer(appointment).data)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        """Free the time and stop the reminders. Like the other changes of status, a repeat changes nothing."""
        return self._mark(Appointment.Status.CANCELLED)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def confirm(self, request: Request, pk: str) -> Response:
        """The patient said that they are coming."""
        return self._mark(Appointment.Status.CONFIRMED)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def complete(self, request: Request, pk: str) -> Response:
        return self._mark(Appointment.Status.COMPLETED)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"], url_path="no-show")
    def no_show(self, request: Request, pk: str) -> Response:
        return self._mark(Appointment.Status.NO_SHOW)
