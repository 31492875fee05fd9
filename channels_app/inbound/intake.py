"""Storing what a provider tells us. Each event is one transaction, and a repeat of it changes nothing."""

from dataclasses import replace
from datetime import timedelta
from typing import cast

from django.conf import settings
from django.db import IntegrityError, OperationalError, transaction
from django.db.models import Q
from django.utils.module_loading import import_string

from channels_app.contacts.language import recognise_language
from channels_app.contacts.records import chat_with, find_contact
from channels_app.conversations import staff_chats
from channels_app.conversations.chats import add_message, lock_chat, locked_chats, locked_message
from channels_app.conversations.payloads import announce
from channels_app.conversations.silence import discard_turn, obey_staff_command, take_over
from channels_app.conversations.transfers import end_handoff_if_closed
from channels_app.inbound import app_greetings
from channels_app.inbound.edits import note_edit
from channels_app.inbound.missed_calls import note_call
from channels_app.inbound.sms_reactions import without_our_words
from channels_app.inbound.statuses import note_status
from channels_app.inbound.synced_history import store_history, without_old_history
from channels_app.inbound.turns_due import await_turn, schedule_turn
from channels_app.instances.connection import record_connection
from channels_app.media.storage import note_arrival
from channels_app.models import AgentHook, Chat, ChatJob, Instance, Kind, Media, Message, Origin, Status
from channels_app.outbound.outbox import record_status, release_held
from channels_app.providers.events import (
    Amended,
    Called,
    Connection,
    Content,
    Event,
    OwnAddress,
    Renumbered,
    StatusChanged,
    Written,
    number_chosen,
)
from channels_app.providers.registry import provider_for
from channels_app.safety.reflexes import react
from common.phones import display_phone
from tenants.attention import ask_for_attention, open_items, resolve
from tenants.models import AttentionKind

TRIES = 3
# A message that the provider could not decrypt is usually sent again within seconds.
WAIT_FOR_CONTENT = timedelta(seconds=30)


def receive_all(instance: Instance, events: list[Event]) -> None:
    for event in without_old_history(events):
        receive(instance, event)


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
        case Written(is_history=True):
            store_history(instance, event)
        case Written():
            if not _is_known(instance, event):
                _store(instance, event)
        case Amended():
            _amend(instance, event)
        case StatusChanged():
            note_status(instance, event)
        case Called():
            note_call(instance, event)
        case Renumbered():
            _note_new_number(instance, event)
        case Connection():
            record_connection(instance, event)
        case OwnAddress():
            instance.update(own_address=event.address)


def _note_new_number(instance: Instance, event: Renumbered) -> None:
    """Record that a contact changed phones. Nothing is moved: staff decide whether the appointments follow."""
    chat = chat_with(instance, event.party)
    job = {"instance": instance, "kind": ChatJob.Kind.NEW_NUMBER, "key": event.provider_id}
    if ChatJob.objects.get_or_create(**job, defaults={"chat": chat})[1]:
        ask_for_attention(AttentionKind.NEW_NUMBER, chat, display_phone(event.phone))


def _is_known(instance: Instance, event: Written) -> bool:
    known = _adopt_echo(instance, event) or locked_message(instance, event.provider_id)
    if known and known.origin == Origin.HISTORY:  # a history sync stored it before this live event came
        known.delete()
        return False
    if known and event.origin != Origin.CONTACT and known.origin != Origin.CONTACT:
        record_status(known, Status.SENT)  # our own echo
    if known and _was_a_placeholder(known, event):
        _fill_in(known, event.content)
    return known is not None


def _was_a_placeholder(known: Message, event: Written) -> bool:
    is_empty = known.kind == Kind.UNKNOWN and not (known.text or known.deleted_at)
    return is_empty and event.content.kind != Kind.UNKNOWN and known.is_from_contact == (event.origin == Origin.CONTACT)


def _fill_in(message: Message, content: Content) -> None:
    """Put the content that came late in its placeholder's place, and treat it as just received."""
    chat = message.chat = cast(Chat, lock_chat(message.chat_id))
    content = _as_typed(chat, content)
    message.update(kind=content.kind, text=content.text, details=content.details, refers_to=content.refers_to)
    if content.media is not None:
        Media.objects.create(message=message, **content.media)
    announce("message.edited", message)
    if message.origin != Origin.CONTACT:
        return
    if not chat.messages.filter(origin=Origin.CONTACT).exclude(kind__in=[Kind.TEXT, Kind.REACTION]).exists():
        resolve(open_items(chat).filter(kind=AttentionKind.ATTACHMENT))
    discard_turn(chat)  # one under way has read the placeholder, and would mark this as answered
    message.update(awaits_turn=content.kind != Kind.REACTION or _answers_a_question(chat, content))
    if message.awaits_turn:
        _await_answer(chat, message)


def _store(instance: Instance, event: Written) -> None:
    party = event.party
    if party.is_group and not AgentHook.of(instance).groups_enabled:
        return
    chat = chat_with(instance, party)
    if party.name and not chat.contact.name:
        chat.contact.update(name=party.name)
    with chat.updating_once():
        if chat.address != party.address and (party.phone or not chat.address):
            chat.update(address=party.address)
        if not _take_from_staff(chat, event):
            _add_to_conversation(chat, app_greetings.judged(chat, event))


