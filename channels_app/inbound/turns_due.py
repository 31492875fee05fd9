"""When a chat's next turn starts."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from channels_app.models import Chat
from common.wakeups import wake

# Someone who never stops typing still gets an answer after this many debounce periods.
LONGEST_WAIT_IN_DEBOUNCES = 6


def schedule_turn(chat: Chat, *, at_least: timedelta = timedelta(0)) -> None:
    """Make a locked chat due once its contact pauses or, if a turn is under way, once that has ended."""
    now = timezone.now()
    since = chat.waiting_since or now
    if chat.lease_until and chat.lease_until > now:
        chat.update(waiting_since=since)
        return
    debounce = max(timedelta(milliseconds=chat.instance.debounce_ms), at_least)
    chat.update(waiting_since=since, due_at=min(now + debounce, since + debounce * LONGEST_WAIT_IN_DEBOUNCES))
    wake(settings.TURN_TASK, chat.clinic_id, chat.pk, at=chat.due_at if debounce else None)
