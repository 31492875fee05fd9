from datetime import UTC

from django.db.models import QuerySet
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from channels_app.api.base import InstanceScopedViewSet
from channels_app.contacts.addresses import party_named
from channels_app.contacts.records import find_contact
from channels_app.conversations.chats import mark_read
from channels_app.conversations.payloads import MessageObject, Payload
from channels_app.media.responses import media_response
from channels_app.models import Chat, Media, Origin
from tenants.api.fields import MomentField
from tenants.api.filters import ChangeFilters
from tenants.api.ids import primary_key
from tenants.api.paging import PageQuery


class ChatSerializer(serializers.Serializer):
    jid = serializers.CharField()
    name = serializers.SerializerMethodField(help_text="For a key confined to one number, empty until they write to it")
    is_group = serializers.BooleanField(source="contact.is_group")
    contact = serializers.IntegerField(source="contact_id")
    last_message_at = serializers.DateTimeField(allow_null=True, default_timezone=UTC)
    unread_count = serializers.IntegerField()

    def get_name(self, chat: Chat) -> str:
        return chat.contact.name if chat.last_received_at or self.context["view"].key.only_instance is None else ""


class ChatFilters(serializers.Serializer):
    updated_since = MomentField(source="last_message_at__gte", required=False)
    min_unread = serializers.IntegerField(source="unread_count__gte", required=False, min_value=0, max_value=10**6)


class MessageFilters(ChangeFilters):
    since = MomentField(source="created_at__gte", required=False)
    origin = serializers.ChoiceField(Origin.values, required=False)


class MessagePage(Payload):
    results: list[MessageObject]
    next_cursor: str | None


class ChatViewSet(InstanceScopedViewSet):
    """A chat is named by a phone or a WhatsApp address."""

    serializer_class = ChatSerializer
    filters = ChatFilters
    lookup_url_kwarg = "jid"
    ordering = ("-last_message_at", "-id")

    def get_queryset(self) -> QuerySet[Chat]:
        return Chat.objects.filter(instance=self.instance).select_related("contact")

    def get_object(self) -> Chat:
        contact = find_contact(party_named(self.kwargs["jid"], field="jid"))
        chat = self.get_queryset().filter(contact=contact).first() if contact else None
        if chat is None:
            raise NotFound("No such chat.")
        return chat

    def list(self, request: Request, instance_id: str) -> Response:
        """The latest first."""
        chats = self.filter_queryset(self.get_queryset().exclude(last_message_at=None))
        return self.get_paginated_response(self.get_serializer(self.paginate_queryset(chats), many=True).data)

    @extend_schema(responses=MessagePage, parameters=[MessageFilters, PageQuery])
    @action(detail=True, ordering=("-id",))
    def messages(self, request: Request, instance_id: str, jid: str) -> Response:
        """Newest first; with `updated_since`, in order of change."""
        chat = self.opened(self.get_object())
        messages = chat.messages.filter(is_private=False, **self.query(MessageFilters))
        page = self.paginate_queryset(messages.select_related("media"))
        return self.get_paginated_response([MessageObject.of(message, chat).sent() for message in page or []])

    @extend_schema(request=None)
    @action(detail=True, methods=["post"], url_path="read")
    def mark_as_read(self, request: Request, instance_id: str, jid: str) -> Response:
        chat = self.opened(self.get_object())
        mark_read(chat)
        return Response(self.get_serializer(chat).data)


class MediaViewSet(InstanceScopedViewSet):
    @extend_schema(responses={(200, "application/octet-stream", "*/*"): OpenApiTypes.BINARY})
    def retrieve(self, request: Request, instance_id: str, pk: str) -> FileResponse:
        """The file of a message."""
        files = Media.objects.filter(message__instance=self.instance, message__is_private=False)
        files = files.select_related("message__instance")
        return media_response(get_object_or_404(files, pk=primary_key("med", pk)))
