"""Messages to the clinic's own people."""

from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.functional import Promise
from django.utils.translation import gettext as _

from channels_app.contacts.records import contact_with_phone
from channels_app.conversations.chats import open_chat
from channels_app.models import Chat, ConnectionState, Contact, Instance, Lane, Origin, Template
from channels_app.outbound.outbox import queue_message
from channels_app.outbound.routes import best_instance, sms_instance, texting_instances
from channels_app.providers.registry import provider_for
from common.phones import display_phone
from tenants.models import AttentionItem
from tenants.scope import current_clinic

NOTICE_LIFETIME = timedelta(hours=12)


def tell_owner(instance: Instance, text: str | Promise) -> None:
    _send(instance, current_clinic().owner_phone, text, Lane.LIVE)


def alert_on_call(item: AttentionItem, chat: Chat) -> None:
    _alert(item, chat, current_clinic().on_call_phone or current_clinic().owner_phone)


def alert_owner(item: AttentionItem, chat: Chat) -> None:
    _alert(item, chat, current_clinic().owner_phone or current_clinic().on_call_phone)


def can_alert_about_a_call() -> bool:
    """Whether an urgent alert would leave now. Its needs-attention item opens either way."""
    clinic, instance = current_clinic(), best_instance()
    if instance is None or instance.is_down or instance.is_suspended(urgent=True):
        return False
    return bool(clinic.owner_phone or clinic.on_call_phone or instance.own_address)


def _alert(item: AttentionItem, chat: Chat, phone: str) -> None:
    """Send an alert that names the contact and the reason. What the contact wrote stays in the admin."""
    clinic, contact = current_clinic(), chat.contact
    item.update(alerted_at=timezone.now())
    if contact.is_test:
        return
    # On a call, the name and number are those that the caller gave.
    who = item.about if chat.instance.traits.is_spoken else f"{contact.name} {display_phone(contact.phone)}"
    with translation.override(clinic.language):
        text = _("Urgent, %(clinic)s: %(who)s. %(reason)s. Open the conversation: %(link)s") % {
            "clinic": clinic,
            "who": " ".join(who.split()) or contact,
            "reason": item.get_kind_display(),
            "link": settings.PUBLIC_BASE_URL + reverse("admin:channels_app_chat_change", args=[chat.pk]),
        }
    if instance := chat.instance if chat.instance.traits.sends_messages else best_instance():
        _send(instance, phone, text, Lane.URGENT)


def tell_owner_elsewhere(instance: Instance, text: str) -> None:
    """Tell the owner through another number, for news that `instance` cannot carry, such as its own outage."""
    if other := _working_instances().exclude(pk=instance.pk).first():
        tell_owner(other, text)


def _working_instances() -> QuerySet[Instance]:
    return texting_instances().filter(state=ConnectionState.OPEN, suspended=False)


def instance_that_reaches(contact: Contact, usual: Instance) -> Instance:
    """`usual`, unless it is down or its 24-hour window keeps an alert out and another number's does not."""

    def reaches(instance: Instance) -> bool:
        if instance.is_down or not provider_for(instance).has_window:
            return not instance.is_down
        chat = contact.chats.filter(instance=instance).first()
        return bool(chat and chat.is_warm) or instance.templates.filter(purpose=Template.STAFF_ALERT).exists()

    return usual if reaches(usual) else next(filter(reaches, _working_instances()), usual)


def _send(instance: Instance, phone: str, text: str | Promise, lane: Lane) -> None:
    """Queue an alert. With no `phone`, it goes to the number's chat with itself, where the provider has one."""
    if not (phone or instance.own_digits):
        return
    contact = contact_with_phone(phone or f"+{instance.own_digits}")
    if phone:
        instance = instance_that_reaches(contact, (current_clinic().alerts_by_sms and sms_instance()) or instance)
    chat = open_chat(instance, contact)
    if not (phone or chat.address):
        chat.update(address=instance.own_address)
    with translation.override(current_clinic().language):
        queue_alert(chat, str(text), lane)


def queue_alert(chat: Chat, text: str, lane: Lane = Lane.LIVE) -> None:
    expires_at = timezone.now() + NOTICE_LIFETIME
    queue_message(chat, text, origin=Origin.AUTOMATIC, lane=lane, expires_at=expires_at, details={"is_for_staff": True})
