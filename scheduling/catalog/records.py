"""Changing what can be booked: services, professionals and their hours, places, plans and prices."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import RestrictedError
from django.utils.translation import gettext as _
from django_scopes import ScopeError

from common.errors import Conflict, Refusal
from common.text import fold
from scheduling.catalog.hours import set_hours
from scheduling.models import (
    Appointment,
    HealthPlan,
    Location,
    Policy,
    Professional,
    Rate,
    Resource,
    Service,
    WaitlistEntry,
    WorkingHours,
)
from scheduling.models.policy import has_pix
from scheduling.waitlist.freed import is_waiting
from tenants.clinics.limits import check_room
from tenants.models import ClinicOwned
from tenants.scope import current_clinic

MAX_INTAKE_QUESTIONS = 5


def save_plain_row(row: ClinicOwned) -> None:
    """Save a room, which has no rule beyond those of its fields."""
    row.save()


def save_location(location: Location) -> Location:
    if (location.latitude is None) != (location.longitude is None):
        raise Refusal(_("Give both the latitude and the longitude, or neither."), field="longitude")
    location.save()
    return location


def save_plan(plan: HealthPlan) -> HealthPlan:
    """Twins that are already stored may still be edited, so that one can be switched off."""
    plan.name = " ".join(plan.name.split())
    twins = [each for each in HealthPlan.objects.all() if fold(each.name).split() == fold(plan.name).split()]
    if twins and plan not in twins:
        raise Conflict(_("This plan is already listed, as “%(name)s”.") % {"name": twins[0]}, field="name")
    plan.save()
    return plan


def is_unused(row: Professional | Service) -> bool:
    """Whether it has no visit, past or to come, and nobody waits for it."""
    own = {str(row._meta.model_name): row}
    return not (
        Appointment.objects.filter(**own).exists() or WaitlistEntry.objects.filter(is_waiting(), **own).exists()
    )


@transaction.atomic
def remove_unused(row: Professional | Service) -> None:
    if not is_unused(row):
        raise Conflict(_("It has visits or patients on the waitlist, so it cannot be removed. Switch it off instead."))
    if isinstance(row, Service):
        _drop_from_hours(row)
    remove_row(row)


def _drop_from_hours(service: Service) -> None:
    for period in (each for each in WorkingHours.objects.all() if service.pk in each.services):
        if period.services == [service.pk]:  # with no service left, it would open to all
            text = _("%(professional)s has hours that are kept for it. Change them under Rotas first.")
            raise Conflict(text % {"professional": period.professional})
        period.update(services=[pk for pk in period.services if pk != service.pk])


def remove_row(row: ClinicOwned) -> None:
    try:
        row.delete()
    except RestrictedError as error:
        raise Conflict(_("It is in use, so it cannot be removed.")) from error


@transaction.atomic
def save_service(
    service: Service, *, resources: Sequence[Resource] | None = None, offered_by: Sequence[Professional] | None = None
) -> Service:
    """Visits already booked keep the length, price and room that they had."""
    if service.deposit and not (Policy.current().payment_link or Policy.current().takes_pix):
        if has_pix():
            raise Refusal(_("First give a payment link or a Pix key in the booking rules."), field="deposit")
        raise Refusal(_("First give a payment link in the booking rules."), field="deposit")
    if len(service.intake_questions) > MAX_INTAKE_QUESTIONS:
        raise Refusal(_("Ask at most %(count)s questions.") % {"count": MAX_INTAKE_QUESTIONS}, field="intake")
    _check_ages(service)
    category = " ".join(service.category.split())
    others = Service.objects.exclude(pk=service.pk).order_by().values_list("category", flat=True).distinct()
    service.category = category and next((each for each in others if fold(each) == fold(category)), category)
    service.save()
    if resources is not None:
        service.resources.set(_own(resources))
    if offered_by is not None:
        service.professionals.set(_own(offered_by))
    return service


@transaction.atomic
def save_professional(
    professional: Professional,
    *,
    services: Sequence[Service] | None = None,
    hours: Sequence[WorkingHours] | None = None,
) -> Professional:
    limit, bookable = current_clinic().max_professionals, Professional.objects.filter(active=True)
    if limit is not None and professional.active and not bookable.filter(pk=professional.pk).exists():
        refusal = _("This clinic's limit of professionals is %(limit)s. Ask the operator to raise it.")
        check_room(bookable, limit, refusal)
    _check_ages(professional)
    professional.save()
    if services is not None:
        professional.services.set(_own(services))
    if hours is not None:
        set_hours(professional, hours)
    return professional


def _check_ages(row: Service | Professional) -> None:
    if row.min_age and not row.admits(row.min_age):
        raise Refusal(_("The maximum age cannot be below the minimum."), field="max_age")


def _own(rows: Sequence[Any]) -> Sequence[Any]:
    if any(row.clinic_id != current_clinic().pk for row in rows):
        raise ScopeError("A row cannot be linked to another clinic's.")
    return rows


def save_rate(rate: Rate) -> Rate:
    if rate.plan is None and rate.price is None:
        raise Refusal(_("Give the private price, or choose a health plan."), field="price")
    if rate.plan is None and not rate.accepted:
        raise Refusal(_("Choose the health plan that is not accepted."), field="plan")
    twins = Rate.objects.filter(professional=rate.professional, service=rate.service, plan=rate.plan)
    if twins.exclude(pk=rate.pk).exists():
        raise Conflict(_("This professional already has a line for this service and plan."))
    rate.save()
    return rate
