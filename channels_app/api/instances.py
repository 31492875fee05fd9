from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from channels_app import instances
from channels_app.models import AgentHook, Gateway, Instance
from common.errors import Refusal
from tenants.api.fields import Id, StrictModel, assign
from tenants.api.idempotency import idempotent
from tenants.api.ids import PublicId, primary_key
from tenants.api.views import ClinicViewSet


class InstanceNotFound(Refusal):
    code = "instance_not_found"
    status = 404


class InstanceSerializer(StrictModel):
    id = PublicId("inst")
    gateway = Id(
        Gateway, required=False, allow_null=True, help_text="A shared gateway, in place of base_url and api_key"
    )
    api_key = serializers.CharField(write_only=True, required=False, max_length=500)

    class Meta:
        model = Instance
        fields = ["id", "name", "provider", "gateway", "base_url", "api_key", "state", "created_at"]

    def to_representation(self, instance: Instance) -> dict[str, Any]:
        shown = super().to_representation(instance)
        return {**shown, "base_url": ""} if instance.gateway_id else shown  # that address is the operator's business


class NewInstanceSerializer(InstanceSerializer):
    webhook_url = serializers.CharField(read_only=True)
    webhook_headers = serializers.SerializerMethodField(help_text="What the provider must send with each webhook")

    class Meta(InstanceSerializer.Meta):
        fields = [*InstanceSerializer.Meta.fields, "webhook_url", "webhook_headers"]

    def get_webhook_headers(self, instance: Instance) -> dict[str, str]:
        return {}  # CodeChat can send none, so its secret is in the URL


class ConnectionSerializer(StrictModel):
    qr_code = serializers.CharField(read_only=True, help_text="The text to draw as a QR code; empty unless pairing")

    class Meta:
        model = Instance
        fields = ["state", "qr_code"]


class SettingsSerializer(StrictModel):
    class Meta:
        model = Instance
        fields = ["business_mode", "welcome_message", "debounce_ms"]


class HookSerializer(StrictModel):
    configured = serializers.SerializerMethodField()

    class Meta:
        model = AgentHook
        fields = ["enabled", "target", "configured"]

    def get_configured(self, hook: AgentHook) -> bool:
        return hook.pk is not None


class InstanceViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ClinicViewSet):
    """An instance is one WhatsApp number."""

    serializer_class = InstanceSerializer
    lookup_value_regex = "[^/]+"
    lookup_url_kwarg = "instance_id"

    def get_queryset(self) -> QuerySet[Instance]:
        return instances.numbers()

    def get_object(self) -> Instance:
        instance = self.get_queryset().filter(pk=primary_key("inst", self.kwargs["instance_id"])).first()
        if instance is None:
            raise InstanceNotFound("No such instance.")
        return instance

    @extend_schema(responses={201: NewInstanceSerializer})
    @idempotent
    def create(self, request: Request) -> Response:
        """Add a number, with the agent hook off. Connecting is a separate step."""
        instance = instances.save_instance(Instance(**self.read(InstanceSerializer)))
        return Response(NewInstanceSerializer(instance).data, status=201)

    @extend_schema(request=None, responses=ConnectionSerializer)
    @action(detail=True, methods=["post"])
    def connect(self, request: Request, instance_id: str) -> Response:
        """Create or recover the instance at its gateway, register the webhook and start pairing."""
        instance = self.get_object()
        instances.connect(instance)
        return Response(ConnectionSerializer(instance).data)

    @action(detail=True, url_path="settings", serializer_class=SettingsSerializer)
    def show_settings(self, request: Request, instance_id: str) -> Response:
        return Response(SettingsSerializer(self.get_object()).data)

    @show_settings.mapping.put
    def change_settings(self, request: Request, instance_id: str) -> Response:
        """Change only the fields sent."""
        instance = self.get_object()
        instances.change_settings(instance, **self.read(SettingsSerializer, partial=True))
        return Response(SettingsSerializer(instance).data)

    @action(detail=True, url_path="agent-hook", serializer_class=HookSerializer)
    def show_hook(self, request: Request, instance_id: str) -> Response:
        return Response(HookSerializer(AgentHook.of(self.get_object())).data)

    @show_hook.mapping.put
    def change_hook(self, request: Request, instance_id: str) -> Response:
        """Change only the fields sent."""
        hook = assign(AgentHook.of(self.get_object()), self.read(HookSerializer, partial=True))
        instances.save_hook(hook)
        return Response(HookSerializer(hook).data)
