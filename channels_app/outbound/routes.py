"""Which of the clinic's numbers carries a message that the clinic starts."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from django.db.models import QuerySet

from channels_app.conversations.chats import open_chat
from channels_app.models import Channel, Chat, ConnectionState, Contact, Instance
from channels_app.models.traits import providers_with
from tenants.models.compiled import compiled


def _in_use() -> QuerySet[Instance]:
    return Instance.objects.exclude(state=ConnectionState.RETIRED)


instances_in_use = compiled(_in_use)


def texting_instances() -> QuerySet[Instance]:
    return _in_use().filter(provider__in=providers_with(sends_messages=True, is_simulated=False))


def sms_instance() -> Instance | None:
    return best_instance(Channel.SMS)


def best_instance(channel: str = "") -> Instance | None:
    return _best_of(_on_channel(texting_instances(), channel))


def stand_in_for(instance: Instance) -> Instance | None:
    """A working number on the same channel, for the notices of one that has long been down."""
    return _stand_in_among(texting_instances(), instance)


def _stand_in_among(instances: Iterable[Instance], down: Instance) -> Instance | None:
    working = (each for each in instances if each.state == ConnectionState.OPEN and not each.suspended)
    return next((each for each in _on_channel(working, down.channel) if not each.traits.is_simulated), None)


def _on_channel(instances: Iterable[Instance], channel: str) -> list[Instance]:
    return [instance for instance in instances if channel in ("", instance.channel)]


def _best_of(instances: Iterable[Instance]) -> Instance | None:
    """The best number to write from: a connected one if there is any, and WhatsApp before SMS."""
    return min(instances, key=lambda instance: (instance.state != ConnectionState.OPEN, instance.is_sms), default=None)


def chat_for(contact: Contact) -> Chat | None:
    """A locked chat on the contact's preferred channel: the one in which they last wrote, or a new one."""
    instance = _instance_for(contact, list(contact.chats.all()), _instances_that_write())
    return open_chat(instance, contact) if instance else None


def likely_chats(contacts: Collection[Contact]) -> dict[Contact, Chat]:
    """The chats that `chat_for` would give now, with nothing locked or saved. Whoever has none is left out."""
    numbers, theirs, found = _instances_that_write(), defaultdict(list), {}
    for chat in Chat.objects.filter(contact__in=[contact.pk for contact in contacts]):
        theirs[chat.contact_id].append(chat)
    for contact in contacts:
        if instance := _instance_for(contact, theirs[contact.pk], numbers):
            chat = found[contact] = next(
                (each for each in theirs[contact.pk] if each.instance_id == instance.pk), Chat()
            )
            chat.instance, chat.contact = instance, contact
    return found


def chats_for(contacts: Collection[Contact]) -> dict[Contact, Chat | None]:
    """`chat_for` for many. It leaves out those with a chat in use: waiting with so many locks could deadlock."""
    ids, numbers = {contact.pk for contact in contacts}, _instances_that_write()
    locked: dict[int, list[Chat]] = defaultdict(list)
    for chat in _not_in_use(ids):
        locked[chat.contact_id].append(chat)
    owned = Counter(contact_id for (contact_id,) in _owners(ids))
    free = (contact for contact in contacts if len(locked[contact.pk]) == owned[contact.pk])
    return {contact: _among(locked[contact.pk], contact, numbers) for contact in free}


@compiled
def _not_in_use(contact_ids: set[int]) -> QuerySet[Chat]:
    return Chat.objects.filter(contact__in=contact_ids).select_for_update(no_key=True, skip_locked=True)


@compiled
def _owners(contact_ids: set[int]) -> QuerySet[Chat, tuple[int]]:
    return Chat.objects.filter(contact__in=contact_ids).values_list("contact")


def _among(locked: list[Chat], contact: Contact, instances: dict[int, Instance]) -> Chat | None:
    instance = _instance_for(contact, locked, instances)
    if instance is None:
        return None
    chat = next((chat for chat in locked if chat.instance_id == instance.pk), None) or open_chat(instance, contact)
    chat.instance, chat.contact = instance, contact
    return chat


def _instances_that_write() -> dict[int, Instance]:
    able = providers_with(sends_messages=True)
    return {instance.pk: instance for instance in instances_in_use() if instance.provider in able}


def _instance_for(contact: Contact, chats: list[Chat], instances: dict[int, Instance]) -> Instance | None:
    able = {instance.pk: instance for instance in _on_channel(instances.values(), contact.preferred_channel)}
    chats = [chat for chat in chats if chat.instance_id in able]
    if written := [(chat.last_received_at, chat.instance_id) for chat in chats if chat.last_received_at]:
        usual = able[max(written)[1]]  # even on a landline, which WhatsApp Business allows
        return (_stand_in_among(able.values(), usual) if usual.is_long_down and contact.phone else None) or usual
    if contact.is_test:
        return able[chats[0].instance_id] if chats else None
    real = (instance for instance in able.values() if not instance.traits.is_simulated)
    return _best_of(real) if contact.phone and not contact.must_be_phoned else None
