"""Takes messages out of the send queue, one at a time and in order. Waiting is a due time, never a sleep."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from channels_app.conversations.chats import locked_chats
from channels_app.instances.connection import poll_connection
from channels_app.models import Chat, Instance, Lane, Message, Status
from channels_app.outbound.delivery import attempt, settle
from channels_app.outbound.outbox import EXPIRED, cancel, fail, fall_back, wake_sender
from channels_app.outbound.routes import sms_instance, stand_in_for
from channels_app.outbound.send_rules import (
    INITIATED,
    OVER_RAMP,
    REPLY_TAKES,
    count_send,
    count_toward_ramp,
    held_until,
    is_over_ramp,
    lacks_consent,
    reply_is_coming,
)
from channels_app.providers.base import Disconnected
from common.conditions import only_checked
from common.locks import lock_rows
from common.logs import note, tracing
from tenants.models.compiled import CompiledQuery, compiled
from tenants.scope import current_clinic
from tenants.work.holders import this_process

# The lease outlasts the provider calls of one attempt, so a message still in flight after it has lost its worker.
ATTEMPT_LEASE = timedelta(seconds=150)
RECHECK_CONNECTION = timedelta(seconds=30)
# How many messages one claim looks at, which bounds how long it holds the number's lock.
CANDIDATES = 20
_in_its_chat: QuerySet[Message] = QuerySet(Message).filter(chat=OuterRef("chat"), due_at__isnull=False)
_ahead = _in_its_chat.filter(only_checked(Q(pk__lt=OuterRef("pk"), lane__lte=OuterRef("lane"))))
# The queue is nearly always empty. Left to choose, PostgreSQL plans to read it all, and still does once it is long.
FIRST_IN_ITS_CHAT = only_checked(~Q(Exists(_ahead)))


def send_next(instance_id: int) -> None:
    """Do the next thing that this number's queue needs."""
    with transaction.atomic():
        # Every worker takes this lock to claim a message, which is what makes the pace hold across them.
        instance = _locked_instance(instance_id).first()
        if instance is None:
            return
        if _rests_until(instance):
            _wake_for_next(instance)
            return
        message = None if instance.is_down or instance.is_suspended(urgent=True) else _claim(instance)
        if message is None and (instance.is_down or instance.is_suspended()):
            _hold_queue(instance)
    if instance.is_down and not (instance.awaits_reconnecting or instance.is_retired):
        poll_connection(instance)  # the gateway does not repeat a webhook that we missed, so ask
    elif message is not None:
        with tracing(message.trace_id):
            (settle if message.status == Status.UNKNOWN else attempt)(message)
            note("send.attempted", message=message.pk, status=message.status, error=message.error_code)
        _wake_for_next(instance)


def _rests_until(instance: Instance) -> datetime | None:
    return instance.next_send_at if instance.next_send_at and instance.next_send_at > timezone.now() else None


def _wake_for_next(instance: Instance) -> None:
    """Wake the sender for the next message.

    While the number rests, one timer serves its whole queue; another is set only for a more urgent lane.
    """
    following, at = _ready(instance).first(), _rests_until(instance)
    if following is None:
        return
    _message_id, _chat_id, lane = following
    if at is None or _with_no_timer(instance.pk, at, lane).update(wake_at=at, wake_lane=lane):
        wake_sender(instance, at, lane=lane)


@compiled
def _with_no_timer(instance_id: int, at: datetime, lane: int) -> QuerySet[Instance]:
    return Instance.objects.filter(pk=instance_id).exclude(wake_at=at, wake_lane__lte=lane)


def _hold_queue(instance: Instance) -> None:
    now = timezone.now()
    if instance.is_down:
        instance.update(next_send_at=now + RECHECK_CONNECTION)
    queue = Message.objects.filter(instance=instance, due_at__isnull=False)
    expired = Q(expires_at__lte=now)
    waiting = Q(due_at__lte=now, status=Status.QUEUED)
    has_a_way_round = instance.is_long_down and (stand_in_for(instance) or (not instance.is_sms and sms_instance()))
    touched = queue if instance.is_retired else queue.filter(expired | waiting if has_a_way_round else expired)
    chat_ids = lock_rows(Chat.objects.filter(pk__in=touched.values("chat")))
    locked = queue.filter(chat__in=chat_ids).select_for_update(no_key=True).order_by("pk")
    if instance.is_retired:
        for message in locked.filter(status=Status.QUEUED):
            fail(message, _("The number was retired."), Disconnected.code)
    for message in locked.filter(expired):
        fail(message, _("It expired while the number was disconnected or suspended."), EXPIRED)
    if has_a_way_round:
        for message in locked.filter(waiting):
            fall_back(message, _("The number was disconnected."), Disconnected.code)


