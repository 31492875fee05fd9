"""When a chat's next turn starts."""

import logging
import random
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import DatabaseError
from django.utils import timezone
from django.utils.module_loading import import_string

from channels_app.models import Chat, Message
from common.wakeups import wake

logger = logging.getLogger(__name__)

# Someone who never stops typing still gets an answer after this many debounce periods.
LONGEST_WAIT_IN_DEBOUNCES = 6
NONE = timedelta(0)
# What a flooded number refused is fetched in batches. Their turns, all at one moment, would hold up other clinics'.
FETCHED_AFTER, FLOOD_SPREAD = timedelta(seconds=5), timedelta(seconds=10)


@dataclass(frozen=True)
class Pause:
    """How long to wait for more from the contact. The turn may start `head_start` before that is over."""

    length: timedelta
    head_start: timedelta = NONE


def await_turn(chat: Chat, message: Message) -> None:
    """A locked chat's contact has written `message`: give them the time to go on, and then answer."""
    pause = _pause_after(chat, message) if chat.instance.adapts_debounce else Pause(chat.instance.debounce)
    chat.update(quiet_at=timezone.now() + pause.length)
    is_fetched = timezone.now() - message.written_at > FETCHED_AFTER and chat.instance.unread_since is not None
    spread = FLOOD_SPREAD * random.random() if is_fetched else NONE
    schedule_turn(chat, at_least=spread, head_start=pause.head_start)


def _pause_after(chat: Chat, message: Message) -> Pause:
    try:
        return import_string(settings.PAUSE_AFTER)(chat, message)
    except DatabaseError:
        raise
    except Exception:  # the message must be stored all the same, and its turn tells staff if it fails too
        logger.exception("Judging the pause after message %s failed", message.pk)
        return Pause(chat.instance.debounce)


def schedule_turn(chat: Chat, *, at_least: timedelta = NONE, head_start: timedelta = NONE) -> None:
    """Make a locked chat due once its contact pauses or, if a turn is under way, once that has ended."""
    now, debounce = timezone.now(), chat.instance.debounce
    since = chat.waiting_since or now
    if chat.lease_until and chat.lease_until > now:
        chat.update(waiting_since=since)
        return
    quiet_at = (chat.quiet_at or now) if chat.instance.adapts_debounce else now + debounce
    quiet_at = min(max(quiet_at, now + at_least), since + max(debounce, at_least) * LONGEST_WAIT_IN_DEBOUNCES)
    due_at = quiet_at - head_start
    chat.update(waiting_since=since, quiet_at=quiet_at, due_at=due_at)
    wake(settings.TURN_TASK, chat.clinic_id, chat.pk, at=due_at if due_at > now else None)
