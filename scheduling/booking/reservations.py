"""Taking time in our own calendar: lock the professional and rooms, check the rules, insert."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import count
from typing import Any

from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from channels_app.models import Contact
from common.errors import Conflict
from common.locks import lock_rows
from scheduling import overlap_guard
from scheduling.availability.need import Need, Slot
from scheduling.availability.planner import Planner
from scheduling.availability.rules import bookable_day
from scheduling.errors import SlotTaken
from scheduling.models import Appointment, Patient, Professional, Reservation, Resource, Service
from scheduling.models.appointment import TRIAL
from tenants.scope import all_clinics, current_clinic


def lock_professionals(*professionals: Professional) -> None:
    # Concurrent bookings queue on this lock. On the exclusion constraint alone they sometimes deadlock.
    lock_rows(Professional.objects.filter(pk__in=[row.pk for row in professionals]))


def lock_professional_and_rooms(professional: Professional, service: Service) -> None:
    lock_professionals(professional)
    lock_rows(service.resources.all())


def lock_whole_agenda() -> None:
    """For several changes in one transaction, which would otherwise take their locks in the patient's order."""
    lock_rows(Professional.objects.all(), Resource.objects.all())


def claim_time(need: Need, professional: Professional, starts_at: datetime) -> Slot:
    """Check that this time can be had, and keep rivals away from it until the transaction ends."""
    day = bookable_day(starts_at)
    lock_professional_and_rooms(professional, need.service)
    return Planner(replace(need, professional=professional), day, day).at(professional, starts_at)


def reserve(slot: Slot, appointment: Appointment) -> None:
    """Another system's visit takes no seat, since its desk may overlap them. Our own calendar still avoids it."""
    if appointment.patient.contact:
        own = Reservation.objects.filter(held_for=appointment.patient.contact, professional=slot.professional)
        own.filter(starts_at=slot.starts_at).delete()
    try:
        _insert(slot, appointment.patient.contact, appointment=appointment, seat=None if slot.remote_id else slot.seat)
    except IntegrityError as error:
        if overlap_guard.NAME in str(error):
            raise SlotTaken from error
        raise


def occupy(slots: Iterable[Slot]) -> None:
    """For no visit, in a rehearsal that will be rolled back. One whose time has been taken since is passed over."""
    for slot in slots:
        with suppress(IntegrityError), transaction.atomic():
            _insert(slot, None, seat=slot.seat)


def hold(slot: Slot, contact: Contact | None, until: datetime, **owner: Any) -> None:
    _insert(slot, contact, seat=None, held_for=contact, held_until=until, **owner)


def _insert(slot: Slot, contact: Contact | None, **values: Any) -> None:
    prefix = TRIAL if contact and contact.is_test else ""
    shared = {"professional": slot.professional, "starts_at": slot.starts_at, **values}
    rooms = [
        Reservation(resource=prefix + room.resource, room=room, ends_at=slot.ends_at + room.cleaning, **shared)
        for room in slot.rooms
    ]
    Reservation.objects.bulk_create(
        [Reservation(resource=prefix + slot.professional.resource, ends_at=slot.ends_at, **shared), *rooms]
    )


def make_trials_real(patient: Patient) -> None:
    """A patient of Try it is becoming a real one, so their visits must take real times."""
    lock_whole_agenda()
    for appointment in patient.appointments.all():
        rows = list(appointment.reservations.all())
        seat = _real_seat(rows) if any(row.seat is not None for row in rows) else None
        for row in rows:
            row.update(resource=row.resource.removeprefix(TRIAL), seat=seat)


def _real_seat(rows: list[Reservation]) -> int:
    """For one trial's reservations. Real visits were booked with no regard to it, and may have its seat."""
    places, seats = _places_at(rows[0].professional, rows[0].starts_at), set[int | None]()
    for row in rows:
        visits = Reservation.objects.filter(resource=row.resource.removeprefix(TRIAL), appointment__isnull=False)
        rivals = visits.filter(starts_at__lt=row.ends_at, ends_at__gt=row.starts_at).exclude(pk=row.pk)
        # The database's guard would miss a visit that takes no seat, or another seat of the same room.
        outside_the_block = rivals.exclude(professional=row.professional_id, starts_at=row.starts_at)
        if len(rivals) >= places or (row.room_id and outside_the_block.exists()):
            text = _("A real visit has the time of this patient's test visit. Cancel the test visit first.")
            raise Conflict(text, field="phone")
        seats.update(rival.seat for rival in rivals)
    return next(seat for seat in count() if seat not in seats)


def _places_at(professional: Professional, starts_at: datetime) -> int:
    start = starts_at.astimezone(current_clinic().zone)
    periods = professional.hours.filter(start=start.time())
    return next((period.capacity for period in periods if period.capacity and period.applies_on(start.date())), 1)


def release_holds(contact: Contact) -> None:
    """Release the holds of the contact's read-back. A waitlist offer keeps its own hold until it is answered."""
    Reservation.objects.filter(held_for=contact, offer=None).delete()


def forget_lapsed_holds() -> None:
    with all_clinics():
        Reservation.objects.filter(appointment=None, held_until__lt=timezone.now()).delete()
