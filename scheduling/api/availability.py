from datetime import datetime
from functools import cache
from itertools import dropwhile, islice
from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from scheduling.availability.need import ON_FILE, Need
from scheduling.backends import agenda_for
from scheduling.models import HealthPlan, Location, Patient, Professional, Service
from tenants.api.fields import Id
from tenants.api.paging import make_cursor, read_cursor
from tenants.api.views import ClinicViewSet


class WantedTimes(serializers.Serializer):
    to = serializers.DateField(help_text="The last local date, inclusive")
    professional = Id(Professional, required=False)
    location = Id(Location, required=False)
    patient = Id(Patient, required=False, help_text="Their plan and age apply, and the length of a first visit")
    health_plan = Id(HealthPlan, required=False)
    private = serializers.BooleanField(default=False, help_text="Whatever plan the patient has")
    first_visit = serializers.BooleanField(required=False)

    def get_fields(self) -> dict[str, Any]:
        return {"from": serializers.DateField(help_text="The first local date"), **super().get_fields()}

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["to"] < attrs["from"]:
            raise serializers.ValidationError({"to": "It must not be before from."})
        return attrs


class AvailabilityQuery(WantedTimes):
    service = Id(Service)
    limit = serializers.IntegerField(min_value=1, max_value=20_000, default=5000)
    cursor = serializers.CharField(required=False)


class SlotSerializer(serializers.Serializer):
    starts_at = serializers.DateTimeField()
    ends_at = serializers.DateTimeField()
    professional = serializers.IntegerField()
    location = serializers.IntegerField(required=False)
    places_left = serializers.IntegerField(required=False, help_text="In a block that is seen in order of arrival")


def need_values(query: dict[str, Any]) -> dict[str, Any]:
    """What `Need.of` takes besides the service."""
    return {
        "patient": query.get("patient") or Patient(seen_before=True),
        "payer": None if query["private"] else query.get("health_plan", ON_FILE),
        **{name: query.get(name) for name in ("professional", "location", "first_visit")},
    }


class AvailabilityViewSet(ClinicViewSet):
    serializer_class = SlotSerializer

    @extend_schema(parameters=[AvailabilityQuery])
    def list(self, request: Request) -> Response:
        """Free times, earliest first, from now to the clinic's booking horizon."""
        query = self.query(AvailabilityQuery)
        first_day, resume_at = query["from"], None
        if position := read_cursor(request):
            resume_at = (datetime.fromisoformat(position[0]), int(position[1]))
            first_day = max(first_day, timezone.localdate(resume_at[0]))
        need = Need.of(query["service"], **need_values(query))
        slots = iter(agenda_for().find_times(need, first_day, query["to"]))
        if resume_at:
            slots = dropwhile(lambda slot: (slot.starts_at, slot.professional.pk) < resume_at, slots)

        # Thousands of slots share few distinct times, and a serializer would format each one anew.
        local = cache(lambda moment: timezone.localtime(moment).isoformat())
        results = [
            {"starts_at": local(slot.starts_at), "ends_at": local(slot.ends_at), "professional": slot.professional.pk}
            | ({"location": slot.location.pk} if slot.location else {})
            | ({"places_left": slot.places_left} if slot.places_left else {})
            for slot in islice(slots, query["limit"])
        ]
        following = next(slots, None)
        cursor = following and make_cursor(request, [following.starts_at, following.professional.pk])
        return Response({"results": results, "next_cursor": cursor})
