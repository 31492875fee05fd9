"""A week of visits behind and a week ahead, booked through the real services."""

from contextlib import suppress
from datetime import date, timedelta
from random import Random

import time_machine
from django.utils import timezone

from common.errors import Refusal
from scheduling.availability.itineraries import find_itineraries
from scheduling.availability.need import Need
from scheduling.availability.rules import bookable_services, providers_of
from scheduling.backends import agenda_for
from scheduling.booking.appointments import book_appointment
from scheduling.booking.statuses import cancel_appointment, set_status
from scheduling.booking.trips import book_trip, needs_for, placements_of
from scheduling.models import Appointment, Patient, Professional, Service, Source, WaitlistEntry
from scheduling.waitlist.entries import join_waitlist
from tenants.clinics.hours import DAY, day_start, days_between

WEEK = timedelta(days=7)
# For each professional and day: so many services are drawn, and each is booked so many times.
SERVICES_A_DAY, VISITS_OF_EACH = 2, 3
SOURCES = [Source.STAFF, Source.ASSISTANT, Source.ASSISTANT, Source.PHONE]
USUAL_TRIP = ["Mamografia digital", "Ultrassom de mamas", "Ultrassom transvaginal"]
Status = Appointment.Status


def fill_agenda(chance: Random) -> None:
    today, patients = timezone.localdate(), list(Patient.objects.select_related("contact", "health_plan"))
    chance.shuffle(patients)
    for day in days_between(today - WEEK, today + WEEK):
        with _a_week_before(day, chance):
            _book_a_trip(day, next(each for each in reversed(patients) if each.sex == "female" and not each.is_minor))
        patients = patients[-1:] + patients[:-1]
        for person in Professional.objects.prefetch_related("services"):
            with _a_week_before(day, chance):
                for service in chance.choices(person.services.all(), k=SERVICES_A_DAY):
                    _book_some(Need(service, professional=person), day, patients, chance)
    for visit in Appointment.objects.filter(starts_at__lt=day_start(today + 3 * DAY)):
        _mark(visit, chance.random())
    for service in chance.sample(list(bookable_services().filter(name__startswith="Ressonância")), 3):
        join_waitlist(WaitlistEntry(patient=patients.pop(), service=service))


def _a_week_before(day: date, chance: Random) -> time_machine.travel:
    waking_hour = timedelta(hours=chance.uniform(7, 22))
    return time_machine.travel(min(day_start(day - WEEK) + waking_hour, timezone.now()))


def _book_a_trip(day: date, patient: Patient) -> None:
    needs = needs_for(list(Service.objects.filter(name__in=USUAL_TRIP)), patient, payer=None)
    if found := next(find_itineraries(agenda_for(), needs, day, day), None):
        book_trip(placements_of(found.stops), patient=patient, payer=None, by=Source.ASSISTANT, notify=False)


def _book_some(need: Need, day: date, patients: list[Patient], chance: Random) -> None:
    slots = list(agenda_for().find_times(need, day, day))
    for slot in chance.sample(slots, min(len(slots), VISITS_OF_EACH)):
        patient = patients.pop()
        is_covered = slot.professional in providers_of(need.service, patient.health_plan)
        with suppress(Refusal):  # the patient who was drawn may be of the wrong age
            book_appointment(
                patient=patient,
                service=need.service,
                professional=slot.professional,
                starts_at=slot.starts_at,
                payer=patient.health_plan if is_covered else None,
                first_visit=False,
                by=chance.choice(SOURCES),
                notify=False,
            )


def _mark(visit: Appointment, luck: float) -> None:
    now = timezone.now()
    if luck < 0.05:
        cancel_appointment(visit, by=Source.ASSISTANT)
        return
    if luck > 0.3:
        set_status(visit, Status.CONFIRMED, by=Source.ASSISTANT)
    if visit.starts_at < now:
        status = Status.NO_SHOW if luck < 0.13 else Status.COMPLETED if visit.ends_at < now else Status.ARRIVED
        set_status(visit, status, by=Source.STAFF)
