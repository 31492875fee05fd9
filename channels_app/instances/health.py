"""The regular check of a number: is it connected, did we miss anything, and does the owner need telling?"""

from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from channels_app.inbound.before_restore import store_those_before_restore
from channels_app.inbound.intake import receive_all
from channels_app.instances.connection import alert_owner_once, poll_connection
from channels_app.instances.records import instances
from channels_app.models import ConnectionState, Instance, Lane, Message
from channels_app.outbound.outbox import wake_sender
from channels_app.providers.base import Provider, ProviderError
from channels_app.providers.events import Written
from channels_app.providers.registry import provider_for

# How far each catch-up reaches back past the last: clocks differ, and a gateway stores messages a little late.
OVERLAP = timedelta(minutes=10)


def check(instance_id: int) -> None:
    now, instance = timezone.now(), instances().select_related("gateway", "hook").filter(pk=instance_id).first()
    if instance is None:
        return
    provider = provider_for(instance)
    next_check = now + provider.check_every
    if instance.alert_at and now < instance.alert_at < next_check:
        next_check = instance.alert_at
    if not instances().filter(pk=instance_id, due_at__lte=now).update(due_at=next_check):
        return
    if instance.state != ConnectionState.UNKNOWN and not instance.awaits_reconnecting:
        poll_connection(instance)
    if instance.is_down:
        alert_owner_once(instance)
    elif instance.state == ConnectionState.OPEN or instance.own_address:
        with suppress(ProviderError):
            _catch_up(provider)
            if provider.can_catch_up and instance.behind_until:
                instance.update(behind_until=None)
                wake_sender(instance, lane=Lane.REMINDER)


def _catch_up(provider: Provider) -> None:
    instance, now = provider.instance, timezone.now()
    events = provider.missed_events((instance.caught_up_at or instance.created_at) - OVERLAP)
    ids = [event.provider_id for event in events if isinstance(event, Written)]
    listed_before = set(instance.caught_up_ids)
    if len(ids) == len(events) and listed_before.issuperset(ids):
        instance.update(caught_up_at=now)
        return
    settled = Message.objects.filter(instance=instance, provider_id__in=set(ids) - listed_before, due_at=None)
    known = set(settled.values_list("provider_id", flat=True))
    listed = Instance.objects.filter(pk=instance.pk).values_list("caught_up_ids", flat=True)
    known.update(listed.get())  # read last, since an erasure may have run while we asked
    missed = [event for event in events if not (isinstance(event, Written) and event.provider_id in known)]
    receive_all(instance, store_those_before_restore(instance, missed))
    with transaction.atomic():
        erased_meanwhile = set(listed.select_for_update(no_key=True).get()) - listed_before
        instance.update(caught_up_at=now, caught_up_ids=sorted({*ids, *erased_meanwhile}))


def never_catch_up(messages: QuerySet[Message]) -> None:
    """Remember these messages before they are deleted, or the next check would fetch them again as missed."""
    checked = instances().filter(due_at__isnull=False, pk__in=messages.values("instance"))
    for instance in checked.select_for_update(of=["self"], no_key=True).order_by("pk"):
        since = (instance.caught_up_at or instance.created_at) - OVERLAP
        ids = messages.filter(instance=instance, created_at__gte=since).values_list("provider_id", flat=True)
        instance.update(caught_up_ids=sorted({*instance.caught_up_ids, *ids}))
