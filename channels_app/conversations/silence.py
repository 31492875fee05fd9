"""Whether the assistant may speak in a chat, and the ways in which people take a chat from it."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet, prefetch_related_objects
from django.utils import timezone

from channels_app.contacts.addresses import is_listed
from channels_app.conversations.chats import lock_chat, relock
from channels_app.conversations.transfers import WITH_STAFF, request_transfer
from channels_app.inbound.turns_due import schedule_turn
from channels_app.models import Access, AgentHook, Chat, Instance, Lane, Message, Origin, Silence, SilenceReason
from channels_app.outbound.outbox import SendingSuspended, queue_message, withdraw
from channels_app.providers.registry import provider_for
from tenants.attention import open_items, resolve
from tenants.install import is_all_sending_suspended
from tenants.models import AttentionKind, User

# The needs-attention items that a reply from staff resolves.
WAITING_FOR_A_PERSON = [
    AttentionKind.HANDOFF,
    AttentionKind.QUESTION,
    AttentionKind.WAITING,
    AttentionKind.NO_RESPONDER,
    AttentionKind.STALE,
    AttentionKind.AUTO_REPLY,
]
LONGEST_FIRST = F("until").desc(nulls_first=True)
# An annotation for queries of messages. It lets `why_silent` skip its query in the many chats with no silence.
CHAT_HAS_SILENCES = Exists(QuerySet(Silence).filter(chat=OuterRef("chat")))
COMMANDS = {"/pause": "pause", "/pausar": "pause", "/resume": "resume", "/retomar": "resume"}


def running_silences() -> QuerySet[Silence]:
    """The silences in force, the longest first."""
    in_force = Silence.objects.filter(Q(until=None) | Q(until__gt=timezone.now()))
    return in_force.order_by(LONGEST_FIRST, "is_routine")


def why_silent(chat: Chat, *, may_have_silences: bool = True) -> Silence | None:
    """Why the assistant may not speak in this chat, or None if it may. No other code decides this."""
    if reason := _ruled_out(chat, is_all_sending_suspended()):
        return Silence(reason=reason)
    return running_silences().filter(chat=chat).first() if may_have_silences else None


def why_each_is_silent(chats: list[Chat]) -> list[Silence | None]:
    """`why_silent` for a list, in a fixed number of queries."""
    prefetch_related_objects(chats, "contact__aliases")
    longest = {silence.chat_id: silence for silence in running_silences().filter(chat__in=chats).reverse()}
    all_suspended = is_all_sending_suspended()
    reasons = {chat.pk: _ruled_out(chat, all_suspended) for chat in chats}
    return [Silence(reason=reason) if reason else longest.get(pk) for pk, reason in reasons.items()]


def _ruled_out(chat: Chat, all_suspended: bool) -> SilenceReason | None:
    hook, contact = AgentHook.of(chat.instance), chat.contact
    if hook.ignore and is_listed(hook.ignore, contact.phone, *(alias.value for alias in contact.aliases.all())):
        return SilenceReason.IGNORED
    if contact.is_group and not hook.groups_enabled:
        return SilenceReason.GROUP
    if contact.access == Access.REJECTED:
        return SilenceReason.REJECTED
    if not (hook.has_responder and (hook.enabled or chat.assistant_forced_on)):
        return SilenceReason.NO_RESPONDER
    return SilenceReason.SUSPENDED if all_suspended or chat.instance.suspended else None


def staff_hold(chat: Chat) -> bool:
    """Whether a person at the clinic is talking in this chat now."""
    return running_silences().filter(chat=chat, reason=SilenceReason.STAFF).exists()


def command_in(text: str) -> str | None:
    return COMMANDS.get(text.strip().lower())


def silence(chat: Chat, reason: SilenceReason, duration: timedelta | None = None, *, is_routine: bool = False) -> None:
    """Keep the assistant from starting turns in a locked chat. What it has already said still goes out."""
    until = None if duration is None else timezone.now() + duration
    is_handoff = reason in WITH_STAFF and provider_for(chat.instance).transfers
    if is_handoff and not running_silences().filter(chat=chat, reason__in=WITH_STAFF).exists():
        request_transfer(chat)
    # A crisis shares its silence with any handoff before or after it, and that silence is then never routine.
    is_routine = is_routine and not chat.silences.filter(reason=reason, is_routine=False).exists()
    afresh = {"until": until, "is_routine": is_routine, "is_answered": False, "asked_at": None, "due_at": None}
    Silence.objects.update_or_create(chat=chat, reason=reason, defaults=afresh)


@transaction.atomic
def interrupt(chat: Chat, reason: SilenceReason, duration: timedelta | None = None) -> None:
    """Silence the assistant at once: its queued replies are cancelled, and one being written is discarded."""
    relock(chat)
    silence(chat, reason, duration)
    # A crisis text is recalled only by a person's own answer.
    lanes = [Lane.LIVE, Lane.URGENT] if reason == SilenceReason.STAFF else [Lane.LIVE]
    unsaid = chat.messages.filter(origin__in=[Origin.AGENT, Origin.AUTOMATIC], lane__in=lanes)
    withdraw(unsaid.exclude(details__has_key="is_for_staff"))  # an alert is no part of the conversation
    discard_turn(chat)


def recall_ruled_out(instance: Instance) -> None:
    """After a change to the number's hook, cancel the replies queued or under way in the chats that it now silences."""
    queued = Message.objects.filter(instance=instance, due_at__isnull=False, origin=Origin.AGENT, is_private=False)
    busy = {
        *queued.values_list("chat", flat=True),
        *instance.chats.filter(due_at__isnull=False).values_list("pk", flat=True),
    }
    for chat in filter(None, map(lock_chat, sorted(busy))):
        if _ruled_out(chat, all_suspended=False) not in (None, SilenceReason.SUSPENDED):
            withdraw(queued.filter(chat=chat))
            if not chat.messages.filter(awaits_turn=True, is_private=True).exists():  # the staff's own assistant
                discard_turn(chat)


