"""WhatsApp messages to the clinic's own people."""

from datetime import timedelta

from django.conf import settings
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.functional import Promise
from django.utils.translation import gettext as _

from channels_app.chats import open_chat
from channels_app.contacts import contact_with_phone
from channels_app.models import Chat, Instance, Lane, Origin
from channels_app.outbox import queue_message
from common.phones import display_phone
from tenants.models import AttentionItem
from tenants.scope import current_clinic

NOTICE_LIFETIME = timedelta(hours=12)


def tell_owner(instance: Instance, text: str | Promise) -> None:
    _send(instance, current_clinic().owner_phone, text, Lane.LIVE)


def alert_on_call(item: AttentionItem, chat: Chat) -> None:
    """It names who and why, and leaves what they wrote in the admin."""
    clinic, contact = current_clinic(), chat.contact
    item.update(alerted_at=timezone.now())
    if contact.is_test:
        return
    with translation.override(clinic.language):
        text = _("Urgent, %(clinic)s: %(who)s. %(reason)s. Open the conversation: %(link)s") % {
            "clinic": clinic,
            "who": " ".join(f"{contact.name} {display_phone(contact.phone)}".split()) or contact,
            "reason": item.get_kind_display(),
            "link": settings.PUBLIC_BASE_URL + reverse("admin:channels_app_chat_change", args=[chat.pk]),
        }
    _send(chat.instance, clinic.on_call_phone or clinic.owner_phone, text, Lane.URGENT)


def _send(instance: Instance, phone: str, text: str | Promise, lane: Lane) -> None:
    """With no phone on file, it goes to the number's own chat with itself."""
    own_digits = instance.own_address.partition("@")[0]
    if not (phone or own_digits):
        return
    chat = open_chat(instance, contact_with_phone(phone or f"+{own_digits}"))
    if not (phone or chat.address):
        chat.update(address=instance.own_address)
    with translation.override(current_clinic().language):
        queue_message(
            chat,
            str(text),
            origin=Origin.AUTOMATIC,
            lane=lane,
            expires_at=timezone.now() + NOTICE_LIFETIME,
            details={"is_for_staff": True},
        )
