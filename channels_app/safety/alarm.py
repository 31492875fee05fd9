"""What happens when someone may be in danger."""

from datetime import timedelta

from django.utils import timezone, translation
from django.utils.translation import gettext as _

from channels_app.conversations.payloads import announce_about
from channels_app.conversations.silence import interrupt, staff_hold
from channels_app.models import Chat, Lane, Message, Origin, SilenceReason, Status
from channels_app.outbound.outbox import queue_message
from channels_app.outbound.staff_alerts import alert_on_call
from channels_app.safety.danger_rules import Danger, danger_in, signs_in
from common.text import paragraphs
from tenants.attention import ask_for_attention, open_items
from tenants.clinics.safety_texts import (
    crisis_reminder,
    emergency_reminder,
    standard_crisis_text,
    standard_emergency_text,
)
from tenants.clinics.translations import own_text
from tenants.models import AttentionItem, AttentionKind
from tenants.scope import current_clinic

# Within this time of an alert, only a new sign sends another, and the patient gets a reminder and not the whole text.
SAME_EPISODE = timedelta(minutes=10)
# How long after an alert its text is still worth sending, and the patient's further messages get a reminder.
ALARM_LIFETIME = timedelta(hours=12)
# Reminders in `SAME_EPISODE`. It ends a loop with a machine that answers each of them.
MOST_REMINDERS = 10


def raise_alarm(chat: Chat, danger: Danger, message: Message, words: str = "") -> None:
    """Alert staff, give the locked chat to them, and send the clinic's approved text unless they are already there.

    `words` is the whole burst, when `message` alone does not tell of the danger.
    """
    kind, words = AttentionKind(danger.value), words or message.text
    item = open_items(chat).filter(kind=kind).first()
    interrupt(chat, SilenceReason.HANDOFF)
    if item and item.alerted_at and timezone.now() - item.alerted_at < SAME_EPISODE:
        _follow_up(chat, item, words)
        return
    item = _note(chat, kind, item, words)
    if not staff_hold(chat):
        with translation.override(chat.contact.spoken_language):
            _send(chat, approved_text(danger, alerted=_alert_reaches_a_phone(chat)))
    announce_about("agent.handoff", chat, message, note=kind.value)
    _alert(chat, item)


def keep_watch(chat: Chat, words: str) -> None:
    """Answer what was written in a locked chat while the assistant is silent, if an alarm there is still open."""
    recent = open_items(chat).filter(kind__in=list(Danger), alerted_at__gt=timezone.now() - ALARM_LIFETIME)
    if item := recent.order_by("alerted_at", "pk").last():
        _follow_up(chat, item, words)


def _follow_up(chat: Chat, item: AttentionItem, words: str) -> None:
    signs = signs_in(words)
    is_episode_over = item.alerted_at is None or timezone.now() - item.alerted_at >= SAME_EPISODE
    # Danger that only the classifier sees names no sign, so it is new unless the words are a repeat.
    is_unnamed = not signs and danger_in(words) and words not in item.detail
    is_new = bool(signs if is_episode_over else signs - signs_in(item.detail)) or bool(is_unnamed)
    if not _staff_are_talking(chat, item) and not _was_reminded_enough(chat):
        reminder = emergency_reminder if item.kind == AttentionKind.EMERGENCY else crisis_reminder
        with translation.override(chat.contact.spoken_language):
            again = _("I have alerted our team again.") if is_new and _alert_reaches_a_phone(chat) else ""
            _send(chat, f"{reminder(current_clinic().country)} {again}".strip())
    item = _note(chat, AttentionKind(item.kind), item, words)
    if is_new:
        _alert(chat, item)


def _staff_are_talking(chat: Chat, item: AttentionItem) -> bool:
    """Whether they hold the chat, or have written in it since they were last alerted."""
    return staff_hold(chat) or chat.messages.filter(origin=Origin.HUMAN, written_at__gte=item.alerted_at).exists()


def _was_reminded_enough(chat: Chat) -> bool:
    """Whether a safety text is still waiting to leave, or too many have left."""
    recent = chat.messages.filter(details__has_key="is_safety_text", created_at__gt=timezone.now() - SAME_EPISODE)
    return recent.filter(status=Status.QUEUED).exists() or recent.count() > MOST_REMINDERS


def _note(chat: Chat, kind: AttentionKind, item: AttentionItem | None, words: str) -> AttentionItem:
    """Add `words` to the item, which keeps the first thing said and the latest."""
    first, _break, later = (f"{item.detail}\n· {words}" if item else words).partition("\n")
    return ask_for_attention(kind, chat, f"{first[:1000]}\n{later[-999:]}".strip(), urgent=True)


def _send(chat: Chat, text: str) -> None:
    expires_at, details = timezone.now() + ALARM_LIFETIME, {"is_safety_text": True}
    queue_message(chat, text, origin=Origin.AUTOMATIC, lane=Lane.URGENT, expires_at=expires_at, details=details)


def _alert(chat: Chat, item: AttentionItem) -> None:
    chat.write_updates()  # the alert may go to this very chat
    alert_on_call(item, chat)


def _alert_reaches_a_phone(chat: Chat) -> bool:
    """Whether an alert can reach a phone. If not, there is only the needs-attention item, which may go unseen."""
    clinic = current_clinic()
    return not chat.contact.is_test and bool(clinic.on_call_phone or clinic.owner_phone or chat.instance.own_address)


def approved_text(danger: Danger, *, alerted: bool) -> str:
    clinic = current_clinic()
    is_an_emergency = danger == Danger.EMERGENCY
    field = "emergency_text" if is_an_emergency else "crisis_text"
    standard = (standard_emergency_text if is_an_emergency else standard_crisis_text)(clinic.country, alerted=alerted)
    # Untranslated, the clinic's text goes under ours, so that the patient can read one and misses none of its numbers.
    return own_text(clinic, field) or paragraphs(standard, getattr(clinic, field))
