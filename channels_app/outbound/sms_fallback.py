"""A reminder or a staff alert that WhatsApp cannot deliver goes as a text message."""

from django.utils import timezone
from ulid import ULID

from channels_app.conversations.chats import add_message, open_chat
from channels_app.models import Instance, Kind, Lane, Message, Status
from channels_app.outbound.routes import must_be_phoned, sms_instance

TRACE = ["origin", "kind", "text", "lane", "provider_id", "written_at", "sent_at"]


def move_to_sms(message: Message, reason: str, code: str) -> Instance | None:
    """Queue a locked message on the clinic's SMS number, and return that number, if it may go there.

    The row itself moves, so that whatever would have recalled it still can. A failed copy stays in its place.
    """
    old, now = message.chat, timezone.now()
    is_owed = message.lane == Lane.REMINDER or message.details.get("is_for_staff")
    if not (is_owed and message.kind == Kind.TEXT and message.expires_at and message.expires_at > now):
        return None
    if message.withdrawn or old.instance.is_sms or not old.contact.phone or must_be_phoned(old.contact):
        return None
    instance = sms_instance()
    if instance is None or instance.is_down or instance.is_suspended(urgent=message.lane == Lane.URGENT):
        return None
    trace = {name: getattr(message, name) for name in TRACE}
    chat = open_chat(instance, old.contact)
    chat.update(message_count=chat.message_count + 1, last_message_at=now)
    fresh = {"status": Status.QUEUED, "attempts": 0, "typing_ms": 0, "sent_at": None, "error": "", "error_code": ""}
    message.update(chat=chat, instance=instance, provider_id=str(ULID()), due_at=now, **fresh)
    add_message(old, **trace, status=Status.FAILED, error=reason[:300], error_code=code)
    return instance
