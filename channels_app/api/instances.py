from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from channels_app.api.base import InstanceScopedViewSet
from channels_app.instances import records
from channels_app.instances.connection import connect
from channels_app.models import Gateway, Instance
from channels_app.providers.base import Setting
from channels_app.providers.registry import PROVIDERS, all_settings, provider_for
from tenants.api.fields import Id, StrictModel
from tenants.api.idempotency import idempotent
from tenants.api.ids import PublicId


class SettingField(serializers.CharField):
    def __init__(self, setting: Setting) -> None:
        users = [provider.key for provider in PROVIDERS if setting.name in (own.name for own in provider.settings)]
        super().__init__(
            required=False, allow_blank=True, write_only=setting.secret, help_text=f"For {' and '.join(users)}"
        )

    def get_attribute(self, instance: Instance) -> str:
        return instance.setting(self.field_name or "")


class InstanceSerializer(StrictModel):
    id = PublicId("inst")
    gateway = Id(
        Gateway, required=False, allow_null=True, help_text="A shared gateway, in place of base_url and api_key"
    )
    api_key = serializers.CharField(write_only=True, required=False, max_length=500)

    class Meta:
        model = Instance
        fields = ["id", "name", "provider", "gateway", "base_url", "api_key", "state", "problem", "created_at"]
        extra_kwargs = {"name": {"required": False}}

    def get_fields(self) -> dict[str, Any]:
        return {**super().get_fields(), **{name: SettingField(setting) for name, setting in all_settings().items()}}

    def to_representation(self, instance: Instance) -> dict[str, Any]:
        shown = super().to_representation(instance)
        return {**shown, "base_url": ""} if instance.gateway_id else shown  # the shared gateway's URL is private


class NewInstanceSerializer(InstanceSerializer):
    webhook_url = serializers.CharField(read_only=True)
    webhook_headers = serializers.SerializerMethodField(help_text="What the provider must send with each webhook")
    verify_token = serializers.CharField(source="webhook_token", read_only=True, help_text="For Meta's handshake")

    class Meta(InstanceSerializer.Meta):
        fields = [*InstanceSerializer.Meta.fields, "webhook_url", "webhook_headers", "verify_token"]

    def get_webhook_headers(self, instance: Instance) -> dict[str, str]:
        return provider_for(instance).webhook_headers


class ConnectionSerializer(StrictModel):
    qr_code = serializers.CharField(read_only=True, help_text="The text to draw as a QR code; empty unless pairing")

    class Meta:
        model = Instance
        fields = ["state", "qr_code"]


class InstanceViewSet(mixins.ListModelMixin, InstanceScopedViewSet):
    """An instance is one WhatsApp number."""

    serializer_class = InstanceSerializer
    lookup_url_kwarg = "instance_id"

    def retrieve(self, request: Request, instance_id: str) -> Response:
        return Response(InstanceSerializer(self.instance).data)

    @extend_schema(responses={201: NewInstanceSerializer})
    @idempotent
    def create(self, request: Request) -> Response:
        """Add a number, with the agent hook off. Connecting is a separate step."""
        self.require_clinic_key()
        values = self.read(InstanceSerializer)
        settings = {name: values.pop(name) for name in all_settings() if name in values}
        instance = records.save_instance(Instance(**values), settings)
        return Response(NewInstanceSerializer(instance).data, status=201)

    @extend_schema(request=None, responses=ConnectionSerializer)
    @action(detail=True, methods=["post"])
    def connect(self, request: Request, instance_id: str) -> Response:
        """Create or recover the instance at its gateway, register the webhook and start pairing."""
        connect(self.instance)
        return Response(ConnectionSerializer(self.instance).data)
