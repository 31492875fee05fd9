"""Finding, locking and adding to a chat."""

from collections import Counter, defaultdict
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from channels_app.models import Chat, Contact, Instance, Kind, Message, Origin
from common.id_lists import id_list
from common.logs import note
from common.wakeups import wake
from tenants.models.compiled import compiled

# Columns deferred when a chat is locked, as they are costly to decrypt or parse.
SELDOM_READ = [
    f"instance__{name}"
    for name in (
        *("caught_up_ids", "recent_sends", "qr_code", "webhook_secret", "webhook_token", "answers_missed_calls"),
        *("missed_call_text", "paired_at", "alert_at", "caught_up_at", "due_at", "wake_at", "wake_lane"),
        *("unread_since", "refused_at", "holds_notices"),
    )
]
COLUMNS = [field.attname for field in Chat._meta.concrete_fields]
# As a message arrives, its burst is read this many messages back.
BURST_READ = 10
# Each size is a statement that every connection keeps prepared, and larger ones are hardly quicker.
INSERTED_AT_ONCE = 10


def lock_chat(chat_id: int) -> Chat | None:
    """Load a chat with its contact, number and hook, holding its row until the transaction ends."""
    return _locked_with_instance(chat_id).first()


@compiled
def _locked_with_instance(chat_id: int) -> QuerySet[Chat]:
    return locked_chats().select_related("instance__hook").defer(*SELDOM_READ).filter(pk=chat_id)


def lock_chat_of(message_id: int) -> None:
    """Call it before locking a message: what becomes of the message may change its chat, and chats are locked first."""
    # A merge may move the message to another chat while we wait for this one.
    while not _locked_chat_of(message_id).first() and Message.objects.filter(pk=message_id).exists():
        pass


@compiled
def _locked_chat_of(message_id: int) -> QuerySet[Chat, tuple[int]]:
    return Chat.objects.select_for_update(of=["self"], no_key=True).filter(messages=message_id).values_list("pk")


def locked_message(instance: Instance, provider_id: str) -> Message | None:
    """The message with this id at the provider, locked after its chat."""
    known = _known_as(instance.pk, provider_id, locked=False).first()
    if known is None:
        return None
    lock_chat_of(known.pk)
    return _known_as(instance.pk, provider_id, locked=True).first()


@compiled
def _known_as(instance_id: int, provider_id: str, *, locked: bool) -> QuerySet[Message]:
    known = Message.objects.filter(instance=instance_id, provider_id=provider_id)
    return known.select_for_update(no_key=True) if locked else known


def locked_chats() -> QuerySet[Chat]:
    return Chat.objects.select_for_update(of=["self"], no_key=True).select_related("contact")


def relock(chat: Chat) -> None:
    """Lock a chat that was loaded earlier, and bring it up to date."""
    chat.write_updates()
    values = _locked_columns(chat.pk).first()
    if values is None:
        raise Chat.DoesNotExist
    vars(chat).update(zip(COLUMNS, values, strict=True))


@compiled
def _locked_columns(chat_id: int) -> QuerySet[Chat, tuple[Any, ...]]:
    return Chat.objects.select_for_update(no_key=True).filter(pk=chat_id).values_list(*COLUMNS)


def open_chat(instance: Instance, contact: Contact, *, address: str = "") -> Chat:
    """The locked chat of `contact` on `instance`, made if there is none."""
    chat, _ = Chat.objects.select_for_update(no_key=True).get_or_create(
        instance=instance, contact=contact, defaults={"address": address}
    )
    chat.instance, chat.contact = instance, contact
    return chat


def unanswered_before(chat: Chat, message: Message) -> list[Message]:
    """The rest of the burst that `message` has just joined, oldest first."""
    if not (chat.waiting_since or chat.lease_token):  # no turn is due, so there are none
        return []
    return _unanswered_before(chat.pk, message.pk).at_most(BURST_READ)[::-1]


@compiled
def _unanswered_before(chat_id: int, message_id: int) -> QuerySet[Message]:
    return Message.objects.filter(chat=chat_id, awaits_turn=True, pk__lt=message_id).order_by("-pk")


def add_message(chat: Chat, **values: Any) -> Message:
    return store_message(Message(chat=chat, instance=chat.instance, **values))


def store_message(message: Message) -> Message:
    """Save a message in its locked chat. The lock is what makes ids follow the order of arrival."""
    chat = message.chat
    message.insert_compiled()
    changes: dict[str, Any] = {"message_count": chat.message_count + 1, "last_message_at": message.created_at}
    if message.origin == Origin.HUMAN:
        changes["unread_count"] = 0
    elif message.origin == Origin.CONTACT:
        changes["unread_count"] = chat.unread_count + (message.kind != Kind.REACTION and not chat.is_test)
        changes["last_received_at"] = max(message.written_at, chat.last_received_at or message.written_at)
    if message.origin in (Origin.CONTACT, Origin.HUMAN) and message.kind != Kind.REACTION:
        changes["resolved_at"] = None
        if chat.snoozed_until and not message.is_private:
            changes["snoozed_until"] = _snooze_after(message, chat.snoozed_until)
    if message.is_private:
        changes.update(last_message_at=chat.last_message_at, unread_count=chat.unread_count)
    chat.update(**changes)
    note("message.stored", clinic=message.clinic_id, chat=message.chat_id, message=message.pk, origin=message.origin)
    return message


def _snooze_after(message: Message, until: datetime) -> datetime | None:
    """The contact's message brings a snoozed chat back. A person's answer settles one that is back."""
    if message.origin == Origin.CONTACT:
        return min(until, message.created_at)
    return until if until > message.created_at else None


def store_notices(notices: list[Message]) -> None:
    """Save automatic messages in bulk. In their locked chats, only the count and the time change."""
    for start in range(0, len(notices), INSERTED_AT_ONCE):
        Message.insert_compiled(*notices[start : start + INSERTED_AT_ONCE])
    by_count: dict[int, list[int]] = defaultdict(list)
    for chat, count in Counter(notice.chat for notice in notices).items():
        chat.message_count += count
        by_count[count].append(chat.pk)
    for count, ids in by_count.items():
        chats = Chat.objects.filter(pk__in=id_list(ids))
        chats.update(message_count=F("message_count") + count, last_message_at=timezone.now())
    if notices:
        note("notices.stored", clinic=notices[0].clinic_id, count=len(notices), message=notices[0].pk)


@transaction.atomic
def mark_read(chat: Chat) -> None:
    """Clear the unread count, and show the contact that their messages were read."""
    relock(chat)
    if chat.unread_count:
        wake("channels_app.tasks.send_read_receipts", chat.clinic_id, chat.pk, chat.unread_count)
        chat.update(unread_count=0)
