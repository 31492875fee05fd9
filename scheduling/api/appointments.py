from dataclasses import replace
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from scheduling.api.endings import check_end
from scheduling.availability.need import ON_FILE, Need
from scheduling.booking import appointments, series, statuses
from scheduling.booking.payloads import AppointmentSerializer
from scheduling.booking.revising import revise_appointment
from scheduling.models import (
    Appointment,
    HealthPlan,
    Location,
    Notice,
    Patient,
    Professional,
    Series,
    Service,
    Source,
    Trip,
)
from tenants.api.echoes import is_as_shown
from tenants.api.fields import Id, Strict, StrictModel
from tenants.api.filters import ChangeFilters, DayBound
from tenants.api.idempotency import idempotent
from tenants.api.views import ClinicViewSet


class BookingSerializer(AppointmentSerializer):
    notify = serializers.BooleanField(default=True, write_only=True, help_text="Send the patient a confirmation")

    deposit_paid = serializers.BooleanField(default=False, write_only=True)

    class Meta(AppointmentSerializer.Meta):
        fields = [*AppointmentSerializer.Meta.fields, "notify", "deposit_paid"]

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        return {"payer": attrs.pop("health_plan", ON_FILE), "first_visit": attrs.pop("is_first_visit", None), **attrs}


class SeriesSerializer(BookingSerializer):
    weeks = serializers.IntegerField(min_value=2, max_value=series.MAX_WEEKS, write_only=True)

    class Meta(BookingSerializer.Meta):
        fields = [name for name in [*BookingSerializer.Meta.fields, "weeks"] if name != "remote_id"]


class FailedDate(serializers.Serializer):
    date = serializers.DateField()
    reason = serializers.CharField()


class BookedSeriesSerializer(serializers.Serializer):
    appointments = AppointmentSerializer(many=True)
    failed = FailedDate(many=True)


class MoveSerializer(StrictModel):
    professional = Id(Professional, required=False)
    service = Id(Service, required=False, help_text="The length, the rooms and the price follow it")
    health_plan = Id(HealthPlan, required=False, allow_null=True, help_text="null: private. The price follows it")
    notify = serializers.BooleanField(
        required=False, help_text="Tell the patient a new time or preparation; true if left out"
    )

    class Meta:
        model = Appointment
        fields = [
            *("starts_at", "professional", "service", "health_plan"),
            *("ends_at", "price", "overbooking_reason", "notes", "external_id", "notify"),
        ]


class CancelSerializer(Strict):
    by_clinic = serializers.BooleanField(default=False, help_text="The patient did not ask, so it is never late")
    notify = serializers.BooleanField(default=False, help_text="Tell the patient")
    following = serializers.BooleanField(default=False, help_text="Also cancel the later visits of its series")


class AppointmentFilters(ChangeFilters):
    patient = Id(Patient, required=False)
    professional = Id(Professional, required=False)
    service = Id(Service, required=False)
    status = serializers.ChoiceField(Appointment.Status.values, required=False)
    external_id = serializers.CharField(required=False)
    remote_id = serializers.CharField(required=False)
    series = Id(Series, required=False)
    trip = Id(Trip, required=False)
    location = Id(Location, required=False)
    to = DayBound(source="starts_at__lt", after=True, help_text="The last local date, inclusive")

    def get_fields(self) -> dict[str, Any]:
        return {"from": DayBound(source="starts_at__gte", help_text="The first local date"), **super().get_fields()}


def _check_new_end(appointment: Appointment, ends_at: datetime | None, changes: dict[str, Any]) -> None:
    after = {name: changes.get(name, getattr(appointment, name)) for name in ("service", "professional", "starts_at")}
    if ends_at != appointment.ends_at or any(getattr(appointment, name) != value for name, value in after.items()):
        need = Need.to_move(appointment, overbooks=bool(changes.get("overbooking_reason")))
        need = replace(need, service=after.pop("service"), plan=changes.get("health_plan", need.plan))
        check_end(ends_at, need, **after)


def _check_reason(appointment: Appointment, changes: dict[str, Any]) -> None:
    """A reason to overbook is recorded with the placing that it allowed, so alone it would be dropped."""
    placing = ("service", "professional", "starts_at")
    is_placed = any(changes[name] != getattr(appointment, name) for name in placing if name in changes)
    is_new = changes.get("overbooking_reason", appointment.overbooking_reason) != appointment.overbooking_reason
    if is_new and not is_placed and (appointment.is_active or not changes.keys() & set(placing)):
        message = "It can be given only with a new time, professional or service."
        raise serializers.ValidationError({"overbooking_reason": message})


class AppointmentViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ClinicViewSet):
    """Visits, earliest first; with `updated_since`, in order of change."""

    serializer_class = AppointmentSerializer
    filters = AppointmentFilters
    ordering = ("starts_at", "id")
    creating_actions = ["create", "weekly"]

    def get_queryset(self) -> QuerySet[Appointment]:
        return Appointment.objects.all()

    def _as_edited(self, values: dict[str, Any], *names: str) -> dict[str, Any]:
        """Of an object that was read and sent back, these count only if they were changed."""
        body, shown = self.body, self.as_stored if "id" in self.body else None
        is_older = shown and "updated_at" in body and not is_as_shown(body, "updated_at", shown)
        echoed = [name for name in names if shown and name in body and is_as_shown(body, name, shown)]
        return {name: value for name, value in values.items() if name not in [*echoed, *["ends_at"] * bool(is_older)]}

    def _booking(self, serializer: type[BookingSerializer]) -> dict[str, Any]:
        values = self._as_edited(self.read(serializer), "ends_at", "price")
        terms = {name: values[name] for name in ("payer", "first_visit")}
        need = Need.of(values["service"], values["patient"], **terms, overbooks=bool(values.get("overbooking_reason")))
        check_end(values.pop("ends_at", None), need, values["professional"], values["starts_at"])
        return values

    @extend_schema(request=BookingSerializer)
    @idempotent
    def create(self, request: Request) -> Response:
        """Book a visit. A time that is taken gives 409; any other time that cannot be had gives 400."""
        appointment = appointments.book_appointment(**self._booking(BookingSerializer), by=Source.API)
        return Response(AppointmentSerializer(appointment).data, status=201)

    @extend_schema(request=SeriesSerializer, responses={201: BookedSeriesSerializer})
    @action(detail=False, methods=["post"], url_path="series")
    @idempotent
    def weekly(self, request: Request) -> Response:
        """Book the same time every week. The first date must be free; later ones that are not are named and skipped."""
        booked = series.book_series(**self._booking(SeriesSerializer), by=Source.API)
        failed = [{"date": day, "reason": reason} for day, reason in booked.failed.items()]
        return Response(BookedSeriesSerializer({"appointments": booked.visits, "failed": failed}).data, status=201)

    @extend_schema(request=MoveSerializer)
    @idempotent
    @transaction.atomic
    def partial_update(self, request: Request, pk: str) -> Response:
        """Move a visit, or change its service, plan or price. If any of it is refused, nothing changes."""
        appointment, values = self.get_object(), self.read(MoveSerializer, partial=True)
        values = self._as_edited(values, *values)
        annotations = {name: values.pop(name) for name in ("notes", "external_id", "price") if name in values}
        _check_reason(appointment, values)
        _check_new_end(appointment, values.pop("ends_at", None), values)
        revise_appointment(appointment, **values, by=Source.API)
        if annotations:
            appointments.annotate_appointment(appointment, by=Source.API, **annotations)
        return Response(AppointmentSerializer(appointment).data)

    def _mark(self, status: Appointment.Status) -> Response:
        appointment = self.get_object()
        statuses.set_status(appointment, status, by=Source.API)
        return Response(AppointmentSerializer(appointment).data)

    @extend_schema(request=CancelSerializer)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        """Free the time and stop the reminders. Like the other changes of status, a repeat changes nothing."""
        appointment, values = self.get_object(), self.read(CancelSerializer)
        cancel = series.cancel_following if values["following"] else statuses.cancel_appointment
        cancel(
            appointment,
            by=Source.API,
            by_clinic=values["by_clinic"],
            notice=Notice.CANCELLED if values["notify"] else None,
        )
        return Response(AppointmentSerializer(appointment).data)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"], url_path="deposit-paid")
    def deposit_paid(self, request: Request, pk: str) -> Response:
        """The visit becomes booked, and the patient is told."""
        appointment = self.get_object()
        statuses.mark_deposit_paid(appointment, by=Source.API)
        return Response(AppointmentSerializer(appointment).data)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def arrive(self, request: Request, pk: str) -> Response:
        return self._mark(Appointment.Status.ARRIVED)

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
