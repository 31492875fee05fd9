from datetime import UTC

from django.db import transaction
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
from channels_app.conversations.inbox import change_labels
from channels_app.conversations.payloads import MessageObject, Payload
from channels_app.conversations.snoozing import is_snoozed, snooze
from channels_app.media.responses import media_response
from channels_app.models import Chat, Media, Origin
from channels_app.search.messages import search_messages
from tenants.api.fields import Id, MomentField, ShortList, Strict
from tenants.api.filters import ChangeFilters
from tenants.api.ids import primary_key
from tenants.api.paging import PageQuery, make_cursor, read_cursor
from tenants.clinics.labels import MOST_LABELS
from tenants.models import Label


class ChatLabels(ShortList):
    def get_attribute(self, instance: Chat) -> list[Label]:
        return list(instance.labels.all())


class ChatSerializer(Strict):
    jid = serializers.CharField(read_only=True)
    name = serializers.SerializerMethodField(help_text="For a key confined to one number, empty until they write to it")
    is_group = serializers.BooleanField(source="contact.is_group", read_only=True)
    contact = serializers.IntegerField(source="contact_id", read_only=True)
    last_message_at = serializers.DateTimeField(allow_null=True, default_timezone=UTC, read_only=True)
    unread_count = serializers.IntegerField(read_only=True)
    labels = ChatLabels(child=Id(Label), max_length=MOST_LABELS, required=False, help_text="Replaces all of them")
    snoozed_until = MomentField(
        allow_null=True,
        required=False,
        default_timezone=UTC,
        help_text="In the past once the chat is back, until staff answer or resolve it. Null ends the snooze",
    )

    def get_name(self, chat: Chat) -> str:
        return chat.contact.name if chat.last_received_at or self.context["view"].key.only_instance is None else ""


class ChatFilters(serializers.Serializer):
    updated_since = MomentField(source="last_message_at__gte", required=False)
    min_unread = serializers.IntegerField(source="unread_count__gte", required=False, min_value=0, max_value=10**6)
    label = Id(Label, source="labels", required=False)  # type: ignore[assignment]
    snoozed = serializers.BooleanField(required=False)


class SearchQuery(PageQuery):
    q = serializers.CharField(
        max_length=100, default="", allow_blank=True, help_text="Every word must be there. The last may be a beginning"
    )
    label = Id(Label, required=False)  # type: ignore[assignment]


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
        filters = self.query(ChatFilters)
        chats = self.get_queryset().exclude(last_message_at=None).prefetch_related("labels")
        if "snoozed" in filters:
            chats = chats.filter(is_snoozed() if filters.pop("snoozed") else ~is_snoozed())
        chats = chats.filter(**filters)
        return self.get_paginated_response(self.get_serializer(self.paginate_queryset(chats), many=True).data)

    def partial_update(self, request: Request, instance_id: str, jid: str) -> Response:
        """Label it, or snooze it."""
        chat, values = self.get_object(), self.read(ChatSerializer, partial=True)
        with transaction.atomic():
            if "labels" in values:
                change_labels(chat, add=values["labels"], remove=chat.labels.all())
            if "snoozed_until" in values:
                snooze(chat, values["snoozed_until"])
        return Response(self.get_serializer(chat).data)

    @extend_schema(responses=MessagePage, parameters=[SearchQuery])
    @action(detail=False)
    def search(self, request: Request, instance_id: str) -> Response:
        """The messages that have these words, newest first. Case and accents are ignored."""
        asked = self.query(SearchQuery)
        chats = self.get_queryset().filter(labels=asked["label"]) if "label" in asked else None
        limit, (before,) = asked["limit"], read_cursor(request) or ["0"]
        found = search_messages(asked["q"], chats=chats, instance=self.instance, limit=limit + 1, before=int(before))
        for chat in {message.chat for message in found[:limit]}:
            self.opened(chat)
        results = [MessageObject.of(message, message.chat).sent() for message in found[:limit]]
        cursor = make_cursor(request, [found[limit - 1].pk]) if len(found) > limit else None
        return Response({"results": results, "next_cursor": cursor})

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
