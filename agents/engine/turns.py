"""The turn engine: take the chat's lease, let a responder decide, and apply that in one transaction."""

import logging
import time
import uuid
from contextlib import ExitStack, suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext_lazy as _

from agents.engine import beside_staff
from agents.engine.outcomes import Apologise
from agents.engine.pauses import wait_until
from agents.engine.screening import screen
from agents.engine.state import Failure, Outcome, TooEarly, Turn
from agents.media.holding import holds_back
from agents.models import AgentCall
from agents.outside import responder as outside
from agents.staff import responder as staff
from channels_app.conversations.chats import lock_chat, relock
from channels_app.conversations.silence import CHAT_HAS_SILENCES
from channels_app.inbound.turns_due import schedule_turn
from channels_app.models import AgentHook, Chat, Message
from channels_app.outbound.outbox import SEND_TASK
from channels_app.providers.base import ProviderError
from channels_app.providers.registry import provider_for
from common.logs import note, tracing
from common.round_trips import with_round_trips
from common.wakeups import followed_by, wake
from tenants.attention import ask_for_attention
from tenants.models import AttentionKind
from tenants.models.compiled import compiled
from tenants.scope import current_clinic
from tenants.work.holders import this_process

logger = logging.getLogger(__name__)

# Celery's thread pool has no time limits, so the lease must outlast the responder's own deadline.
LEASE = timedelta(seconds=90)
MAX_ATTEMPTS = 3
RETRY = timedelta(seconds=2)
SUSPICIOUSLY_LATE = timedelta(seconds=10)
# A turn reads at most this many messages: the newest of the burst.
BURST_LIMIT = 50
INTERNAL_ERROR = _("An internal error stopped the answer.")


def take_turn(chat_id: int) -> None:
    try:
        _take_turn(chat_id)
    except TooEarly:
        with transaction.atomic():
            if (chat := lock_chat(chat_id)) and chat.due_at:
                schedule_turn(chat)


def _take_turn(chat_id: int) -> None:
    with ExitStack() as context:
        with transaction.atomic():
            chat = lock_chat(chat_id)
            # Screening normally shares the claim's transaction. After a failed attempt it runs in its own, so that a
            # crash in screening cannot roll back the count of attempts.
            screens_apart = chat is not None and _may_have_failed(chat)
            turn = _claim(chat) if chat else None
            if turn is None:
                return
            context.enter_context(translation.override(_language_of(turn)))
            context.enter_context(tracing(turn.newest.trace_id))
            if screens_apart:  # that screening could not be undone
                turn.require_whole_pause()
            elif not _passes_screening(turn):
                turn.require_whole_pause()
                return
        try:
            if not screens_apart or _passes_screening_apart(turn):
                outcome = _decide(turn)
                wait_until(turn.quiet_at)
                with followed_by(SEND_TASK):
                    _finish(turn, outcome)
        except Exception:
            logger.exception("The turn of chat %s failed", chat_id)
            _retry_later(turn)


def _language_of(turn: Turn) -> str:
    """Staff are answered in one of the admin's languages, whichever the clinic offers to patients."""
    contact = turn.chat.contact
    if not turn.newest.is_private:
        return contact.spoken_language
    return contact.language if contact.language in dict(settings.LANGUAGES) else current_clinic().language


def _may_have_failed(chat: Chat) -> bool:
    return bool(chat.attempts or (chat.due_at and timezone.now() - chat.due_at > SUSPICIOUSLY_LATE))


@compiled
def _unanswered(chat_id: int) -> QuerySet[Message]:
    waiting = Message.objects.filter(chat=chat_id, awaits_turn=True).select_related("media")
    return waiting.annotate(has_silences=CHAT_HAS_SILENCES).order_by("-pk")


@compiled
def _unanswered_up_to(chat_id: int, message_id: int) -> QuerySet[Message]:
    return Message.objects.filter(chat=chat_id, awaits_turn=True, pk__lte=message_id)


