"""What happens when someone may be in danger."""

from datetime import timedelta

from django.utils import timezone, translation
from django.utils.translation import gettext as _

from channels_app.alerts import alert_on_call
from channels_app.models import Chat, Lane, Message, Origin, SilenceReason
from channels_app.outbox import queue_message
from channels_app.safety.danger_rules import Danger
from channels_app.silence import interrupt, staff_hold
from channels_app.wire import announce_about
from tenants.attention import ask_for_attention, open_items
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
            text = _approved_text(danger)
        queue_message(chat, text, origin=Origin.AUTOMATIC, lane=Lane.URGENT, expires_at=now + ALARM_LIFETIME)
    announce_about("agent.handoff", chat, message, note=kind.value)
    alert_on_call(item, chat)


def _approved_text(danger: Danger) -> str:
    clinic = current_clinic()
    if danger == Danger.EMERGENCY:
        number = {"BR": "192 (SAMU)", "US": "911"}.get(clinic.country, _("your local emergency number"))
        return clinic.emergency_text or _(
            "This may be an emergency. Call %(number)s now, or go to the nearest emergency room. "
            "Do not wait for an answer here or for an appointment. I have alerted our team."
        ) % {"number": number}
    help_lines = {
        "BR": _("You can talk to CVV now, free and at any hour, on 188. If you are in danger, call 192 (SAMU)."),
        "US": _("You can call or text 988 now, free and at any hour. If you are in danger, call 911."),
    }
    return clinic.crisis_text or _(
        "I am sorry that you are going through this, and I am glad that you wrote. You are not alone. "
        "%(help)s I have alerted our team, so that a person can talk to you."
    ) % {"help": help_lines.get(clinic.country, _("If you are in danger, call your local emergency number now."))}
