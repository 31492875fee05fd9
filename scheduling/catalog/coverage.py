"""Saying which plans cover which services."""

from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from common.errors import Conflict
from scheduling.models import Coverage, HealthPlan, Service
from tenants.clinics.revisions import revise
from tenants.models import Clinic
from tenants.scope import current_clinic

BATCH = 500


class Cell(NamedTuple):
    service: int
    plan: int


class Terms(NamedTuple):
    """Whether it is covered, and what the patient then pays."""

    is_covered: bool
    price: Decimal | None = None


NOT_COVERED = Terms(False)


def stated_coverage(services: Sequence[int] | None = None) -> dict[Cell, Terms]:
    """Only what is covered, and without the professionals' exceptions."""
    covered = Coverage.objects.all() if services is None else Coverage.objects.filter(service__in=services)
    rows = covered.values_list("service", "plan", "price")
    return {Cell(service, plan): Terms(True, price) for service, plan, price in rows}


def lock_catalog() -> None:
    Clinic.objects.select_for_update(no_key=True).get(pk=current_clinic().pk)


def rows_of(cells: Collection[Cell]) -> tuple[dict[int, Service], dict[int, HealthPlan]]:
    """The clinic's services and plans by id, which must include those of these cells."""
    services, plans = Service.objects.only("clinic").in_bulk(), HealthPlan.objects.in_bulk()
    if any(service not in services or plan not in plans for service, plan in cells):
        raise Conflict(_("A service or plan has been removed meanwhile. Load the page again."))
    return services, plans


@transaction.atomic
def save_coverage(row: Coverage) -> Coverage:
    lock_catalog()
    if Coverage.objects.filter(service=row.service, plan=row.plan).exclude(pk=row.pk).exists():
        raise Conflict(_("This plan already covers this service."))
    row.save()
    revise(row.clinic_id)
    return row


@transaction.atomic
def set_coverage(changes: Mapping[Cell, Terms]) -> int:
    """Return how many cells changed. Visits already booked keep their plan and price."""
    lock_catalog()
    services, plans = rows_of(changes)
    rows = Coverage.objects.filter(plan__in={cell.plan for cell in changes}).values_list(
        "service", "plan", "price", "pk"
    )
    stored = {Cell(service, plan): (Terms(True, price), pk) for service, plan, price, pk in rows}
    changed = {cell: new for cell, new in changes.items() if new != stored.get(cell, [NOT_COVERED])[0]}
    gone = [stored[cell][1] for cell, new in changed.items() if not new.is_covered]
    for first in range(0, len(gone), BATCH):
        Coverage.objects.filter(pk__in=gone[first : first + BATCH]).delete()
    covered = [
        Coverage(service=services[cell.service], plan=plans[cell.plan], price=new.price)
        for cell, new in changed.items()
        if new.is_covered
    ]
    Coverage.objects.bulk_create(
        covered, batch_size=BATCH, update_conflicts=True, update_fields=["price"], unique_fields=["service", "plan"]
    )
    if changed:
        revise(current_clinic().pk)
    return len(changed)


def cover(service: Service, plan: HealthPlan, price: Decimal | None = None) -> None:
    set_coverage({Cell(service.pk, plan.pk): Terms(True, price)})
