"""The regular check of a number: is it connected, did we miss anything, and does the owner need telling?"""

from contextlib import suppress
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from channels_app.inbound.before_restore import store_those_before_restore
from channels_app.inbound.intake import receive_all
from channels_app.instances import after_flood
from channels_app.instances.connection import alert_owner_once, refresh_connection
from channels_app.instances.missed import not_stored
from channels_app.instances.records import instances
from channels_app.instances.rounds import check_the_others_now, time_to_next_check
from channels_app.models import Chat, ConnectionState, Instance, Lane, Message, Origin
from channels_app.outbound.outbox import wake_sender
from channels_app.providers.baileys.history import LATE_ARRIVAL
from channels_app.providers.base import Disconnected, OutcomeUnknown, Provider, ProviderError, TryLater
from channels_app.providers.events import Written
from channels_app.providers.registry import provider_for
from tenants.models.compiled import compiled

# A message in the history that is younger than this may still have its webhook on the way.
WEBHOOK_TAKES = timedelta(seconds=15)


def check(instance_id: int) -> None:
    now, instance = timezone.now(), _to_check(instance_id).first()
    if instance is None:
        return
    provider = provider_for(instance)
    next_check = now + time_to_next_check(instance)
    if instance.alert_at and now < instance.alert_at < next_check:
        next_check = instance.alert_at
    if not _if_due(instance_id, now).update(due_at=next_check):
        return
    if not (instance.state == ConnectionState.UNKNOWN or instance.awaits_reconnecting or _is_shown_alive(provider)):
        _ask_how_it_is(instance)
    if instance.is_down:
        alert_owner_once(instance)
        if provider.can_catch_up:  # with no history to read, a flood ends by time alone, and must not await the number
            return
    if instance.unread_since:
        with suppress(ProviderError):
            after_flood.recover(provider)
    elif not instance.is_down and (instance.state == ConnectionState.OPEN or instance.own_address):
        with suppress(ProviderError):
            _catch_up(provider)
            if provider.can_catch_up and instance.behind_until:
                instance.update(behind_until=None)
                wake_sender(instance, lane=Lane.REMINDER)


@compiled
def _to_check(instance_id: int) -> QuerySet[Instance]:
    return instances().select_related("gateway", "hook").filter(pk=instance_id)


@compiled
def _if_due(instance_id: int, now: datetime) -> QuerySet[Instance]:
    return Instance.objects.filter(pk=instance_id, due_at__lte=now)


def _is_shown_alive(provider: Provider) -> bool:
    """Only a linked device that is connected receives. A hosted number may receive and still be unable to send."""
    instance = provider.instance
    if not provider.is_gateway or instance.is_down or instance.problem or instance.behind_until:
        return False
    return _written_to(instance.pk, timezone.now() - provider.check_every).first() is not None


@compiled
def _written_to(instance_id: int, since: datetime) -> QuerySet[Chat, tuple[int]]:
    recent = Chat.objects.filter(instance=instance_id, last_message_at__gt=since)
    return recent.filter(last_received_at__gt=since).values_list("pk")


def _ask_how_it_is(instance: Instance) -> None:
    was_down = instance.is_down
    try:
        refresh_connection(instance)
    except (TryLater, OutcomeUnknown) as error:
        if not (was_down or isinstance(error, Disconnected)):
            check_the_others_now(instance)
    except ProviderError:
        pass  # it is recorded on the number


def _catch_up(provider: Provider) -> None:
    instance, now = provider.instance, timezone.now()
    events = provider.missed_events(instance.catches_up_from)
    ids = [event.provider_id for event in events if isinstance(event, Written)]
    listed_before = set(instance.caught_up_ids)
    if len(ids) == len(events) and listed_before.issuperset(ids):
        instance.update_compiled(caught_up_at=now)
        return
    missed = not_stored(instance, events)
    overdue = (event for event in missed if isinstance(event, Written) and event.at < now - WEBHOOK_TAKES)
    if not instance.behind_until and any(event.origin == Origin.CONTACT and not event.is_history for event in overdue):
        check_the_others_now(instance)
    receive_all(instance, store_those_before_restore(instance, missed))
    listed = Instance.objects.filter(pk=instance.pk).values_list("caught_up_ids", flat=True)
    with transaction.atomic():
        erased_meanwhile = set(listed.select_for_update(no_key=True).get()) - listed_before
        instance.update(caught_up_at=now, caught_up_ids=sorted({*ids, *erased_meanwhile}))


def never_catch_up(messages: QuerySet[Message]) -> None:
    """Remember these messages before they are deleted, or the next check would fetch them again as missed."""
    checked = instances().filter(due_at__isnull=False, pk__in=messages.values("instance"))
    for instance in checked.select_for_update(of=["self"], no_key=True).order_by("pk"):
        # In a flood `caught_up_ids` is not renewed, so it lacks the older rows that the next catch-up may list.
        since = instance.unread_since - LATE_ARRIVAL if instance.unread_since else instance.catches_up_from
        ids = messages.filter(instance=instance, created_at__gte=since).values_list("provider_id", flat=True)
        instance.update(caught_up_ids=sorted({*instance.caught_up_ids, *ids}))
