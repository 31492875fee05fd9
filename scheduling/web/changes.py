"""What a patient does to one visit through its link. Each change is to the visit as their page showed it."""

from datetime import datetime

from django.db import transaction
from django.http import HttpRequest
from django.utils.translation import gettext as _

from common.errors import Conflict
from common.round_trips import with_round_trips
from scheduling.availability.need import Need
from scheduling.availability.rules import providers_of
from scheduling.booking.appointments import move_appointment
from scheduling.booking.queries import changeable_appointments, lock_appointment
from scheduling.booking.reservations import lock_professional_and_rooms
from scheduling.booking.statuses import cancel_appointment, set_status
from scheduling.models import Appointment, Professional, RemoteWrite, Source
from scheduling.web import limits

Status = Appointment.Status


class ChangedMeanwhile(Conflict):
    def __init__(self) -> None:
        super().__init__(_("This visit has changed since you opened the page, so nothing was done. Here it is now."))


def may_change(visit: Appointment) -> bool:
    contact = visit.patient.contact
    is_open = contact is not None and changeable_appointments(contact).filter(pk=visit.pk).exists()
    return is_open and visit.status != Status.ARRIVED


def need_to_move(visit: Appointment) -> Need:
    """With the same professional, as long as they offer it."""
    same = providers_of(visit.service, visit.health_plan).filter(pk=visit.professional_id).first()
    return Need.to_move(visit, professional=same, by_patient=True)


def _lock_as_seen(visit: Appointment, seen: str) -> None:
    lock_appointment(visit)
    if visit.seen_state != seen or not may_change(visit):
        raise ChangedMeanwhile


@with_round_trips
@transaction.atomic
def confirm_visit(visit: Appointment, seen: str) -> None:
    _lock_as_seen(visit, seen)
    if visit.status == Status.BOOKED:
        set_status(visit, Status.CONFIRMED, by=Source.WEB)


@with_round_trips
@transaction.atomic
def cancel_visit(visit: Appointment, seen: str) -> None:
    lock_appointment(visit)
    if visit.status != Status.CANCELLED:
        _lock_as_seen(visit, seen)
        cancel_appointment(visit, by=Source.WEB)


@with_round_trips
@transaction.atomic
def move_visit(
    visit: Appointment, seen: str, professional: Professional, starts_at: datetime, visitor: HttpRequest
) -> None:
    lock_professional_and_rooms(professional, visit.service)
    lock_appointment(visit)
    if not is_at(visit, professional, starts_at):
        _lock_as_seen(visit, seen)
        limits.MOVES.spend(visit.pk, visitor)
        move_appointment(visit, starts_at=starts_at, professional=professional, by=Source.WEB)


def was_asked_for(visit: Appointment, professional: Professional, starts_at: datetime) -> bool:
    """Whether an earlier tap asked for this move. An outside agenda then lists the time as taken, by this visit."""
    # The note is read first, because the transaction that records the move also deletes it.
    notes = RemoteWrite.objects.filter(visit_id=visit.remote_id, starts_at=starts_at).exclude(visit_id="")
    if notes.exists() and need_to_move(visit).professional in (None, professional):
        return True
    return is_at(Appointment.objects.get(pk=visit.pk), professional, starts_at)


def is_at(visit: Appointment, professional: Professional, starts_at: datetime) -> bool:
    return visit.is_active and (visit.professional, visit.starts_at) == (professional, starts_at)
