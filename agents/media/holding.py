"""A turn waits for the files in its burst, so that a voice note is read in order with the texts around it."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from agents.models import MediaSettings
from channels_app.models import AgentHook, Chat, Kind, Message
from common.wakeups import wake

LONGEST_HOLD = timedelta(seconds=90)


def holds_back(chat: Chat, waiting: list[Message]) -> bool:
    """Put off a locked chat's turn while files worth waiting for are being read.

    Each finished file makes the turn due again.
    """
    unread = {message.kind for message in waiting if hasattr(message, "media") and message.media.due_at}
    if not unread or not unread & _worth_waiting_for(chat):
        return False
    now = timezone.now()
    since = chat.held_since or now
    if now >= since + LONGEST_HOLD:
        return False
    chat.update(held_since=since, due_at=since + LONGEST_HOLD, lease_token=None, lease_until=None)
    wake(settings.TURN_TASK, chat.clinic_id, chat.pk, at=chat.due_at)
    return True


def _worth_waiting_for(chat: Chat) -> set[Kind]:
    model_reads = MediaSettings.current().reads_pdfs and not AgentHook.of(chat.instance).is_outside
    return {Kind.AUDIO, Kind.IMAGE, Kind.DOCUMENT} if model_reads else {Kind.AUDIO}
