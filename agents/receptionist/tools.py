"""The model's tools. They only read: one that changes something returns a wish, which ends the turn.

The clinic and the contact come from the turn, never from the arguments.
"""

import datetime as dt
from typing import Annotated, Any, ClassVar, Literal

import openai
from django.utils import timezone
from pydantic import AfterValidator, BaseModel, Field, ValidationError, WithJsonSchema

from agents.dialogue import phrases
from agents.dialogue.who import full_name
from agents.dialogue.wish import Wish
from agents.turn import Turn
from channels_app.models import Kind
from common.text import storable
from scheduling.appointments import upcoming_visits
from scheduling.availability import providers_of
from scheduling.models import Professional, Service
from tenants.hours import instant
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
    WithJsonSchema({"type": "string", "description": "HH:MM, clinic time"}),
]
Text = Annotated[str, AfterValidator(lambda text: storable(text)[:1000].strip())]


class ToolError(Exception):
    """Goes back to the model as the call's result."""


class Tool(BaseModel):
    name: ClassVar[str]

    def run(self, turn: Turn) -> Wish | list[dict[str, Any]]:
        raise NotImplementedError


class Speaking(Tool):
    language: Literal["pt", "en"] | None = Field(None, description="The language that the patient writes in")
    lead_in: Text | None = Field(None, description="Only to answer something else that they asked; no times in it")


class Scheduling(Speaking):
    service_id: Id | None = None
    professional_id: Id | None = Field(None, description="Null unless the patient asked for someone")
    patient_id: Id | None = None
    patient_name: Text | None = Field(None, description="Full name, for a patient who is not on file")

    def booking(self, turn: Turn) -> Wish:
        if self.service_id and not Service.objects.filter(pk=self.service_id, active=True).exists():
            raise ToolError("No such service. Use an id from the clinic's data.")
        _check_professional(self.professional_id, self.service_id)
        if self.patient_id and not turn.chat.contact.patients.filter(pk=self.patient_id).exists():
            raise ToolError("No such patient on this phone.")
        name = None if self.patient_id or not self.patient_name else full_name(self.patient_name)
        return Wish(
            goal="book",
            service=self.service_id,
            professional=self.professional_id,
            any_professional=self.professional_id is None,
            patient=self.patient_id,
            patient_name=name,
            # A first name alone still says that it may not be the patient on file, so the dialogue asks.
            for_someone_else=bool(self.patient_name and not self.patient_id and not name),
        )


def _check_professional(professional_id: int | None, service_id: int | None) -> None:
    able = providers_of(Service(pk=service_id)) if service_id else Professional.objects.filter(active=True)
    if professional_id and not able.filter(pk=professional_id).exists():
        raise ToolError("That professional does not offer this service. See the clinic's data.")


def _own_visit(turn: Turn, appointment_id: int | None, professional_id: int | None = None) -> int | None:
    visit = upcoming_visits(turn.chat.contact).filter(pk=appointment_id).first() if appointment_id else None
    if appointment_id and visit is None:
        raise ToolError("No such upcoming visit on this phone. Call list_my_visits.")
    _check_professional(professional_id, visit.service_id if visit else None)
    return appointment_id


class FindTimes(Scheduling):
    """Show the patient free times, for a new visit or for one being moved. Ends your turn."""

    name = "find_times"
    moving_appointment_id: Id | None = None
    date_from: Day | None = None
    date_to: Day | None = Field(None, description="Inclusive; the same as date_from for one day")
    time_from: Clock | None = None
    time_to: Clock | None = None

    def run(self, turn: Turn) -> Wish:
        if self.date_from and self.date_to and self.date_to < self.date_from:
            raise ToolError("date_to is before date_from.")
        if visit := _own_visit(turn, self.moving_appointment_id, self.professional_id):
            wish = Wish(goal="move", appointment=visit, professional=self.professional_id)
        else:
            wish = self.booking(turn)
        return wish.but(first_day=self.date_from, last_day=self.date_to, earliest=self.time_from, latest=self.time_to)


class ListMyVisits(Tool):
    """The upcoming visits of the patients on this phone."""

    name = "list_my_visits"

    def run(self, turn: Turn) -> list[dict[str, Any]]:
        return [
            {
                "appointment_id": visit.pk,
                "patient": visit.patient.name,
                "service": visit.service.name,
                "professional": visit.professional.name,
                "starts": f"{timezone.localtime(visit.starts_at):%A %Y-%m-%d %H:%M}",
            }
            for visit in upcoming_visits(turn.chat.contact)
        ]


