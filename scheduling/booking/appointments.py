"""Booking and moving. The admin, the API and the assistant all come through here."""

from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from common.errors import Conflict
from common.round_trips import with_round_trips
from scheduling.availability.need import ON_FILE, Need, Payer, Slot
from scheduling.backends import agenda_for
from scheduling.booking.effects import record_change
from scheduling.booking.payloads import announce
from scheduling.booking.queries import lock_appointment
from scheduling.booking.reservations import lock_professional_and_rooms, reserve
from scheduling.external_ids import unique_external_id
from scheduling.models import Appointment, Location, Notice, Patient, Professional, Series, Service, Source, Trip
from scheduling.models.appointment import BY_PATIENT
from scheduling.notices import booking_alerts, follow_ups
from scheduling.notices.plan import drop_notices, plan_notice_of_move, plan_notices
from scheduling.payments.deposits import deposit_deadline
from scheduling.payments.pricing import deposit_for, price_of
from scheduling.waitlist.freed import note_booked, note_freed_time
from tenants.attention import open_items
from tenants.models import AttentionKind, User

Status = Appointment.Status


@with_round_trips
@transaction.atomic
def book_appointment(
    *,
    patient: Patient,
    professional: Professional,
    service: Service,
    starts_at: datetime,
    by: Source,
    payer: Payer = ON_FILE,
    first_visit: bool | None = None,
    location: Location | None = None,
    notify: bool = True,
    price: Decimal | None = None,
    deposit_paid: bool = False,
    overbooking_reason: str = "",
    user: User | None = None,
    series: Series | None = None,
    trip: Trip | None = None,
    notes: str = "",
    external_id: str = "",
    remote_id: str = "",
    is_approved: bool = False,
) -> Appointment:
    """With a `remote_id`, the visit already stands in the outside agenda and is only copied here.

    A patient's request that `is_approved` by staff owes no minimum notice.
    """
    asker = asked_by(Source.STAFF if is_approved else by, overbooking_reason)
    need = Need.of(service, patient, payer=payer, first_visit=first_visit, location=location, **asker)
    if remote_id:
        slot = agenda_for().copy(need, professional, starts_at, remote_id)
    else:
        slot = agenda_for().book(replace(need, price=price), professional, starts_at)
    price = price_of(need, professional, slot.starts_at) if price is None else price
    # One deposit secures a whole series.
    is_later_in_series = series is not None and series.appointments.exists()
    deposit = None if is_later_in_series else deposit_for(need, price)
    is_owed = deposit is not None and not deposit_paid
    with unique_external_id():
        appointment = Appointment.objects.create(
            patient=patient,
            service=service,
            **placement_fields(slot, overbooking_reason, user),
            status=Status.AWAITING_DEPOSIT if is_owed else Status.BOOKED,
            source=by,
            health_plan=need.plan,
            is_first_visit=need.is_first_visit,
            price=price,
            deposit=deposit,
            deposit_paid_at=timezone.now() if deposit and deposit_paid else None,
            due_at=deposit_deadline(slot.starts_at) if is_owed else None,
            series=series,
            trip=trip,
            notes=notes,
            external_id=external_id,
        )
    reserve(slot, appointment)
    notice = Notice.DEPOSIT if is_owed else Notice.BOOKED
    plan_notices(appointment, notice if _tells(by, notify) and not is_later_in_series else None)
    if patient.contact:
        follow_ups.disarm(patient.contact)
    if not is_later_in_series:
        booking_alerts.plan_alerts(appointment)
        note_booked(appointment)
    record_change("created", appointment, by)
    return appointment


