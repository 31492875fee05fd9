"""Staff writing first, to someone who has no conversation yet or whose 24-hour window has closed."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from channels_app.conversations.chats import open_chat
from channels_app.conversations.silence import take_over
from channels_app.models import Access, Chat, Contact, Instance, Lane, Message, Origin, Template
from channels_app.outbound.approved_templates import CHOICE, is_shut_out
from channels_app.outbound.outbox import SendingSuspended, queue_message, withdraw
from channels_app.outbound.send_rules import OPENS, may_write_first
from common.errors import Refusal
from tenants.models import User

# Long enough to outlast a night and a full day of the number's warm-up.
LIFETIME = timedelta(days=3)


def why_not_to_open(chat: Chat) -> Refusal | None:
    """`chat` may be unsaved."""
    if chat.instance.is_suspended():
        return SendingSuspended()
    if not (chat.contact.phone or chat.address):
        return Refusal(_("The patient has no phone on file."))
    if chat.contact.access == Access.REJECTED:
        return Refusal(_("This contact is blocked. Approve them first."))
    if not may_write_first(chat):
        return Refusal(_("This contact opted out, and can only be answered after writing again."))
    return None


@transaction.atomic
def write_first(instance: Instance, contact: Contact, text: str, choice: dict[str, Any], *, by: User) -> Message:
    """Take the chat, as a reply does. Unless the contact wrote in the last day, quiet hours and the warm-up apply."""
    chat = open_chat(instance, contact)
    if refusal := why_not_to_open(chat):
        raise refusal
    if not choice and is_shut_out(chat, Template.OTHER):
        raise Refusal(_("This person has not written in the last 24 hours, so choose a template."))
    take_over(chat, at=timezone.now(), by=by)
    return queue_message(
        chat,
        text,
        origin=Origin.HUMAN,
        author=by,
        lane=Lane.LIVE if chat.is_warm else Lane.BULK,
        expires_at=timezone.now() + LIFETIME,
        details={OPENS: True, **({CHOICE: choice} if choice else {})},
    )


@transaction.atomic
def withdraw_first_messages(contact: Contact) -> None:
    """One may wait for days, in which the contact is blocked or a death is reported."""
    withdraw(Message.objects.filter(chat__contact=contact, due_at__isnull=False, details__has_key=OPENS))
