"""Celery tasks that work for one clinic. Each takes the clinic's id first, and runs in its scope and language."""

from collections.abc import Callable
from functools import partial
from typing import Any

from celery import shared_task
from django.conf import settings
from django.db.models import QuerySet
from django.utils import translation

from tenants.events.emitting import HAS_WEBHOOKS
from tenants.install import IS_HALTED
from tenants.models import Clinic
from tenants.models.compiled import compiled_across_clinics
from tenants.scope import clinic_scope
from tenants.work.shares import Shares

Work = Callable[..., None]
READ_ALONG = {"has_webhooks": HAS_WEBHOOKS, "is_halted": IS_HALTED}
_computing = Shares(lambda: 1)


def clinic_task(work: Work) -> Any:
    return _register(work, Shares(lambda: settings.CLINIC_THREADS, lambda: settings.CLINIC_BURST_THREADS))


def bulk_task(threads: int) -> Callable[[Work], Any]:
    """A task that no patient is waiting on. All clinics share `threads` threads for it, at most one each."""
    # While a batch task computes, bulk tasks drop to one thread: more would starve it of the GIL.
    everyones = Shares(lambda: 1 if _computing.running[None] else threads)
    return partial(_register, each_clinics=Shares(lambda: 1), everyones=everyones)


def batch_task(work: Work) -> Any:
    """A CPU-bound bulk task. All clinics share one thread for these, since the GIL makes a second useless."""
    return _register(work, Shares(lambda: 1), _computing)


@compiled_across_clinics
def _clinic(clinic_id: int) -> QuerySet[Clinic]:
    return Clinic.objects.annotate(**READ_ALONG).filter(pk=clinic_id)


def clinic_for_a_task(clinic_id: int) -> Clinic | None:
    return _clinic(clinic_id).first()


def _register(work: Work, each_clinics: Shares, everyones: Shares | None = None) -> Any:
    def in_scope(clinic_id: int, *args: int) -> None:
        clinic = clinic_for_a_task(clinic_id)
        if clinic is not None:
            with clinic_scope(clinic), translation.override(clinic.language):
                work(*args)

    def in_clinics_share(*args: int) -> None:
        each_clinics.run(args[0], in_scope, args)

    def in_everyones_share(*args: int) -> None:
        assert everyones
        everyones.run(None, in_clinics_share, args)

    return shared_task(name=f"{work.__module__}.{work.__name__}")(in_everyones_share if everyones else in_clinics_share)
