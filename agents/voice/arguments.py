"""What the phone's tools take from Vapi's model, checked. The call says whose they are."""

import datetime as dt
from contextlib import suppress
from typing import Annotated

from django.utils.translation import gettext as _
from pydantic import Field, WithJsonSchema

from agents.dialogue.changes.who import full_name
from agents.dialogue.requests import Goal, Request
from agents.llm import toolbox
from agents.reader.names import directory
from agents.receptionist.arguments import Id, Procedure, Text
from agents.voice import identity, intake
from agents.voice.calls import change_callback
from agents.voice.models import CallStep, PhoneCall
from agents.voice.speaking import CannotDo, Said
from channels_app.contacts.records import identify
from channels_app.providers.events import Party
from common.phones import InvalidNumber, parse_phone
from scheduling.availability.rules import bookable_services
from scheduling.booking.queries import by_outing
from scheduling.models import Appointment
from scheduling.patients.records import may_be_a_birth_date
from tenants.clinics.hours import exact_instant
from tenants.scope import current_clinic

BirthDate = Annotated[dt.date, WithJsonSchema({"type": "string", "description": "YYYY-MM-DD"})]
Moment = Annotated[
    dt.datetime, WithJsonSchema({"type": "string", "description": "Exactly as check_availability gave it"})
]


class Tool(toolbox.Tool):
    def run(self, step: CallStep) -> Said:
        raise NotImplementedError


class Reachable(Tool):
    callback_number: Text | None = Field(None, description="Digits. Only if it is not the number they call from")

    def note_callback(self, call: PhoneCall) -> None:
        if self.callback_number:
            phone = parse_phone(self.callback_number, current_clinic().country)
            change_callback(call, identify(Party(address="", phone=phone)))

    def note_caller_in_haste(self, call: PhoneCall, name: str | None) -> None:
        """Note the caller's name and number for an alarm, ignoring an invalid number: an alarm must not wait."""
        with suppress(InvalidNumber):
            self.note_callback(call)
        if name := full_name(name or ""):
            call.update(intake={**call.intake, "name": name})

    def need_a_number(self, call: PhoneCall) -> None:
        self.note_callback(call)
        if not call.contact.phone:
            raise CannotDo(_("Your number is hidden. On which number can we reach you?"))


class Wanting(Tool):
    service_id: Id | None = None
    service_name: Text | None = Field(None, description="Their words, if no one id is sure")
    with_services: list[Procedure] = Field(
        [], max_length=9, description="Other procedures for the same trip: ids or words"
    )
    professional_id: Id | None = Field(None, description="Only if they asked for someone, or chose an offered time")
    location_id: Id | None = None
    health_plan_id: Id | None = None
    private: bool = Field(False, description="They said that they pay privately")

    def request(self, call: PhoneCall) -> Request:
        services = {service.pk: service for service in bookable_services()}
        named = self.service_id or call.intake.get("service")
        first = tuple(services) if len(services) == 1 else (named,) if named in services else ()
        if self.service_name and not self.service_id:
            first = _services_called(self.service_name)
        procedures = [first, *map(_services_called, self.with_services)]
        known = [services[each[0]] for each in procedures if len(each) == 1 and each[0] in services]
        verified = list(call.verified.all()[:2])
        return Request(
            goal="book",
            professional=self.professional_id,
            any_professional=self.professional_id is None,
            location=self.location_id,
            any_location=self.location_id is None,
            plan=self.health_plan_id,
            private=self.private,
            intake_answers=intake.answers_for(call, known),
            patient=verified[0].pk if len(verified) == 1 else None,
            unverified=len(verified) != 1,
        ).for_procedures(*procedures)


def _services_called(words: str) -> tuple[int, ...]:
    if not (found := directory.services_called(words)):
        raise CannotDo(_("I could not find that one. What is it called on your request?"))
    return found


def checked_name(spoken: str) -> str:
    name = full_name(spoken)
    if name is None:
        raise CannotDo(_("What is the patient's full name?"))
    return name


def checked_birth_date(given: dt.date | None) -> dt.date | None:
    if given and not may_be_a_birth_date(given):
        raise CannotDo(_("I did not get the birth date. Could you say it again?"))
    return given


def checked_moment(given: dt.datetime) -> dt.datetime:
    if not 2000 < given.year < 2200:
        raise CannotDo(_("Check the year."))
    return given if given.tzinfo else exact_instant(given, current_clinic().zone)


class ForPatient(Reachable, Wanting):
    patient_name: Text
    birth_date: BirthDate | None = Field(None, description="YYYY-MM-DD. Always ask for it")

    def request_for_patient(self, step: CallStep) -> Request:
        call, name = step.call, checked_name(self.patient_name)
        self.need_a_number(call)
        born = checked_birth_date(self.birth_date)
        call.update(intake={"name": name, **call.intake})
        if patient := identity.known_caller(step, name, born):
            return self.request(call).but(patient=patient.pk, unverified=False)
        return self.request(call).but(patient=None, patient_name=name, birth_date=born, unverified=True)


def own_appointment(call: PhoneCall, appointment_id: int | None) -> Appointment:
    own = identity.own_appointments(call)
    found = list(own.filter(pk=appointment_id) if appointment_id else own[:2])
    if len(found) != 1:
        raise CannotDo(
            _("Which visit do you mean?") if own.exists() else _("First I need the patient's name and birth date.")
        )
    return found[0]


def change_of(goal: Goal, call: PhoneCall, appointment_id: int | None, whole_trip: bool | None) -> Request:
    """With no visit named, a caller who has one trip and nothing else means all of it."""
    outings = [] if appointment_id or whole_trip is False else by_outing(identity.own_appointments(call))
    if len(outings) == 1:
        return Request(goal=goal, appointment=outings[0][0].pk, whole_trip=len(outings[0]) > 1 or None)
    return Request(goal=goal, appointment=own_appointment(call, appointment_id).pk, whole_trip=whole_trip)
