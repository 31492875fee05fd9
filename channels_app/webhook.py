from django.utils import translation
from django.utils.crypto import constant_time_compare
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import ParseError, PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from channels_app.intake import receive
from channels_app.models import Instance
from channels_app.providers import provider_for
from common.text import storable
from tenants.scope import all_clinics, clinic_scope


@extend_schema(exclude=True)
class WebhookView(APIView):
    """Authenticate, store, answer 200. Everything slow happens later, in a worker."""

    def post(self, request: Request, instance_id: int, secret: str) -> Response:
        with all_clinics():
            instance = Instance.objects.select_related("clinic", "hook").filter(pk=instance_id).first()
        if instance is None or not constant_time_compare(storable(secret), instance.webhook_secret):
            raise PermissionDenied("Unknown webhook address.")
        if not request.stream:
            raise ParseError("The body is empty.")
        with clinic_scope(instance.clinic), translation.override(instance.clinic.language):
            for event in provider_for(instance).parse(dict(request.data)):
                receive(instance, event)
        return Response({"status": "ok"})
