"""One attempt at a claimed message, and settling an attempt whose outcome is unknown."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from ulid import ULID

from channels_app.contacts.consent import opt_out
from channels_app.conversations.chats import lock_chat_of
from channels_app.conversations.payloads import may_be_announced
from channels_app.instances.connection import poll_connection, record_failure
from channels_app.models import ConsentSource, Instance, Message, Status
from channels_app.outbound.approved_templates import template_for
from channels_app.outbound.outbox import OUT_OF_THE_QUEUE, UNSETTLED, cancel, fail, record_status, wake_sender
from channels_app.providers.base import (
    Disconnected,
    OptedOut,
    OutcomeUnknown,
    Provider,
    ProviderError,
    TryLater,
    WindowClosed,
)
from channels_app.providers.registry import provider_for
from common import http
from common.conditions import only_checked
from common.errors import Refusal
from tenants.models.compiled import compiled

MAX_ATTEMPTS = 5
FIRST_RETRY = timedelta(seconds=5)
WAIT_FOR_ECHO = timedelta(seconds=30)
LEASE_MARGIN = timedelta(seconds=30)
ON_ITS_WAY = (Status.IN_FLIGHT, Status.UNKNOWN, Status.SENT)
PROGRESS_COLUMNS = ["status", "due_at", "withdrawn", "error_code", "provider_id"]


def attempt(message: Message) -> None:
    chat, provider = message.chat, provider_for(message.instance)
    try:
        if not chat.address:
            chat.update(address=provider.find_address(chat.contact.phone))
            # The look-up took time, so go through the rules again before sending.
            _requeue(message, timedelta(0), spent=False)
            return
        if message.typing_ms:
            _type_first(message)
            return
        # Start no request near the lease's end: if this worker was frozen, another may be sending the message.
        with http.starting_by((message.due_at or timezone.now()) - LEASE_MARGIN):
            provider_id = _send(provider, message)
    except Disconnected as error:
        _requeue(message, timedelta(0), spent=False)
        record_failure(message.instance, error)
    except TryLater as error:
        if _is_an_outage(message.instance):
            _requeue(message, timedelta(0), spent=False)
        else:
            _requeue(message, FIRST_RETRY * 2 ** (message.attempts - 1), reason=str(error))
    except OutcomeUnknown as error:
        _await_echo(message, error=str(error))
        poll_connection(message.instance)  # if the provider hangs, the rest of the queue must not follow this message
    except ProviderError as error:
        _give_up(message, str(error), error.code)
        if isinstance(error, OptedOut):
            opt_out(chat.contact, ConsentSource.CARRIER)
    else:
        if not _record_plainly_sent(message, provider_id):
            _record_sent(message, provider_id)
        _rest_after(message.instance)


def _is_an_outage(instance: Instance) -> bool:
    """After a failed call: whether the whole number is down, which is no fault of one message."""
    poll_connection(instance)
    return instance.is_down


def _send(provider: Provider, message: Message) -> str:
    """Send as text or template, by the 24-hour window as it is now: it may have changed since queueing."""
    chat = message.chat
    template = template_for(message) if provider.sends_templates else None
    is_warm = chat.is_warm and not (template and "window_closed" in message.details)
    if is_warm or not (template or provider.has_window):
        try:
            return provider.send(message, chat.address)
        except WindowClosed:  # the provider saw the window close before we did
            if template is None:
                raise
    if template is None:
        raise WindowClosed(
            _("This person has not written in the last 24 hours, and this message has no WhatsApp template.")
        )
    message.update(details={**message.details, "template": template.name})
    return provider.send_template(message, chat.address, template)


@compiled
def _resting_less(instance_id: int, until: datetime) -> QuerySet[Instance]:
    return Instance.objects.filter(pk=instance_id, next_send_at__lt=until)


def _rest_after(instance: Instance) -> None:
    """Restart the number's minimum interval now that the send is over, so that a slow send cannot shorten it."""
    rested = timezone.now() + timedelta(milliseconds=instance.min_interval_ms)
    if instance.min_interval_ms and instance.next_send_at and instance.next_send_at < rested:
        _resting_less(instance.pk, rested).update(next_send_at=rested)
        instance.next_send_at = rested


def _type_first(message: Message) -> None:
    with suppress(ProviderError):
        provider_for(message.instance).show_typing(message.chat.address)
    wait = timedelta(milliseconds=message.typing_ms)
    message.update_compiled(typing_ms=0)
    _requeue(message, wait, spent=False)


