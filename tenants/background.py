"""Celery tasks that work for one clinic, and the sweeps that wake them."""

from collections import defaultdict
from collections.abc import Callable
from datetime import timedelta
from itertools import chain
from typing import Any

from celery import shared_task
from django.conf import settings
from django.db.models import Q
from django.utils import timezone, translation

from common.wakeups import wake
from tenants.models import Clinic, ClinicOwned
from tenants.scope import all_clinics, clinic_scope
from tenants.shares import Shares

# In one sweep, the longest overdue first. Waking all of one clinic's backlog each time would crowd the others out.
WAKES_FOR_A_CLINIC = 50
ALL = Q()
_computing = Shares(lambda: 1)


def clinic_task(work: Callable[..., None]) -> Any:
    """Register `work` as a task that takes a clinic's id first, and runs in that clinic's scope and language."""
    return _registered(work, _within_share(work, lambda: settings.CLINIC_THREADS))


def bulk_task(threads: int) -> Callable[[Callable[..., None]], Any]:
    """The same for work that no patient is waiting on. All clinics share this many threads for it, one each."""
    # Python runs one thread at a time, so many that mostly wait would starve the one that computes.
    return lambda work: _in_bulk(work, Shares(lambda: 1 if _computing.running[None] else threads))


def batch_task(work: Callable[..., None]) -> Any:
    """For bulk work that waits on no network, and so has no use for a second thread."""
    return _in_bulk(work, _computing)


def _in_bulk(work: Callable[..., None], everyones: Shares) -> Any:
    run = _within_share(work, lambda: 1)
    return _registered(work, lambda *args: everyones.run(None, run, args))


def _within_share(work: Callable[..., None], threads: Callable[[], int]) -> Callable[..., None]:
    shares = Shares(threads)

    def run_in_scope(clinic_id: int, *args: int) -> None:
        clinic = Clinic.objects.filter(pk=clinic_id).first()
        if clinic is not None:
            with clinic_scope(clinic), translation.override(clinic.language):
                work(*args)

    return lambda *args: shares.run(args[0], run_in_scope, args)


def _registered(work: Callable[..., None], run: Callable[..., None]) -> Any:
    def task(*args: int) -> None:
        run(*args)

    return shared_task(name=f"{work.__module__}.{work.__name__}")(task)


def sweep(model: type[ClinicOwned], task: str, *fields: str, only: Q = ALL, over: timedelta | None = None) -> None:
    """Wake `task` once for each clinic and distinct `fields` among the rows whose `due_at` has come."""
    by_clinic: dict[int, set[tuple[int, ...]]] = defaultdict(set)
    rows: Any = model.objects
    with all_clinics():
        due = rows.filter(only, due_at__lte=timezone.now())
        # Through a subquery, or SQLite would walk an index of the whole table in place of the few due rows.
        due = due.order_by("due_at") if "pk" in fields else rows.filter(pk__in=due.values("pk")).order_by().distinct()
        for args in due.values_list("clinic_id", *fields).iterator():
            if len(by_clinic[args[0]]) < WAKES_FOR_A_CLINIC:
                by_clinic[args[0]].add(args)
    found, now = list(chain.from_iterable(by_clinic.values())), timezone.now()
    for place, args in enumerate(found):
        wake(task, *args, at=now + over * place / len(found) if over else None)
