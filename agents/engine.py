"""The turn engine: take the chat's lease, let a responder decide, and apply that in one transaction."""

import logging
import uuid
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext_lazy as _

from agents import builtin
from agents.screening import screen
from agents.speech import Apologise, Speak
from agents.turn import Outcome, Turn
from channels_app.chats import lock_chat, relock
from channels_app.models import Chat, Message
from channels_app.providers import provider_for
from channels_app.providers.base import ProviderError
from channels_app.turns_due import schedule_turn
from common.wakeups import wake
from scheduling.wording import language_of
from tenants.attention import ask_for_attention
from tenants.models import AttentionKind

logger = logging.getLogger(__name__)

# Celery's thread pool has no time limits, so this must outlast the responder's own deadline.
LEASE = timedelta(seconds=90)
MAX_ATTEMPTS = 3
RETRY = timedelta(seconds=2)
# Of a longer burst, only the end is read.
BURST_LIMIT = 50
INTERNAL_ERROR = _("An internal error stopped the answer.")


def take_turn(chat_id: int) -> None:
    turn = _claim(chat_id)
    if turn is None:
        return
    token = turn.chat.lease_token
    with translation.override(language_of(turn.chat.contact)):
        try:
            if turn.chat.attempts > MAX_ATTEMPTS:
                _finish(turn, token, Apologise(INTERNAL_ERROR))
            elif _passes_screening(turn, token):
                _show_typing(turn.chat)
                _finish(turn, token, builtin.respond(turn))
        except Exception:
            logger.exception("The turn of chat %s failed", chat_id)
            _retry_later(turn.chat, token)


@transaction.atomic
def _claim(chat_id: int) -> Turn | None:
    chat, now = lock_chat(chat_id), timezone.now()
    if chat is None or chat.due_at is None or chat.due_at > now:
        return None
    burst = list(chat.messages.filter(awaits_turn=True).order_by("-pk")[:BURST_LIMIT])[::-1]
    if not burst:
        _release(chat)
        return None
    turn = Turn(chat, burst)
    # Attempts are counted here, so that a message which kills its worker still ends with a person.
    if chat.attempts > MAX_ATTEMPTS:
        ask_for_attention(AttentionKind.ASSISTANT_FAILED, chat, INTERNAL_ERROR)
        _consume(turn)
        return None
    chat.update(lease_token=uuid.uuid4(), lease_until=now + LEASE, due_at=now + LEASE, attempts=chat.attempts + 1)
    return turn


@transaction.atomic
def _passes_screening(turn: Turn, token: uuid.UUID | None) -> bool:
    if not _holds_lease(turn.chat, token):
        return False
    if screen(turn):
        return True
    _consume(turn)
    return False


def _show_typing(chat: Chat) -> None:
    if not chat.instance.is_down:
        with suppress(ProviderError):
            provider_for(chat.instance).show_typing(chat.address)


@transaction.atomic
def _finish(turn: Turn, token: uuid.UUID | None, outcome: Outcome) -> None:
    if not _holds_lease(turn.chat, token):
        return
    if isinstance(outcome, Speak) and outcome.changes_the_calendar and _burst_changed(turn):
        _release(turn.chat)  # "sim", then "não, espera": read them together
        return
    outcome(turn)
    _consume(turn)


def _holds_lease(chat: Chat, token: uuid.UUID | None) -> bool:
    """Lock the chat and check our token. A takeover, or a worker that thought us dead, has changed it."""
    try:
        relock(chat)
    except Chat.DoesNotExist:  # merged into another
        return False
    return chat.lease_token == token


def _burst_changed(turn: Turn) -> bool:
    waiting = Message.objects.filter(chat=turn.chat, awaits_turn=True, pk__gte=turn.burst[0].pk).order_by("pk")
    return list(waiting.values_list("pk", "text")) != [(message.pk, message.text) for message in turn.burst]


def _consume(turn: Turn) -> None:
    turn.chat.messages.filter(awaits_turn=True, pk__lte=turn.burst[-1].pk).update(awaits_turn=False)
    _release(turn.chat)


def _release(chat: Chat) -> None:
    chat.update(lease_token=None, lease_until=None, due_at=None, waiting_since=None, attempts=0)
    if chat.messages.filter(awaits_turn=True).exists():
        schedule_turn(chat)


@transaction.atomic
def _retry_later(chat: Chat, token: uuid.UUID | None) -> None:
    if _holds_lease(chat, token):
        chat.update(lease_token=None, lease_until=None, due_at=timezone.now() + RETRY * chat.attempts)
        wake(settings.TURN_TASK, chat.clinic_id, chat.pk, at=chat.due_at)
