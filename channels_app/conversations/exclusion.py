"""Turning the assistant off, or back on, in all of one contact's chats."""

from django.db import transaction
from django.db.models import QuerySet

from channels_app.conversations.chats import open_chat
from channels_app.conversations.silence import set_rule
from channels_app.instances.records import instances
from channels_app.models import Contact, Silence


def lasting_silences() -> QuerySet[Silence]:
    """The silences with no end time, which only a person ends."""
    return Silence.objects.filter(until=None)


@transaction.atomic
def exclude_contact(contact: Contact) -> None:
    """Turn the assistant off for a contact, including on the numbers that they have not written to yet."""
    for number in instances() if contact.phone else ():
        open_chat(number, contact)
    for chat in contact.chats.order_by("pk"):
        set_rule(chat, False)


@transaction.atomic
def include_contact(contact: Contact) -> None:
    for chat in contact.chats.filter(pk__in=lasting_silences().values("chat")).order_by("pk"):
        set_rule(chat, chat.assistant_forced_on or None)
