"""Celery tasks that work for one clinic, and the sweeps that wake them."""

from collections.abc import Callable
from typing import Any

from celery import shared_task
from django.db import models
from django.utils import timezone, translation

from common.wakeups import wake
from tenants.models import Clinic, ClinicOwned
from tenants.scope import all_clinics, clinic_scope


def clinic_task(work: Callable[..., None]) -> Any:
    """Register `work` as a task that takes a clinic's id first, and runs in that clinic's scope and language."""

    def run(clinic_id: int, *args: int) -> None:
        clinic = Clinic.objects.filter(pk=clinic_id).first()
        if clinic is not None:
            with clinic_scope(clinic), translation.override(clinic.language):
                work(*args)

    return shared_task(name=f"{work.__module__}.{work.__name__}")(run)


def sweep(model: type[ClinicOwned], task: str, *fields: str) -> None:
    """Wake `task` once for each clinic and distinct `fields` among the rows whose `due_at` has come."""
    with all_clinics():
        due = model.objects.filter(models.Q(due_at__lte=timezone.now())).order_by()
        # Not DISTINCT: SQLite would then walk an index of the whole table in place of the few due rows.
        arguments = set(due.values_list("clinic_id", *fields).iterator())
    for args in arguments:
        wake(task, *args)
