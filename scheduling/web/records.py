"""From a proved or approved booking to the patient's record, and the visit or the place on the waitlist."""

from typing import Any
from urllib.parse import parse_qsl

from django.utils.translation import gettext as _

from channels_app.models import Contact
from common.errors import Conflict
from scheduling.availability.need import Need, Slot
from scheduling.availability.rules import age_objection
from scheduling.booking.appointments import book_appointment
from scheduling.errors import OutsideAgeLimit
from scheduling.models import Appointment, Patient, Source, WaitlistEntry, WebBooking
from scheduling.patients.collecting import Kind, fill_in_details
from scheduling.patients.records import patient_named, save_patient
from scheduling.waitlist.entries import join_waitlist
from scheduling.web.bookings import birth_date_in
from scheduling.web.times import clashes, other_visits

# Begins the key of the answer to one of a service's questions. The question follows it.
QUESTION = "question:"


def need_of(booking: WebBooking, contact: Contact) -> Need:
    """As in a chat, a patient who says that they have been here is believed. A birth date on file stands."""
    patient = patient_named(contact, booking.name) or Patient(name=booking.name, contact=contact)
    patient.birth_date = patient.birth_date or birth_date_in(booking.answers)
    where: dict[str, Any] = {"professional": booking.professional, "location": booking.location}
    first_visit = False if ("first", "no") in parse_qsl(booking.query) else None
    return Need.of(
        booking.service, patient, payer=booking.health_plan, first_visit=first_visit, by_patient=True, **where
    )


def carry_out(booking: WebBooking, need: Need, *, is_approved: bool = False) -> None:
    """Run it in a transaction that may make round trips, with the booking locked."""
    patient = need.patient
    assert patient is not None
    assert patient.contact is not None
    if objection := age_objection(need):
        raise OutsideAgeLimit(objection)
    if patient.pk is None or (need.plan and patient.health_plan is None):
        patient.health_plan = need.plan
        save_patient(patient)
    if not patient.contact.language:
        patient.contact.update(language=booking.language)
    booking.holds.all().delete()
    visit = _book(booking, need, is_approved) if booking.starts_at else None
    if visit is None:
        wish = {"service": need.service, "professional": need.professional, "health_plan": need.plan}
        join_waitlist(WaitlistEntry(patient=patient, **wish))
    details = {key: value for key, value in booking.answers.items() if key != Kind.GUARDIAN or patient.is_minor}
    fill_in_details(patient, details, need.plan)
    done = {"contact": patient.contact, "patient": patient, "appointment": visit}
    booking.update(state=WebBooking.State.DONE, due_at=None, answers={}, problem="", **done)


def questions_answered(booking: WebBooking) -> list[tuple[str, str]]:
    answers = booking.answers.items()
    return [(key.removeprefix(QUESTION), answer) for key, answer in answers if key.startswith(QUESTION)]


def _book(booking: WebBooking, need: Need, is_approved: bool) -> Appointment:
    professional, starts_at, others = booking.professional, booking.starts_at, other_visits(need)
    assert need.patient and professional and starts_at  # noqa: PT018
    for visit in others:
        if (visit.service, visit.professional, visit.starts_at) == (need.service, professional, starts_at):
            return visit  # asked for twice, as a block in order of arrival allows
    if clashes(Slot(professional, starts_at, starts_at + need.duration), others):
        raise Conflict(_("This patient already has a visit at that time."))
    return book_appointment(
        patient=need.patient,
        professional=professional,
        service=need.service,
        starts_at=starts_at,
        by=Source.WEB,
        payer=need.plan,
        first_visit=need.is_first_visit,
        location=need.location,
        notes="\n".join(f"{question} {answer}" for question, answer in questions_answered(booking)),
        is_approved=is_approved,
    )
