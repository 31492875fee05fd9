from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from scheduling.api.base import EditableViewSet, RemovableViewSet
from scheduling.booking.absences import announce_delay
from scheduling.catalog.hours import MAX_PERIODS
from scheduling.catalog.records import save_location, save_plan, save_professional, save_rate, save_service
from scheduling.models import HealthPlan, Location, Professional, Rate, Resource, Service, WorkingHours
from tenants.api.fields import ClockField, Id, ShortList, Strict, StrictModel, assign
from tenants.models import ClinicOwned

MOST_IN_A_LIST = 200
MOST_SERVICES = 2000


class Ids(ShortList):
    """They are looked up in one query, since a professional may offer a thousand services."""

    def __init__(self, model: type[ClinicOwned], **options: Any) -> None:
        self.model = model
        super().__init__(child=serializers.IntegerField(), **options)

    def to_internal_value(self, data: Any) -> list[Any]:
        ids, rows = super().to_internal_value(data), self.model.objects.in_bulk()
        if any(pk not in rows for pk in ids):
            raise NotFound(f"No such {self.model._meta.model_name}.")
        return [rows[pk] for pk in ids]

    def to_representation(self, data: Any) -> list[int]:
        return [row.pk for row in data.all()]


class ServiceSerializer(StrictModel):
    resources = Ids(Resource, required=False, max_length=MOST_IN_A_LIST)

    class Meta:
        model = Service
        fields = [
            *("id", "name", "duration_minutes", "step_minutes", "first_visit_minutes", "price", "deposit", "is_return"),
            *("is_remote", "is_weekly", "resources", "preparation", "preparation_hours", "what_to_bring", "intake"),
            *("recall_months", "external_id", "active", "category", "other_names", "code", "first_visit_price"),
            *("min_age", "max_age"),
        ]


class ServiceViewSet(EditableViewSet):
    """What can be booked."""

    serializer_class = ServiceSerializer

    def get_queryset(self) -> QuerySet[Service]:
        return Service.objects.prefetch_related("resources")

    def save(self, row: Service, values: dict[str, Any]) -> Service:
        resources = values.pop("resources", None)
        return save_service(assign(row, values), resources=resources)


class HoursSerializer(Strict):
    weekday = serializers.IntegerField(min_value=0, max_value=6, required=False, help_text="Monday is 0")
    date = serializers.DateField(source="day", required=False, allow_null=True, help_text="In place of `weekday`")
    repeat = serializers.ChoiceField(
        WorkingHours.Repeat.values, required=False, help_text="`first` to `last` are that weekday of each month"
    )
    first_day = serializers.DateField(required=False, allow_null=True, help_text="`fortnightly` counts from it")
    last_day = serializers.DateField(required=False, allow_null=True)
    services = ShortList(
        child=serializers.IntegerField(), required=False, max_length=MOST_SERVICES, help_text="Keep it for these only"
    )
    start = ClockField()
    end = ClockField()
    location = Id(Location, required=False, allow_null=True)
    payer = serializers.ChoiceField(WorkingHours.Payer.values, required=False)
    capacity = serializers.IntegerField(
        min_value=1, max_value=200, required=False, allow_null=True, help_text="Places, in order of arrival"
    )

    def to_representation(self, period: WorkingHours) -> dict[str, Any]:
        """Without the rules that the period does not have."""
        fields = super().to_representation(period)
        if period.day:
            del fields["weekday"]
        usual: list[Any] = [None, [], WorkingHours.Payer.ANY, WorkingHours.Repeat.WEEKLY]
        return {name: value for name, value in fields.items() if value not in usual}

    def validate(self, attrs: dict[str, Any]) -> WorkingHours:
        # A PATCH makes nested fields optional too.
        day = attrs.get("day")
        if day and attrs.setdefault("weekday", day.weekday()) != day.weekday():
            raise serializers.ValidationError({"weekday": "The date falls on another weekday. Give only the date."})
        if missing := [name for name in ("weekday", "start", "end") if name not in attrs]:
            raise serializers.ValidationError(dict.fromkeys(missing, "This field is required."))
        return WorkingHours(**attrs)


class ProfessionalSerializer(StrictModel):
    services = Ids(Service, required=False, max_length=MOST_SERVICES)
    hours: Any = serializers.ListSerializer(child=HoursSerializer(), required=False, max_length=MAX_PERIODS)

    class Meta:
        model = Professional
        fields = ["id", "name", "services", "hours", "min_age", "max_age", "external_id", "active"]


class DelaySerializer(Strict):
    minutes = serializers.IntegerField()
    visits = serializers.IntegerField(read_only=True)


class ProfessionalViewSet(EditableViewSet):
    """Who can be booked. `hours` replaces them all, rota included; a break is the gap between two periods."""

    serializer_class = ProfessionalSerializer

    def get_queryset(self) -> QuerySet[Professional]:
        return Professional.objects.prefetch_related("services", "hours")

    def save(self, row: Professional, values: dict[str, Any]) -> Professional:
        services, hours = values.pop("services", None), values.pop("hours", None)
        return save_professional(assign(row, values), services=services, hours=hours)

    @extend_schema(request=DelaySerializer, responses=DelaySerializer)
    @action(detail=True, methods=["post"], url_path="running-late")
    def running_late(self, request: Request, pk: str) -> Response:
        """Tell today's remaining patients."""
        professional, minutes = self.get_object(), self.read(DelaySerializer)["minutes"]
        return Response({"minutes": minutes, "visits": announce_delay(professional, minutes)})


class LocationSerializer(StrictModel):
    class Meta:
        model = Location
        fields = ["id", "name", "address", "latitude", "longitude"]


class LocationViewSet(RemovableViewSet):
    """The places at which professionals work."""

    serializer_class = LocationSerializer

    def get_queryset(self) -> QuerySet[Location]:
        return Location.objects.all()

    def save(self, row: Location, values: dict[str, Any]) -> Location:
        return save_location(assign(row, values))


class ResourceSerializer(StrictModel):
    location = Id(Location, required=False, allow_null=True)

    class Meta:
        model = Resource
        fields = ["id", "name", "kind", "location", "cleaning_minutes", "active"]


class ResourceViewSet(EditableViewSet):
    """Rooms and equipment."""

    serializer_class = ResourceSerializer

    def get_queryset(self) -> QuerySet[Resource]:
        return Resource.objects.all()


class HealthPlanSerializer(StrictModel):
    class Meta:
        model = HealthPlan
        fields = ["id", "name", "active"]


class HealthPlanViewSet(EditableViewSet):
    serializer_class = HealthPlanSerializer

    def get_queryset(self) -> QuerySet[HealthPlan]:
        return HealthPlan.objects.all()

    def save(self, row: HealthPlan, values: dict[str, Any]) -> HealthPlan:
        return save_plan(assign(row, values))


class RateSerializer(StrictModel):
    professional = Id(Professional)
    service = Id(Service, required=False, allow_null=True)
    plan = Id(HealthPlan, required=False, allow_null=True)

    class Meta:
        model = Rate
        fields = ["id", "professional", "service", "plan", "price", "accepted"]


class RateViewSet(RemovableViewSet):
    """An exception to coverage for a professional or, with no plan, their private price. No service means all."""

    serializer_class = RateSerializer

    def get_queryset(self) -> QuerySet[Rate]:
        return Rate.objects.all()

    def save(self, row: Rate, values: dict[str, Any]) -> Rate:
        return save_rate(assign(row, values))
