"""What happens when someone may be in danger."""

from datetime import timedelta

from django.utils import timezone, translation

from channels_app.conversations.payloads import announce_about
from channels_app.conversations.silence import interrupt, staff_hold
from channels_app.models import Chat, Lane, Message, Origin, SilenceReason
from channels_app.outbound.outbox import queue_message
from channels_app.outbound.staff_alerts import alert_on_call
from channels_app.safety.danger_rules import Danger
from tenants.attention import ask_for_attention, open_items
from tenants.clinics.safety_texts import standard_crisis_text, standard_emergency_text
from tenants.models import AttentionKind
from tenants.scope import current_clinic

# Within this time, a further message updates the open item and sends nothing again.
SAME_EPISODE = timedelta(minutes=10)
ALARM_LIFETIME = timedelta(hours=12)


def raise_alarm(chat: Chat, danger: Danger, message: Message) -> None:
    """Alert staff, give the locked chat to them, and send the clinic's approved text unless they are already there."""
    kind, now = AttentionKind(danger.value), timezone.now()
    item = open_items(chat).filter(kind=kind).first()
    is_repeat = item is not None and item.alerted_at is not None and now - item.alerted_at < SAME_EPISODE
    item = ask_for_attention(kind, chat, message.text, urgent=True)
    interrupt(chat, SilenceReason.HANDOFF)
    if is_repeat:
        return
    if not staff_hold(chat):
        with translation.override(chat.contact.spoken_language):
            text = approved_text(danger, alerted=_alert_reaches_a_phone(chat))
        queue_message(chat, text, origin=Origin.AUTOMATIC, lane=Lane.URGENT, expires_at=now + ALARM_LIFETIME)
    announce_about("agent.handoff", chat, message, note=kind.value)
    chat.write_updates()  # the alert may go to this very chat
    alert_on_call(item, chat)


def _alert_reaches_a_phone(chat: Chat) -> bool:
    """Whether an alert can reach a phone. If not, there is only the needs-attention item, which may go unseen."""
    clinic = current_clinic()
    return not chat.contact.is_test and bool(clinic.on_call_phone or clinic.owner_phone or chat.instance.own_address)


def approved_text(danger: Danger, *, alerted: bool) -> str:
    clinic = current_clinic()
    if danger == Danger.EMERGENCY:
        return clinic.emergency_text or standard_emergency_text(clinic.country, alerted=alerted)
    return clinic.crisis_text or standard_crisis_text(clinic.country, alerted=alerted)