def _claim(chat: Chat) -> Turn | None:
    now = timezone.now()
    if chat.due_at is None or chat.due_at > now:
        return None
    waiting: list[Any] = _unanswered(chat.pk).at_most(BURST_LIMIT)[::-1]
    # Attempts are counted here, so that a message which kills its worker, or even the apology, ends with a person.
    if waiting and chat.attempts > MAX_ATTEMPTS:
        ask_for_attention(AttentionKind.ASSISTANT_FAILED, chat, INTERNAL_ERROR)
        chat.messages.filter(awaits_turn=True).update(awaits_turn=False)
    if not waiting or chat.attempts > MAX_ATTEMPTS:
        _release(chat, has_more=False)
        return None
    if holds_back(chat, waiting):
        return None
    hook = AgentHook.of(chat.instance)
    until = now + LEASE + (hook.timeout if hook.is_outside else timedelta(0))
    lease = {"lease_token": uuid.uuid4(), "lease_until": until, "held_by": this_process()}
    chat.update_compiled(**lease, due_at=until, waiting_since=None, attempts=chat.attempts + 1)
    return Turn(chat, waiting, may_have_silences=waiting[0].has_silences)


def _passes_screening(turn: Turn) -> bool:
    if staff.screen(turn) if turn.newest.is_private else screen(turn):
        return True
    _settle(turn)
    return False


@transaction.atomic
def _passes_screening_apart(turn: Turn) -> bool:
    turn.may_have_silences = True  # the chat was unlocked since the claim
    return _holds_lease(turn) and _passes_screening(turn)


def _decide(turn: Turn) -> Outcome:
    is_staffs = turn.newest.is_private
    is_outside = turn.hook.is_outside and not is_staffs
    if is_outside and turn.chat.attempts > 1:  # the agent may have acted on the first call
        return Failure("internal", INTERNAL_ERROR)
    if turn.chat.attempts > MAX_ATTEMPTS:
        return (staff.apologise if is_staffs else Apologise)(INTERNAL_ERROR, "internal")
    if turn.handoff is None and not turn.is_for_assignee:  # or there may be no answer to follow it
        _show_typing(turn.chat)
    started = time.monotonic()
    outcome = (staff if is_staffs else outside if is_outside else beside_staff).respond(turn)
    turn.call.duration_ms = round((time.monotonic() - started) * 1000)
    return outcome


def _show_typing(chat: Chat) -> None:
    if chat.instance.typing_simulation and not chat.instance.is_down:
        with suppress(ProviderError):
            provider_for(chat.instance).show_typing(chat.address)


@with_round_trips
@transaction.atomic
def _finish(turn: Turn, outcome: Outcome) -> None:
    if not _holds_lease(turn):
        if Chat.objects.filter(pk=turn.chat.pk).exists():
            turn.log(AgentCall.Status.DISCARDED, "interrupted")
            turn.call.save()
    elif (turn.is_early or turn.needs_whole_burst) and _burst_changed(turn):
        _release(turn.chat, has_more=True)  # "sim", then "não, espera": read them together
    else:
        with turn.chat.updating_once():
            outcome(turn)
            _settle(turn)


def _holds_lease(turn: Turn) -> bool:
    """Lock the chat and check that the lease is still ours. A takeover, or a worker that thought us dead, ends it."""
    try:
        relock(turn.chat)
    except Chat.DoesNotExist:  # the chat was merged into another
        return False
    return turn.chat.lease_token == turn.lease_token


@compiled
def _unanswered_texts(chat_id: int) -> QuerySet[Message, tuple[int, str]]:
    return Message.objects.filter(chat=chat_id, awaits_turn=True).values_list("pk", "text")


def _burst_changed(turn: Turn) -> bool:
    waiting = dict(_unanswered_texts(turn.chat.pk))
    was_amended = any(waiting.get(message.pk) != message.text for message in turn.burst)
    return was_amended or max(waiting) > turn.newest.pk


def _settle(turn: Turn) -> None:
    turn.call.insert_compiled()
    note("turn.ended", chat=turn.chat.pk, status=turn.call.status, reason=turn.call.reason, ms=turn.call.duration_ms)
    _unanswered_up_to(turn.chat.pk, turn.newest.pk).update(awaits_turn=False)
    _release(turn.chat, has_more=turn.chat.waiting_since is not None)


def _release(chat: Chat, *, has_more: bool) -> None:
    chat.update(lease_token=None, lease_until=None, due_at=None, waiting_since=None, held_since=None, attempts=0)
    if has_more:
        schedule_turn(chat)


@transaction.atomic
def _retry_later(turn: Turn) -> None:
    chat = turn.chat
    if _holds_lease(turn):
        chat.update(lease_token=None, lease_until=None, due_at=timezone.now() + RETRY * chat.attempts)
        wake(settings.TURN_TASK, chat.clinic_id, chat.pk, at=chat.due_at)
