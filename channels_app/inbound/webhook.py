from typing import Any

from django.conf import settings
from django.db.models import BigIntegerField, QuerySet
from django.http import HttpResponse, JsonResponse
from django.utils import translation
from django.utils.crypto import constant_time_compare
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import ParseError, PermissionDenied
from rest_framework.request import Request
from rest_framework.views import APIView

from channels_app.inbound.floods import within_rate
from channels_app.inbound.intake import receive_all
from channels_app.models import Instance
from channels_app.providers.base import Incoming, Provider
from channels_app.providers.registry import provider_for
from common.api_errors import error_body
from common.json_input import read_body
from common.text import storable
from tenants.events.emitting import CLINIC_HAS_WEBHOOKS
from tenants.models.compiled import compiled_across_clinics
from tenants.scope import clinic_scope


@extend_schema(exclude=True)
class WebhookView(APIView):
    """Authenticate, store, answer 200. Everything slow happens later, in a worker."""

    def perform_content_negotiation(self, request: Request, force: bool = False) -> tuple:
        return super().perform_content_negotiation(request, force=True)  # whatever the provider says that it accepts

    def get(self, request: Request, instance_id: int, secret: str) -> HttpResponse:
        return _provider_at(instance_id, secret).handshake(_incoming(request))

    def post(self, request: Request, instance_id: int, secret: str) -> HttpResponse:
        provider = _provider_at(instance_id, secret)
        raw = read_body(request.stream, provider.max_webhook_bytes)
        incoming = _incoming(request, raw)
        provider.authenticate(incoming)
        if not raw:
            raise ParseError("The body is empty.")
        is_all_stored = True
        for instance, body in provider.route(incoming):
            with clinic_scope(instance.clinic), translation.override(instance.clinic.language):
                addressed = provider_for(instance)
                events = addressed.parse(body)
                admitted = within_rate(addressed, events)
                receive_all(instance, admitted)
            is_all_stored &= len(admitted) == len(events)
        return provider.acknowledge() if is_all_stored else _too_many()


def _too_many() -> HttpResponse:
    return JsonResponse(error_body("rate_limited", "This number is getting too many messages.", 429), status=429)


@compiled_across_clinics
def _instance(instance_id: int) -> QuerySet[Instance]:
    instances = Instance.objects.select_related("clinic", "hook").defer("caught_up_ids")
    return instances.annotate(has_webhooks=CLINIC_HAS_WEBHOOKS).filter(pk=instance_id)


def _provider_at(instance_id: int, secret: str) -> Provider:
    instance: Any = _instance(instance_id).first() if instance_id <= BigIntegerField.MAX_BIGINT else None
    if instance is None or not constant_time_compare(storable(secret), instance.webhook_secret):
        raise PermissionDenied("Unknown webhook address.")
    instance.clinic.has_webhooks = instance.has_webhooks
    return provider_for(instance)


def _incoming(request: Request, raw: bytes = b"") -> Incoming:
    return Incoming(settings.PUBLIC_BASE_URL + request.get_full_path(), request.query_params, request.headers, raw)
