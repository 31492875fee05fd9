import threading
import time
from datetime import timedelta

from django.conf import settings
from django.db import close_old_connections
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from channels_app.api.base import InstanceScopedViewSet
from channels_app.api.message_body import MessageBody
from channels_app.contacts.addresses import party_named
from channels_app.conversations.payloads import MessageObject
from channels_app.models import Kind, Message, Status
from channels_app.outbound.composing import send_for_api
from common.api_errors import error_body
from common.json_input import LargeJSONParser
from tenants.api.fields import GoDurationField

POLL_SECONDS = 0.1
FAILURE_STATUSES = {
    "invalid_number": 400,
    "cancelled": 409,
    "window_closed": 409,
    "message_expired": 410,
    "worker_timeout": 504,
}
# Waiting occupies a web thread, and half of them must stay free for webhooks.
_places_to_wait = threading.Semaphore(settings.WEB_THREADS // 2)


class WaitQuery(serializers.Serializer):
    wait = serializers.BooleanField(default=False, help_text="Answer once it is sent or has failed")
    timeout = GoDurationField(timedelta(0), timedelta(minutes=2), default=lambda: timedelta(seconds=30))


class MessageViewSet(InstanceScopedViewSet):
    parser_classes = [LargeJSONParser]
    id_prefix = "msg"

    def get_queryset(self) -> QuerySet[Message]:
        return Message.objects.filter(instance=self.instance, is_private=False).select_related("chat__contact")

    @extend_schema(request=MessageBody, responses={200: MessageObject, 202: MessageObject}, parameters=[WaitQuery])
    def create(self, request: Request, instance_id: str) -> Response:
        """Queue a message."""
        body, query = self.read(MessageBody), self.query(WaitQuery)
        message = send_for_api(self.instance, party_named(body["to"], field="to"), body)
        if query["wait"]:
            _wait_for(message, query["timeout"])
            if message.status in (Status.FAILED, Status.CANCELLED):
                status = FAILURE_STATUSES.get(message.error_code, 502)
                return Response(error_body(message.error_code, message.error, status), status=status)
        shown = MessageObject.of(message, message.chat).sent()
        if message.kind == Kind.TEXT:
            shown["text"] = body["text"]  # show it whole: a long text is split, and `message` is its last part
        return Response(shown, status=200 if query["wait"] and message.due_at is None else 202)

    @extend_schema(responses=MessageObject)
    def retrieve(self, request: Request, instance_id: str, pk: str) -> Response:
        message = self.get_object()
        return Response(MessageObject.of(message, message.chat).sent())


def _wait_for(message: Message, timeout: timedelta) -> None:
    if not _places_to_wait.acquire(blocking=False):
        return
    try:
        deadline = time.monotonic() + timeout.total_seconds()
        while message.due_at and time.monotonic() < deadline:
            close_old_connections()
            time.sleep(POLL_SECONDS)
            message.refresh_from_db()
    finally:
        _places_to_wait.release()
