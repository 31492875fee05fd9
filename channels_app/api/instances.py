from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from channels_app import instances
from channels_app.api.base import InstanceScopedViewSet
from channels_app.models import Gateway, Instance
from tenants.api.fields import Id, StrictModel
from tenants.api.idempotency import idempotent
from tenants.api.ids import PublicId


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
        instance = instances.save_instance(Instance(**self.read(InstanceSerializer)))
        return Response(NewInstanceSerializer(instance).data, status=201)

    @extend_schema(request=None, responses=ConnectionSerializer)
    @action(detail=True, methods=["post"])
    def connect(self, request: Request, instance_id: str) -> Response:
        """Create or recover the instance at its gateway, register the webhook and start pairing."""
        instances.connect(self.instance)
        return Response(ConnectionSerializer(self.instance).data)
