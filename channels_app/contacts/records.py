"""One contact for one person, whichever of their addresses a message shows."""

import re
from datetime import datetime
from typing import Any

from django.db import models

from channels_app.contacts.erased_opt_outs import earlier_opt_outs
from channels_app.contacts.merging import merge_contacts
from channels_app.conversations.chats import locked_chats, open_chat
from channels_app.models import Access, Chat, Contact, ContactAlias, Instance, Message
from channels_app.providers.events import Party
from common.phones import InvalidNumber, keys_of, parse_phone, spellings_of
from tenants.models.compiled import compiled
from tenants.scope import current_clinic

MOST_WORDS = 6
LOOKS_LIKE_A_PHONE = re.compile(r"[\s()+.-]*(?:[0-9][\s().-]*){3,20}")


def contact_with_phone(typed: str) -> Contact:
    """The contact for a number that staff or a CRM gave, who is therefore known to the clinic."""
    phone = parse_phone(typed, current_clinic().country)
    new = {"access": Access.AUTHORIZED, "opted_out_at": lambda: _earlier_opt_out(phone)}
    contact = holder_of(phone) or Contact.objects.get_or_create(phone=phone, defaults=new)[0]
    if contact.access == Access.NEW:
        contact.update(access=Access.AUTHORIZED)
    return contact


def holder_of(phone: str) -> Contact | None:
    """The contact with this phone, in any of its spellings."""
    return next(filter(None, (_with_phone(spelling).first() for spelling in keys_of(phone))), None)


@compiled
def _with_phone(phone: str) -> models.QuerySet[Contact]:
    return Contact.objects.filter(phone=phone)


def matching_phone(rows: models.QuerySet[Any], field: str, typed: str) -> models.QuerySet[Any] | None:
    """The rows with this phone, or part of one, however it is typed. None if `typed` is no phone."""
    if not LOOKS_LIKE_A_PHONE.fullmatch(typed):
        return None
    found = rows.filter(**{f"{field}__contains": re.sub(r"\D", "", typed)})
    try:
        return found | rows.filter(**{f"{field}__in": keys_of(parse_phone(typed, current_clinic().country))})
    except InvalidNumber:
        return found


def matching_name(typed: str) -> models.Q:
    """For contacts or patients: a name with all of these words, whatever their accents."""
    return models.Q(*(("folded_name__icontains", word) for word in typed.split()[:MOST_WORDS]))


def change_contact(
    contact: Contact, *, name: str | None = None, language: str | None = None, preferred_channel: str | None = None
) -> None:
    if language is not None:
        choose_language(contact, language)
    given = {"name": name, "preferred_channel": preferred_channel}
    contact.update(**{field: value for field, value in given.items() if value is not None})


def choose_language(contact: Contact, language: str) -> None:
    """Record the language that the patient or staff picked. An empty one leaves it to what the patient writes."""
    contact.update(language=language, is_language_chosen=bool(language))


def find_contact(party: Party) -> Contact | None:
    return _by_phone(party) or _by_alias(party)


def addresses_of(contact: Contact) -> set[str]:
    """Every address under which a provider or an event may know the contact."""
    chats = (name for chat in contact.chats.all() for name in (chat.jid, chat.address))
    jids = (f"{digits}@s.whatsapp.net" for digits in spellings_of(contact.phone) if contact.phone)
    return {contact.phone, *chats, *jids, *contact.aliases.values_list("value", flat=True)} - {"", "@s.whatsapp.net"}


def written_in_groups(contact: Contact) -> models.QuerySet[Message]:
    groups = Chat.objects.filter(contact__is_group=True)
    return Message.objects.filter(chat__in=groups, details__sender__in=sorted(addresses_of(contact)))


def link_alias(contact: Contact, alias: str) -> None:
    """Record another address of a contact, joining to them anyone who was known by it alone."""
    party = Party(address="", phone=contact.phone, alias=alias)
    owner = _by_alias(party)
    if contact.phone and not (owner and owner.phone):
        _recognise(party)


def identify(party: Party) -> Contact:
    return _recognise(party) or _create(party)


def _recognise(party: Party) -> Contact | None:
    """Find the contact, and link the phone and the alias whenever one event shows both."""
    by_phone, by_alias = _by_phone(party), _by_alias(party)
    if by_alias and party.phone and by_alias.phone not in ("", *keys_of(party.phone)):
        # The account moved to another number. Whether it is the same person is for staff to say.
        by_alias.aliases.filter(value=party.alias).delete()
        by_alias = None
    if by_phone and by_alias and by_phone != by_alias:
        merge_contacts(by_alias, into=by_phone)
    contact = by_phone or by_alias
    if contact is None:
        return None
    if party.phone and not contact.phone:
        contact.update(phone=party.phone, opted_out_at=contact.opted_out_at or _earlier_opt_out(party.phone))
    if party.alias and not by_alias:
        ContactAlias.objects.create(contact=contact, value=party.alias)
    return contact


def chat_with(instance: Instance, party: Party) -> Chat:
    """The party's locked chat on this number. The chat and its contact are created if need be."""
    if chat := _usual_chat(instance, party):
        return chat
    if contact := _recognise(party):
        return open_chat(instance, contact, address=party.address)
    return Chat.objects.create(instance=instance, contact=_create(party), address=party.address)


@compiled
def _locked_chats_at(instance_id: int, phone: str | None, alias: str | None) -> models.QuerySet[Chat]:
    lookups: dict[str, Any] = {}
    # Each address comes with its clinic, which leads its index.
    if phone:
        lookups.update(contact__phone=phone, contact__clinic=current_clinic())
    if alias:
        lookups.update(contact__aliases__value=alias, contact__aliases__clinic=current_clinic())
    return locked_chats().filter(instance=instance_id, **lookups)


def _usual_chat(instance: Instance, party: Party) -> Chat | None:
    """The chat of a contact who already has every address that `party` shows."""
    phone, alias = party.phone or None, party.alias or None
    chat = _locked_chats_at(instance.pk, phone, alias).first() if phone or alias else None
    if chat:
        chat.instance = instance
    return chat


def _create(party: Party) -> Contact:
    access = Access.AUTHORIZED if party.is_group else Access.NEW  # a group needs no approval of its own
    contact = Contact.objects.create(
        phone=party.phone,
        name=party.name,
        is_group=party.is_group,
        access=access,
        opted_out_at=_earlier_opt_out(party.phone),
    )
    if party.alias:
        ContactAlias.objects.create(contact=contact, value=party.alias)
    return contact


def _earlier_opt_out(phone: str) -> datetime | None:
    return earlier_opt_outs([phone]).get(phone)


def _by_phone(party: Party) -> Contact | None:
    return holder_of(party.phone) if party.phone else None


def _by_alias(party: Party) -> Contact | None:
    alias = ContactAlias.objects.select_related("contact").filter(value=party.alias).first() if party.alias else None
    return alias.contact if alias else None
