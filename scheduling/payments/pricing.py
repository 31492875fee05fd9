"""What a visit costs the patient."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

from django.db.models import Q
from django.utils import timezone

from scheduling.availability.need import Need
from scheduling.availability.rules import MOST_SPECIFIC_FIRST, rates_for
from scheduling.models import Coverage, Policy, Professional, Rate, Service
from scheduling.models.appointment import ATTENDED


def price_of(need: Need, professional: Professional, starts_at: datetime | None = None) -> Decimal | None:
    """The appointment's price, or None when the clinic has given none."""
    if starts_at and _is_free_return(need, professional, starts_at):
        return Decimal(0)
    moving = need.moving
    if moving and moving.professional_id == professional.pk and (moving.price or not need.service.is_return):
        return moving.price  # the agreed price stands, unless it was a free return that no longer is one
    rates = rates_for(need.service).filter(professional=professional, plan=need.plan)
    rate = rates.order_by(MOST_SPECIFIC_FIRST).first()
    if rate and rate.price is not None:
        return rate.price
    if need.plan:
        covered = Coverage.objects.filter(service=need.service, plan=need.plan, plan__active=True)
        return covered.values_list("price", flat=True).first()
    return _usual_price(need.service, need.is_first_visit)


def _usual_price(service: Service, is_first_visit: bool) -> Decimal | None:
    return service.first_visit_price if is_first_visit and service.first_visit_price is not None else service.price


def private_prices(
    services: Sequence[Service], professional: int | None = None, *, first_visit: bool = False
) -> dict[Service, set[Decimal]]:
    """`price_of` with each professional who offers them, in two queries. One with no price is left out."""
    offers = Professional.services.through.objects.filter(service__in=services, professional__active=True)
    rates = {(rate.professional_id, rate.service_id): rate.price for rate in Rate.objects.filter(plan=None)}
    prices: dict[int, set[Decimal | None]] = {service.pk: set() for service in services}
    usual = {service.pk: _usual_price(service, first_visit) for service in services}
    for person, service in offers.values_list("professional", "service"):
        if professional in (None, person):
            prices[service].add(rates.get((person, service), rates.get((person, None), usual[service])))
    known = {service: {price for price in prices[service.pk] if price is not None} for service in services}
    return {service: each for service, each in known.items() if each}


def plan_prices(services: Sequence[Service]) -> dict[tuple[int, int], dict[int, Decimal | None]]:
    """For each of these services and professional who offers it: the plans taken, each with `price_of`."""
    offers = Professional.services.through.objects.filter(service__in=services, professional__active=True)
    covered = Coverage.objects.filter(service__in=services, plan__active=True)
    stated: dict[int, dict[int, Decimal | None]] = {service.pk: {} for service in services}
    for service, plan, price in covered.values_list("service", "plan", "price"):
        stated[service][plan] = price
    own: dict[tuple[int, int | None], dict[Any, Rate]] = defaultdict(dict)
    for rate in Rate.objects.filter(Q(service__in=services) | Q(service=None), plan__active=True):
        own[rate.professional_id, rate.service_id][rate.plan_id] = rate
    prices = {}
    for service, person in offers.values_list("service", "professional"):
        prices[service, person] = taken = dict(stated[service])
        for plan, rate in (own[person, None] | own[person, service]).items():
            if not rate.accepted:
                taken.pop(plan, None)
            elif rate.price is not None or plan not in taken:
                taken[plan] = rate.price
    return prices


def _is_free_return(need: Need, professional: Professional, starts_at: datetime) -> bool:
    if not (need.service.is_return and need.patient and need.patient.pk):
        return False
    since = timezone.localdate(starts_at) - timedelta(days=Policy.current().free_return_days)
    attended = need.patient.appointments.filter(
        professional=professional, status__in=ATTENDED, service__is_return=False
    )
    return attended.filter(starts_at__date__gte=since, starts_at__lt=starts_at).exists()


def deposit_for(need: Need, price: Decimal | None) -> Decimal | None:
    """The deposit to ask: never more than the price, and nothing under a health plan."""
    deposit = None if need.plan else need.service.deposit
    return (min(deposit, price) if deposit and price is not None else deposit) or None
