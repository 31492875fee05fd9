"""Stops the assistant from talking for ever with another robot."""

from datetime import timedelta

from django.utils import timezone

from agents.engine.state import Failure, Turn
from agents.models import AgentCall
from channels_app.conversations.handoff import hand_off, last_words
from channels_app.conversations.silence import interrupt
from channels_app.models import SilenceReason
from tenants.models import AttentionKind

# Booking for a family takes many replies, so booking replies count only toward CEILING times the limit.
CEILING = 3
SECOND_TRIP_WITHIN = timedelta(hours=24)


def allows(turn: Turn) -> bool:
    chat, hook, now = turn.chat, turn.hook, timezone.now()
    if chat.message_count < hook.max_replies_per_window:
        return True
    since = max(filter(None, [now - hook.reply_window, chat.resumed_at]))
    recent = AgentCall.objects.filter(chat=chat, created_at__gt=since, reply__isnull=False)
    replies = list(recent.values_list("advances_booking", flat=True))
    if replies.count(False) < hook.max_replies_per_window and len(replies) < hook.max_replies_per_window * CEILING:
        return True

    interrupt(chat, SilenceReason.LOOP_GUARD, hook.human_pause or hook.reply_window)
    Failure("loop_guard", last_words(chat), AttentionKind.LOOP_GUARD)(turn)
    if chat.loop_guard_tripped_at and now - chat.loop_guard_tripped_at < SECOND_TRIP_WITHIN:
        hand_off(chat, AttentionKind.LOOP_GUARD.label)
    chat.update(loop_guard_tripped_at=now)
    return False