def _add_to_conversation(chat: Chat, event: Written) -> None:
    may_hold_notices = chat.message_count and not chat.is_warm
    message = _add(chat, event)
    if message.kind == Kind.REACTION:
        announce("message.reaction", message)
        if message.awaits_turn:
            await_turn(chat, message)
    elif event.origin == Origin.CONTACT:
        announce("message.received", message)
        _await_answer(chat, message)
    else:
        announce("message.sent", message)
        if event.origin == Origin.HUMAN and not (obey_staff_command(chat, message.text) or staff_chats.staff_in(chat)):
            take_over(chat, at=event.at)
            app_greetings.report_doubt(chat, message)
    if chat.is_warm and may_hold_notices:
        release_held(chat)


def _take_from_staff(chat: Chat, event: Written) -> bool:
    """Handle a message from staff to their assistant, or a note to self. Return whether the event was one."""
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
    """Match an echo to our own send by its chat and text, when it arrives before we know the provider's id."""
    is_text = event.content.kind == Kind.TEXT
    if event.origin == Origin.CONTACT or (event.origin == Origin.HUMAN and not is_text):
        return None
    if is_text and provider_for(instance).keeps_our_ids:
        return None
    chat = locked_chats().filter(instance=instance, contact=find_contact(event.party)).first()
    if chat is None:
        return None
    on_their_way = chat.messages.select_for_update(no_key=True).filter(
        instance=instance,
        due_at__isnull=False,
        kind=event.content.kind,
        status__in=[Status.IN_FLIGHT, Status.UNKNOWN],
    )
    for message in on_their_way:
        is_a_template = "template" in message.details and event.origin != Origin.HUMAN  # its words are the provider's
        if not is_text or is_a_template or message.text.split() == event.content.text.split():
            if Message.objects.filter(instance=instance, provider_id=event.provider_id).exists():
                return None  # a late echo of an earlier message with the same words
            message.update(provider_id=event.provider_id)
            return message
    return None


def _add(chat: Chat, event: Written, *, is_private: bool = False) -> Message:
    content, from_contact = _as_typed(chat, without_our_words(chat, event.content)), event.origin == Origin.CONTACT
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
        # A reply answers our last message with a `sent_at`, and an away message must not come between the two.
        sent_at=None if from_contact or "by_the_app" in content.details else event.at,
        status=Status.RECEIVED if from_contact else Status.SENT,
        awaits_turn=from_contact and (content.kind != Kind.REACTION or _answers_a_question(chat, content)),
    )
    if content.media is not None:
        Media.objects.create(message=message, **content.media)
    return message


def _as_typed(chat: Chat, content: Content) -> Content:
    """A tap on one of our options is that option's number, quoting our message. Any other tap is its words."""
    number = number_chosen(content.details.get("choice_id", ""))
    asked = chat.messages.filter(instance=chat.instance, provider_id=content.refers_to).first() if number else None
    labels = asked.details.get("choices", []) if asked else []
    if not number or number > len(labels):
        return content
    return replace(content, text=str(number), details={**content.details, "choice": labels[number - 1]})


def _answers_a_question(chat: Chat, reaction: Content) -> bool:
    """Whether it is on a reminder or a read-back."""
    asking = chat.messages.filter(Q(details__asks__kind="reminder") | Q(details__has_key="takes_a_reaction"))
    return bool(reaction.text) and asking.filter(instance=chat.instance, provider_id=reaction.refers_to).exists()


def _await_answer(chat: Chat, message: Message) -> None:
    note_arrival(message)
    end_handoff_if_closed(chat, message)
    is_only_a_code = import_string(settings.BOOKING_CODE)(chat, message)
    if not is_only_a_code:  # its words are the booking page's, and say nothing of the writer's language
        recognise_language(chat.contact, message)
    if react(chat, message) or is_only_a_code:
        message.update(awaits_turn=False)
    elif "is_placeholder" in message.details and not (chat.waiting_since or chat.lease_token):
        schedule_turn(chat, at_least=WAIT_FOR_CONTENT)
    else:
        await_turn(chat, message)


def _amend(instance: Instance, event: Amended) -> None:
    message = Message.objects.filter(instance=instance, provider_id=event.provider_id).select_related("chat").first()
    if message is None or not _may_amend(event, message):
        return
    chat = lock_chat(message.chat_id)
    message.refresh_from_db()
    if chat is None or message.deleted_at:
        return
    if event.deleted:
        message.update(deleted_at=event.at, awaits_turn=False)
        announce("message.revoked", message)
    elif message.edited_at is None or (message.edited_at < event.at and event.text != message.text):
        before = message.text
        message.update(edited_at=event.at, text=event.text or message.text)
        announce("message.edited", message)
        if message.origin != Origin.CONTACT:
            return
        note_edit(chat, message, before, event.text)
        if event.text and react(chat, message):
            message.update(awaits_turn=False)


def _may_amend(event: Amended, message: Message) -> bool:
    """Whether this edit or deletion may apply: neither side may change what the other wrote."""
    if event.party is None:  # the author is unknown, so messages sent through Balcão are off limits
        return message.origin == Origin.CONTACT or (message.origin == Origin.HUMAN and message.expires_at is None)
    contact = find_contact(event.party)
    return contact is not None and contact.pk == message.chat.contact_id and message.is_from_contact == event.by_contact
