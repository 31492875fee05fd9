"""Saying two things in one message on a linked device, where a second would wait seconds for the number's pace."""

from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from channels_app.models import AgentHook, Chat, Kind, Lane, Message, Origin, Status
from channels_app.outbound.outbox import queue_message
from channels_app.providers.registry import provider_for
from common.text import paragraphs

# In the details of a welcome that waits to be part of the first reply.
OPENS_REPLY = "opens_reply"
# If no reply has come by then, the welcome goes alone.
WAIT_FOR_REPLY = timedelta(seconds=8)


def queue_welcome(chat: Chat) -> None:
    text = chat.instance.translated("welcome_message")
    if chat.instance.traits.is_gateway and not AgentHook.of(chat.instance).is_outside:
        queue_message(chat, text, origin=Origin.AUTOMATIC, delay=WAIT_FOR_REPLY, details={OPENS_REPLY: True})
    else:  # the turn may have started while the contact is still typing
        rest_of_pause = chat.quiet_at - timezone.now() if chat.quiet_at else timedelta(0)
        queue_message(chat, text, origin=Origin.AUTOMATIC, delay=max(rest_of_pause, timedelta(0)))


def after_welcome(chat: Chat, reply: str) -> str:
    """The reply for a locked chat, opened by the welcome if that has not left yet."""
    welcome = _unsent(chat).filter(details__has_key=OPENS_REPLY).first() if chat.instance.welcome_message else None
    if welcome is None:
        return reply
    welcome.delete()
    chat.update(message_count=chat.message_count - 1)
    return paragraphs(welcome.text, reply)


def add_to_reply(chat: Chat, text: str, details: dict[str, Any]) -> Message:
    """End the reply that a locked chat is about to get with `text`, or else queue it by itself."""
    reply = _unsent(chat).order_by("pk").last() if chat.instance.traits.is_gateway else None
    if reply and reply.origin == Origin.AGENT and not (reply.is_confirmation or hasattr(reply, "question")):
        whole = paragraphs(reply.text, text)
        if len(whole) <= provider_for(chat.instance).max_text_length:
            reply.update(text=whole, details={**reply.details, **details})
            return reply
    return queue_message(chat, text, origin=Origin.AUTOMATIC, details=details)


def _unsent(chat: Chat) -> QuerySet[Message]:
    return chat.messages.filter(due_at__isnull=False, status=Status.QUEUED, attempts=0, lane=Lane.LIVE, kind=Kind.TEXT)
