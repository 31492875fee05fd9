"""What patients wrote while we could not hear. Until it is read, no notice goes and no deadline runs out."""

from datetime import datetime, timedelta
from enum import IntEnum

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from channels_app.models import Chat, ConnectionState, Contact, Instance, Message
from channels_app.models.traits import providers_with
from common.wakeups import wake
from tenants.attention import items_about
from tenants.models import Install
from tenants.scope import all_clinics

# A heartbeat that is this old means that nothing was running.
DOWNTIME = timedelta(minutes=2)
# The longest wait for a backlog. A provider whose history we cannot read has this long to repeat its webhooks.
BACKLOG_WAIT = timedelta(minutes=5)
# A catch-up and the turn that follows it usually take less than this.
READ_BY = timedelta(seconds=10)


class Reading(IntEnum):
    """How much we know of what someone wrote before a deadline."""

    DONE = 0
    # Some of it may be lost, or lies with staff. Only a person can tell.
    IN_DOUBT = 1
    UNDER_WAY = 2


def note_downtime() -> None:
    """If the install has just come back, every number has a backlog. Call this before waking any timed work."""
    stalled = Install.objects.filter(heartbeat_at__lt=timezone.now() - DOWNTIME)
    if stalled.exists():
        with transaction.atomic(), all_clinics():
            if stalled.update(heartbeat_at=timezone.now()):
                _await_backlog(_checked())


def note_start() -> None:
    """However brief the stop, a webhook may have been missed: check every number before writing to anyone."""
    note_downtime()
    with all_clinics():
        _checked().update(due_at=timezone.now())
        _await_backlog(_checked().filter(provider__in=providers_with(can_catch_up=True)))


def _checked() -> QuerySet[Instance]:
    return Instance.objects.filter(due_at__isnull=False)


def _await_backlog(instances: QuerySet[Instance]) -> None:
    instances.update(due_at=timezone.now(), behind_until=timezone.now() + BACKLOG_WAIT)


def reading_of(contact: Contact, since: datetime, until: datetime) -> Reading:
    """Whether all that the contact wrote in that time has been read. It starts a catch-up where one would tell.

    Call it with no lock held, since it may write to a number's row.
    """
    chats = list(contact.chats.filter(instance__provider__in=providers_with(sends_messages=True)))
    instances = _checked().filter(chats__in=chats)
    of_numbers = max((_reading_on(instance, since, until) for instance in instances), default=Reading.DONE)
    if Message.objects.filter(chat__in=chats, awaits_turn=True, created_at__gt=timezone.now() - BACKLOG_WAIT).exists():
        return Reading.UNDER_WAY
    wrote = [chat for chat in chats if chat.last_received_at and chat.last_received_at > since]
    with_staff = items_about(Chat).filter(subject_id__in=[chat.pk for chat in wrote], resolved_at=None).exists()
    is_unread = with_staff or Message.objects.filter(chat__in=wrote, awaits_turn=True).exists()
    # What is written to a retired number is never fetched.
    on_retired = Chat.objects.filter(contact=contact, instance__state=ConnectionState.RETIRED)
    may_be_lost = Message.objects.filter(chat__in=on_retired, sent_at__gte=since).exists()
    return max(of_numbers, Reading.IN_DOUBT if is_unread or may_be_lost else Reading.DONE)


def _reading_on(instance: Instance, since: datetime, until: datetime) -> Reading:
    if instance.is_behind:
        return Reading.UNDER_WAY
    if instance.is_down or instance.unread_since:
        return Reading.IN_DOUBT
    if not instance.traits.can_catch_up:
        had_an_outage = instance.behind_until is not None and instance.behind_until > since
        return Reading.IN_DOUBT if had_an_outage else Reading.DONE
    if instance.caught_up_at and instance.caught_up_at >= until:
        return Reading.DONE
    if instance.behind_until:  # the wait ran out with no catch-up
        return Reading.IN_DOUBT
    _await_backlog(Instance.objects.filter(pk=instance.pk))
    wake("channels_app.tasks.check_number", instance.clinic_id, instance.pk)
    return Reading.UNDER_WAY
