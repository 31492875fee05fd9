from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from scheduling.api.base import RemovableViewSet
from scheduling.booking.absences import remove_holiday, save_holiday, save_time_off
from scheduling.models import Holiday, Location, Professional, Source, TimeOff
from tenants.api.fields import Id, StrictModel, assign


class Displacing(StrictModel):
    displace = serializers.BooleanField(
        default=False, write_only=True, help_text="Tell the patients whose visits it covers, and offer them new times"
    )


def _displace_by(values: dict[str, Any]) -> Source | None:
    return Source.API if values.pop("displace", False) else None


class TimeOffSerializer(Displacing):
    professional = Id(Professional)

    class Meta:
        model = TimeOff
        fields = ["id", "professional", "starts_at", "ends_at", "reason", "displace"]


class TimeOffViewSet(RemovableViewSet):
    """When a professional cannot be booked. Without `displace`, it is refused while it would cover a booked visit."""

    serializer_class = TimeOffSerializer

    def get_queryset(self) -> QuerySet[TimeOff]:
        return TimeOff.objects.all()

    def save(self, row: TimeOff, values: dict[str, Any]) -> TimeOff:
        by = _displace_by(values)
        return save_time_off(assign(row, values), displace_by=by)


class HolidaySerializer(Displacing):
    location = Id(Location, required=False, allow_null=True)

    class Meta:
        model = Holiday
        fields = ["id", "name", "day", "location", "is_closed", "displace"]


class HolidayViewSet(RemovableViewSet):
    """The clinic's own closed days, and the public holidays on which it opens."""

    serializer_class = HolidaySerializer

    def get_queryset(self) -> QuerySet[Holiday]:
        return Holiday.objects.all()

    def save(self, row: Holiday, values: dict[str, Any]) -> Holiday:
        by = _displace_by(values)
        return save_holiday(assign(row, values), displace_by=by)

    def remove(self, row: Holiday) -> None:
        remove_holiday(row)
