"""Which of the clinic's numbers carries a message that the clinic starts."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from django.db.models import QuerySet

from channels_app.conversations.chats import open_chat
from channels_app.models import Channel, Chat, ConnectionState, Contact, Instance
from channels_app.models.traits import providers_with
from common.phones import is_landline


def texting_numbers() -> QuerySet[Instance]:
    return Instance.objects.filter(provider__in=providers_with(sends_messages=True, is_simulated=False))


def sms_number() -> Instance | None:
    return best_number(Channel.SMS)


def best_number(channel: str = "") -> Instance | None:
    return _best_of(_on_channel(texting_numbers(), channel))


def _on_channel(numbers: Iterable[Instance], channel: str) -> list[Instance]:
    return [number for number in numbers if channel in ("", number.channel)]


def _best_of(numbers: Iterable[Instance]) -> Instance | None:
    """The best number to write from: a connected one if there is any, and WhatsApp before SMS."""
    return min(numbers, key=lambda number: (number.state != ConnectionState.OPEN, number.is_sms), default=None)


def must_be_phoned(contact: Contact) -> bool:
    return contact.preferred_channel == Channel.CALL or is_landline(contact.phone)


def chat_for(contact: Contact) -> Chat | None:
    """A locked chat on the contact's preferred channel: the one in which they last wrote, or a new one."""
    number = _number_for(contact, list(contact.chats.all()), _numbers_that_write())
    return open_chat(number, contact) if number else None


def chats_for(contacts: Collection[Contact]) -> dict[Contact, Chat | None]:
    """`chat_for` for many. It leaves out those with a chat in use: waiting with so many locks could deadlock."""
    theirs, numbers = Chat.objects.filter(contact__in=[contact.pk for contact in contacts]), _numbers_that_write()
    locked: dict[int, list[Chat]] = defaultdict(list)
    for chat in theirs.select_for_update(no_key=True, skip_locked=True):
        locked[chat.contact_id].append(chat)
    owned = Counter(theirs.values_list("contact", flat=True))
    free = (contact for contact in contacts if len(locked[contact.pk]) == owned[contact.pk])
    return {contact: _among(locked[contact.pk], contact, numbers) for contact in free}


def _among(locked: list[Chat], contact: Contact, numbers: dict[int, Instance]) -> Chat | None:
    number = _number_for(contact, locked, numbers)
    if number is None:
        return None
    chat = next((chat for chat in locked if chat.instance_id == number.pk), None) or open_chat(number, contact)
    chat.instance, chat.contact = number, contact
    return chat


def _numbers_that_write() -> dict[int, Instance]:
    able = Instance.objects.filter(provider__in=providers_with(sends_messages=True))
    return {number.pk: number for number in able}


def _number_for(contact: Contact, chats: list[Chat], numbers: dict[int, Instance]) -> Instance | None:
    able = {number.pk: number for number in _on_channel(numbers.values(), contact.preferred_channel)}
    chats = [chat for chat in chats if chat.instance_id in able]
    if written := [(chat.last_received_at, chat.instance_id) for chat in chats if chat.last_received_at]:
        return able[max(written)[1]]  # even on a landline, which WhatsApp Business allows
    if contact.is_test:
        return able[chats[0].instance_id] if chats else None
    real = (number for number in able.values() if not number.traits.is_simulated)
    return _best_of(real) if contact.phone and not must_be_phoned(contact) else None
