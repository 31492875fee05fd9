"""What tools take from the model, checked. The clinic and the contact come from the turn, never from here."""

import datetime as dt
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, Field, WithJsonSchema

from agents.dialogue.changes.who import full_name
from agents.dialogue.requests import Goal, Request, Window
from agents.engine.state import Turn
from agents.llm import toolbox
from agents.llm.toolbox import Arguments, ToolError
from agents.reader.names import directory
from common.errors import Refusal
from common.text import storable
from scheduling.availability.rules import providers_of
from scheduling.booking.queries import changeable_appointments
from scheduling.models import HealthPlan, Professional, Service
from scheduling.patients.records import may_be_a_birth_date, patient_named
from tenants.clinics.hours import exact_instant
from tenants.models.clinic import timezone_choices
from tenants.scope import current_clinic

Id = Annotated[int, Field(ge=1, lt=2**63), WithJsonSchema({"type": "integer"})]
Day = Annotated[
    dt.date,
    Field(ge=dt.date(2000, 1, 1), le=dt.date(2200, 1, 1)),
    WithJsonSchema({"type": "string", "description": "YYYY-MM-DD"}),
]
Clock = Annotated[
    dt.time,
    AfterValidator(lambda clock: clock.replace(tzinfo=None)),
    WithJsonSchema({"type": "string", "description": "HH:MM"}),
]
Text = Annotated[str, AfterValidator(lambda text: storable(text)[:1000].strip())]

Procedure = Annotated[Text, Field(coerce_numbers_to_str=True)]


def _born(day: dt.date) -> dt.date:
    if not may_be_a_birth_date(day):
        raise ValueError("Nobody living was born then")
    return day


def _known_zone(name: str) -> str:
    if name not in dict(timezone_choices()):
        raise ValueError("No such time zone")
    return name


BirthDate = Annotated[dt.date, AfterValidator(_born), WithJsonSchema({"type": "string", "description": "YYYY-MM-DD"})]
Zone = Annotated[str, AfterValidator(_known_zone)]


class Tool(toolbox.Tool):
    def run(self, turn: Turn) -> Request | list[dict[str, Any]]:
        raise NotImplementedError


class Speaking(Tool):
    # These two have no description: the prompt explains them once, for every tool.
    language: Literal["pt", "en", "es"] | None = None
    lead_in: Text | None = None


class Changing(Speaking):
    also: bool | None = Field(None, description="True to add to the open requests, not to change one")

    def request(self, goal: Goal, **facts: Any) -> Request:
        return Request(goal=goal, also=bool(self.also), is_partial=True, **facts)


class OfATrip(Arguments):
    whole_trip: bool | None = Field(None, description="True for all the visits of its trip, false for it alone")


class Zoned(Arguments):
    time_zone: Zone | None = Field(None, description="IANA, only if they are in another. Times are then theirs")

    def moment(self, day: dt.date, clock: dt.time) -> dt.datetime:
        return moment(day, clock, ZoneInfo(self.time_zone) if self.time_zone else None)


class Scheduling(Changing):
    service_id: Id | None = None
    service_name: Text | None = Field(None, description="Their words, if no one id is sure. They are asked which")
    professional_id: Id | None = Field(None, description="Only if the patient asked for someone")
    patient_id: Id | None = None
    patient_name: Text | None = Field(None, description="Full name, for a patient who is not on file")
    for_someone_else: bool | None = Field(None, description="Not for anyone on file, and the name is not known yet")
    health_plan_id: Id | None = None
    private: bool | None = Field(None, description="True if they said that they pay privately")
    location_id: Id | None = None

    @property
    def is_one_service(self) -> bool:
        return True

    def booking(self, turn: Turn) -> Request:
        if self.service_id and not Service.objects.filter(pk=self.service_id, active=True).exists():
            raise ToolError("No such service. Use an id from the clinic's data.")
        _check_professional(self.professional_id, self.service_id if self.is_one_service else None)
        if self.patient_id and not turn.chat.contact.patients.filter(pk=self.patient_id).exists():
            raise ToolError("No such patient on this phone.")
        if self.health_plan_id and not HealthPlan.objects.filter(pk=self.health_plan_id, active=True).exists():
            raise ToolError("No such health plan. If theirs is not in the clinic's data, call ask_staff.")
        name = None if self.patient_id or not self.patient_name else full_name(self.patient_name)
        on_file = patient_named(turn.chat.contact, name) if name else None
        return self.request(
            "book",
            service=self.service_id,
            services=services_called(self.service_name) if self.service_name and not self.service_id else (),
            professional=self.professional_id,
            any_professional=self.professional_id is None,
            patient=on_file.pk if on_file else self.patient_id,
            plan=self.health_plan_id,
            private=bool(self.private),
            location=self.location_id,
            any_location=self.location_id is None,
            patient_name=None if on_file else name,
            # A first name alone still says that it may not be the patient on file, so the dialogue asks.
            for_someone_else=bool((self.patient_name or self.for_someone_else) and not self.patient_id and not name),
        )


