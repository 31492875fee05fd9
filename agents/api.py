"""Who answers a number and each of its chats, and the log of what they did."""

from collections import defaultdict
from datetime import UTC

from django.db import transaction
from django.utils import translation
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound, PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from agents.models import AgentCall
from agents.voice.assistant import build_assistant
from channels_app.api.base import InstanceScopedViewSet
from channels_app.contacts.addresses import party_named
from channels_app.contacts.records import chat_with
from channels_app.conversations.payloads import Payload
from channels_app.conversations.silence import running_silences, set_rule
from channels_app.instances.hooks import change_hook, remove_hook
from channels_app.models import AgentHook, Chat, Silence
from channels_app.models.hook import HUMAN_PAUSES, MAX_IGNORED, REPLY_WINDOWS, TIMEOUTS
from tenants.api.fields import ExactBooleanField, GoDurationField, SecretField, ShortList, Strict, StrictModel
from tenants.api.ids import PublicId
from tenants.api.paging import LimitQuery
from tenants.events.emitting import utc
from tenants.scope import current_clinic


class HookSerializer(StrictModel):
    secret = SecretField()
    timeout = GoDurationField(*TIMEOUTS)
    human_pause = GoDurationField(*HUMAN_PAUSES)
    reply_window = GoDurationField(*REPLY_WINDOWS)
    ignore = ShortList(child=serializers.CharField(max_length=160), required=False, max_length=MAX_IGNORED)
    configured = serializers.SerializerMethodField()
    secret_set = serializers.SerializerMethodField()

    class Meta:
        model = AgentHook
        fields = [
            *("target", "url", "secret", "enabled", "timeout", "context_messages", "groups_enabled", "human_pause"),
            *("pause_on_api_send", "ignore", "max_replies_per_window", "reply_window", "configured", "secret_set"),
        ]

    def get_configured(self, hook: AgentHook) -> bool:
        return hook.pk is not None

    def get_secret_set(self, hook: AgentHook) -> bool:
        return bool(hook.secret)


class RuleSerializer(Strict):
    enabled = ExactBooleanField(allow_null=True, help_text="null follows the instance")


class ChatRule(Payload):
    jid: str
    name: str
    is_group: bool
    enabled: bool | None
    paused_until: str = ""
    reason: str = ""

    @classmethod
    def of(cls, chat: Chat, silences: list[Silence]) -> "ChatRule":
        """`silences` are those in force, the longest first."""
        ends = [silence.until for silence in silences if silence.until]
        return cls(
            jid=chat.jid,
            name=chat.contact.name,
            is_group=chat.contact.is_group,
            enabled=False if len(ends) < len(silences) else (chat.assistant_forced_on or None),
            paused_until=utc(ends[0]) if ends else "",
            reason=silences[0].reason if silences else "",
        )


class ChatRules(Payload):
    chats: list[ChatRule]


class CallSerializer(StrictModel):
    id = PublicId("agc")
    chat = serializers.CharField(source="chat.jid")
    message_id = PublicId("msg", allow_null=True)
    reply_id = PublicId("msg", allow_null=True)
    replied = serializers.BooleanField()
    actions = serializers.ListField(child=serializers.CharField())
    created_at = serializers.DateTimeField(default_timezone=UTC)

    class Meta:
        model = AgentCall
        fields = [
            *("id", "chat", "message_id", "status", "reason", "detail", "http_status", "duration_ms", "replied"),
            *("reply_id", "actions", "created_at"),
        ]


class CallsSerializer(serializers.Serializer):
    calls = CallSerializer(many=True)


class HookViewSet(InstanceScopedViewSet):
    """Who answers this number: an outside agent, or the built-in receptionist."""

    serializer_class = HookSerializer
    pagination_class = None

    def stored_row(self) -> AgentHook:
        return AgentHook.of(self.instance)

    @action(detail=False, url_path="agent-hook")
    def show(self, request: Request, instance_id: str) -> Response:
        return Response(HookSerializer(AgentHook.of(self.instance)).data)

    @show.mapping.put
    def change(self, request: Request, instance_id: str) -> Response:
        """Change only the fields sent."""
        made = change_hook(self.instance, self.read(HookSerializer, partial=True))
        return Response({**HookSerializer(self.instance.hook).data, **({"secret": made} if made else {})})

    @show.mapping.delete
    def remove(self, request: Request, instance_id: str) -> Response:
        """The rules of single chats stay."""
        if not hasattr(self.instance, "hook"):
            raise NotFound("This instance has no agent hook.")
        remove_hook(self.instance.hook)
        return Response(status=204)

    @extend_schema(request=RuleSerializer, responses=ChatRule)
    @action(detail=False, methods=["put"], url_path="chats/(?P<jid>[^/]+)/agent")
    def set_chat_rule(self, request: Request, instance_id: str, jid: str) -> Response:
        """Turn the agent on or off in one chat. true and null also end a pause."""
        enabled, party = self.read(RuleSerializer)["enabled"], party_named(jid, field="jid")
        with transaction.atomic():
            chat = chat_with(self.instance, party)
            set_rule(chat, enabled)
        return Response(ChatRule.of(chat, list(running_silences().filter(chat=chat))).sent())

    @extend_schema(responses=ChatRules)
    @action(detail=False, url_path="agent-hook/chats")
    def chat_rules(self, request: Request, instance_id: str) -> Response:
        """The chats that have a rule or a running pause."""
        running = running_silences().filter(chat__instance=self.instance)
        silences = defaultdict(list)
        for silence in running:
            silences[silence.chat_id].append(silence)
        forced_on = self.instance.chats.filter(assistant_forced_on=True).values("pk")
        ruled = Chat.objects.filter(pk__in=forced_on.union(running.order_by().values("chat")))
        chats = [ChatRule.of(chat, silences[chat.pk]) for chat in ruled.select_related("contact").order_by("pk")]
        return Response(ChatRules(chats=chats).sent())

    @extend_schema(responses=CallsSerializer, parameters=[LimitQuery])
    @action(detail=False, url_path="agent-hook/calls")
    def calls(self, request: Request, instance_id: str) -> Response:
        """Newest first. They are kept for 30 days."""
        calls = AgentCall.objects.filter(instance=self.instance).select_related("chat__contact").order_by("-pk")
        return Response(CallsSerializer({"calls": calls[: self.query(LimitQuery)["limit"]]}).data)


class WebAssistantViewSet(InstanceScopedViewSet):
    pagination_class = None

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(detail=False, url_path="web-assistant")
    def show(self, request: Request, instance_id: str) -> Response:
        """For calls from a web page: save it at Vapi from your server. It may hold this line's secret."""
        if not self.key.can_write:
            raise PermissionDenied("This key can only read, and the answer holds a secret.")
        if not self.instance.traits.is_spoken:
            raise NotFound("This instance is not a Vapi line.")
        with translation.override(current_clinic().language):
            return Response(build_assistant(self.instance, for_the_web=True))
