"""Takes messages out of the send queue, one at a time and in order. Waiting is a due time, never a sleep."""

from contextlib import suppress
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from channels_app.chats import lock_chat
from channels_app.instances import record_connection, refresh_connection
from channels_app.models import ConnectionState, Instance, Lane, Message, Status
from channels_app.outbox import cancel, fail, record_status, wake_sender
from channels_app.providers import provider_for
from channels_app.providers.base import Disconnected, OutcomeUnknown, ProviderError, TryLater
from channels_app.providers.events import Connection
from tenants.hours import quiet_period
from tenants.scope import current_clinic

MAX_ATTEMPTS = 5
FIRST_RETRY = timedelta(seconds=5)
# Longer than the provider calls of one attempt can take. A message still in flight after it lost its worker.
ATTEMPT_LEASE = timedelta(seconds=120)
WAIT_FOR_ECHO = timedelta(seconds=30)
RECHECK_CONNECTION = timedelta(seconds=30)
# Bounds how long one claim holds the number's lock.
CANDIDATES = 20


def send_next(instance_id: int) -> None:
    """Do the next thing that this number's queue needs."""
    with transaction.atomic():
        instances = Instance.objects.select_for_update(of=["self"], no_key=True).select_related("gateway")
        instance = instances.filter(pk=instance_id).first()
        if instance is None or _is_resting(instance):
            return
        message = None if instance.is_down else _claim(instance)
        if instance.is_down:
            _hold_queue(instance)
    if instance.is_down:
        # The gateway does not repeat a webhook that we missed, so ask.
        with suppress(ProviderError):
            refresh_connection(instance)
    elif message is not None:
        if message.status == Status.UNKNOWN:
            _settle(message)
        else:
            _attempt(message)
        if _ready(instance).exists():
            wake_sender(instance)


def _is_resting(instance: Instance) -> bool:
    if instance.next_send_at is None or instance.next_send_at <= timezone.now():
        return False
    if instance.wake_at != instance.next_send_at:
        instance.update(wake_at=instance.next_send_at)
        wake_sender(instance, at=instance.next_send_at)
    return True


def _hold_queue(instance: Instance) -> None:
    now = timezone.now()
    instance.update(next_send_at=now + RECHECK_CONNECTION)
    expired = Message.objects.filter(instance=instance, due_at__isnull=False, expires_at__lte=now)
    for message in expired.select_for_update(no_key=True).order_by("pk"):
        fail(message, _("It expired while the number was disconnected."))


def _ready(instance: Instance) -> QuerySet[Message]:
    """Due messages with nothing ahead of them in their chat."""
    ahead = Message.objects.filter(
        Q(pk__lt=OuterRef("pk"), lane__lte=OuterRef("lane")), chat=OuterRef("chat"), due_at__isnull=False
    )
    due = Message.objects.filter(instance=instance, due_at__lte=timezone.now())
    return due.filter(~Exists(ahead)).order_by("lane", "pk")


def _claim(instance: Instance) -> Message | None:
    """Mark the next message as ours to send or settle. Anything that may no longer go is dealt with on the way."""
    candidates = list(_ready(instance).values_list("pk", "chat_id")[:CANDIDATES])
    for message_id, chat_id in candidates:
        # Takeover and opt-out hold this lock too, so no send begins after either has committed.
        chat = lock_chat(chat_id)
        now = timezone.now()
        message = Message.objects.select_for_update(no_key=True).filter(pk=message_id, due_at__lte=now).first()
        if chat is None or message is None:
            continue
        message.chat, message.instance = chat, instance
        if message.status != Status.QUEUED:
            message.update(status=Status.UNKNOWN, due_at=now + ATTEMPT_LEASE)
            return message
        if _may_go(message, now):
            message.update(
                status=Status.IN_FLIGHT, attempts=message.attempts + 1, due_at=now + ATTEMPT_LEASE, sent_at=now
            )
            return message
    if candidates:
        wake_sender(instance)
    return None


