"""Taking in what a flooded number refused, a little at a time, and ending the flood once nothing is left."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from channels_app.inbound.backlog import BACKLOG_WAIT
from channels_app.inbound.before_restore import store_those_before_restore
from channels_app.inbound.floods import NOTED_EVERY, counts_against_rate
from channels_app.inbound.intake import receive_all
from channels_app.instances.missed import not_stored
from channels_app.models import Contact, Instance, Lane, Message
from channels_app.outbound.outbox import wake_sender
from channels_app.providers.baileys.history import SETTLES_IN
from channels_app.providers.base import Provider
from common.wakeups import wake
from tenants.attention import open_items
from tenants.models import AttentionKind

# While refusals go on, there is one batch in each regular check. After them, there is one every `BETWEEN_BATCHES`.
BATCH = 30
BETWEEN_BATCHES = timedelta(seconds=5)
CALM_AFTER = NOTED_EVERY * 3
# With no history to read, this is how long the provider has to repeat the last webhook that was refused.
REPEATS_WITHIN = timedelta(minutes=15)


def recover(provider: Provider) -> None:
    instance, now = provider.instance, timezone.now()
    if not provider.can_catch_up:
        _end_flood(instance, calm_since=now - REPEATS_WITHIN)
        return
    is_all_read = _store_a_batch(provider, now)
    if is_all_read and _end_flood(instance, calm_since=now - CALM_AFTER):
        return
    is_calm = Instance.objects.filter(pk=instance.pk, refused_at__lt=now - CALM_AFTER, due_at__isnull=False)
    if is_calm.update(due_at=(at := timezone.now() + BETWEEN_BATCHES)):
        wake("channels_app.tasks.check_number", instance.clinic_id, instance.pk, at=at)


def _store_a_batch(provider: Provider, now: datetime) -> bool:
    """Store the oldest of what is missing, and move `unread_since` past it. Return whether that was all."""
    instance, since = provider.instance, provider.instance.catches_up_from
    events, rest_from = provider.earliest_events(since)
    missed = not_stored(instance, events)
    counted = [(place, event.at) for place, event in enumerate(missed) if counts_against_rate(event, instance)]
    if len(counted) > BATCH:
        end, rest_from = counted[BATCH]
        missed = missed[:end]
    receive_all(instance, store_those_before_restore(instance, missed))
    read_until = max(min(rest_from or now, now - SETTLES_IN), since)
    Instance.objects.filter(pk=instance.pk, unread_since=since).update(unread_since=read_until, caught_up_at=now)
    return rest_from is None


@transaction.atomic
def _end_flood(instance: Instance, *, calm_since: datetime) -> bool:
    if _is_still_reading(instance):
        return False
    # A repeat may still be to come, and a past `behind_until` sends the deadlines of that time to staff.
    behind_until = None if instance.traits.can_catch_up else timezone.now()
    calm = Instance.objects.filter(pk=instance.pk, refused_at__lt=calm_since)
    if not calm.update(unread_since=None, refused_at=None, holds_notices=False, behind_until=behind_until):
        return False
    detail = _("It is over. Some messages appeared late: look through the inbox.")
    open_items(instance).filter(kind=AttentionKind.FLOODED).update(detail=detail)
    if not Instance.objects.filter(unread_since__isnull=False).exists():
        refused = Contact.objects.filter(refused_at__lt=calm_since)
        transaction.on_commit(lambda: refused.update(refused_at=None))  # with the number's lock let go
    wake_sender(instance, lane=Lane.REMINDER)
    return True


def _is_still_reading(instance: Instance) -> bool:
    """Whether something that was refused has yet to have its turn. Only that finds an opt-out in a voice note."""
    waiting = Message.objects.filter(instance=instance, awaits_turn=True, created_at__gt=timezone.now() - BACKLOG_WAIT)
    return waiting.filter(written_at__lte=F("instance__refused_at") + NOTED_EVERY).exists()
