"""Who may talk to the assistant: everyone in business mode, and otherwise those whom staff approve."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext as _

from channels_app.conversations.chats import relock
from channels_app.inbound.turns_due import schedule_turn
from channels_app.models import Access, Chat, Contact, Origin
from channels_app.outbound.bubbles import queue_welcome
from channels_app.outbound.opening import withdraw_first_messages
from channels_app.outbound.outbox import queue_message, withdraw
from common.errors import Refusal
from tenants.attention import ask_for_attention, open_items, resolve
from tenants.models import AttentionKind, User

PAIRING_CODE_LIFETIME = timedelta(hours=1)


def awaits_approval(chat: Chat) -> bool:
    """Whether the contact waits for approval. In business mode nobody does: their next message admits them."""
    return chat.contact.access in (Access.NEW, Access.PENDING) and not chat.instance.business_mode


def admit(chat: Chat) -> bool:
    """Say whether the contact of a locked chat may be answered, welcoming or pairing a new one."""
    contact = chat.contact
    if contact.access != Access.AUTHORIZED:  # read again: staff may have decided while we waited for the lock
        contact.access = Contact.objects.values_list("access", flat=True).get(pk=contact.pk)
    if contact.access in (Access.AUTHORIZED, Access.REJECTED):
        return contact.access == Access.AUTHORIZED
    if chat.instance.business_mode:
        _decide(contact, Access.AUTHORIZED)
        if chat.instance.welcome_message:
            queue_welcome(chat)
        return True
    if not contact.pairing_code_is_valid:
        code, expiry = f"{secrets.randbelow(10**6):06}", timezone.now() + PAIRING_CODE_LIFETIME
        contact.update(access=Access.PENDING, pairing_code=code, pairing_expires_at=expiry)
        text = _("Hello! Our team approves each new contact. Your code is %(code)s, and it is valid for one hour.")
        queue_message(chat, text % {"code": code}, origin=Origin.AUTOMATIC)
        ask_for_attention(AttentionKind.PAIRING, contact, code)
    return False


@transaction.atomic
def approve(contact: Contact, *, by: User | None = None) -> None:
    """Authorize the contact, and answer the last thing that they wrote while they waited."""
    for chat in contact.chats.order_by("pk") if contact.access == Access.PENDING else ():
        relock(chat)
        last = chat.messages.filter(origin__in=[Origin.CONTACT, Origin.HUMAN]).order_by("pk").last()
        if last and last.origin == Origin.CONTACT and not last.deleted_at:
            last.update(awaits_turn=True)
            schedule_turn(chat)
    _decide(contact, Access.AUTHORIZED, by)


def approve_code(code: str, *, by: User | None = None) -> Contact:
    """Approve whoever was given this pairing code."""
    digits = "".join(filter(str.isdigit, code))
    waiting = list(Contact.objects.filter(access=Access.PENDING, pairing_code=digits))
    if len(waiting) != 1:
        raise Refusal(gettext("No contact is waiting with this code."), field="code")
    if not waiting[0].pairing_code_is_valid:
        raise Refusal(gettext("This code has expired. The contact gets a new one by writing again."), field="code")
    approve(waiting[0], by=by)
    return waiting[0]


@transaction.atomic
def reject(contact: Contact, *, by: User | None = None) -> None:
    """Refuse or revoke. The contact's messages are still stored and shown."""
    for chat in contact.chats.order_by("pk"):
        relock(chat)
        withdraw(chat.messages.filter(origin=Origin.AGENT))
        # A turn that is waiting for this lock has already read the contact, and would answer them.
        chat.messages.filter(awaits_turn=True, is_private=False).update(awaits_turn=False)
        chat.update(lease_token=None, lease_until=None)
    withdraw_first_messages(contact)
    _decide(contact, Access.REJECTED, by)


def _decide(contact: Contact, access: Access, by: User | None = None) -> None:
    if contact.access != Access.NEW:  # a merge can leave the item on a contact who no longer waits
        resolve(open_items(contact).filter(kind=AttentionKind.PAIRING), by=by)
    contact.update(access=access, pairing_code="", pairing_expires_at=None)