def _may_go(message: Message, now: datetime) -> bool:
    """Check the rules as they stand at this moment. If the answer is no, cancel, fail or postpone the message."""
    initiated = message.lane != Lane.LIVE
    quiet = quiet_period(current_clinic(), now) if initiated and not message.ignores_quiet_hours else None
    if message.withdrawn:
        cancel(message)
    elif initiated and message.chat.contact.opted_out_at:
        cancel(message, _("The contact opted out."))
    elif message.expires_at and message.expires_at <= (quiet[1] if quiet else now):
        fail(message, _("It expired before it could be sent."))
    elif quiet:
        message.update(due_at=quiet[1])
    else:
        return True
    return False


def _attempt(message: Message) -> None:
    chat, provider = message.chat, provider_for(message.instance)
    try:
        if not chat.address:
            chat.update(address=provider.find_address(chat.contact.phone))
            # The look-up took time, so go through the rules again before sending.
            _requeue(message, timedelta(0), spent=False)
            return
        provider_id = provider.send(message, chat.address)
    except Disconnected:
        _requeue(message, timedelta(0), spent=False)
        record_connection(message.instance, Connection(ConnectionState.CLOSED))
    except TryLater as error:
        _requeue(message, FIRST_RETRY * 2 ** (message.attempts - 1), reason=str(error))
    except OutcomeUnknown as error:
        with transaction.atomic():
            if _still_ours(message):
                message.update(status=Status.UNKNOWN, due_at=timezone.now() + WAIT_FOR_ECHO, error=str(error))
    except ProviderError as error:
        _give_up(message, str(error))
    else:
        _record_sent(message, provider_id)


def _settle(message: Message) -> None:
    """No echo came for a send whose outcome is unknown. Send again only if the provider shows that it did not go."""
    try:
        went = provider_for(message.instance).was_sent(message, message.chat.address) if message.chat.address else False
    except ProviderError:
        if message.expires_at and message.expires_at > timezone.now() and message.attempts < MAX_ATTEMPTS:
            with transaction.atomic():
                if _still_ours(message):
                    message.update(attempts=message.attempts + 1, due_at=timezone.now() + WAIT_FOR_ECHO)
            return
        went = None
    if went:
        _record_sent(message, message.provider_id)
    elif went is None:
        _give_up(message, _("The gateway never said whether it was sent. Check on the phone."))
    else:
        _requeue(message, timedelta(0), reason=message.error)


def _still_ours(message: Message) -> bool:
    """Lock the message, and say whether it is as we claimed it: an echo or another worker may have moved it on."""
    claimed = (message.status, message.due_at)
    message.refresh_from_db(
        fields=["status", "due_at", "withdrawn"], from_queryset=Message.objects.select_for_update(no_key=True)
    )
    return (message.status, message.due_at) == claimed


@transaction.atomic
def _record_sent(message: Message, provider_id: str) -> None:
    _still_ours(message)
    if provider_id != message.provider_id:
        # Under an id that we did not choose, an early echo was stored as another system's message.
        Message.objects.filter(instance=message.instance, provider_id=provider_id).delete()
        message.update(provider_id=provider_id)
    record_status(message, Status.SENT)


@transaction.atomic
def _requeue(message: Message, wait: timedelta, *, reason: str = "", spent: bool = True) -> None:
    if not _still_ours(message):
        return
    if message.withdrawn:
        cancel(message)
    elif spent and message.attempts >= MAX_ATTEMPTS:
        fail(message, reason or _("It could not be sent."))
    else:
        due_at, attempts = timezone.now() + wait, message.attempts - (not spent)
        message.update(status=Status.QUEUED, due_at=due_at, attempts=attempts, error=reason, sent_at=None)
        if wait:
            wake_sender(message.instance, at=due_at)


@transaction.atomic
def _give_up(message: Message, reason: str) -> None:
    if _still_ours(message):
        fail(message, reason)