def settle(message: Message) -> None:
    """No echo came for a send whose outcome is unknown. Send again only if the provider shows that it did not go."""
    try:
        provider_id = _sent_as(message)
    except ProviderError:
        _await_echo(message, attempts=message.attempts - _is_an_outage(message.instance))
        return
    if provider_id:
        _record_sent(message, provider_id)
    elif provider_id is None:
        _give_up(message, _("The provider never said whether it was sent. Check on the phone."), UNSETTLED)
    else:
        message.attempts -= 1  # a check that got its answer is not held against the message
        _requeue(message, timedelta(0), reason=message.error)


def _sent_as(message: Message) -> str | None:
    """Each check counts as an attempt when it is claimed, so one that fails in any way is not repeated for ever."""
    if message.attempts > MAX_ATTEMPTS + 1:  # the last send still gets one check
        return None
    return provider_for(message.instance).sent_as(message, message.chat.address) if message.sent_at else ""


def retry_after_refusal(message: Message, error: Refusal | None) -> bool:
    """The provider took a locked message and then refused it. Queue it again if the same refusal at once would have."""
    if message.status not in ON_ITS_WAY or message.withdrawn or message.expires_at is None:
        return False
    changes: dict[str, Any]
    if isinstance(error, Disconnected):
        wait, changes = timedelta(0), {"attempts": max(message.attempts - 1, 0)}
    elif isinstance(error, TryLater) and message.attempts < MAX_ATTEMPTS:
        wait, changes = FIRST_RETRY * 2 ** max(message.attempts - 1, 0), {}
    elif isinstance(error, WindowClosed) and "template" not in message.details and template_for(message):
        wait, changes = timedelta(0), {"details": {**message.details, "window_closed": True}}
    else:
        return False
    # Under a new id, so that repeats of the old attempt's statuses find nothing.
    afresh = {"provider_id": str(ULID()), "sent_at": None, "due_at": timezone.now() + wait}
    message.update(status=Status.QUEUED, error=str(error)[:300], **afresh, **changes)
    wake_sender(message.instance, at=message.due_at, lane=message.lane)
    return True


def _still_ours(message: Message) -> bool:
    """Lock the message, and say whether it is as we claimed it: an echo or another worker may have moved it on."""
    claimed = (message.status, message.due_at)
    lock_chat_of(message.pk)
    values = _locked_progress(message.pk).first()
    if values is None:
        raise Message.DoesNotExist
    vars(message).update(zip(PROGRESS_COLUMNS, values, strict=True))
    return (message.status, message.due_at) == claimed


@compiled
def _locked_progress(message_id: int) -> QuerySet[Message, tuple[Any, ...]]:
    return Message.objects.select_for_update(no_key=True).filter(pk=message_id).values_list(*PROGRESS_COLUMNS)


@compiled
def _in_flight(message_id: int, due_at: datetime | None) -> QuerySet[Message]:
    return Message.objects.filter(only_checked(Q(due_at=due_at)), pk=message_id, status=Status.IN_FLIGHT)


def _record_plainly_sent(message: Message, provider_id: str) -> bool:
    """Mark the message sent in one statement, if it is unchanged since its claim and no webhook wants the event."""
    if provider_id != message.provider_id or may_be_announced(message):
        return False
    as_claimed = _in_flight(message.pk, message.due_at)
    if is_recorded := bool(as_claimed.update(status=Status.SENT, **OUT_OF_THE_QUEUE, updated_at=timezone.now())):
        message.status = Status.SENT
    return is_recorded


@transaction.atomic
def _record_sent(message: Message, provider_id: str) -> None:
    sent_as = message.provider_id
    _still_ours(message)
    if message.provider_id not in (sent_as, provider_id):
        return  # its failure was reported before the call returned, and it is queued again under a new id
    if provider_id != message.provider_id:
        # Under an id that we did not choose, an early echo may have been stored as another system's message.
        Message.objects.filter(instance=message.instance, provider_id=provider_id).exclude(pk=message.pk).delete()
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
        message.update_compiled(status=Status.QUEUED, due_at=due_at, attempts=attempts, error=reason, sent_at=None)
        if wait:
            wake_sender(message.instance, at=due_at, lane=message.lane)


@transaction.atomic
def _await_echo(message: Message, **changes: Any) -> None:
    """Nobody holds it meanwhile, so the death of this process does not cut the wait short."""
    if _still_ours(message):
        message.update(status=Status.UNKNOWN, due_at=timezone.now() + WAIT_FOR_ECHO, held_by=None, **changes)


@transaction.atomic
def _give_up(message: Message, reason: str, code: str) -> None:
    if _still_ours(message):
        fail(message, reason, code)
