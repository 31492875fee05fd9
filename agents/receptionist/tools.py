"""The model's tools. They only read: one that changes something returns a request, which ends the turn."""

from typing import Any, Literal

from django.utils import timezone
from pydantic import Field

from agents.dialogue.requests import Request
from agents.dialogue.who import full_name
from agents.engine.state import Turn
from agents.llm.toolbox import ToolError
from agents.models import Question
from agents.reader import phrases
from agents.receptionist.arguments import (
    Clock,
    Day,
    Id,
    NewAppointment,
    Period,
    Scheduling,
    Speaking,
    Text,
    Tool,
    moment,
    own_appointment,
)
from scheduling.booking.queries import changeable_appointments
from scheduling.models import Service


class FindTimes(Period, NewAppointment):
    """Show the patient free times, for a new visit or for one being moved."""

    name = "find_times"
    moving_appointment_id: Id | None = None
    squeeze_in: bool | None = Field(None, description="They ask to be fitted in even if nothing is free")

    def run(self, turn: Turn) -> Request:
        if appointment := own_appointment(turn, self.moving_appointment_id, self.professional_id):
            request = Request(goal="move", appointment=appointment, professional=self.professional_id)
        else:
            request = self.booking(turn)
        return self.within(request).but(squeeze_in=bool(self.squeeze_in))


class JoinWaitlist(Period, Scheduling):
    """They want to hear if a time opens. A visit that they have stays."""

    name = "join_waitlist"
    moving_appointment_id: Id | None = None

    def run(self, turn: Turn) -> Request:
        return self.within(self.booking(turn)).but(
            goal="wait", appointment=own_appointment(turn, self.moving_appointment_id)
        )


class ListMyVisits(Tool):
    """The upcoming visits of the patients on this phone."""

    name = "list_my_visits"

    def run(self, turn: Turn) -> list[dict[str, Any]]:
        return [
            {
                "appointment_id": appointment.pk,
                "patient": appointment.patient.name,
                "service": appointment.service.name,
                "professional": appointment.professional.name,
                "starts": f"{timezone.localtime(appointment.starts_at):%A %Y-%m-%d %H:%M}",
                "status": appointment.status,
            }
            for appointment in changeable_appointments(turn.chat.contact)
        ]


class ProposeBooking(NewAppointment):
    """Read a new visit back to the patient for a yes, or show the nearest times if it is not free."""

    name = "propose_booking"
    date: Day
    time: Clock

    def run(self, turn: Turn) -> Request:
        return self.booking(turn).but(starts_at=moment(self.date, self.time))


class ProposeMove(Speaking):
    """Read a visit's new time back to the patient for a yes."""

    name = "propose_move"
    appointment_id: Id | None = Field(None, description="Leave out to let the patient pick")
    professional_id: Id | None = Field(None, description="Only to change it")
    date: Day
    time: Clock

    def run(self, turn: Turn) -> Request:
        return Request(
            goal="move",
            appointment=own_appointment(turn, self.appointment_id, self.professional_id),
            professional=self.professional_id,
            starts_at=moment(self.date, self.time),
        )


class ProposeCancellation(Speaking):
    """Ask the patient to confirm a cancellation."""

    name = "propose_cancellation"
    appointment_id: Id | None = Field(None, description="Leave out to let the patient pick")

    whole_series: bool | None = Field(None, description="True only to end a weekly series")

    def run(self, turn: Turn) -> Request:
        return Request(
            goal="cancel", appointment=own_appointment(turn, self.appointment_id), whole_series=bool(self.whole_series)
        )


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
    """Their message answers our name or intake question: record it, and go on with the booking."""

    name = "record_answer"
    answer: Text

    def run(self, turn: Turn) -> Request:
        question = turn.question
        if question and question.kind == Question.Kind.INTAKE:
            return Request.model_validate(question.request).answering_intake(self.answer)
        if question and question.kind == Question.Kind.NAME and (name := full_name(self.answer)):
            return Request.model_validate(question.request).for_person(name)
        raise ToolError("No such question is open, or this is not a first and last name.")


class SendPreparation(Speaking):
    """Send the clinic's own text on how to prepare for a service and what to bring."""

    name = "send_preparation"
    service_id: Id

    def run(self, turn: Turn) -> Request:
        if not Service.objects.filter(pk=self.service_id).exclude(preparation="", what_to_bring="").exists():
            raise ToolError("The clinic has no such text. Call hand_off.")
        return Request(goal="prepare", service=self.service_id)


class AcceptProposal(Speaking):
    """Carry out the open proposal, when the patient's latest message agrees to it unchanged."""

    name = "accept_proposal"

    def run(self, turn: Turn) -> Request:
        all_text = all(message.is_in_words for message in turn.burst)
        if turn.question and turn.question.kind == Question.Kind.WAITLIST:
            offer = Request.model_validate(turn.question.request)
            return offer if all_text and phrases.reads_as_yes(turn.text, offer.goal) else offer.but(goal="show_offer")
        proposal = turn.chat.questions.filter(is_open=True).first()
        if proposal is None:
            raise ToolError("There is no open proposal. Propose first; the patient's yes comes in a later message.")
        # The model's word is not enough: the patient must have answered this read-back, with something like a yes.
        if turn.question == proposal and all_text and phrases.reads_as_yes(turn.text, proposal.request["goal"]):
            return Request(goal="accept", question=proposal.pk)
        return Request.model_validate(proposal.request)


class HandOff(Speaking):
    """Pass the conversation to the clinic's staff, and tell the patient."""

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
    """They want no more messages, want off the waitlist, are late, or are not who we wrote to."""

    name = "take_note"
    what: Literal["opt_out", "leave_waitlist", "running_late", "wrong_number"]

    def run(self, turn: Turn) -> Request:
        return Request(goal=self.what)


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
        ConfirmVisits,
        JoinWaitlist,
        RecordAnswer,
        SendPreparation,
        TakeNote,
    )
}