class ProposeBooking(Scheduling):
    """Read a new visit back to the patient for a yes, or show the nearest times if it is not free. Ends your turn."""

    name = "propose_booking"
    date: Day
    time: Clock

    def run(self, turn: Turn) -> Wish:
        return self.booking(turn).but(starts_at=instant(self.date, self.time, current_clinic().zone))


class ProposeMove(Speaking):
    """Read a visit's new time back to the patient for a yes. Ends your turn."""

    name = "propose_move"
    appointment_id: Id | None = Field(None, description="Null lets the patient pick")
    professional_id: Id | None = Field(None, description="Null keeps the same one")
    date: Day
    time: Clock

    def run(self, turn: Turn) -> Wish:
        return Wish(
            goal="move",
            appointment=_own_visit(turn, self.appointment_id, self.professional_id),
            professional=self.professional_id,
            starts_at=instant(self.date, self.time, current_clinic().zone),
        )


class ProposeCancellation(Speaking):
    """Ask the patient to confirm a cancellation. Ends your turn."""

    name = "propose_cancellation"
    appointment_id: Id | None = Field(None, description="Null lets the patient pick")

    def run(self, turn: Turn) -> Wish:
        return Wish(goal="cancel", appointment=_own_visit(turn, self.appointment_id))


class AcceptProposal(Speaking):
    """Carry out the open proposal, when the patient's latest message agrees to it unchanged. Ends your turn."""

    name = "accept_proposal"

    def run(self, turn: Turn) -> Wish:
        proposal = turn.chat.questions.filter(is_open=True).first()
        if proposal is None:
            raise ToolError("There is no open proposal. Propose first; the patient's yes comes in a later message.")
        # The model's word is not enough: the patient must have answered this read-back, with something like a yes.
        all_text = all(message.kind == Kind.TEXT for message in turn.burst)
        if turn.question == proposal and all_text and phrases.reads_as_yes(turn.text, proposal.wish["goal"]):
            return Wish(goal="accept", question=proposal.pk)
        return Wish.model_validate(proposal.wish)


class HandOff(Speaking):
    """Pass the conversation to the clinic's staff, and tell the patient. Ends your turn."""

    name = "hand_off"
    summary: Text = Field("", description="For staff, in the clinic's language: who wants what")

    def run(self, turn: Turn) -> Wish:
        return Wish(goal="staff", note=self.summary)


class RaiseAlarm(Speaking):
    """At any sign of suicide, self-harm or a medical emergency: sends help lines, alerts staff. Ends your turn."""

    name = "raise_alarm"
    kind: Literal["crisis", "emergency"]

    def run(self, turn: Turn) -> Wish:
        return Wish(goal=self.kind)


class StopMessages(Speaking):
    """The patient wants no more reminders or notices from the clinic. Ends your turn."""

    name = "stop_messages"

    def run(self, turn: Turn) -> Wish:
        return Wish(goal="opt_out")


TOOLS: dict[str, type[Tool]] = {
    tool.name: tool
    for tool in (
        FindTimes,
        ListMyVisits,
        ProposeBooking,
        ProposeMove,
        ProposeCancellation,
        AcceptProposal,
        HandOff,
        RaiseAlarm,
        StopMessages,
    )
}


def _trimmed(schema: Any) -> Any:
    """Without pydantic's titles and defaults, which cost tokens and which strict mode may refuse."""
    if isinstance(schema, dict):
        return {key: _trimmed(value) for key, value in schema.items() if key not in ("title", "default")}
    return [_trimmed(item) for item in schema] if isinstance(schema, list) else schema


def _declaration(tool: type[Tool]) -> dict[str, Any]:
    declared = _trimmed(openai.pydantic_function_tool(tool, name=tool.name))
    del declared["function"]["parameters"]["description"]  # the function's own says the same
    return declared


DECLARATIONS = [_declaration(tool) for tool in TOOLS.values()]


def parse_call(name: str, arguments: str) -> Tool:
    if name not in TOOLS:
        raise ToolError(f"No such tool. The tools are: {', '.join(TOOLS)}.")
    try:
        return TOOLS[name].model_validate_json(arguments.strip() or "{}")
    except ValidationError as error:
        problems = [f"{'.'.join(map(str, found['loc'])) or 'arguments'}: {found['msg']}" for found in error.errors()]
        raise ToolError("Invalid arguments. " + "; ".join(problems)) from error
