"""Keeping what is worked out from a clinic's set-up, until that changes."""

import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, wraps
from typing import Any, TypeVar, TypeVarTuple

from django.core.cache import caches
from django.db import models, transaction
from django.db.models.signals import post_delete, post_save
from django.utils import translation
from redis import RedisError

from tenants.models import Clinic
from tenants.scope import current_clinic

# Cached values also expire, in case a revision was missed: a direct database edit, or a crash just after a commit.
LONGEST_KEPT_SECONDS = 900
CLINICS_KEPT = 2048
MISSING = object()

Arguments = TypeVarTuple("Arguments")
Value = TypeVar("Value")
# One cache client for all threads. Django's `cache` would open a connection for each.
_shared_cache = caches.create_connection("default")


def revise(clinic_id: int) -> None:
    """Invalidate the clinic's cached values. It runs after the commit, so that the change need not lock the clinic."""
    transaction.on_commit(lambda: Clinic.objects.filter(pk=clinic_id).update(revision=uuid.uuid4()), robust=True)


def revise_with(*tables: type[models.Model]) -> None:
    for table in tables:
        post_save.connect(_revise_owner, table)
        post_delete.connect(_revise_owner, table)


def _revise_owner(instance: Any, raw: bool = False, **signal: Any) -> None:
    if not raw:  # `raw` is true while a backup is being restored
        revise(instance.pk if isinstance(instance, Clinic) else instance.clinic_id)


def kept_until_revised(work: Callable[[*Arguments], Value]) -> Callable[[*Arguments], Value]:
    """Cache `work` for each clinic and arguments until its revision changes.

    The value is kept in this process and, as JSON, in the shared cache. Threads share it, so do not mutate it.
    """
    name = f"{work.__module__}.{work.__name__}"

    @lru_cache(CLINICS_KEPT)
    def kept(key: str, *args: *Arguments) -> Any:
        key = ":".join([key, *map(str, args)])
        try:
            value = _shared_cache.get(key, MISSING)
        except RedisError:
            return work(*args)
        if value is MISSING:
            value = work(*args)
            with suppress(RedisError):
                _shared_cache.set(key, value, LONGEST_KEPT_SECONDS)
        return value

    @wraps(work)
    def current(*args: *Arguments) -> Value:
        clinic = current_clinic()
        period = (time.time() + clinic.pk) // LONGEST_KEPT_SECONDS  # offset, so clinics do not all expire at once
        return kept(f"{name}:{clinic.pk}:{clinic.revision}:{translation.get_language()}:{period}", *args)

    return current
