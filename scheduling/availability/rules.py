"""The rules that hold in any agenda: who can be booked, and how soon and how far ahead."""

from datetime import date, datetime, timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from common.errors import Refusal
from scheduling.availability.need import Need
from scheduling.errors import TimeRefused
from scheduling.models import Appointment, HealthPlan, Policy, Professional, Rate, Service
from tenants.clinics.hours import DAY
from tenants.models.compiled import compiled


def bookable_services() -> QuerySet[Service]:
    return Service.objects.filter(active=True, professionals__active=True).distinct()


def providers_of(service: Service | int, plan: HealthPlan | int | None = None) -> QuerySet[Professional]:
    people = Professional.objects.filter(services=service, active=True)
    return people.filter(pk__in=rates_for(service).filter(plan=plan).values("professional")) if plan else people


def rates_for(service: Service | int) -> QuerySet[Rate]:
    return Rate.objects.filter(Q(service=service) | Q(service=None), Q(plan=None) | Q(plan__active=True))


@compiled
def _providers(service_id: int, plan_id: int | None, professional_id: int | None) -> QuerySet[Professional]:
    people = providers_of(service_id, plan_id)
    return people.filter(pk=professional_id) if professional_id else people


def candidates(need: Need) -> list[Professional]:
    plan_id, professional_id = (row.pk if row else None for row in (need.plan, need.professional))
    return list(_providers(need.service.pk, plan_id, professional_id)) if need.service.active else []


def why_not(need: Need, professional: Professional) -> Refusal:
    """The refusal that says why this professional is not a candidate for the need."""
    names = {"professional": professional, "service": need.service, "plan": need.plan}
    if need.plan and need.service.active and providers_of(need.service).filter(pk=professional.pk).exists():
        text = _(
            "%(professional)s does not take %(plan)s for %(service)s. Book it as a private visit, or with a colleague."
        )
        return Refusal(text % names, field="health_plan")
    return Refusal(_("%(professional)s cannot be booked for %(service)s.") % names, field="professional")


def last_bookable_day() -> date:
    return timezone.localdate() + timedelta(days=Policy.current().horizon_days)


def _notice(need: Need) -> timedelta:
    return timedelta(minutes=Policy.current().notice_minutes if need.by_patient else 0)


def _preparation(need: Need) -> timedelta:
    return timedelta(hours=0 if need.overbooks else need.service.preparation_hours)


def earliest_start(need: Need) -> datetime:
    return timezone.now() + max(_notice(need), _preparation(need))


def check_not_too_soon(need: Need, starts_at: datetime) -> None:
    ahead = starts_at - timezone.now()
    if ahead < timedelta(0):
        raise TimeRefused(_("That time is in the past."))
    if ahead < _preparation(need):
        hours = need.service.preparation_hours
        raise TimeRefused(_("That time is too soon: preparing for it takes %(hours)s hours.") % {"hours": hours})
    if ahead < _notice(need):
        raise TimeRefused(_("That time is too soon to book."))


def bookable_day(starts_at: datetime) -> date:
    """The local date of `starts_at`. It is refused unless it lies between today and the horizon."""
    now, days = timezone.now(), Policy.current().horizon_days
    # Each condition compares instants first, because converting a far-off year to a local date would overflow.
    if starts_at < now - 2 * DAY or (starts_at < now and timezone.localdate(starts_at) < timezone.localdate()):
        raise TimeRefused(_("That time is in the past."))
    if starts_at > now + DAY * (days + 2) or timezone.localdate(starts_at) > last_bookable_day():
        raise TimeRefused(_("That time is beyond the booking horizon of %(days)s days.") % {"days": days})
    return timezone.localdate(starts_at)


def is_late_change(appointment: Appointment) -> bool:
    """A visit that the clinic displaced, or that was never secured, can always be given up."""
    is_close = appointment.starts_at - timezone.now() < timedelta(hours=Policy.current().late_change_hours)
    is_secured = appointment.status not in (Appointment.Status.DISPLACED, Appointment.Status.AWAITING_DEPOSIT)
    return is_close and is_secured and Policy.current().late_change_hours > 0
