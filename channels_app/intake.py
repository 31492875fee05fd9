"""Storing what a provider tells us. Each event is one transaction, and a repeat of it changes nothing."""

from dataclasses import replace

from django.db import IntegrityError, OperationalError, transaction

from channels_app import staff_chats
from channels_app.chats import add_message, lock_chat, open_chat
from channels_app.contacts import find_contact, identify
from channels_app.instances import record_connection
from channels_app.media import note_arrival
from channels_app.models import AgentHook, Chat, Instance, Kind, Media, Message, Origin, Status
from channels_app.outbox import record_status, release_held
from channels_app.providers.events import Amended, Connection, Content, Event, OwnAddress, StatusChanged, Written
from channels_app.safety.reflexes import react
from channels_app.silence import obey_staff_command, take_over
from channels_app.turns_due import schedule_turn
from channels_app.wire import announce

TRIES = 3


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
        case OwnAddress():
            instance.update(own_address=event.address)


def _locked_message(instance: Instance, provider_id: str) -> Message | None:
    return Message.objects.select_for_update(no_key=True).filter(instance=instance, provider_id=provider_id).first()


def _store(instance: Instance, event: Written) -> None:
    if known := _locked_message(instance, event.provider_id) or _adopt_echo(instance, event):
        if event.origin != Origin.CONTACT and known.origin != Origin.CONTACT:
            record_status(known, Status.SENT)  # our own echo
        return
    party = event.party
    if party.is_group and not AgentHook.of(instance).groups_enabled:
        return

    contact = identify(party)
    chat = open_chat(instance, contact, address=party.address)
    if chat.address != party.address and (party.phone or not chat.address):
        chat.update(address=party.address)
    if party.name and not contact.name:
        contact.update(name=party.name)
    if _take_from_staff(chat, event):
        return
    was_warm = chat.is_warm
    message = _add(chat, event)
    if message.kind == Kind.REACTION:
        announce("message.reaction", message)
        if message.awaits_turn:
            schedule_turn(chat)
    elif event.origin == Origin.CONTACT:
        announce("message.received", message)
        _await_answer(chat, message)
    else:
        announce("message.sent", message)
        if event.origin == Origin.HUMAN and not (obey_staff_command(chat, message.text) or staff_chats.staff_in(chat)):
            take_over(chat, at=event.at)
    if chat.is_warm and not was_warm:
        release_held(chat)


def _take_from_staff(chat: Chat, event: Written) -> bool:
    """Deal with what staff write to their assistant, and with any note to self. Return whether it was that."""
    is_note = staff_chats.is_note_to_self(chat, event)
    if not (is_note or event.origin == Origin.CONTACT):
        return False
    if is_note and staff_chats.is_our_echo(chat, event):
        return True
    had_code = staff_chats.accept_code(chat, event.content.text)
    if staff_chats.staff_in(chat) is None:
        return is_note
    message = _add(chat, replace(event, origin=Origin.CONTACT), is_private=True)
    if staff_chats.settle_at_once(chat, message, had_code=had_code):
        message.update(awaits_turn=False)
    elif message.awaits_turn:
        _await_answer(chat, message)
    return True


def _adopt_echo(instance: Instance, event: Written) -> Message | None:
    """A file or a reaction gets its id from the provider, so its echo is known by its chat and kind."""
    if event.origin != Origin.API or event.content.kind == Kind.TEXT:
        return None
    ours = Message.objects.select_for_update(of=["self"], no_key=True).filter(
        instance=instance,
        due_at__isnull=False,
        chat__address=event.party.address,
        kind=event.content.kind,
        status__in=[Status.IN_FLIGHT, Status.UNKNOWN],
    )
    if message := ours.first():
        message.update(provider_id=event.provider_id)
    return message


def _add(chat: Chat, event: Written, *, is_private: bool = False) -> Message:
    content, from_contact = event.content, event.origin == Origin.CONTACT
    message = add_message(
        chat,
        provider_id=event.provider_id,
        origin=event.origin,
        kind=content.kind,
        text=content.text,
        details=content.details,
        refers_to=content.refers_to,
        written_at=event.at,
        is_private=is_private,
        sent_at=None if from_contact else event.at,
        status=Status.RECEIVED if from_contact else Status.SENT,
        awaits_turn=from_contact and (content.kind != Kind.REACTION or _answers_a_reminder(chat, content)),
    )
    if content.media is not None:
        Media.objects.create(message=message, **content.media)
    return message


def _answers_a_reminder(chat: Chat, reaction: Content) -> bool:
    reminders = chat.messages.filter(instance=chat.instance, details__asks__kind="reminder")
    return bool(reaction.text) and reminders.filter(provider_id=reaction.refers_to).exists()


def _await_answer(chat: Chat, message: Message) -> None:
    note_arrival(message)
    if react(chat, message):
        message.update(awaits_turn=False)
    else:
        schedule_turn(chat)


def _amend(instance: Instance, event: Amended) -> None:
    contact = find_contact(event.party)
    targets = Message.objects.filter(instance=instance, provider_id=event.provider_id, chat__contact=contact)
    message = targets.first() if contact else None
    # Nobody amends what the other side wrote.
    if message is None or (message.origin == Origin.CONTACT) != event.by_contact:
        return
    chat = lock_chat(message.chat_id)
    message.refresh_from_db()
    if chat is None or message.deleted_at:
        return
    if event.deleted:
        message.update(deleted_at=event.at, awaits_turn=False)
        announce("message.revoked", message)
    elif message.edited_at is None or message.edited_at < event.at:
        message.update(edited_at=event.at, text=event.text or message.text)
        announce("message.edited", message)
        if event.by_contact and event.text and react(chat, message):
            message.update(awaits_turn=False)
