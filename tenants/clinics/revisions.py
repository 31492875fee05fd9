"""Keeping what is worked out from a clinic's set-up, until that changes."""

import time
import uuid
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar

from django.core.cache import caches
from django.db import models, transaction
from django.db.models.signals import post_delete, post_save
from django.utils import translation
from redis import RedisError

from tenants.models import Clinic
from tenants.scope import current_clinic

# For a change made behind the product's back, or by a process that died as it committed.
LONGEST_KEPT_SECONDS = 900
CLINICS_KEPT = 2048

Value = TypeVar("Value")
# Django's usual one would open a connection for each thread.
_shared_cache = caches.create_connection("default")


def revise(clinic_id: int) -> None:
    """After the commit, so that the clinic's row is not one more lock in every such change."""
    transaction.on_commit(lambda: Clinic.objects.filter(pk=clinic_id).update(revision=uuid.uuid4()), robust=True)


def revise_with(*tables: type[models.Model]) -> None:
    for table in tables:
        post_save.connect(_revise_owner, table)
        post_delete.connect(_revise_owner, table)


def _revise_owner(instance: Any, raw: bool = False, **signal: Any) -> None:
    if not raw:  # as in a restore
        revise(instance.pk if isinstance(instance, Clinic) else instance.clinic_id)


def kept_until_revised(work: Callable[[], Value]) -> Callable[[], Value]:
    """In this process, and as JSON in the cache for the others. Threads share the value, so it must not be changed."""
    name = f"{work.__module__}.{work.__name__}"

    @lru_cache(CLINICS_KEPT)
    def kept(key: str) -> Any:
        try:
            return _shared_cache.get_or_set(key, work, LONGEST_KEPT_SECONDS)
        except RedisError:
            return work()

    @wraps(work)
    def current() -> Value:
        clinic = current_clinic()
        period = (time.time() + clinic.pk) // LONGEST_KEPT_SECONDS  # by its id, so that not all lapse at once
        return kept(f"{name}:{clinic.pk}:{clinic.revision}:{translation.get_language()}:{period}")

    return current
