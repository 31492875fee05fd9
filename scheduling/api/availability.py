from datetime import datetime
from functools import cache
from itertools import dropwhile, islice
from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from scheduling.availability import free_slots
from scheduling.models import Professional, Service
from tenants.api.fields import Id
from tenants.api.paging import make_cursor, read_cursor
from tenants.api.views import ClinicViewSet


class AvailabilityQuery(serializers.Serializer):
    service = Id(Service)
    to = serializers.DateField(help_text="The last local date, inclusive")
    professional = Id(Professional, required=False)
    limit = serializers.IntegerField(min_value=1, max_value=20_000, default=5000)
    cursor = serializers.CharField(required=False)

    def get_fields(self) -> dict[str, Any]:
        return {"from": serializers.DateField(help_text="The first local date"), **super().get_fields()}

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["to"] < attrs["from"]:
            raise serializers.ValidationError({"to": "It must not be before from."})
        return attrs


class SlotSerializer(serializers.Serializer):
    starts_at = serializers.DateTimeField()
    ends_at = serializers.DateTimeField()
    professional = serializers.IntegerField()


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
        slots = free_slots(query["service"], first_day, query["to"], professional=query.get("professional"))
        if resume_at:
            slots = dropwhile(lambda slot: (slot.starts_at, slot.professional.pk) < resume_at, slots)

        # Thousands of slots share few distinct times, and a serializer would format each one anew.
        local = cache(lambda moment: timezone.localtime(moment).isoformat())
        results = [
            {"starts_at": local(slot.starts_at), "ends_at": local(slot.ends_at), "professional": slot.professional.pk}
            for slot in islice(slots, query["limit"])
        ]
        following = next(slots, None)
        cursor = following and make_cursor(request, [following.starts_at, following.professional.pk])
        return Response({"results": results, "next_cursor": cursor})