@with_round_trips
@transaction.atomic
def move_appointment(
    appointment: Appointment,
    *,
    starts_at: datetime,
    professional: Professional | None = None,
    by: Source,
    notify: bool = True,
    overbooking_reason: str = "",
    user: User | None = None,
) -> None:
    """Give a visit a new time in one step. It keeps its id, and its old time if the new one is refused."""
    target = professional or appointment.professional
    lock_professional_and_rooms(target, appointment.service)
    lock_appointment(appointment)
    if not appointment.is_changeable:
        raise Conflict(_("This appointment is no longer active, so it cannot be moved."))
    if appointment.is_active and (appointment.starts_at, appointment.professional_id) == (starts_at, target.pk):
        return
    need = Need.to_move(appointment, **asked_by(by, overbooking_reason))
    slot = agenda_for(appointment).move(need, target, starts_at)
    record_move(appointment, slot, by=by, notify=notify, overbooking_reason=overbooking_reason, user=user)


def record_move(
    appointment: Appointment,
    slot: Slot,
    *,
    by: Source,
    notify: bool,
    overbooking_reason: str = "",
    user: User | None = None,
) -> None:
    """Put a locked appointment in the slot that its agenda has given it."""
    need, target = Need.to_move(appointment), slot.professional
    note_freed_time(appointment)
    appointment.reservations.all().delete()
    reserve(slot, appointment)

    was_at, has_new_professional = appointment.starts_at, appointment.professional_id != target.pk
    # A move drops the patient's confirmation, which was for the old time.
    is_here = appointment.status == Status.ARRIVED and was_at == slot.starts_at  # handed to a colleague
    is_owed = bool(appointment.deposit and not appointment.deposit_paid_at) and not is_here
    was_running = appointment.due_at if appointment.status == Status.AWAITING_DEPOSIT else None
    is_in_doubt = is_owed and open_items(appointment).filter(kind=AttentionKind.CHECK_DEPOSIT).exists()
    is_running = is_owed and not is_in_doubt  # it may have been paid, so a move must not restart its clock
    appointment.update(
        **placement_fields(slot, overbooking_reason, user),
        status=Status.ARRIVED if is_here else Status.AWAITING_DEPOSIT if is_owed else Status.BOOKED,
        due_at=min(was_running or slot.starts_at, deposit_deadline(slot.starts_at)) if is_running else None,
        price=price_of(need, target, slot.starts_at),
        confirmed_at=None,
        arrived_at=appointment.arrived_at if is_here else None,
    )
    drop_notices(appointment)
    if _tells(by, notify) and not (is_running or is_here):
        plan_notice_of_move(appointment, was_at=was_at, has_new_professional=has_new_professional)
    plan_notices(appointment, Notice.DEPOSIT if is_running and _tells(by, notify) else None)
    record_change("rescheduled", appointment, by, previous_starts_at=timezone.localtime(was_at).isoformat())


@transaction.atomic
def annotate_appointment(appointment: Appointment, *, by: Source, **values: Any) -> None:
    """Change its `notes`, `external_id` or `price`."""
    lock_appointment(appointment)
    if any(getattr(appointment, name) != value for name, value in values.items()):
        with unique_external_id():
            appointment.update(**values)
        announce("updated", appointment, by)


def asked_by(by: Source, overbooking_reason: str) -> dict[str, Any]:
    by_patient = by in BY_PATIENT
    return {"by_patient": by_patient, "overbooks": bool(overbooking_reason.strip()) and not by_patient}


def placement_fields(slot: Slot, overbooking_reason: str, user: User | None) -> dict[str, Any]:
    """The fields that put an appointment in its slot. An overbooking reason is kept only if it was needed."""
    is_overbooked = slot.seat is None
    return {
        "professional": slot.professional,
        "starts_at": slot.starts_at,
        "ends_at": slot.ends_at,
        "location": slot.location,
        "in_arrival_order": slot.places_left > 0,
        "remote_id": slot.remote_id,
        "remote_status": slot.remote_status,
        "overbooking_reason": overbooking_reason.strip() if is_overbooked else "",
        "overbooked_by": user if is_overbooked else None,
    }


def _tells(by: Source, notify: bool) -> bool:
    """Whether to send a notice. In a chat none is needed: the assistant's own reply is the confirmation."""
    return notify and by != Source.ASSISTANT