def _ready(instance: Instance) -> CompiledQuery[tuple[int, int, int]]:
    # What the clinic initiates waits for an outage's backlog, which may hold an opt-out.
    last_lane = Lane.LIVE if instance.is_behind else Lane.SPARE
    # A suspended clinic still sends the answer to a crisis, and its alert.
    return _due(instance.pk, timezone.now(), int(Lane.URGENT if current_clinic().suspended else last_lane))


@compiled
def _due(instance_id: int, now: datetime, last_lane: int) -> QuerySet[Message, tuple[int, int, int]]:
    due = Message.objects.filter(FIRST_IN_ITS_CHAT, instance=instance_id, due_at__lte=now, lane__lte=last_lane)
    return due.order_by("lane", "pk").values_list("pk", "chat_id", "lane")


@compiled
def _locked_instance(instance_id: int) -> QuerySet[Instance]:
    instances = Instance.objects.select_for_update(of=["self"], no_key=True).select_related("gateway")
    return instances.defer("caught_up_ids").filter(pk=instance_id)


@compiled
def _locked_chat(chat_id: int) -> QuerySet[Chat]:
    return locked_chats().filter(pk=chat_id)


@compiled
def _locked_if_due(message_id: int, now: datetime) -> QuerySet[Message]:
    return Message.objects.select_for_update(no_key=True).filter(only_checked(Q(due_at__lte=now)), pk=message_id)


def _claim(instance: Instance) -> Message | None:
    """Mark the next message as ours to send or settle. Anything that may no longer go is dealt with on the way."""
    candidates = _ready(instance).at_most(CANDIDATES)
    for message_id, chat_id, lane in candidates:
        if lane in INITIATED and reply_is_coming(instance, besides=chat_id):
            wake_sender(instance, timezone.now() + REPLY_TAKES, lane=lane)
            return None
        # Takeover and opt-out hold this lock too, so no send begins after either has committed.
        chat = _locked_chat(chat_id).first()
        now = timezone.now()
        message = _locked_if_due(message_id, now).first()
        if chat is None or message is None:
            continue
        message.chat, message.instance = chat, instance
        lease = {"attempts": message.attempts + 1, "due_at": now + ATTEMPT_LEASE, "held_by": this_process()}
        if message.status != Status.QUEUED:
            message.update(status=Status.UNKNOWN, **lease)
            return message
        if _may_go(message, now):
            sent_at = now if chat.address and not message.typing_ms else None
            message.update_compiled(status=Status.IN_FLIGHT, sent_at=sent_at, **lease)
            if sent_at:
                count_send(instance, now)
                count_toward_ramp(message)
            elif chat.address and instance.min_interval_ms:
                instance.update_compiled(next_send_at=now + timedelta(milliseconds=message.typing_ms))
            return message
    if candidates:
        _wake_for_next(instance)
    return None


def _may_go(message: Message, now: datetime) -> bool:
    """Check the rules as they stand at this moment. If the answer is no, cancel, fail or postpone the message."""
    hold = held_until(message, now)
    if message.withdrawn:
        cancel(message)
    elif lacks_consent(message):
        cancel(message, _("The contact opted out."))
    elif message.lane == Lane.SPARE and (reason := import_string(settings.SPARE_CHECK)(message)):
        cancel(message, reason)
    elif message.expires_at and message.expires_at <= (hold if hold and message.lane == Lane.REMINDER else now):
        # A reminder that cannot go in time fails now, while there is still time to call the patient.
        is_ramp = hold and is_over_ramp(message, now)
        fail(message, OVER_RAMP if is_ramp else _("It expired before it could be sent."), EXPIRED)
    elif hold:
        message.update(due_at=min(hold, message.expires_at or hold))
    else:
        return True
    return False
