"""Changing services, professionals, their hours and their time off."""

from collections.abc import Iterable, Sequence

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django_scopes import ScopeError

from common.errors import Conflict, Refusal
from scheduling.appointments import visits
from scheduling.availability import windows
from scheduling.models import Appointment, Professional, Service, TimeOff, WorkingHours
from scheduling.models.appointment import ACTIVE
from scheduling.reservations import lock_professional
from tenants.hours import check_periods

VISITS_NAMED = 5
PLAUSIBLE_YEARS = 10


def save_service(service: Service) -> Service:
    """Visits already booked keep the length that they had."""
    service.save()
    return service


@transaction.atomic
def save_professional(
    professional: Professional,
    *,
    services: Sequence[Service] | None = None,
    hours: Sequence[WorkingHours] | None = None,
) -> Professional:
    professional.save()
    if services is not None:
        if any(service.clinic_id != professional.clinic_id for service in services):
            raise ScopeError("A professional cannot offer another clinic's service.")
        professional.services.set(services)
    if hours is not None:
        _set_hours(professional, hours)
    return professional


def _set_hours(professional: Professional, hours: Sequence[WorkingHours]) -> None:
    check_periods(hours)
    lock_professional(professional)

    def fits(visit: Appointment) -> bool:
        working = windows(hours, timezone.localdate(visit.starts_at))
        return any(start <= visit.starts_at and visit.ends_at <= end for start, end in working)

    ahead = visits().filter(professional=professional, status__in=ACTIVE, starts_at__gt=timezone.now())
    _refuse_to_strand(visit for visit in ahead if not fits(visit))
    professional.hours.all().delete()
    for period in hours:
        period.pk, period.professional = None, professional
    WorkingHours.objects.bulk_create(hours)


@transaction.atomic
def save_time_off(time_off: TimeOff) -> TimeOff:
    if time_off.ends_at <= time_off.starts_at:
        raise Refusal(_("The end must come after the start."), field="ends_at")
    for field in ("starts_at", "ends_at"):
        if abs(getattr(time_off, field).year - timezone.now().year) > PLAUSIBLE_YEARS:
            raise Refusal(_("Check the year."), field=field)
    lock_professional(time_off.professional)
    _refuse_to_strand(
        visits().filter(
            professional=time_off.professional,
            status__in=ACTIVE,
            starts_at__gt=timezone.now(),
            starts_at__lt=time_off.ends_at,
            ends_at__gt=time_off.starts_at,
        )
    )
    time_off.save()
    return time_off


def remove_time_off(time_off: TimeOff) -> None:
    time_off.delete()


def _refuse_to_strand(stranded: Iterable[Appointment]) -> None:
    names = [str(visit) for visit in stranded]
    if names:
        listed = "; ".join(names[:VISITS_NAMED]) + ("; …" if len(names) > VISITS_NAMED else "")
        raise Conflict(
            _("Booked visits would be left with nobody to see them (%(count)s). Move or cancel them first: %(visits)s")
            % {"count": len(names), "visits": listed}
        )
