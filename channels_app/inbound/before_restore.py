"""Messages from between a backup and its restore, found in the provider's history.

The old install may have answered them, so they are stored and shown to staff, but never answered or announced.
"""

from django.db import transaction
from django.utils.translation import gettext as _

from channels_app.contacts.consent import opt_out
from channels_app.contacts.records import chat_with
from channels_app.conversations.chats import add_message
from channels_app.conversations.silence import take_over, why_silent
from channels_app.conversations.staff_chats import is_note_to_self, staff_in
from channels_app.inbound.sms_reactions import without_our_words
from channels_app.models import (
    AgentHook,
    Chat,
    ConsentSource,
    Instance,
    Kind,
    Media,
    Message,
    Origin,
    SilenceReason,
    Status,
)
from channels_app.providers.events import Event, Written
from channels_app.safety.auto_replies import own_words
from channels_app.safety.classifier import subjects_of
from channels_app.safety.consent_rules import asks_to_stop
from channels_app.safety.danger_rules import danger_in
from channels_app.safety.reflexes import note_death
from channels_app.safety.subjects import Subject
from tenants.attention import ask_for_attention, report_after_restore
from tenants.models import AttentionKind
from tenants.scope import current_clinic


def store_those_before_restore(instance: Instance, events: list[Event]) -> list[Event]:
    """Return the other events."""
    restored_at, others = current_clinic().restored_at, []
    for event in events:
        if restored_at and isinstance(event, Written) and not event.is_history and event.at < restored_at:
            _store(instance, event)
        else:
            others.append(event)
    return others


@transaction.atomic
def _store(instance: Instance, event: Written) -> None:
    if event.party.is_group and not AgentHook.of(instance).groups_enabled:
        return
    chat, content, from_contact = chat_with(instance, event.party), event.content, event.origin == Origin.CONTACT
    content = without_our_words(chat, content)
    is_private = staff_in(chat) or is_note_to_self(chat, event)
    if is_private or Message.objects.filter(instance=instance, provider_id=event.provider_id).exists():
        return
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
    )
    if content.media is not None:
        Media.objects.create(message=message, **content.media)
    if content.kind == Kind.REACTION:
        return
    if event.origin == Origin.HUMAN:
        take_over(chat, at=event.at)
    elif from_contact and not event.party.is_group:
        _show_to_staff(chat, message)


def _show_to_staff(chat: Chat, message: Message) -> None:
    said = own_words(message.text)
    if Subject.DEATH in subjects_of(said):
        note_death(chat, said, speaks=False)
    if asks_to_stop(said):
        opt_out(chat.contact, ConsentSource.MESSAGE, message=message)
    if danger := danger_in(said):
        ask_for_attention(AttentionKind(danger.value), chat, message.text, urgent=True)
    silence = why_silent(chat)
    if not (silence and silence.reason in (SilenceReason.IGNORED, SilenceReason.REJECTED)):
        words = message.text[:200] or message.get_kind_display()
        report_after_restore(chat, _("Wrote after the backup was made: %(what)s") % {"what": words})
