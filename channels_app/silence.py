"""Whether the assistant may speak in a chat, and the ways in which people take a chat from it."""

from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from channels_app.chats import relock
from channels_app.models import AgentHook, Chat, Lane, Message, Origin, Silence, SilenceReason
from channels_app.outbox import queue_message, withdraw
from channels_app.turns_due import schedule_turn
from tenants.attention import open_items, resolve
from tenants.models import AttentionKind, User

# A person's answer settles these.
WAITING_FOR_A_PERSON = [AttentionKind.HANDOFF, AttentionKind.WAITING, AttentionKind.NO_RESPONDER, AttentionKind.STALE]


def running_silences() -> QuerySet[Silence]:
    """Those in force, the longest first."""
    in_force = Silence.objects.filter(Q(until=None) | Q(until__gt=timezone.now()))
    return in_force.order_by(F("until").desc(nulls_first=True))


def why_silent(chat: Chat) -> Silence | None:
    """The one place that decides. None means that the assistant answers here."""
    if not AgentHook.of(chat.instance).enabled:
        return Silence(reason=SilenceReason.NO_RESPONDER)
    return running_silences().filter(chat=chat).first()


def silence(chat: Chat, reason: SilenceReason, duration: timedelta | None = None) -> None:
    """Keep the assistant from starting turns in a locked chat. What it has already said still goes out."""
    until = None if duration is None else timezone.now() + duration
    Silence.objects.update_or_create(chat=chat, reason=reason, defaults={"until": until})


@transaction.atomic
def interrupt(chat: Chat, reason: SilenceReason, duration: timedelta | None = None) -> None:
    """Silence the assistant at once: its queued replies are cancelled, and one being written is discarded."""
    relock(chat)
    silence(chat, reason, duration)
    withdraw(chat.messages.filter(origin__in=[Origin.AGENT, Origin.AUTOMATIC], lane=Lane.LIVE))
    if chat.lease_token:
        chat.update(lease_token=None, lease_until=None, attempts=0)
        schedule_turn(chat)  # that turn finds the silence, and shows staff what was left unanswered


def take_over(chat: Chat, *, by: User | None = None) -> None:
    """A person at the clinic wrote in this locked chat."""
    if pause := AgentHook.of(chat.instance).human_pause:
        chat.messages.filter(awaits_turn=True).update(awaits_turn=False)
        interrupt(chat, SilenceReason.STAFF, pause)
    # A handoff after an error lapses only if nobody comes.
    if running_silences().filter(chat=chat, reason=SilenceReason.ERROR).exists():
        silence(chat, SilenceReason.HANDOFF)
    resolve(open_items(chat).filter(kind__in=WAITING_FOR_A_PERSON), by=by)


@transaction.atomic
def reply_as_staff(chat: Chat, text: str, *, by: User) -> Message:
    """Send a staff member's message from the admin. It takes the chat, as one from the phone does."""
    relock(chat)
    take_over(chat, by=by)
    return queue_message(chat, text, origin=Origin.HUMAN, author=by)


@transaction.atomic
def resume(chat: Chat) -> None:
    """Give the chat back to the assistant."""
    relock(chat)
    chat.silences.all().delete()
