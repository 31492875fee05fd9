from celery import shared_task
from django.db.models import Exists, OuterRef
from django.utils import timezone

from common.wakeups import wake
from dashboard.totals import triggers
from dashboard.totals.wanted import is_large, wanted_totals
from tenants.clinics.hours import DAY
from tenants.models import Change, Clinic, DayTotal
from tenants.scope import all_clinics, current_clinic
from tenants.totals.storing import SETTLES_IN, drop_unneeded_notes, store_totals
from tenants.work.clinic_tasks import bulk_task


@bulk_task(threads=1)
def count_totals() -> None:
    if triggers.are_installed() and not store_totals(wanted_totals()):
        wake(count_totals.name, current_clinic().pk)


@shared_task
def sweep_totals() -> None:
    """Count again what was changed, and go on with what is unfinished."""
    drop_unneeded_notes()
    with all_clinics():
        changed, empty = Change.objects.values_list("clinic"), DayTotal.objects.filter(rows__isnull=True)
        clinic_ids = list(changed.union(empty.values_list("clinic")))
    for (clinic_id,) in clinic_ids:
        wake(count_totals.name, clinic_id)


@shared_task
def sweep_days() -> None:
    """Wake each large clinic once a day, when a day of its own is over."""
    with all_clinics():
        recent = DayTotal.objects.filter(clinic=OuterRef("pk"), until__gt=timezone.now() - DAY - SETTLES_IN)
        clinic_ids = list(Clinic.objects.filter(~Exists(recent), is_large()).values_list("pk", flat=True))
    for clinic_id in clinic_ids:
        wake(count_totals.name, clinic_id)
