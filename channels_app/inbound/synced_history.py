"""What the phone held before we were connected. It is context: never answered, unread or announced."""

from collections import defaultdict

from django.db.models import QuerySet

from channels_app.contacts.records import chat_with
from channels_app.conversations.staff_chats import staff_in
from channels_app.models import Chat, Instance, Kind, Message, Origin, Status
from channels_app.providers.events import Event, Written

KEPT_PER_CHAT = 20


def without_old_history(events: list[Event]) -> list[Event]:
    """Keep only the latest history of each chat: a sync may hold years, and the gateway is waiting for our answer."""
    others: list[Event] = []
    chats: dict[str, list[Written]] = defaultdict(list)
    for event in events:
        if isinstance(event, Written) and event.is_history:
            chats[event.party.address].append(event)
        else:
            others.append(event)
    ends = (sorted(old, key=lambda event: event.at)[-KEPT_PER_CHAT:] for old in chats.values())
    return [*(event for end in ends for event in end), *others]


def store_history(instance: Instance, event: Written) -> None:
    content = event.content
    if event.party.is_group or content.kind in (Kind.REACTION, Kind.UNKNOWN):
        return
    if Message.objects.filter(instance=instance, provider_id=event.provider_id).exists():
        return
    chat = chat_with(instance, event.party)
    if staff_in(chat):  # what staff told their assistant is private, and history is not
        return
    chat.update(has_synced_history=True)
    # Skip `add_message`: history must not open the 24-hour window, or put an old chat in the inbox.
    Message.objects.create(
        instance=instance,
        chat=chat,
        provider_id=event.provider_id,
        origin=Origin.HISTORY,
        status=Status.RECEIVED,
        kind=content.kind,
        text=content.text,
        details={**content.details, "from_contact": event.origin == Origin.CONTACT},
        refers_to=content.refers_to,
        written_at=event.at,
    )


def live_messages(chat: Chat | int) -> QuerySet[Message]:
    return Message.objects.filter(chat=chat).exclude(origin=Origin.HISTORY)


def history_of(chat: Chat, limit: int = KEPT_PER_CHAT) -> list[Message]:
    """The latest synced history, oldest first. It is shown before every other message, whenever it was stored."""
    if not chat.has_synced_history:
        return []
    synced = chat.messages.filter(origin=Origin.HISTORY).select_related("media")
    return list(synced.order_by("-written_at", "-pk")[:limit])[::-1]
