"""Changing what a visit is for, or how it is paid for, without cancelling it."""

from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from typing import Any

from django.db import transaction
from django.utils.timezone import localdate
from django.utils.translation import gettext as _

from common.errors import Conflict
from common.round_trips import with_round_trips
from scheduling.availability import rules
from scheduling.availability.need import Need
from scheduling.booking.appointments import asked_by, move_appointment, placement_fields
from scheduling.booking.effects import record_change
from scheduling.booking.queries import lock_appointment
from scheduling.booking.reservations import claim_time, lock_whole_agenda, reserve
from scheduling.models import Appointment, HealthPlan, Notice, Professional, Service, Source
from scheduling.models.appointment import EXPECTED
from scheduling.notices.plan import drop_notices, plan_notice, plan_notices, recall_notices
from scheduling.payments.pricing import deposit_for, price_of
from scheduling.wording import instructions
from tenants.models import User

Status = Appointment.Status


@with_round_trips
@transaction.atomic
def revise_appointment(
    appointment: Appointment,
    *,
    by: Source,
    notify: bool = True,
    overbooking_reason: str = "",
    user: User | None = None,
    **changes: Any,
) -> None:
    """`changes` has any of `service`, `health_plan`, `professional` and `starts_at`. All are made, or none."""
    if changes.keys() & {"service", "health_plan"}:
        lock_whole_agenda()
        lock_appointment(appointment)
    service: Service = changes.get("service", appointment.service)
    plan: HealthPlan | None = changes.get("health_plan", appointment.health_plan)
    professional: Professional = changes.get("professional", appointment.professional)
    starts_at: datetime = changes.get("starts_at", appointment.starts_at)
    how: dict[str, Any] = {"overbooking_reason": overbooking_reason, "user": user}
    old_service, is_revised = appointment.service, (service, plan) != (appointment.service, appointment.health_plan)
    is_moved = (professional, starts_at) != (appointment.professional, appointment.starts_at)
    if is_revised:
        need = Need(service, appointment.patient, professional, plan=plan, is_first_visit=appointment.is_first_visit)
        need = replace(need, **asked_by(by, overbooking_reason))
        _check(appointment, need)
        is_past_a_limit = service != old_service and rules.overrides_age_limit(need, professional, localdate(starts_at))
        price = price_of(need, professional, starts_at)
        appointment.update(service=service, health_plan=plan, price=price)
        _lower_owed_deposit(appointment, deposit_for(need, price), notify=notify)
    if is_moved or (not appointment.is_active and changes.keys() & {"professional", "starts_at"}):
        move_appointment(appointment, starts_at=starts_at, professional=professional, by=by, notify=notify, **how)
    elif appointment.is_active and service != old_service:
        slot = claim_time(replace(need, moving=appointment), professional, starts_at)
        appointment.reservations.all().delete()
        reserve(slot, appointment)
        appointment.update(**placement_fields(slot, **how))
        recall_notices(appointment.reminders.all())
        if notify and appointment.status in EXPECTED and instructions(service) not in ("", instructions(old_service)):
            drop_notices(appointment, Notice.BOOKED)  # one that has yet to go would say the same
            plan_notice(appointment, Notice.BOOKED)
    if is_revised:
        if is_past_a_limit:  # placing it took the new service for its own, whose limit a move is spared
            appointment.update(overbooking_reason=overbooking_reason.strip(), overbooked_by=user)
        record_change("updated", appointment, by)


def _check(appointment: Appointment, need: Need) -> None:
    assert need.professional is not None
    if not appointment.is_changeable:
        raise Conflict(_("This appointment is no longer active, so its service and plan cannot be changed."))
    if need.service != appointment.service and appointment.remote_id:
        text = _("The outside agenda cannot be told of another service. Cancel this visit and book the other.")
        raise Conflict(text, field="service")
    if not rules.candidates(need):
        raise rules.why_not(need, need.professional)


def _lower_owed_deposit(appointment: Appointment, asked: Decimal | None, *, notify: bool) -> None:
    """A deposit that is owed falls to what the visit now asks for, which may be none. It never rises."""
    if not appointment.deposit or appointment.deposit_paid_at or (asked and asked >= appointment.deposit):
        return
    appointment.update(deposit=asked)
    if appointment.status == Status.AWAITING_DEPOSIT:
        if asked is None:
            appointment.update(status=Status.BOOKED, due_at=None)
        drop_notices(appointment)
        plan_notices(appointment, (Notice.DEPOSIT if asked else Notice.BOOKED) if notify else None)
