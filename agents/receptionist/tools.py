"""The model's tools. They only read: one that changes something returns a request, which ends the turn."""

from typing import Any, Literal

from pydantic import Field

from agents.dialogue.changes import record
from agents.dialogue.changes.ages import with_birth_date
from agents.dialogue.changes.who import full_name
from agents.dialogue.requests import Request
from agents.engine.state import Turn
from agents.llm.toolbox import ToolError
from agents.models import Question
from agents.receptionist.arguments import (
    Changing,
    Clock,
    Day,
    Id,
    NewAppointment,
    OfATrip,
    Period,
    Scheduling,
    Speaking,
    Text,
    Tool,
    Zoned,
    own_appointment,
)
from agents.receptionist.situation import appointment_as_told
from common.languages import code_for
from scheduling.booking.queries import list_changeable_appointments
from scheduling.models import Service
from scheduling.wording import instructions
from tenants.scope import current_clinic


class FindTimes(OfATrip, Period, NewAppointment):
    """Show the patient free times, for a new visit or for one being moved."""

    name = "find_times"
    moving_appointment_id: Id | None = None
    squeeze_in: bool | None = Field(None, description="They ask to be fitted in even if nothing is free")
    or_else: list[Period] = Field([], max_length=3, description="Other windows that also suit them")

    def run(self, turn: Turn) -> Request:
        if appointment := own_appointment(turn, self.moving_appointment_id, self.professional_id):
            request = self.request("move", appointment=appointment, professional=self.professional_id)
            request = request.but(whole_trip=self.whole_trip)
        else:
            request = self.booking(turn)
        windows = tuple(period.window() for period in self.or_else)
        return self.within(request).but(
            other_windows=windows, squeeze_in=bool(self.squeeze_in), zone=self.time_zone or ""
        )


class JoinWaitlist(Period, Scheduling):
    """They want to hear if a time opens. A visit that they have stays."""

    name = "join_waitlist"
    moving_appointment_id: Id | None = None

    def run(self, turn: Turn) -> Request:
        return self.within(self.booking(turn)).but(
            goal="wait", appointment=own_appointment(turn, self.moving_appointment_id)
        )


class ListMyVisits(Tool):
    """All upcoming visits on this phone, if the last note cut the list short."""

    name = "list_my_visits"

    def run(self, turn: Turn) -> list[dict[str, Any]]:
        return list(map(appointment_as_told, list_changeable_appointments(turn.chat.contact)))


class ProposeBooking(NewAppointment):
    """Read a new visit back to the patient for a yes, or show the nearest times if it is not free."""

    name = "propose_booking"
    date: Day
    time: Clock

    def run(self, turn: Turn) -> Request:
        return self.booking(turn).but(starts_at=self.moment(self.date, self.time))


class ProposeMove(OfATrip, Zoned, Changing):
    """Read a visit's new time back to the patient for a yes."""

    name = "propose_move"
    appointment_id: Id | None = Field(None, description="Leave out to let the patient pick")
    professional_id: Id | None = Field(None, description="Only to change it")
    date: Day
    time: Clock

    def run(self, turn: Turn) -> Request:
        return self.request(
            "move",
            zone=self.time_zone or "",
            appointment=own_appointment(turn, self.appointment_id, self.professional_id),
            professional=self.professional_id,
            starts_at=self.moment(self.date, self.time),
            whole_trip=self.whole_trip,
        )


class ProposeCancellation(OfATrip, Changing):
    """Ask the patient to confirm a cancellation."""

    name = "propose_cancellation"
    appointment_id: Id | None = Field(None, description="Leave out to let the patient pick")

    whole_series: bool | None = Field(None, description="True only to end a weekly series")

    def run(self, turn: Turn) -> Request:
        extent = {"whole_series": bool(self.whole_series), "whole_trip": self.whole_trip}
        return self.request("cancel", appointment=own_appointment(turn, self.appointment_id), **extent)


class ConfirmVisits(Speaking):
    """They say that they are coming to these visits, as booked."""

    name = "confirm_visits"
    appointment_ids: list[Id] = Field(min_length=1, max_length=20)

    def run(self, turn: Turn) -> Request:
        appointments = tuple(filter(None, (own_appointment(turn, pk) for pk in self.appointment_ids)))
        reminded = Request.model_validate(turn.question.request).visits if turn.question else ()
        return Request(
            goal="confirm", visits=appointments, undecided=tuple(pk for pk in reminded if pk not in appointments)
        )


