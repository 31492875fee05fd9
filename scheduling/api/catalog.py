from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from scheduling.api.base import EditableViewSet
from scheduling.catalog import remove_time_off, save_professional, save_service, save_time_off
from scheduling.models import Professional, Service, TimeOff, WorkingHours
from tenants.api.fields import ClockField, Id, Strict, StrictModel, assign

MOST_IN_A_LIST = 200


class ServiceSerializer(StrictModel):
    class Meta:
        model = Service
        fields = ["id", "name", "duration_minutes", "step_minutes", "price", "active"]


class ServiceViewSet(EditableViewSet):
    """What can be booked."""

    serializer_class = ServiceSerializer

    def get_queryset(self) -> QuerySet[Service]:
        return Service.objects.all()

    def save(self, row: Service, values: dict[str, Any]) -> Service:
        return save_service(assign(row, values))


class HoursSerializer(Strict):
    weekday = serializers.IntegerField(min_value=0, max_value=6, help_text="Monday is 0")
    start = ClockField()
    end = ClockField()

    def validate(self, attrs: dict[str, Any]) -> WorkingHours:
        # A PATCH makes nested fields optional too.
        if missing := [name for name in ("weekday", "start", "end") if name not in attrs]:
            raise serializers.ValidationError(dict.fromkeys(missing, "This field is required."))
        return WorkingHours(**attrs)


class Ids(serializers.ListField):
    def to_representation(self, data: Any) -> list[int]:
        return [row.pk for row in data.all()]


class ProfessionalSerializer(StrictModel):
    services = Ids(child=Id(Service), required=False, max_length=MOST_IN_A_LIST)
    hours: Any = serializers.ListSerializer(child=HoursSerializer(), required=False, max_length=MOST_IN_A_LIST)

    class Meta:
        model = Professional
        fields = ["id", "name", "services", "hours", "active"]


class ProfessionalViewSet(EditableViewSet):
    """Who can be booked. `hours` replaces the whole week; a break is the gap between two periods."""

    serializer_class = ProfessionalSerializer

    def get_queryset(self) -> QuerySet[Professional]:
        return Professional.objects.prefetch_related("services", "hours")

    def save(self, row: Professional, values: dict[str, Any]) -> Professional:
        services, hours = values.pop("services", None), values.pop("hours", None)
        return save_professional(assign(row, values), services=services, hours=hours)


class TimeOffSerializer(StrictModel):
    professional = Id(Professional)

    class Meta:
        model = TimeOff
        fields = ["id", "professional", "starts_at", "ends_at", "reason"]


class TimeOffViewSet(EditableViewSet):
    """When a professional cannot be booked. It is refused while it would cover a booked visit."""

    serializer_class = TimeOffSerializer

    def get_queryset(self) -> QuerySet[TimeOff]:
        return TimeOff.objects.all()

    def save(self, row: TimeOff, values: dict[str, Any]) -> TimeOff:
        return save_time_off(assign(row, values))

    def destroy(self, request: Request, pk: str) -> Response:
        remove_time_off(self.get_object())
        return Response(status=204)
