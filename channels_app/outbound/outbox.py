"""The send queue: putting messages in, and recording how they end. `sender` takes them out."""

from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.functional import Promise
from django.utils.module_loading import import_string
from django.utils.translation import gettext_lazy as _
from ulid import ULID

from channels_app.conversations.chats import store_message, store_notices
from channels_app.conversations.payloads import announce, announce_about
from channels_app.models import Chat, Instance, Kind, Lane, Message, Origin, Status
from channels_app.outbound.fallback import move_to_another_number
from channels_app.providers.registry import provider_for
from common.errors import Refusal
from common.text import split_text, storable
from common.wakeups import wake
from tenants.attention import add_to_item
from tenants.models import AttentionKind

SEND_TASK, BULK_SEND_TASK = "channels_app.tasks.send_next", "channels_app.tasks.send_in_bulk"
UNDELIVERABLE = "undeliverable"
EXPIRED = "message_expired"
UNSETTLED = "worker_timeout"
REPLY_LIFETIME = timedelta(hours=1)
# A status only moves up this list, whatever order the provider's reports come in.
PROGRESS = [Status.SENT, Status.DELIVERED, Status.READ, Status.PLAYED]
# A message that has come this far can no longer fail or be sent again.
ARRIVED = PROGRESS[1:]
OUT_OF_THE_QUEUE = {"due_at": None, "error_code": "", "error": ""}


class SendingSuspended(Refusal):
    code = "sending_suspended"
    status = 403

    def __init__(self) -> None:
        super().__init__(_("The operator has suspended sending."))


def wake_sender(instance: Instance, at: datetime | None = None, *, lane: int = Lane.LIVE) -> None:
    wake(SEND_TASK if lane <= Lane.LIVE else BULK_SEND_TASK, instance.clinic_id, instance.pk, at=at)


def draft(
    chat: Chat,
    text: str,
    *,
    origin: Origin,
    expires_at: datetime | None = None,
    delay: timedelta = timedelta(0),
    **values: Any,
) -> list[Message]:
    """Build unsaved messages for `text`. A long text is split, and only its last part gets the rest of `values`."""
    now, text = timezone.now(), storable(text)
    is_text = values.get("kind", Kind.TEXT) == Kind.TEXT
    *opening, last = split_text(text, provider_for(chat.instance).max_text_length) if is_text else [text]
    shared: dict[str, Any] = {
        "chat": chat,
        "instance": chat.instance,
        "origin": origin,
        "status": Status.QUEUED,
        "written_at": now,
        "due_at": now + delay,
        "expires_at": expires_at or now + REPLY_LIFETIME,
        **{
            name: values.pop(name) for name in ("lane", "author", "ignores_quiet_hours", "is_private") if name in values
        },
    }
    parts = [Message(provider_id=str(ULID()), text=part, **shared) for part in opening]
    return [*parts, Message(provider_id=str(ULID()), text=last, **shared, **values)]


def queue_message(chat: Chat, text: str, *, origin: Origin, **values: Any) -> Message:
    """Queue `text` in a locked chat, and return its last part."""
    *_opening, last = map(store_message, draft(chat, text, origin=origin, **values))
    wake_sender(chat.instance, at=last.due_at if values.get("delay") else None, lane=last.lane)
    return last


def queue_notices(drafts: list[Message]) -> None:
    """Queue what the clinic starts, in any number of locked chats."""
    store_notices(drafts)
    for instance, lane in {(message.instance, message.lane) for message in drafts}:
        wake_sender(instance, lane=lane)


def release_held(chat: Chat) -> None:
    """The contact wrote, so what waited for the send window or the ramp is now part of a live conversation."""
    held = Message.objects.filter(chat=chat, due_at__isnull=False, lane=Lane.BULK)
    if held.filter(status=Status.QUEUED).update(due_at=timezone.now()):
        wake_sender(chat.instance)
    held.update(lane=Lane.LIVE)


def withdraw(messages: QuerySet[Message]) -> None:
    """Cancel the queued ones among `messages`. One already with the provider cannot be recalled, but is not retried."""
    messages.filter(status=Status.SENT).update(withdrawn=True)  # it may yet be reported as failed
    for message in messages.filter(due_at__isnull=False).select_for_update(of=["self"], no_key=True).order_by("pk"):
        message.update(withdrawn=True)
        if message.status == Status.QUEUED:
            cancel(message)


def cancel(message: Message, reason: str | Promise = "") -> None:
    message.update(status=Status.CANCELLED, due_at=None, error_code="cancelled", error=str(reason or _("Withdrawn.")))
    announce("message.status", message)
    if message.is_confirmation:
        add_to_item(AttentionKind.CONFIRMATION_UNDELIVERED, message.chat, message.text)


def fall_back(message: Message, reason: str | Promise, code: str) -> bool:
    number = move_to_another_number(message, str(reason), code)
    if number:
        wake_sender(number)
    return number is not None


def fail(message: Message, reason: str | Promise, code: str = "worker_error") -> None:
    """Give up on a locked message, and hand it to staff unless another number can carry it."""
    if code != UNSETTLED and fall_back(message, reason, code):  # one that may have arrived must not go twice
        return
    message.update(status=Status.FAILED, due_at=None, error_code=code, error=str(reason)[:300])
    announce("message.status", message)
    if message.origin == Origin.AGENT:
        announce_about("agent.failed", message.chat, message, reason="send_failed", error=message.error)
    if message.lane == Lane.SPARE:
        import_string(settings.SPARE_FAILED)(message)
        return  # nobody waits for it, and a list that keeps failing gets one item
    if message.lane == Lane.REMINDER and import_string(settings.NOTICE_FAILED)(message):
        return  # staff have an item for each visit that it was about
    kind = AttentionKind.CALL_PATIENT if message.lane == Lane.REMINDER else AttentionKind.SEND_FAILED
    if message.is_confirmation:
        kind = AttentionKind.CONFIRMATION_UNDELIVERED
    detail = reason if message.is_private else f"{reason}\n{message.text}"
    add_to_item(kind, message.chat, detail, urgent=message.lane == Lane.URGENT)


def record_status(message: Message, status: Status, reason: str = "") -> None:
    """Apply what the provider reports of a locked outgoing message."""
    reached = PROGRESS.index(Status(message.status)) if message.status in PROGRESS else -1
    if status == Status.FAILED:
        if reached < PROGRESS.index(Status.DELIVERED) and message.status not in (Status.FAILED, Status.CANCELLED):
            fail(message, reason or _("WhatsApp reported that it could not be delivered."), UNDELIVERABLE)
    elif PROGRESS.index(status) > reached and not (status == Status.SENT and message.error_code == UNDELIVERABLE):
        if message.status == Status.UNKNOWN:
            wake_sender(message.instance)  # later messages of the chat were waiting for this answer
        message.update_compiled(status=status, **OUT_OF_THE_QUEUE, sent_at=message.sent_at or timezone.now())
        if reached < 0:
            announce("message.reaction" if message.kind == Kind.REACTION else "message.sent", message)
        announce("message.status", message, status=status)
