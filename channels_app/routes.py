"""Which of the clinic's numbers carries a message that the clinic starts."""

from django.db.models import F, QuerySet

from channels_app.chats import lock_chat, open_chat
from channels_app.models import Channel, Chat, ConnectionState, Contact, Instance
from channels_app.models.instance import TRY_IT
from channels_app.providers import providers_on
from common.phones import is_landline


def texting_numbers() -> QuerySet[Instance]:
    return Instance.objects.exclude(provider__in=[TRY_IT, *providers_on(Channel.CALL)])


def sms_number() -> Instance | None:
    return best_number(Channel.SMS)


def best_number(channel: str = "") -> Instance | None:
    """A connected one if there is any, and WhatsApp before SMS."""
    able = [number for number in texting_numbers() if channel in ("", number.channel)]
    return min(able, key=lambda number: (number.state != ConnectionState.OPEN, number.is_sms), default=None)


def must_be_phoned(contact: Contact) -> bool:
    return contact.preferred_channel == Channel.CALL or is_landline(contact.phone)


def chat_for(contact: Contact) -> Chat | None:
    """A locked chat on the contact's preferred channel: the one in which they last wrote, or a new one."""
    preferred = contact.preferred_channel
    if preferred == Channel.CALL:
        return None
    if preferred:
        chats = contact.chats.filter(instance__provider__in=providers_on(preferred))
    else:
        chats = contact.chats.exclude(instance__provider__in=providers_on(Channel.CALL))
    latest = chats.exclude(last_received_at=None).order_by(F("last_received_at").desc()).values_list("pk").first()
    if latest:  # even on a landline, which WhatsApp Business allows
        return lock_chat(latest[0])
    if contact.is_test:
        return lock_chat(chats.values_list("pk", flat=True).first() or 0)
    instance = best_number(preferred)
    return open_chat(instance, contact) if instance and contact.phone and not must_be_phoned(contact) else None
