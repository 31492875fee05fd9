"""Changing many cells of coverage at once: the clinic's or, as exceptions, one professional's.

Each function returns how many cells changed.
"""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal

from django.db import transaction

from scheduling.catalog.coverage import (
    BATCH,
    NOT_COVERED,
    Cell,
    Terms,
    lock_catalog,
    rows_of,
    set_coverage,
    stated_coverage,
)
from scheduling.models import HealthPlan, Professional, Rate, Service
from scheduling.payments.pricing import plan_prices
from tenants.clinics.revisions import revise


def terms_with(professional: Professional, services: Sequence[Service] | None = None) -> dict[Cell, Terms]:
    """What is covered with this professional, exceptions included."""
    offered = plan_prices(list(professional.services.only("pk")) if services is None else services)
    return {
        Cell(service, plan): Terms(True, price)
        for (service, person), prices in offered.items()
        if person == professional.pk
        for plan, price in prices.items()
    }


@transaction.atomic
def tick(wanted: Mapping[Cell, bool], professional: Professional | None = None) -> int:
    """A cell that is already covered keeps its price."""
    now = _current(professional)
    return _set({cell: Terms(is_on) for cell, is_on in wanted.items() if is_on != (cell in now)}, professional)


@transaction.atomic
def set_price(cells: Iterable[Cell], price: Decimal | None, professional: Professional | None = None) -> int:
    """Only where the plan covers the service."""
    now, new = _current(professional), Terms(True, price)
    return _set({cell: new for cell in cells if now.get(cell, new) != new}, professional)


@transaction.atomic
def copy_plan(source: int, cells: Iterable[Cell], professional: Professional | None = None) -> int:
    now = _current(professional)
    copied = {cell: now.get(cell._replace(plan=source), NOT_COVERED) for cell in cells}
    return _set({cell: new for cell, new in copied.items() if new != now.get(cell, NOT_COVERED)}, professional)


@transaction.atomic
def remove_exceptions(cells: Iterable[Cell], professional: Professional) -> int:
    """Make these cells as the clinic's are."""
    now, stated = _current(professional), stated_coverage()
    usual = {cell: stated.get(cell, NOT_COVERED) for cell in cells}
    return _set({cell: new for cell, new in usual.items() if new != now.get(cell, NOT_COVERED)}, professional)


@transaction.atomic
def set_for_all_services(professional: Professional, plans: Sequence[int], accepted: bool | None) -> int:
    """One rate for each plan, which also holds for services that they take up later. With None, no exception."""
    before, own = _current(professional), professional.rates.filter(plan__in=plans)
    (own.filter(accepted=False) if accepted else own).delete()
    if accepted is not None:
        missing = HealthPlan.objects.filter(pk__in=plans).exclude(pk__in=own.filter(service=None).values("plan"))
        Rate.objects.bulk_create(Rate(professional=professional, plan=plan, accepted=accepted) for plan in missing)
    revise(professional.clinic_id)
    after = terms_with(professional)
    return sum(before.get(cell) != after.get(cell) for cell in before.keys() | after.keys())


def _current(professional: Professional | None) -> dict[Cell, Terms]:
    lock_catalog()
    return terms_with(professional) if professional else stated_coverage()


def _set(changes: Mapping[Cell, Terms], professional: Professional | None) -> int:
    if professional is None:
        return set_coverage(changes)
    services, plans = rows_of(changes)
    stated, own = stated_coverage(), list(professional.rates.all())
    for_all = {rate.plan_id: rate for rate in own if rate.service_id is None}

    def is_needed(cell: Cell, new: Terms) -> bool:
        usual, rate = stated.get(cell, NOT_COVERED), for_all.get(cell.plan)
        if rate and rate.accepted and rate.price is not None:
            return new != Terms(True, rate.price)
        return new.is_covered != (rate.accepted if rate else usual.is_covered) or new.price not in (None, usual.price)

    Rate.objects.filter(pk__in=[rate.pk for rate in own if (rate.service_id, rate.plan_id) in changes]).delete()
    rates = (
        Rate(
            professional=professional,
            service=services[cell.service],
            plan=plans[cell.plan],
            accepted=new.is_covered,
            price=new.price,
        )
        for cell, new in changes.items()
        if is_needed(cell, new)
    )
    Rate.objects.bulk_create(rates, batch_size=BATCH)
    revise(professional.clinic_id)
    return len(changes)
