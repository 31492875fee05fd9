"""What a receptionist would know as this message arrives: the date, who writes, their visits, and what is open."""

import json
from collections.abc import Iterator
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

from django.utils import timezone, translation

from agents.dialogue.request_list import requests_in
from agents.dialogue.requests import Request
from agents.engine.state import Turn
from agents.models import Question
from agents.reader.dates import doubt_about_the_day
from agents.receptionist.catalog import WEEKDAYS
from scheduling.availability.closures import Closures
from scheduling.booking.queries import STILL_OWED_FOR
from scheduling.models import Appointment, Patient
from scheduling.patients.records import writer_among
from tenants.clinics.hours import DAY
from tenants.clinics.revisions import kept_until_revised
from tenants.scope import current_clinic

CALENDAR_DAYS = 15
UPCOMING_SHOWN = 12
PAST_SHOWN = 4


def calendar_lines(now: datetime) -> list[str]:
    return [f"Now: {now:%A %Y-%m-%d %H:%M} ({current_clinic().timezone}).", *_days_ahead(now.date())]


@kept_until_revised
def _days_ahead(today: date) -> list[str]:
    days = [today + DAY * ahead for ahead in range(1, CALENDAR_DAYS)]
    closures = Closures(today, days[-1])
    holidays = {str(day): name for day in (today, *days) if (name := closures.reason(day, None))}
    return [
        "Next days: " + ", ".join(f"{WEEKDAYS[day.weekday()]} {day}" for day in days) + ".",
        *([f"Closed: {_json(holidays)}"] if holidays else []),
    ]


def situation(turn: Turn) -> str:
    now, written = timezone.localtime(), timezone.localtime(turn.burst[-1].written_at)
    lines = [*calendar_lines(now), *_about_the_phone(turn, now), *_about_what_is_open(turn)]
    if written.date() != now.date():
        lines.append(f"The latest message was written on {written:%A %Y-%m-%d %H:%M}; count its days from then.")
    with translation.override("en"):
        if doubt := doubt_about_the_day(turn.mentions, written.date()):
            lines.append(f"A weekday and a date in their message seem to disagree. You might ask: {doubt}")
    return "\n".join(lines)


def _about_the_phone(turn: Turn, now: datetime) -> Iterator[str]:
    contact, patients = turn.chat.contact, turn.patients
    if not patients:
        yield "Patients on this phone: none on file."
        return
    theirs, writer = turn.appointments, writer_among(patients, contact)
    yield f"Patients on this phone: {_json([_patient(each, theirs, each == writer, now.date()) for each in patients])}"
    upcoming = [each for each in theirs if _can_be_changed(each, now)]
    more = " There are more: see list_my_visits." if len(upcoming) > UPCOMING_SHOWN else ""
    yield f"Upcoming visits: {_json(list(map(appointment_as_told, upcoming[:UPCOMING_SHOWN])))}{more}"
    if past := [each for each in theirs if each not in upcoming][-PAST_SHOWN:]:
        told = [_given({**appointment_as_told(each), "appointment_id": None}) for each in past]
        yield f"Past or cancelled: {_json(told)}"


def _can_be_changed(appointment: Appointment, now: datetime) -> bool:
    if appointment.status == Appointment.Status.DISPLACED:
        return appointment.starts_at > now - STILL_OWED_FOR
    return appointment.is_active and appointment.ends_at > now


def _patient(patient: Patient, theirs: list[Appointment], is_writer: bool, today: date) -> dict[str, Any]:
    own = [each for each in theirs if each.patient_id == patient.pk]
    age = patient.age
    return _given(
        {
            "patient_id": patient.pk,
            "name": patient.name,
            "probably_the_writer": is_writer,
            "age": "under 1" if age == 0 else age,
            "health_plan_id": patient.health_plan_id,
            "pays_privately": not patient.health_plan_id and bool(own) and own[-1].health_plan_id is None,
            "has_been_here": patient.seen_before or any(each.starts_at.date() < today for each in own),
        }
    )


def appointment_as_told(appointment: Appointment) -> dict[str, Any]:
    return _given(
        {
            "appointment_id": appointment.pk,
            "patient": appointment.patient.name,
            "service": appointment.service.name,
            "professional": appointment.professional.name,
            "starts": f"{timezone.localtime(appointment.starts_at):%A %Y-%m-%d %H:%M}",
            "location_id": appointment.location_id,
            "status": appointment.status,
            "weekly_series": appointment.series_id is not None,
            "trip": appointment.trip_id,
        }
    )


def _about_what_is_open(turn: Turn) -> Iterator[str]:
    still_open, answered = turn.open_question, turn.question
    if still_open:
        state = "open proposal" if still_open.kind == Question.Kind.READ_BACK else f"{still_open.kind} question"
        numbered = {number: _request(request) for number, request in enumerate(requests_in(still_open), 1)}
        yield f"Open requests, none of them done yet: {_json(numbered)}"
        yield f"They have yet to answer our {state}."
        if still_open.kind == Question.Kind.DETAILS:
            yield "Call record_answer with a line of label: value for each that they typed or a photo shows, or none."
    if answered and not answered.is_open and answered.kind not in (Question.Kind.MENU, still_open and still_open.kind):
        state = "open proposal" if answered.kind == Question.Kind.WAITLIST else f"{answered.kind} question"
        yield f"They are answering our {state}, about: {_json(_request(Request.model_validate(answered.request)))}"


def _request(request: Request) -> dict[str, Any]:
    """Its time is in its own zone, as the tools take it."""
    zone = ZoneInfo(request.zone) if request.zone else None
    return _given(
        {
            "goal": request.goal,
            "service_id": request.service,
            "service_not_chosen_yet": bool(request.services),
            "with_services": [each[0] if len(each) == 1 else "not chosen yet" for each in request.more_services or ()],
            "whole_trip": request.whole_trip,
            "professional_id": request.professional,
            "appointment_id": request.appointment,
            "appointment_ids": request.visits,
            "health_plan_id": request.plan,
            "private": request.private,
            "location_id": request.location,
            "companions": request.companions,
            "weekly": request.weekly,
            "first_visit": request.first_visit,
            "birth_date": request.birth_date and str(request.birth_date),
            "patient_id": request.patient,
            "patient_name": request.patient_name,
            "for_someone_else": request.for_someone_else and not request.person,
            "time_zone": request.zone,
            "starts": request.starts_at and f"{timezone.localtime(request.starts_at, zone):%Y-%m-%d %H:%M}",
        }
    )


def _given(facts: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in facts.items() if value}


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
