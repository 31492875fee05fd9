"""Making one contact of two."""

from django.db import models

from channels_app.inbound.turns_due import schedule_turn
from channels_app.models import Access, Chat, Contact, Silence
from tenants.accounts.acting import rows_written
from tenants.attention import move_items


def merge_contacts(duplicate: Contact, *, into: Contact) -> None:
    """Move everything of `duplicate` to `into`. Where the two disagree, the more cautious choice stands."""
    chats = list(Chat.objects.select_for_update().filter(contact__in=[duplicate, into]).order_by("pk"))
    kept = {chat.instance_id: chat for chat in chats if chat.contact_id == into.pk}
    for chat in chats:
        if chat.contact_id == duplicate.pk and chat.instance_id in kept:
            _merge_chats(chat, into=kept[chat.instance_id])
    caution = [Access.NEW, Access.PENDING, Access.AUTHORIZED, Access.REJECTED]
    speaker = max(into, duplicate, key=lambda contact: (contact.is_language_chosen, bool(contact.language)))
    into.update(
        name=into.name or duplicate.name,
        language=speaker.language,
        is_language_chosen=speaker.is_language_chosen,
        preferred_channel=into.preferred_channel or duplicate.preferred_channel,
        opted_out_at=into.opted_out_at or duplicate.opted_out_at,
        refused_at=max(filter(None, [into.refused_at, duplicate.refused_at]), default=None),
        access=max(into.access, duplicate.access, key=lambda access: caution.index(Access(access))),
    )
    absorb(duplicate, into)


def _merge_chats(duplicate: Chat, *, into: Chat) -> None:
    for silence in duplicate.silences.all():
        twin = Silence.objects.filter(chat=into, reason=silence.reason).first()
        if twin:
            twin.update(until=silence.until and twin.until and max(silence.until, twin.until))
            twin.update(
                is_routine=twin.is_routine and silence.is_routine, is_answered=twin.is_answered and silence.is_answered
            )
            silence.delete()
    into.update(
        assignee=into.assignee or duplicate.assignee,
        resolved_at=duplicate.resolved_at and into.resolved_at,
        snoozed_until=min(filter(None, [into.snoozed_until, duplicate.snoozed_until]), default=None),
        message_count=into.message_count + duplicate.message_count,
        has_synced_history=into.has_synced_history or duplicate.has_synced_history,
        unread_count=into.unread_count + duplicate.unread_count,
        last_message_at=max(filter(None, [into.last_message_at, duplicate.last_message_at]), default=None),
        last_received_at=max(filter(None, [into.last_received_at, duplicate.last_received_at]), default=None),
    )
    into.labels.add(*duplicate.labels.all())
    if duplicate.due_at:
        schedule_turn(into)
    absorb(duplicate, into)


def absorb(duplicate: models.Model, into: models.Model) -> None:
    """Point everything that points at `duplicate` at `into`, and delete it."""
    # Walk Django's list of relations, so that apps above this one are covered without being imported.
    for relation in duplicate._meta.get_fields(include_hidden=True):
        # A many-to-many's own table may already pair `into` with the same row, so its rows go with `duplicate`.
        if isinstance(relation, models.ManyToOneRel) and not relation.related_model._meta.auto_created:
            rows = relation.related_model._default_manager.filter(**{relation.field.name: duplicate})
            rows.update(**{relation.field.name: into})
    move_items(duplicate, into)
    duplicate.delete()
    rows_written.send(None, action="merged", rows=[into])
