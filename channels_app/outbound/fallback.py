"""A notice or a staff alert that its own number cannot deliver goes by another: on WhatsApp, or as a text message."""

from django.utils import timezone
from ulid import ULID

from channels_app.conversations.chats import add_message, open_chat
from channels_app.models import Instance, Kind, Lane, Message, Status
from channels_app.outbound.routes import sms_instance, stand_in_for

TRACE = ["origin", "kind", "text", "lane", "provider_id", "written_at", "sent_at"]


def move_to_another_number(message: Message, reason: str, code: str) -> Instance | None:
    """Queue a locked message on another of the clinic's numbers, and return that number, if it may go there.

    The row itself moves, so that whatever would have recalled it still can. A failed copy stays in its place.
    """
    old, now = message.chat, timezone.now()
    is_owed = message.lane == Lane.REMINDER or message.details.get("is_for_staff")
    if not (is_owed and message.kind == Kind.TEXT and message.expires_at and message.expires_at > now):
        return None
    instance = _other_number(message) if old.contact.phone and not message.withdrawn else None
    if instance is None or instance.is_down or instance.is_suspended(urgent=message.lane == Lane.URGENT):
        return None
    trace = {name: getattr(message, name) for name in TRACE}
    chat = open_chat(instance, old.contact)
    chat.update(message_count=chat.message_count + 1, last_message_at=now)
    fresh = {"status": Status.QUEUED, "attempts": 0, "typing_ms": 0, "sent_at": None, "error": "", "error_code": ""}
    message.update(chat=chat, instance=instance, provider_id=str(ULID()), due_at=now, **fresh)
    add_message(old, **trace, status=Status.FAILED, error=reason[:300], error_code=code)
    return instance


def _other_number(message: Message) -> Instance | None:
    own = message.chat.instance
    if own.is_long_down and (stand_in := stand_in_for(own)):
        return stand_in
    return None if own.is_sms or message.chat.contact.must_be_phoned else sms_instance()
