"""Finding, locking and adding to a chat."""

from typing import Any

from django.db import transaction

from channels_app.models import Chat, Contact, Instance, Kind, Message, Origin
from common.logs import note
from common.wakeups import wake


def lock_chat(chat_id: int) -> Chat | None:
    """Load a chat with its contact, number and hook, holding its row until the transaction ends."""
    chats = Chat.objects.select_for_update(of=["self"], no_key=True).select_related("contact", "instance__hook")
    return chats.filter(pk=chat_id).first()


def relock(chat: Chat) -> None:
    """Lock a chat that was loaded earlier, and bring it up to date."""
    columns = [field.attname for field in Chat._meta.concrete_fields]
    chat.__dict__.update(Chat.objects.select_for_update(no_key=True).values(*columns).get(pk=chat.pk))


def open_chat(instance: Instance, contact: Contact, *, address: str = "") -> Chat:
    """The locked chat of `contact` on `instance`, made if there is none."""
    chat, _ = Chat.objects.select_for_update(no_key=True).get_or_create(
        instance=instance, contact=contact, defaults={"address": address}
    )
    chat.instance, chat.contact = instance, contact
    return chat


def add_message(chat: Chat, **values: Any) -> Message:
    """Store a message in a locked chat. The lock is what makes ids follow the order of arrival."""
    message = Message.objects.create(chat=chat, instance=chat.instance, **values)
    changes: dict[str, Any] = {"message_count": chat.message_count + 1, "last_message_at": message.created_at}
    if message.origin == Origin.HUMAN:
        changes["unread_count"] = 0
    elif message.origin == Origin.CONTACT:
        changes["unread_count"] = chat.unread_count + (message.kind != Kind.REACTION)
        changes["last_received_at"] = max(message.written_at, chat.last_received_at or message.written_at)
    if message.origin in (Origin.CONTACT, Origin.HUMAN) and message.kind != Kind.REACTION:
        changes["resolved_at"] = None
    if message.is_private:
        changes.update(last_message_at=chat.last_message_at, unread_count=chat.unread_count)
    chat.update(**changes)
    note("message.stored", clinic=chat.clinic_id, chat=chat.pk, message=message.pk, origin=message.origin)
    return message


@transaction.atomic
def mark_read(chat: Chat) -> None:
    """Clear the unread count, and show the contact that their messages were read."""
    relock(chat)
    if chat.unread_count:
        wake("channels_app.tasks.send_read_receipts", chat.clinic_id, chat.pk, chat.unread_count)
        chat.update(unread_count=0)
