import json
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from tenants.api.fields import SecretField, ShortList, StrictModel, assign
from tenants.api.idempotency import idempotent
from tenants.api.ids import PublicId, primary_key
from tenants.api.views import ClinicViewSet
from tenants.events import webhooks
from tenants.models import Delivery, Webhook


class WebhookSerializer(StrictModel):
    id = PublicId("wh")
    events = ShortList(
        child=serializers.CharField(max_length=60),
        max_length=100,
        help_text="Exact names, message.* and the like, or *",
    )
    secret = SecretField()

    class Meta:
        model = Webhook
        fields = ["id", "url", "events", "enabled", "secret", "failing_since", "last_error", "created_at"]


class DeliverySerializer(StrictModel):
    id = PublicId("dlv")
    event = serializers.SerializerMethodField()

    class Meta:
        model = Delivery
        fields = ["id", "status", "attempts", "last_status_code", "last_error", "event", "created_at"]

    def get_event(self, delivery: Delivery) -> dict[str, Any]:
        return json.loads(delivery.body)


class DeliveryFilters(serializers.Serializer):
    status = serializers.ChoiceField(Delivery.Status.values, required=False)


class WebhookViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ClinicViewSet):
    """Addresses that receive signed events."""

    serializer_class = WebhookSerializer
    id_prefix = "wh"
    serves_instance_keys = True

    def get_queryset(self) -> QuerySet[Webhook]:
        own = self.only_instance
        return Webhook.objects.filter(only_instance=own) if own else Webhook.objects.all()

    @idempotent
    def create(self, request: Request) -> Response:
        """The answer holds the secret, this once."""
        return self._save(Webhook(only_instance=self.only_instance), self.read(WebhookSerializer), 201)

    def partial_update(self, request: Request, pk: str) -> Response:
        """An empty `secret` makes a new one. With `enabled` false, events wait."""
        return self._save(self.get_object(), self.read(WebhookSerializer, partial=True), 200)

    def _save(self, webhook: Webhook, values: dict[str, Any], status: int) -> Response:
        made = webhooks.save_webhook(assign(webhook, values))
        return Response({**WebhookSerializer(webhook).data, **({"secret": made} if made else {})}, status=status)

    def destroy(self, request: Request, pk: str) -> Response:
        webhooks.remove_webhook(self.get_object())
        return Response(status=204)

    @extend_schema(responses=DeliverySerializer(many=True), parameters=[DeliveryFilters])
    @action(detail=True, ordering=("-id",))
    def deliveries(self, request: Request, pk: str) -> Response:
        """Newest first. They are kept for 30 days."""
        deliveries = self.get_object().deliveries.filter(**self.query(DeliveryFilters))
        return self.get_paginated_response(DeliverySerializer(self.paginate_queryset(deliveries), many=True).data)

    @extend_schema(request=None, responses={202: DeliverySerializer})
    @action(detail=True, methods=["post"], url_path="deliveries/(?P<delivery_id>[^/]+)/retry")
    def retry(self, request: Request, pk: str, delivery_id: str) -> Response:
        delivery = get_object_or_404(self.get_object().deliveries, pk=primary_key("dlv", delivery_id))
        webhooks.replay(delivery)
        return Response(DeliverySerializer(delivery).data, status=202)