class RecordAnswer(Speaking):
    """Their message answers our name, birth_date, intake or details question: record it, and go on with the booking."""

    name = "record_answer"
    answer: Text

    def run(self, turn: Turn) -> Request:
        question = turn.open_question
        if question and question.kind == Question.Kind.INTAKE:
            return Request.model_validate(question.request).answering_intake(self.answer)
        if question and question.kind == Question.Kind.NAME and (name := full_name(self.answer)):
            return Request.model_validate(question.request).for_person(name)
        if question and question.kind == Question.Kind.DETAILS:
            return record.answering(Request.model_validate(question.request), self.answer)
        if question and question.kind == Question.Kind.BIRTH_DATE:
            if dated := with_birth_date(Request.model_validate(question.request), self.answer):
                return dated
            raise ToolError("Pass the birth date as YYYY-MM-DD. If they gave only an age, ask for the date.")
        raise ToolError("No such question is open, or this is not a first and last name.")


class SendMap(Speaking):
    """Send the address with a map pin."""

    name = "send_map"
    location_id: Id | None = None

    def run(self, turn: Turn) -> Request:
        return Request(goal="info", topic="address", location=self.location_id)


class SendPreparation(Speaking):
    """Send the clinic's own text on how to prepare for a service and what to bring."""

    name = "send_preparation"
    service_id: Id
    translated: bool | None = Field(None, description="Only once told to")

    def run(self, turn: Turn) -> Request:
        service = Service.objects.filter(pk=self.service_id).exclude(preparation="", what_to_bring="").first()
        if service is None:
            raise ToolError("The clinic has no such text. Call ask_staff.")
        language = code_for(self.language or "") or ""
        is_foreign = language in current_clinic().offered_languages[1:] and not all(
            service.translation(field, language) for field in service.TRANSLATED if getattr(service, field)
        )
        if is_foreign and not self.translated:
            raise ToolError(
                "The text will go in the clinic's language. Call again with translated=true, and an exact translation "
                f"of it in lead_in: {instructions(service)}"
            )
        return Request(goal="prepare", service=self.service_id)


class AcceptProposal(Speaking):
    """Their latest message agrees to the open proposal, unchanged: carry it out."""

    name = "accept_proposal"

    def run(self, turn: Turn) -> Request:
        """`agents.reader.agreement.acceptance` checks the yes, once the answer's other calls are known."""
        is_a_notice = turn.question and turn.question.kind in (Question.Kind.WAITLIST, Question.Kind.INVITATION)
        if not (is_a_notice or (turn.open_question and turn.open_question.kind == Question.Kind.READ_BACK)):
            raise ToolError(
                "There is no open proposal. Propose first; the patient's yes comes in a later message.", may_pass=True
            )
        return Request(goal="accept")


class DropRequests(Speaking):
    """They no longer want some open requests, or leave them for another day."""

    name = "drop_requests"
    numbers: list[Id] = Field([], description="Leave out for all")

    def run(self, turn: Turn) -> Request:
        if turn.question and turn.question.kind == Question.Kind.WAITLIST:
            return Request.model_validate(turn.question.request).but(goal="pass_offer")
        return Request(goal="drop", places=tuple(self.numbers))


class AskStaff(Speaking):
    """Leave staff a question or a task that you cannot deal with, and tell the patient so. You go on serving."""

    name = "ask_staff"
    summary: Text = Field("", description="For staff, in the clinic's language")

    def run(self, turn: Turn) -> Request:
        return Request(goal="ask_staff", note=self.summary)


class HandOff(Speaking):
    """Only if they want a person: passes the conversation to staff, tells the patient, and silences you."""

    name = "hand_off"
    summary: Text = Field("", description="For staff, in the clinic's language: who wants what")

    def run(self, turn: Turn) -> Request:
        return Request(goal="staff", note=self.summary)


class RaiseAlarm(Speaking):
    """At any sign of suicide, self-harm or a medical emergency: sends help lines, alerts staff."""

    name = "raise_alarm"
    kind: Literal["crisis", "emergency"]

    def run(self, turn: Turn) -> Request:
        return Request(goal=self.kind)


class TakeNote(Speaking):
    """They want no more messages, want off the waitlist, are late, have paid, or are not who we wrote to."""

    name = "take_note"
    what: Literal["opt_out", "leave_waitlist", "running_late", "paid", "wrong_number"]
    arrival_time: Clock | None = None

    def run(self, turn: Turn) -> Request:
        has_been_asked = turn.question and turn.question.request["goal"] == "wrong_number"
        if self.what == "wrong_number" and not has_been_asked:
            return Request(goal="maybe_wrong_number")
        return Request(goal=self.what, arrives_at=self.arrival_time)


TOOLS: dict[str, type[Tool]] = {
    tool.name: tool
    for tool in (
        FindTimes,
        ListMyVisits,
        ProposeBooking,
        ProposeMove,
        ProposeCancellation,
        AcceptProposal,
        DropRequests,
        AskStaff,
        HandOff,
        RaiseAlarm,
        ConfirmVisits,
        JoinWaitlist,
        RecordAnswer,
        SendPreparation,
        SendMap,
        TakeNote,
    )
}
