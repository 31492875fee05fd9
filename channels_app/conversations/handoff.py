"""Passing a chat to a person, and making sure that one comes."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.functional import Promise
from django.utils.text import format_lazy

from channels_app.conversations.chats import lock_chat
from channels_app.conversations.payloads import announce_about
from channels_app.conversations.silence import silence
from channels_app.models import Chat, Kind, Message, Origin, SilenceReason
from channels_app.outbound.staff_alerts import alert_on_call
from tenants.attention import ask_for_attention, open_items
from tenants.clinics.hours import after_working_time
from tenants.models import AttentionItem, AttentionKind
from tenants.scope import current_clinic

MESSAGES_IN_SUMMARY = 3


def hand_off(chat: Chat, summary: str | Promise = "", *, is_routine: bool = False) -> None:
    """Turn the assistant off in a locked chat until staff turn it on again or, if routine, are done with it."""
    earlier = open_items(chat).filter(kind=AttentionKind.HANDOFF).first()
    if earlier is None:  # forget a handoff whose task was closed while the assistant served the patient
        chat.silences.filter(reason=SilenceReason.HANDOFF, until__isnull=False).delete()
    silence(chat, SilenceReason.HANDOFF, is_routine=is_routine)
    detail = summary or last_words(chat)
    item = ask_for_attention(
        AttentionKind.HANDOFF, chat, format_lazy("{}\n\n{}", earlier.detail[:1500], detail) if earlier else detail
    )
    escalate_unless_taken(item)
    announce_about("agent.handoff", chat, _from_contact(chat).last(), note=item.detail)


def ask_staff(chat: Chat, summary: str) -> None:
    """Leave a task about a locked chat, under any that is still open. The assistant is not silenced."""
    earlier = open_items(chat).filter(kind=AttentionKind.QUESTION).values_list("detail", flat=True)
    lines = [*"".join(earlier).splitlines(), " ".join((summary or last_words(chat)).split())]
    ask_for_attention(AttentionKind.QUESTION, chat, "\n".join(dict.fromkeys(lines))[-2000:])


def latest_from_contact(chat: Chat) -> Message:
    return _from_contact(chat).latest("pk")


def _from_contact(chat: Chat) -> QuerySet[Message]:
    """The contact's messages, oldest first. A chat opened for a caller's callback number may have none."""
    return chat.messages.filter(origin=Origin.CONTACT).exclude(kind=Kind.REACTION).order_by("pk")


def last_words(chat: Chat) -> str:
    recent = chat.messages.filter(origin=Origin.CONTACT, deleted_at=None, is_private=False)
    recent = recent.order_by("-pk")[:MESSAGES_IN_SUMMARY]
    return " / ".join(message.text[:200] or message.get_kind_display() for message in reversed(recent))


def escalate_unless_taken(item: AttentionItem) -> None:
    clinic = current_clinic()
    if not (item.due_at or item.urgent):
        wait = timedelta(minutes=clinic.escalate_after_minutes)
        item.update(due_at=after_working_time(clinic, timezone.now(), wait))


@transaction.atomic
def escalate(item_id: int) -> None:
    due = open_items().filter(pk=item_id, due_at__lte=timezone.now())
    item = due.first()
    chat = lock_chat(item.subject_id) if item else None
    if item and chat and due.update(urgent=not chat.is_test, due_at=None):
        alert_on_call(item, chat)
