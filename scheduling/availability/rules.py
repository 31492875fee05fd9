"""The rules that hold in any agenda: who can be booked, and how soon and how far ahead."""

from datetime import date, datetime, timedelta
from typing import Any

from django.db.models import Exists, F, Func, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _

from common.errors import Refusal
from scheduling.availability.need import Need
from scheduling.errors import OutsideAgeLimit, TimeRefused
from scheduling.models import (
    Appointment,
    Coverage,
    HealthPlan,
    Policy,
    Professional,
    Rate,
    Service,
)
from scheduling.wording import spoken_ages
from tenants.clinics.hours import DAY
from tenants.models.compiled import compiled

MOST_SPECIFIC_FIRST = F("service").asc(nulls_last=True)


def bookable_services() -> QuerySet[Service]:
    return Service.objects.filter(active=True, professionals__active=True).distinct()


def providers_of(service: Service | int, plan: HealthPlan | int | None = None) -> QuerySet[Professional]:
    people = Professional.objects.filter(services=service, active=True)
    return people.filter(_takes(OuterRef("pk"), service, plan)) if plan else people


def plans_taken(
    service: Service | int | None = None, professional: Professional | int | None = None
) -> QuerySet[HealthPlan]:
    """The active plans under which something can be booked."""
    offers = Professional.services.through.objects.filter(service__active=True, professional__active=True)
    offers = offers.filter(service=service) if service else offers
    offers = offers.filter(professional=professional) if professional else offers
    takes = _takes(OuterRef("professional"), OuterRef("service"), OuterRef(OuterRef("pk")))
    return HealthPlan.objects.filter(Exists(offers.filter(takes)), active=True)


def services_covered(
    plan: HealthPlan | int | OuterRef, professional: Professional | int | None = None
) -> QuerySet[Service]:
    """The services that can be booked under this plan."""
    offers = Professional.services.through.objects.filter(service=OuterRef("pk"), professional__active=True)
    offers = offers.filter(professional=professional) if professional else offers
    takes = _takes(OuterRef("professional"), OuterRef("service"), plan)
    return Service.objects.filter(Exists(offers.filter(takes)), active=True)


def services_covered_by_each_plan() -> dict[int, int]:
    covered = services_covered(OuterRef(OuterRef(OuterRef("pk")))).order_by()
    count = covered.values(count=Func("pk", function="COUNT"))
    return dict(HealthPlan.objects.values_list("pk", Subquery(count)))


def _takes(professional: Any, service: Any, plan: Any) -> Coalesce:
    """Whether the professional takes the plan for the service: by their own rate, or else by its coverage."""
    own = rates_for(service).filter(professional=professional, plan=plan).order_by(MOST_SPECIFIC_FIRST)
    covered = Coverage.objects.filter(service=service, plan=plan, plan__active=True)
    return Coalesce(Subquery(own.values("accepted")[:1]), Exists(covered))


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


def age_decides(need: Need) -> bool:
    """Whether the birth date is unknown, and knowing it could change what is offered."""
    is_unknown = need.age_on(timezone.localdate()) is None
    return is_unknown and any(_age_limits(need, person) for person in candidates(need))


def age_objection(need: Need) -> str | None:
    """Why the patient's age rules out every candidate, on every day that can be booked."""
    youngest = need.age_on(timezone.localdate())
    if youngest is None or not (people := candidates(need)):
        return None
    ages = range(youngest, (need.age_on(last_bookable_day()) or 0) + 1)
    obstacles = [_age_obstacle(need, person, age) for person in people for age in ages]
    if not all(obstacles):
        return None
    if all(each == need.service for each in obstacles):
        return _age_limit_of(need.service)
    return " ".join(_age_limit_of(each) for each in dict.fromkeys(obstacles) if each)


def is_of_age(need: Need, professional: Professional, day: date) -> bool:
    return _age_obstacle(need, professional, need.age_on(day)) is None


def overrides_age_limit(need: Need, professional: Professional, day: date) -> bool:
    """Whether staff are booking past an age limit, which is recorded as an overbooking. Anyone else is refused."""
    obstacle = _age_obstacle(need, professional, need.age_on(day))
    if obstacle and not need.overbooks:
        raise OutsideAgeLimit(_age_limit_of(obstacle))
    return obstacle is not None


def _age_limits(need: Need, professional: Professional) -> list[Service | Professional]:
    """A visit that is being moved is not held to the limits of the service and professional that it already has."""
    moving, rows = need.moving, list[Service | Professional]()
    if not (moving and moving.service_id == need.service.pk):
        rows.append(need.service)
    if not (moving and moving.professional_id == professional.pk):
        rows.append(professional)
    return [row for row in rows if row.has_age_limit]


def _age_obstacle(need: Need, professional: Professional, age: int | None) -> Service | Professional | None:
    return None if age is None else next((row for row in _age_limits(need, professional) if not row.admits(age)), None)


def _age_limit_of(row: Service | Professional) -> str:
    if isinstance(row, Service):
        return _("%(service)s is only for patients %(ages)s.") % {"service": row, "ages": spoken_ages(row)}
    return _("%(professional)s only sees patients %(ages)s.") % {"professional": row, "ages": spoken_ages(row)}


def last_bookable_day() -> date:
    return timezone.localdate() + timedelta(days=Policy.current().horizon_days)


def _notice(need: Need) -> timedelta:
    return timedelta(minutes=Policy.current().notice_minutes if need.by_patient else 0)


def _preparation(need: Need) -> timedelta:
    return timedelta(hours=0 if need.overbooks else need.service.preparation_hours)


def earliest_start(need: Need) -> datetime:
    return timezone.now() + max(_notice(need), _preparation(need))


def check_not_too_soon(need: Need, starts_at: datetime) -> None:
    if need.moving and need.moving.is_active and need.moving.starts_at == starts_at:
        return  # a visit that keeps its time owes no notice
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


def late_change_note(appointment: Appointment) -> str:
    if not is_late_change(appointment):
        return ""
    policy = Policy.current()
    note = _("It is less than %(hours)s hours before the visit, so this counts as a late change.")
    return f"{note % {'hours': policy.late_change_hours}} {policy.translated('late_change_text')}".strip()