def discard_turn(chat: Chat) -> None:
    if chat.lease_token:
        chat.update(lease_token=None, lease_until=None, attempts=0)
        schedule_turn(chat)  # that turn finds the silence, and shows staff what was left unanswered


def obey_staff_command(chat: Chat, text: str) -> bool:
    """Apply /pause or /resume if that is what staff typed."""
    command = command_in(text)
    if command:
        set_rule(chat, False if command == "pause" else (chat.assistant_forced_on or None))
    return command is not None


def take_over(chat: Chat, *, at: datetime, by: User | None = None) -> None:
    """A person at the clinic wrote in this locked chat, answering what had been written by then."""
    if pause := AgentHook.of(chat.instance).human_pause:
        answered = chat.messages.filter(awaits_turn=True, written_at__lte=at)
        answered.exclude(details__has_key="may_opt_out").update(awaits_turn=False)  # its turn records the opt-out
        interrupt(chat, SilenceReason.STAFF, pause)
    if by and chat.assignee_id is None:
        chat.update(assignee=by)
    if chat.contact.access == Access.NEW:
        chat.contact.update(access=Access.AUTHORIZED)
    note_answer(chat, at=at, by=by)


def note_answer(chat: Chat, *, at: datetime, by: User | None = None) -> None:
    """Settle what waited for a person in a locked chat, now that one has written."""
    # A handoff after an error lapses only if nobody comes.
    if running_silences().filter(chat=chat, reason=SilenceReason.ERROR).exists():
        silence(chat, SilenceReason.HANDOFF, is_routine=True)
    if handoff := chat.silences.filter(is_routine=True).first():
        _mark_answered(chat, handoff)
    if chat.question_answered_at:  # the patient's next words now go to this person anyway
        chat.update(question_answered_at=None)
    open_items(chat).update(due_at=None)
    if not (chat.last_received_at and chat.last_received_at > at):
        resolve(open_items(chat).filter(kind__in=WAITING_FOR_A_PERSON), by=by)


def _mark_answered(chat: Chat, handoff: Silence) -> None:
    was_serving = handoff.until is not None
    if was_serving and not open_items(chat).filter(kind=AttentionKind.HANDOFF).exists():
        handoff.delete()  # staff closed its task meanwhile
        return
    handoff.update(is_answered=True, until=None, due_at=timezone.now())
    if was_serving:
        withdraw(chat.messages.filter(origin=Origin.AGENT, lane=Lane.LIVE))
        discard_turn(chat)


@transaction.atomic
def reply_as_staff(chat: Chat, text: str, *, by: User) -> Message | None:
    """Send a staff member's message from the admin. It takes the chat, as one from the phone does."""
    relock(chat)
    if obey_staff_command(chat, text):
        return None
    if chat.instance.is_suspended():
        raise SendingSuspended
    take_over(chat, at=timezone.now(), by=by)
    return queue_message(chat, text, origin=Origin.HUMAN, author=by)


@transaction.atomic
def resume(chat: Chat) -> None:
    """Give the chat back to the assistant."""
    relock(chat)
    if chat.silences.all().delete()[0]:
        chat.update(resumed_at=timezone.now())
    resolve(open_items(chat).filter(kind__in=[AttentionKind.HANDOFF, AttentionKind.LOOP_GUARD]))


@transaction.atomic
def set_rule(chat: Chat, enabled: bool | None) -> None:
    """Turn the assistant off or on in one chat; None follows the number. Anything but off also ends a pause."""
    if enabled is False:
        interrupt(chat, SilenceReason.EXCLUDED)
    else:
        resume(chat)
    chat.update(assistant_forced_on=bool(enabled))
