"""How fast a number takes in patients' messages. What is refused comes later: see `instances/after_flood.py`."""

from datetime import timedelta
from enum import IntEnum
from typing import TypeGuard

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from channels_app.contacts.records import find_contact
from channels_app.models import AgentHook, Contact, Instance, Message, Origin
from channels_app.providers.base import Provider
from channels_app.providers.events import Event, Written
from channels_app.safety.consent_rules import asks_to_stop
from channels_app.safety.danger_rules import danger_in
from common.rates import Rate
from tenants.attention import ask_for_attention
from tenants.models import AttentionKind

# Within this rate nobody is looked up, so an ordinary webhook pays nothing for the others.
ANYONE = Rate("anyone", per_minute=60, burst=60, drawn_together=5)
# Past it, each kind of writer has a rate of its own, so that strangers cannot crowd out the clinic's patients.
STRANGERS = Rate("strangers", per_minute=60, burst=60)
# A list goes to at most 100 people a minute, and all of them are contacts.
CONTACTS = Rate("contacts", per_minute=600, burst=600)
ONE_CONTACT = Rate("one-contact", per_minute=30, burst=100)
# Past those, an opt-out, a crisis or an emergency still gets in.
PRESSING = Rate("pressing", per_minute=60, burst=60)
PRESSING_CHARACTERS = 500

# A flood's refusals are written to its number this often.
NOTED_EVERY = timedelta(seconds=10)
# Nothing is refused once the history has gone unread for this long. Evolution still repeats a webhook of that age.
HISTORY_TRUSTED_FOR = timedelta(minutes=15)


class Verdict(IntEnum):
    STORED = 0
    REFUSED = 1
    # It may be a patient's opt-out, so the number's notices wait until it has been read.
    HOLDS_NOTICES = 2


def within_rate(provider: Provider, events: list[Event]) -> list[Event]:
    """The events to store now. If any is left out, the number has been marked as flooded."""
    verdicts = [_verdict(provider, event) for event in events]
    if worst := max(verdicts, default=Verdict.STORED):
        _note_refusal(provider.instance, holds_notices=worst == Verdict.HOLDS_NOTICES)
    return [event for event, verdict in zip(events, verdicts, strict=True) if verdict == Verdict.STORED]


def counts_against_rate(event: Event, instance: Instance) -> TypeGuard[Written]:
    if not isinstance(event, Written) or event.origin != Origin.CONTACT or event.is_history:
        return False
    return not event.party.is_group or AgentHook.of(instance).groups_enabled


def _verdict(provider: Provider, event: Event) -> Verdict:
    instance = provider.instance
    if not (counts_against_rate(event, instance) and _would_come_later(provider, event)) or ANYONE.admits(instance.pk):
        return Verdict.STORED
    # A body is repeated whole. If its stored messages counted again, the last of a large one would never get in.
    if provider.repeats_webhooks and Message.objects.filter(instance=instance, provider_id=event.provider_id).exists():
        return Verdict.STORED
    verdict = _by_its_writer(instance, event)
    if verdict and _is_pressing(event):
        return Verdict.STORED if PRESSING.admits(instance.pk) else Verdict.HOLDS_NOTICES
    return verdict


def _would_come_later(provider: Provider, event: Written) -> bool:
    instance = provider.instance
    if instance.due_at is None or not provider.can_recover(event):  # only the number's checks end a flood
        return False
    if not provider.can_catch_up:
        return True
    is_readable = (instance.caught_up_at or instance.created_at) > timezone.now() - HISTORY_TRUSTED_FOR
    return is_readable and event.at >= instance.catches_up_from


def _by_its_writer(instance: Instance, event: Written) -> Verdict:
    contact = find_contact(event.party)
    if contact is None:
        return Verdict.STORED if STRANGERS.admits(instance.pk) else Verdict.REFUSED
    if not ONE_CONTACT.admits(contact.pk):
        _hold_notices_of(contact)
        return Verdict.REFUSED
    return Verdict.STORED if CONTACTS.admits(instance.pk) else Verdict.HOLDS_NOTICES


def _hold_notices_of(contact: Contact) -> None:
    if not contact.refused_at or timezone.now() - contact.refused_at > NOTED_EVERY:
        Contact.objects.filter(pk=contact.pk).update(refused_at=timezone.now())


def _is_pressing(event: Written) -> bool:
    text = event.content.text[:PRESSING_CHARACTERS]
    return asks_to_stop(text) or danger_in(text) is not None


def _note_refusal(instance: Instance, *, holds_notices: bool) -> None:
    now, is_noted = timezone.now(), instance.unread_since and (instance.holds_notices or not holds_notices)
    if is_noted and instance.refused_at and instance.refused_at > now - NOTED_EVERY:
        return
    row = Instance.objects.filter(pk=instance.pk)
    with transaction.atomic():
        row.update(refused_at=now, holds_notices=holds_notices or F("holds_notices"))
        if row.filter(unread_since=None).update(unread_since=instance.catches_up_from):
            detail = _(
                "Some messages will appear late, and reminders and other notices may wait for them. "
                "Patients you already know go first. If this goes on, look at the clinic's WhatsApp."
            )
            ask_for_attention(AttentionKind.FLOODED, instance, detail)
