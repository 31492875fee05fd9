"""Putting the clinic in scope into the state that a conversation starts from."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from typing import Any

import time_machine
from django.db import transaction
from django.utils import timezone

from channels_app.models import Contact
from common.errors import Refusal
from operations.evaluation.patients.phone import Phone
from operations.evaluation.scripts.files import BadFile
from operations.evaluation.scripts.format import Conversation, Start, Visit
from operations.evaluation.scripts.names import one_named, resolved
from operations.evaluation.scripts.when import When
from operations.evaluation.stage.clinic import refusals_at
from operations.evaluation.stage.clock import SteppedClock
from scheduling.availability.rules import providers_of
from scheduling.booking.appointments import book_appointment
from scheduling.booking.series import book_series
from scheduling.booking.statuses import set_status
from scheduling.errors import TimeRefused
from scheduling.models import Appointment, HealthPlan, Patient, Policy, Professional, Service, Source
from scheduling.patients.records import save_patient
from tenants.clinics.hours import DAY

# Existing appointments are booked this far ahead, so that their first reminder is owed.
BOOKED_AHEAD = timedelta(days=5)
STRANGER = "Rui Fontes"


def with_full_names(conversation: Conversation) -> Conversation:
    full = conversation.model_copy(deep=True)
    start, writer = full.start, full.start.patients[0].name if full.start.patients else ""
    own = {"start.past": start.past, "start.visits": start.visits, "end.visits": full.end.visits}
    own["end.waitlist"] = full.end.waitlist
    others = {"start.others": start.others, "start.full": start.full}
    for number, turn in enumerate(full.turns, 1):
        own[f"turns[{number}].wants"], others[f"turns[{number}].desk_takes"] = turn.wants or [], turn.desk_takes
    for lists, usual_patient in ((own, writer), (others, STRANGER)):
        for key, visits in lists.items():
            for index, visit in enumerate(visits):
                with refusals_at(f"{key}[{index + 1}]"):
                    visits[index] = resolved(visit, usual_patient, start.patients)
    return full


@contextmanager
def scene(start: Start) -> Iterator[Phone]:
    now = timezone.make_aware(start.now).astimezone(UTC)
    with time_machine.travel(now - BOOKED_AHEAD, tick=False) as traveller:
        clock = SteppedClock(traveller)
        with clock.connection:
            phone = Phone(clock, start.patients[0].name if start.patients else "")
            _register(start, phone.contact)
            _attend(start, clock, phone.contact)
            traveller.move_to(now - BOOKED_AHEAD)
            book_all(start.visits, "start.visits", phone.contact)
            book_all(start.others, "start.others")
            for day in start.full:
                _fill(day)
            traveller.move_to(now)
            if start.reminded:
                clock.beat()
                if not phone.collect():
                    raise BadFile("start.reminded: No reminder is due then. The first goes a day ahead, as a rule.")
            yield phone


def _register(start: Start, contact: Contact) -> None:
    for number, person in enumerate(start.patients, 1):
        with refusals_at(f"start.patients[{number}]"):
            plan = one_named(HealthPlan, person.plan) if person.plan else None
            facts = {"health_plan": plan, "birth_date": person.born, "seen_before": not person.new}
            save_patient(Patient(name=person.name, contact=contact, **facts))


def _attend(start: Start, clock: SteppedClock, contact: Contact) -> None:
    for number, visit in enumerate(start.past, 1):
        with refusals_at(f"start.past[{number}]"):
            if visit.at.start >= start.now:
                raise Refusal("It is not in the past.")
            moment = timezone.make_aware(visit.at.start).astimezone(UTC)
            clock.traveller.move_to(moment - BOOKED_AHEAD)
            appointment = _book(visit, contact)
            clock.traveller.move_to(moment)
            set_status(appointment, Appointment.Status.COMPLETED, by=Source.STAFF)


def book_all(visits: list[Visit], key: str, contact: Contact | None = None) -> None:
    """As the desk would. With no `contact`, the patients have no phone."""
    for number, visit in enumerate(visits, 1):
        with refusals_at(f"{key}[{number}]"):
            _book(visit, contact)


@transaction.atomic
def _fill(day: Visit) -> None:
    step, date = Service.objects.get(name=day.service).step, day.at.first_day
    for period in (
        each for each in Professional.objects.get(name=day.professional).hours.all() if each.applies_on(date)
    ):
        first, end = datetime.combine(date, period.start), datetime.combine(date, period.end)
        for start in (first + step * count for count in range(DAY // step)):
            if start < end and day.at.includes(start):
                with suppress(TimeRefused):
                    _book(day.model_copy(update={"at": When.exactly(start)}), None)


def _book(visit: Visit, contact: Contact | None) -> Appointment:
    service = one_named(Service, visit.service)
    patient = Patient.objects.filter(name=visit.patient, contact=contact).first()
    facts: dict[str, Any] = {
        "patient": patient or save_patient(Patient(name=visit.patient, contact=contact, seen_before=True)),
        "service": service,
        "professional": one_named(Professional, visit.professional) if visit.professional else providers_of(service)[0],
        "starts_at": timezone.make_aware(visit.at.start),
        "payer": one_named(HealthPlan, visit.plan) if visit.plan else None,
        "by": Source.STAFF,
        "notify": False,
        "deposit_paid": True,
    }
    if visit.weekly:
        return book_series(**facts, weeks=Policy.current().series_weeks).visits[0]
    appointment = book_appointment(**facts)
    if visit.confirmed:
        set_status(appointment, Appointment.Status.CONFIRMED, by=Source.STAFF)
    return appointment
