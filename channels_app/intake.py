"""Storing what a provider tells us. Each event is one transaction, and a repeat of it changes nothing."""

from django.db import IntegrityError, OperationalError, transaction

from channels_app.chats import add_message, lock_chat, open_chat
from channels_app.contacts import find_contact, identify
from channels_app.instances import record_connection
from channels_app.models import Instance, Kind, Message, Origin, Status
from channels_app.outbox import record_status
from channels_app.providers.events import Amended, Connection, Event, StatusChanged, Written
from channels_app.silence import take_over
from channels_app.turns_due import schedule_turn

TRIES = 3
NEEDS_NO_ANSWER = {Kind.REACTION, Kind.STICKER}


def receive(instance: Instance, event: Event) -> None:
    # Two first messages of one person can race to make the contact. The gateway will not deliver again, so we retry.
    for tries_left in reversed(range(TRIES)):
        try:
            with transaction.atomic():
                _apply(instance, event)
            return
        except (IntegrityError, OperationalError):
            if not tries_left:
                raise


def _apply(instance: Instance, event: Event) -> None:
    match event:
        case Written():
            _store(instance, event)
        case Amended():
            _amend(instance, event)
        case StatusChanged():
            message = _locked_message(instance, event.provider_id)
            if message and message.origin != Origin.CONTACT:
                record_status(message, event.status)
        case Connection():
            record_connection(instance, event)


def _locked_message(instance: Instance, provider_id: str) -> Message | None:
    return Message.objects.select_for_update(no_key=True).filter(instance=instance, provider_id=provider_id).first()


def _store(instance: Instance, event: Written) -> None:
    if known := _locked_message(instance, event.provider_id):
        if event.origin != Origin.CONTACT and known.origin != Origin.CONTACT:
            record_status(known, Status.SENT)  # our own echo
        return

    party, content, from_contact = event.party, event.content, event.origin == Origin.CONTACT
    contact = identify(party)
    chat = open_chat(instance, contact)
    if chat.address != party.address and (party.phone or not chat.address):
        chat.update(address=party.address)
    if party.name and not contact.name:
        contact.update(name=party.name)
    message = add_message(
        chat,
        provider_id=event.provider_id,
        origin=event.origin,
        kind=content.kind,
        text=content.text,
        details=content.details,
        refers_to=content.refers_to,
        written_at=event.at,
        sent_at=None if from_contact else event.at,
        status=Status.RECEIVED if from_contact else Status.SENT,
        awaits_turn=from_contact and content.kind not in NEEDS_NO_ANSWER,
    )
    if message.awaits_turn:
        schedule_turn(chat)
    elif event.origin == Origin.HUMAN and content.kind != Kind.REACTION:
        take_over(chat)


def _amend(instance: Instance, event: Amended) -> None:
    contact = find_contact(event.party)
    targets = Message.objects.filter(instance=instance, provider_id=event.provider_id, chat__contact=contact)
    message = targets.first() if contact else None
    # Nobody amends what the other side wrote.
    if message is None or (message.origin == Origin.CONTACT) != event.by_contact:
        return
    lock_chat(message.chat_id)
    message.refresh_from_db()
    if event.deleted:
        message.update(deleted_at=message.deleted_at or event.at, awaits_turn=False)
    elif message.edited_at is None or message.edited_at < event.at:
        message.update(edited_at=event.at, text=event.text or message.text)