class NewAppointment(Zoned, Scheduling):
    birth_date: BirthDate | None = None
    first_visit: bool | None = Field(None, description="Only if they said whether they have been here before")
    companions: list[Text] | None = Field(None, description="Full names of others to be seen straight after")
    weekly: bool | None = None
    with_services: list[Procedure] | None = Field(
        None, max_length=9, description="Other procedures for the same trip: ids, or their words. [] for this one alone"
    )
    details: Text | None = Field(None, description="CPF, card number and the like that they gave, as label: value")

    @property
    def is_one_service(self) -> bool:
        return not self.with_services

    def booking(self, turn: Turn) -> Request:
        companions = tuple(_companion(turn, name) for name in self.companions or ())
        facts = {"first_visit": self.first_visit, "birth_date": self.birth_date, "zone": self.time_zone or ""}
        request = super().booking(turn).but(**facts, companions=companions, weekly=bool(self.weekly))
        if self.with_services is not None:
            more = tuple(map(services_called, self.with_services))
            request = request.but(more_services=more, one_at_a_time=not more)
        return request.but(details_said=self.details or "")


class Period(Arguments):
    date_from: Day | None = None
    date_to: Day | None = Field(None, description="Inclusive; the same as date_from for one day")
    time_from: Clock | None = None
    time_to: Clock | None = Field(None, description="The latest start")
    weekdays: list[Literal[0, 1, 2, 3, 4, 5, 6]] | None = Field(None, description="Monday is 0")

    def window(self) -> Window:
        if self.date_from and self.date_to and self.date_to < self.date_from:
            raise ToolError("date_to is before date_from.")
        days = {"first_day": self.date_from, "last_day": self.date_to}
        weekdays = tuple(sorted({*(self.weekdays or ())}))
        return Window(**days, earliest=self.time_from, latest=self.time_to, weekdays=weekdays)

    def within(self, request: Request) -> Request:
        return request.but(**dict(self.window()))


def services_called(words: str) -> tuple[int, ...]:
    """Those that an id, or a patient's words, may mean."""
    if not (found := directory.services_called(words)):
        raise ToolError(f"No service is called {words!r}. Try its formal name. If the clinic has none, say so.")
    return found


def _companion(turn: Turn, name: str) -> int | str:
    on_file = patient_named(turn.chat.contact, name)
    found = on_file.pk if on_file else full_name(name)
    if found is None:
        raise ToolError("Each companion needs a full name. Ask for it.")
    return found


def moment(day: dt.date, clock: dt.time, zone: ZoneInfo | None = None) -> dt.datetime:
    try:
        return exact_instant(dt.datetime.combine(day, clock), zone or current_clinic().zone)
    except Refusal as refusal:
        raise ToolError(str(refusal)) from refusal


def _check_professional(professional_id: int | None, service_id: int | None) -> None:
    able = providers_of(Service(pk=service_id)) if service_id else Professional.objects.filter(active=True)
    if professional_id and not able.filter(pk=professional_id).exists():
        raise ToolError("That professional does not offer this service. See the clinic's data.")


def own_appointment(turn: Turn, appointment_id: int | None, professional_id: int | None = None) -> int | None:
    appointment = (
        changeable_appointments(turn.chat.contact).filter(pk=appointment_id).first() if appointment_id else None
    )
    if appointment_id and appointment is None:
        raise ToolError("No such upcoming visit on this phone. Use an id from the last note.")
    _check_professional(professional_id, appointment.service_id if appointment else None)
    return appointment_id
