"""An outside agent's answer: checked whole, then applied in the contract's order."""

from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from django.db import transaction
from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from agents.engine.state import Failure, Turn
from channels_app.api.message_body import NEEDS, ReplyBody
from channels_app.conversations.chats import mark_read
from channels_app.conversations.handoff import hand_off
from channels_app.conversations.silence import silence
from channels_app.models import Kind, Message, Origin, SilenceReason
from channels_app.outbound.composing import Draft, prepare, queue_draft
from common.errors import Refusal
from tenants.api.fields import validated
from tenants.api.ids import public_id

MAX_ACTIONS = 20
NOTE_BYTES = 1000
REPLY_TYPES = set(NEEDS) - {"reaction"}


class React(serializers.Serializer):
    emoji = serializers.CharField()

    def validate_emoji(self, emoji: str) -> str:
        if len(emoji.encode()) > 64:
            raise ValidationError("The limit is 64 bytes.")
        return emoji


class Pause(serializers.Serializer):
    minutes = serializers.IntegerField(min_value=1, max_value=10_080)


class Handoff(serializers.Serializer):
    note = serializers.CharField(required=False, allow_blank=True, allow_null=True)

    def validate_note(self, note: str | None) -> str:
        return (note or "").encode()[:NOTE_BYTES].decode(errors="ignore")


ACTIONS = {"mark_read": serializers.Serializer, "react": React, "pause": Pause, "handoff": Handoff}


@dataclass
class Answer:
    # The last action of each type, with its checked fields.
    actions: dict[str, dict[str, Any]] = field(default_factory=dict)
    reply: Draft | None = None
    refusal: Refusal | None = None

    def __call__(self, turn: Turn) -> None:
        chat, trigger = turn.chat, public_id("msg", turn.burst[-1].pk)
        turn.call.actions = list(self.actions)
        if self.reply:
            turn.call.reply = self._queue(turn, self.reply, client_message_id=f"agent:{trigger}")
        if "mark_read" in self.actions:
            mark_read(chat)
        if react := self.actions.get("react"):
            self._queue(turn, Draft({"type": Kind.REACTION, "reaction": {"message_id": trigger, **react}}, None))
        if self.refusal:
            Failure("send_failed", str(self.refusal))(turn)
        if pause := self.actions.get("pause"):
            silence(chat, SilenceReason.AGENT, timedelta(minutes=pause["minutes"]))
        if "handoff" in self.actions:
            hand_off(chat, self.actions["handoff"].get("note", ""))

    def _queue(self, turn: Turn, draft: Draft, **values: Any) -> Message | None:
        try:
            with transaction.atomic():
                return queue_draft(turn.chat, draft, origin=Origin.AGENT, **values)
        except Refusal as refusal:
            self.refusal = refusal
            return None


def read_answer(turn: Turn, body: dict[str, Any]) -> Answer:
    """Raises if any part is malformed. A reply that is well formed and cannot be sent leaves the actions standing."""
    answer, reply = Answer(_actions(body.get("actions"))), _reply(body.get("reply"))
    if reply:
        try:
            answer.reply = prepare(turn.chat.instance, reply)
        except Refusal as refusal:
            answer.refusal = refusal
    return answer


def _actions(given: Any) -> dict[str, dict[str, Any]]:
    given = [] if given is None else given
    if not isinstance(given, list) or len(given) > MAX_ACTIONS or not all(isinstance(item, dict) for item in given):
        raise ValidationError({"actions": f"Give a list of at most {MAX_ACTIONS} objects."})
    known = [item for item in given if str(item.get("type")) in ACTIONS]
    return {item["type"]: validated(ACTIONS[item["type"]], item) for item in known}


def _reply(given: Any) -> dict[str, Any] | None:
    if given is None:
        return None
    if not isinstance(given, str | dict):
        raise ValidationError({"reply": "Give a text or a message body."})
    body = {"type": "text", "text": given} if isinstance(given, str) else {**given, "type": given.get("type") or "text"}
    if body["type"] == "text" and not str(body.get("text") or "").strip():
        return None
    reply = validated(ReplyBody, body)
    if reply["type"] not in REPLY_TYPES or "all" in reply.get("mentions", []):
        raise ValidationError({"reply": "An agent may not send this type, nor mention all."})
    return reply
