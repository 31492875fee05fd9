"""How often each number is checked. On a large shared gateway the numbers take turns, and vouch for each other."""

import time
from datetime import timedelta
from functools import lru_cache

from django.db import transaction
from django.utils import timezone

from channels_app.models import Instance
from channels_app.providers.registry import provider_for
from tenants.scope import all_clinics

# A shared gateway gets at most this many checks in each of its provider's periods.
CHECKS_IN_A_ROUND = 1500
RECOUNT_SECONDS = 600


def time_to_next_check(instance: Instance) -> timedelta:
    usual = provider_for(instance).check_every
    if instance.gateway_id is None or instance.is_down or instance.behind_until or instance.unread_since:
        return usual
    return usual * max(_numbers_on(instance.gateway_id, time.time() // RECOUNT_SECONDS) / CHECKS_IN_A_ROUND, 1)


@lru_cache
def _numbers_on(gateway_id: int, _period: float) -> int:
    with all_clinics():
        return Instance.objects.filter(gateway=gateway_id, due_at__isnull=False).count()


def check_the_others_now(instance: Instance) -> None:
    """Its gateway failed to answer or to deliver a webhook, so that gateway's other numbers cannot wait their turn."""
    if instance.gateway_id:
        now = timezone.now()
        with transaction.atomic(), all_clinics():
            later = Instance.objects.filter(
                gateway=instance.gateway_id, due_at__gt=now + provider_for(instance).check_every
            )
            unlocked = later.select_for_update(no_key=True, skip_locked=True)
            Instance.objects.filter(pk__in=unlocked.values("pk")).update(due_at=now)
