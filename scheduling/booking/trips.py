"""Several procedures on one trip: booked, moved and cancelled all together, or not at all."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import pairwise
from operator import attrgetter
from typing import Any, NamedTuple

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from common.errors import Conflict, Refusal
from common.locks import lock_rows
from common.round_trips import with_round_trips
from scheduling.availability.itineraries import MOST_PROCEDURES, Stop
from scheduling.availability.need import ON_FILE, Need, Payer
from scheduling.availability.rules import bookable_day, providers_of
from scheduling.booking.appointments import book_appointment, move_appointment
from scheduling.booking.payloads import announce
from scheduling.booking.queries import lock_appointment, trip_of
from scheduling.booking.reservations import lock_whole_agenda
from scheduling.booking.statuses import cancel_appointment
from scheduling.models import Appointment, Notice, Patient, Professional, Reservation, Service, Source, Trip
from scheduling.notices.plan import replan_reminders


class Placement(NamedTuple):
    """Where one procedure of a trip goes."""

    service: Service
    professional: Professional
    starts_at: datetime


def placements_of(stops: Iterable[Stop]) -> list[Placement]:
    return [Placement(need.service, slot.professional, slot.starts_at) for need, slot in stops]


def needs_for(
    services: Sequence[Service], patient: Patient, *, professional: Professional | None = None, **rest: Any
) -> list[Need]:
    """What the plan does not cover is private, and `professional` does those of the procedures that they can."""
    _check_services(services)
    needs = [Need.of(service, patient, **rest) for service in services]
    is_covered = [bool(need.plan) and providers_of(need.service, need.plan).exists() for need in needs]
    if any(is_covered):  # a plan that covers none is refused, as it is for one visit
        needs = [need if covered else replace(need, plan=None) for need, covered in zip(needs, is_covered, strict=True)]
    return [_with(need, professional) for need in needs]


def needs_to_move(
    visits: Sequence[Appointment], *, professional: Professional | None = None, **rest: Any
) -> list[Need]:
    leaving = tuple(visit.pk for visit in visits)
    return [_with(Need.to_move(visit, leaving=leaving, **rest), professional) for visit in visits]


def _with(need: Need, professional: Professional | None) -> Need:
    is_able = professional and providers_of(need.service, need.plan).filter(pk=professional.pk).exists()
    return replace(need, professional=professional) if is_able else need


def _check_services(services: Sequence[Service]) -> None:
    if not 2 <= len(services) <= MOST_PROCEDURES:
        raise Refusal(_("Choose from 2 to %(most)s procedures.") % {"most": MOST_PROCEDURES}, field="services")
    if len(set(services)) < len(services):
        raise Refusal(_("A procedure is named twice."), field="services")


@with_round_trips
@transaction.atomic
def book_trip(
    placements: Sequence[Placement],
    *,
    patient: Patient,
    payer: Payer = ON_FILE,
    first_visit: bool | None = None,
    **appointment: Any,
) -> list[Appointment]:
    placements = sorted(placements, key=attrgetter("starts_at"))
    needs = needs_for([each.service for each in placements], patient, payer=payer, first_visit=first_visit)
    _check_they_follow(needs, placements)
    lock_whole_agenda()
    shared = {"patient": patient, "trip": Trip.objects.create(), **appointment}
    visits = [
        book_appointment(**placement._asdict(), payer=need.plan, first_visit=need.is_first_visit, **shared)
        for need, placement in zip(needs, placements, strict=True)
    ]
    _check_one_unit(visits)
    return visits


def _check_one_unit(visits: Sequence[Appointment]) -> None:
    if len({visit.location_id for visit in visits} - {None}) > 1:
        raise Refusal(_("The procedures of one trip must be at the same location."))


def _check_they_follow(needs: Sequence[Need], placements: Sequence[Placement]) -> None:
    for (need, earlier), (_need, later) in pairwise(zip(needs, placements, strict=True)):
        if later.starts_at - earlier.starts_at < need.duration:
            names = {"one": earlier.service, "other": later.service}
            raise Refusal(_("%(other)s would start before %(one)s ends.") % names)
    if len({bookable_day(each.starts_at) for each in placements}) > 1:
        raise Refusal(_("The procedures of one trip must be on the same day."))


@with_round_trips
@transaction.atomic
def move_trip(appointment: Appointment, placements: Sequence[Placement], **move: Any) -> list[Appointment]:
    """Give new times to the appointment and the rest of its trip. All keep their old ones if any is refused."""
    lock_whole_agenda()
    left = _locked_trip(appointment)
    placements = sorted(placements, key=attrgetter("starts_at"))
    if sorted(each.service_id for each in left) != sorted(each.service.pk for each in placements):
        raise Conflict(_("These are not the procedures that the trip now has."))
    visits = [left.pop([each.service for each in left].index(placement.service)) for placement in placements]
    _check_they_follow([Need.to_move(visit) for visit in visits], placements)
    changing = [
        (visit, new)
        for visit, new in zip(visits, placements, strict=True)
        if not visit.is_active or (visit.professional, visit.starts_at) != (new.professional, new.starts_at)
    ]
    # Freed first, since one procedure may take the time that another leaves.
    Reservation.objects.filter(appointment__in=[visit for visit, _new in changing]).delete()
    for visit, new in changing:
        move_appointment(visit, starts_at=new.starts_at, professional=new.professional, **move)
    if changing:
        _check_one_unit(visits)
        replan_reminders(trip=appointment.trip_id)
    return visits


@with_round_trips
@transaction.atomic
def cancel_trip(appointment: Appointment, *, by: Source, by_clinic: bool = False, notice: Notice | None = None) -> None:
    """Cancel the appointment and the rest of its trip. One `notice`, about the first still ahead, tells of all."""
    visits = _locked_trip(appointment)
    told = next((each for each in visits if each.starts_at > timezone.now()), None)
    for visit in visits:
        cancel_appointment(visit, by=by, by_clinic=by_clinic, notice=notice if visit is told else None)


def _locked_trip(appointment: Appointment) -> list[Appointment]:
    """Locked by id, since two changes that start from different procedures would deadlock."""
    if appointment.trip_id:
        lock_rows(Appointment.objects.filter(trip=appointment.trip_id))
    lock_appointment(appointment)
    return trip_of(appointment)


def join_into_trips(booked: Iterable[Appointment]) -> None:
    """Of visits that were booked in one go, a patient's on one day and in one unit become a trip."""
    together = defaultdict(list)
    for visit in booked:
        if not (visit.series_id or visit.trip_id):
            together[visit.patient_id, timezone.localdate(visit.starts_at), visit.location_id].append(visit)
    for visits in together.values():
        if 1 < len(visits) == len({visit.service_id for visit in visits}) <= MOST_PROCEDURES:
            trip = Trip.objects.create()
            for visit in visits:
                visit.update(trip=trip)
                announce("updated", visit, Source(visit.source))
