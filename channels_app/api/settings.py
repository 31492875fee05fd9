from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from channels_app.api.base import InstanceScopedViewSet
from channels_app.instances.configuration import change_settings
from channels_app.models import Instance
from tenants.api.fields import ClockField, Strict, StrictModel
from tenants.models.clinic import timezone_choices


class WindowEdge(ClockField):
    """An empty text stands for no time."""

    def validate_empty_values(self, data: Any) -> tuple[bool, Any]:
        return (True, None) if data == "" else super().validate_empty_values(data)

    def get_attribute(self, instance: Any) -> Any:
        return super().get_attribute(instance) or ""

    def to_representation(self, value: Any) -> Any:
        return super().to_representation(value) or ""


class SendWindowSerializer(Strict):
    start = WindowEdge(source="window_start", required=False)
    end = WindowEdge(source="window_end", required=False)


class RampSerializer(StrictModel):
    class Meta:
        model = Instance
        fields = ["enabled", "start_per_day", "end_per_day", "days"]
        extra_kwargs = {name: {"source": f"ramp_{name}"} for name in fields}


@extend_schema_field({"type": "string", "examples": ["America/Manaus"]})
class ZoneField(serializers.ChoiceField):
    """Text in the schema: as an enum, Etc/GMT+1 and Etc/GMT-1 would get one name in a generated client."""


class SettingsSerializer(StrictModel):
    timezone = ZoneField(timezone_choices(), required=False, allow_blank=True, help_text="Empty means the clinic's")
    send_window = SendWindowSerializer(source="*", required=False)
    ramp = RampSerializer(source="*", required=False)
    sending_suspended = serializers.BooleanField(source="is_suspended", read_only=True)

    class Meta:
        model = Instance
        fields = [
            *("business_mode", "welcome_message", "debounce_ms", "min_interval_ms", "jitter_ms", "max_per_minute"),
            *("unsafe_pacing", "typing_simulation", "timezone", "send_window", "ramp", "sending_suspended"),
            *("answers_missed_calls", "missed_call_text", "adapts_debounce"),
        ]


class SettingsViewSet(InstanceScopedViewSet):
    """Who may talk to a number, and the rules of its send queue."""

    serializer_class = SettingsSerializer

    def stored_row(self) -> Instance:
        return self.instance

    @action(detail=False, url_path="settings")
    def show(self, request: Request, instance_id: str) -> Response:
        return Response(SettingsSerializer(self.instance).data)

    @show.mapping.put
    def change(self, request: Request, instance_id: str) -> Response:
        """Change only the fields sent."""
        values = self.read(SettingsSerializer, partial=True)
        if values.get("unsafe_pacing") and not self.instance.unsafe_pacing:
            self.require_clinic_key()
        if "debounce_ms" in values:  # a program that names a wait gets exactly that wait
            values.setdefault("adapts_debounce", False)
        change_settings(self.instance, **values)
        return Response(SettingsSerializer(self.instance).data)
