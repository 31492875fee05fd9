"""A message to send, as the API and an outside agent's reply both give it."""

from datetime import timedelta
from typing import Any

from rest_framework import serializers

from channels_app.contacts.addresses import party_named
from tenants.api.fields import GoDurationField, ShortList, TextField

MAX_TEXT_BYTES = 64 * 1024
# The field that each type cannot do without.
NEEDS = {
    "text": "text",
    **dict.fromkeys(["image", "video", "audio", "document", "sticker", "gif", "ptv"], "media"),
    "reaction": "reaction",
    "location": "location",
    "contact": "contacts",
    "poll": "poll",
}
# Message types of LiteZap's API that no provider here can send. They get an error that says so.
OTHER_TYPES = ["edit", "revoke", "pin", "forward"]


class MediaBody(serializers.Serializer):
    url = serializers.CharField(required=False, max_length=2048)
    base64 = TextField(required=False)
    mime = serializers.CharField(required=False, allow_blank=True, max_length=100)
    file_name = serializers.CharField(required=False, allow_blank=True, max_length=200)
    ptt = serializers.BooleanField(required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("url" in attrs) == ("base64" in attrs):
            raise serializers.ValidationError("Give exactly one of url and base64.")
        return attrs


class ReactionBody(serializers.Serializer):
    message_id = serializers.CharField(max_length=160)
    emoji = serializers.CharField(allow_blank=True, default="", max_length=64, help_text="Empty removes the reaction")


class LocationBody(serializers.Serializer):
    latitude = serializers.FloatField(min_value=-90, max_value=90)
    longitude = serializers.FloatField(min_value=-180, max_value=180)
    name = serializers.CharField(required=False, allow_blank=True, max_length=300)


class ContactCardBody(serializers.Serializer):
    name = serializers.CharField(max_length=120)
    phone = serializers.CharField(max_length=40)

    def validate_name(self, name: str) -> str:
        return " ".join(name.split())  # a line break would start a new field of the card

    def validate_phone(self, phone: str) -> str:
        if key := party_named(phone, field="contacts").phone:
            return key
        raise serializers.ValidationError("Use a phone with its country code.")


class PollBody(serializers.Serializer):
    name = serializers.CharField(max_length=255)
    options = ShortList(child=serializers.CharField(max_length=100), min_length=2, max_length=12)
    max_selections = serializers.IntegerField(required=False, min_value=0, max_value=12)


class ReplyBody(serializers.Serializer):
    type = serializers.ChoiceField([*NEEDS, *OTHER_TYPES])
    text = serializers.CharField(required=False, allow_blank=True, max_length=MAX_TEXT_BYTES)
    caption = serializers.CharField(required=False, allow_blank=True, max_length=4096)
    media = MediaBody(required=False)
    reaction = ReactionBody(required=False)
    location = LocationBody(required=False)
    contacts: Any = serializers.ListSerializer(child=ContactCardBody(), required=False, max_length=10)
    poll = PollBody(required=False)
    reply_to = serializers.CharField(required=False, allow_blank=True, max_length=160, help_text="A message's id")
    mentions = ShortList(child=serializers.CharField(max_length=160), required=False, max_length=1024)
    link_preview = serializers.JSONField(required=False)
    delay_ms = serializers.IntegerField(required=False, min_value=0, max_value=15_000)
    typing_ms = serializers.IntegerField(required=False, min_value=0, max_value=15_000)

    def to_internal_value(self, data: Any) -> Any:
        # Many JSON libraries write null for a field that was not set.
        given = {name: value for name, value in data.items() if value is not None} if isinstance(data, dict) else data
        return super().to_internal_value(given)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        needed = NEEDS.get(attrs["type"])
        if needed and not attrs.get(needed):
            raise serializers.ValidationError({needed: f"It is required for type {attrs['type']}."})
        if len(attrs.get("text", "").encode()) > MAX_TEXT_BYTES:
            raise serializers.ValidationError({"text": "The limit is 64 KB."})
        return attrs


class MessageBody(ReplyBody):
    to = serializers.CharField(max_length=160, help_text="A phone with its country code, or a WhatsApp address")
    client_message_id = serializers.CharField(
        required=False, allow_blank=True, max_length=128, help_text="A repeat of it sends nothing"
    )
    expires_after = GoDurationField(timedelta(minutes=1), timedelta(hours=168), default=lambda: timedelta(hours=24))
