"""The tools that Vapi's model calls."""

from typing import Annotated, Literal

from django.utils import timezone
from django.utils.translation import gettext as _
from pydantic import Field

from agents.dialogue import menu
from agents.dialogue.changes.who import full_name
from agents.llm import toolbox
from agents.receptionist.arguments import Clock, Day, Id, OfATrip, Text
from agents.receptionist.lookups import Query
from agents.voice import booking, identity, intake, lookups
from agents.voice.arguments import (
    BirthDate,
    ForPatient,
    Moment,
    Reachable,
    Tool,
    Wanting,
    change_of,
    checked_birth_date,
    checked_moment,
    checked_name,
    own_appointment,
)
from agents.voice.calls import mark_served, resume_of, sound_alarm
from agents.voice.directions import send_map
from agents.voice.models import CallStep, PhoneCall
from agents.voice.speaking import Said, speakable
from channels_app.outbound.staff_alerts import alert_owner, can_alert_about_a_call
from channels_app.safety.alarm import approved_text
from channels_app.safety.danger_rules import Danger, danger_in
from common.text import storable
from scheduling.models import Appointment, Notice, Service
from scheduling.notices import follow_ups
from scheduling.notices.plan import plan_notice
from tenants.attention import ask_for_attention, open_items
from tenants.models import AttentionKind

DEPOSIT_MESSAGES_IN_A_CALL = 2


def _alarm(call: PhoneCall, danger: Danger, words: str) -> Said:
    sound_alarm(call, danger, words)
    aloud = speakable(approved_text(danger, alerted=can_alert_about_a_call()))
    return Said(f"{aloud} [Stay with them. Do not speak of booking.]", aloud)


def _urgency_noted() -> str:
    if can_alert_about_a_call():
        return _("Noted. I have alerted our team.")
    return _(
        "I have noted it as urgent, but I cannot reach our team right now. If it cannot wait, seek emergency care."
    )


class RecordServiceIntake(Reachable, extra="allow"):
    """Note who is calling and why, as soon as you know. It suggests the service. Call it again to add to it."""

    name = "record_service_intake"
    patient_name: Text | None = None
    need: Text | None = Field(None, description="In their own words")
    urgency: Literal["routine", "soon", "urgent"] | None = None
    service_id: Id | None = Field(None, description="If it is plain which service they need")

    def run(self, step: CallStep) -> Said:
        call, known = step.call, intake.questions()
        if danger := danger_in(self.need or ""):
            self.note_caller_in_haste(call, self.patient_name)
            return _alarm(call, danger, self.need or "")
        if self.urgency == "urgent":
            self.note_caller_in_haste(call, self.patient_name)
        else:
            self.note_callback(call)
        service = Service.objects.filter(pk=self.service_id, active=True).first() if self.service_id else None
        service = service or (intake.suggest_service(self.need or "") if self._is_news(call) else None)
        answers = {
            key: storable(str(value))[:500] for key, value in (self.model_extra or {}).items() if key in known and value
        }
        facts = {
            "name": full_name(self.patient_name or ""),
            "need": self.need,
            "urgency": self.urgency,
            "service": service and service.pk,
            "answers": {**call.intake.get("answers", {}), **answers},
        }
        call.update(intake={**call.intake, **{name: value for name, value in facts.items() if value}})

        if self.urgency == "urgent" and not open_items(call).filter(kind=AttentionKind.URGENT_CALL).exists():
            alert_owner(ask_for_attention(AttentionKind.URGENT_CALL, call, self.need or "", urgent=True), call.chat)
        if call.contact.phone and call.intake.get("name") and not (call.was_served or identity.own_appointments(call)):
            follow_ups.arm(call.contact, call.intake["name"], resume_of(call).stored())
        noted = _urgency_noted() if self.urgency == "urgent" else _("Noted.")
        return Said(f"{noted} [Suggested service: {service.name}, service_id={service.pk}.]" if service else noted)

    def _is_news(self, call: PhoneCall) -> bool:
        """Adding an answer must not replace the service that was chosen."""
        return "service" not in call.intake or self.need not in (None, call.intake.get("need"))


class CheckAvailability(OfATrip, Wanting):
    """Free times, as words to speak, each with its exact starts_at. Say two or three, and never what is in brackets."""

    name = "check_availability"
    date: Day | None = None
    time_from: Clock | None = None
    time_to: Clock | None = None
    birth_date: BirthDate | None = None
    moving_appointment_id: Id | None = Field(None, description="When looking for a new time for a visit")

    def run(self, step: CallStep) -> Said:
        request = self.request(step.call).but(birth_date=checked_birth_date(self.birth_date))
        if self.moving_appointment_id:
            request = change_of("move", step.call, self.moving_appointment_id, self.whole_trip)
            request = request.but(professional=self.professional_id)
        return booking.pursue(
            step, request.but(first_day=self.date, last_day=self.date, earliest=self.time_from, latest=self.time_to)
        )


class BookAppointment(ForPatient):
    """Hold a time and read the visit back. It is booked only by confirm_change, after their yes."""

    name = "book_appointment"
    starts_at: Moment
    weekly: bool = False
    details: Text | None = Field(None, description="Once asked for: a line of label: value for each that they gave")

    def run(self, step: CallStep) -> Said:
        request = self.request_for_patient(step).but(starts_at=checked_moment(self.starts_at), weekly=self.weekly)
        said = booking.pursue(step, intake.with_details(step.call, request, self.details or ""))
        others = "; ".join(
            map(menu.describe, identity.own_appointments(step.call).filter(patient=request.patient or 0)[:3])
        )
        return (
            Said(f"{said.result} [They already have: {others}. Check that this is another.]", said.aloud)
            if others
            else said
        )


class JoinWaitlist(ForPatient):
    """They want a message if a time opens."""

    name = "join_waitlist"
    time_from: Clock | None = None
    time_to: Clock | None = None
    weekdays: list[Annotated[int, Field(ge=0, le=6)]] = Field([], description="Monday is 0")

    def run(self, step: CallStep) -> Said:
        preferences = {"earliest": self.time_from, "latest": self.time_to, "weekdays": tuple(sorted({*self.weekdays}))}
        return booking.pursue(step, self.request_for_patient(step).but(goal="wait", **preferences))


class ListMyVisits(Reachable):
    """Check who is calling, and list their visits. It must come before a move or a cancellation."""

    name = "list_my_visits"
    patient_name: Text
    birth_date: BirthDate

    def run(self, step: CallStep) -> Said:
        call = step.call
        self.need_a_number(call)
        can_retry = identity.has_tries_left(call)
        patient = identity.verify(step, checked_name(self.patient_name), self.birth_date)
        if patient is None:
            refusal = _("I could not confirm those details. I can take a message for our team.")
            return Said(refusal if can_retry else f"{refusal} [No more tries: call take_message.]")
        appointments = identity.own_appointments(call).filter(patient=patient)
        lines = [
            f"{speakable(menu.describe(each))} [appointment_id={each.pk}{f' trip={each.trip_id}' * bool(each.trip_id)}]"
            for each in appointments
        ]
        if lines:  # "your visit is not booked yet" would alarm someone who rang about one that is
            follow_ups.disarm(call.contact)
        earlier = (
            call.chat.calls.filter(intake__name=patient.name, intake__has_key="need")
            .exclude(pk=call.pk)
            .order_by("pk")
            .last()
        )
        context = (
            [f"[On {timezone.localdate(earlier.created_at)} they called about: {earlier.intake['need']}]"]
            if earlier
            else []
        )
        return Said(" ".join([*(lines or [_("I see no upcoming visit.")]), *context]))


class RescheduleAppointment(OfATrip, Tool):
    """Read a visit's new time back. The old one stays until confirm_change."""

    name = "reschedule_appointment"
    appointment_id: Id | None = None
    starts_at: Moment
    professional_id: Id | None = None

    def run(self, step: CallStep) -> Said:
        move = change_of("move", step.call, self.appointment_id, self.whole_trip)
        return booking.pursue(
            step, move.but(professional=self.professional_id, starts_at=checked_moment(self.starts_at))
        )


class CancelAppointment(OfATrip, Tool):
    """Read a cancellation back. It is made only by confirm_change."""

    name = "cancel_appointment"
    appointment_id: Id | None = None

    def run(self, step: CallStep) -> Said:
        return booking.pursue(step, change_of("cancel", step.call, self.appointment_id, self.whole_trip))


class ConfirmChange(Tool):
    """Make the change that was last read back, only after the caller has clearly said yes to it."""

    name = "confirm_change"
    proposal_id: Annotated[Text, Field(min_length=1, coerce_numbers_to_str=True)]

    def run(self, step: CallStep) -> Said:
        return booking.confirm(step, self.proposal_id or "-")


class SendDepositLink(Tool):
    """Send the message with how to pay a visit's deposit again."""

    name = "send_deposit_link"
    appointment_id: Id | None = None

    def run(self, step: CallStep) -> Said:
        appointment = own_appointment(step.call, self.appointment_id)
        if appointment.status != Appointment.Status.AWAITING_DEPOSIT:
            return Said(_("No deposit is due for that visit."))
        requests = appointment.reminders.filter(kind=Notice.DEPOSIT, planned_for__gte=step.call.created_at)
        if requests.count() < DEPOSIT_MESSAGES_IN_A_CALL and not requests.filter(due_at__isnull=False).exists():
            plan_notice(appointment, Notice.DEPOSIT)
        return Said(_("We will send you a message with how to pay."))


class SendMap(Reachable):
    """Send them a message with a unit's address and a link to the map."""

    name = "send_map"
    location_id: Id | None = None

    def run(self, step: CallStep) -> Said:
        self.need_a_number(step.call)
        return send_map(step.call, self.location_id)


class TakeMessage(Reachable):
    """Leave a message for the team: for anything that you cannot do or do not know."""

    name = "take_message"
    caller_name: Text | None = None
    message: Text

    def run(self, step: CallStep) -> Said:
        call = step.call
        if danger := danger_in(self.message):
            self.note_caller_in_haste(call, self.caller_name)
            return _alarm(call, danger, self.message)
        self.note_callback(call)
        lookups.note_if_unanswered(call)
        earlier = open_items(call).filter(kind=AttentionKind.MESSAGE_LEFT).values_list("detail", flat=True)
        text = ": ".join(filter(None, [self.caller_name, self.message]))
        ask_for_attention(AttentionKind.MESSAGE_LEFT, call, "\n".join([*earlier, text]))
        mark_served(call)
        hidden = "" if call.contact.phone else _("Your number is hidden. On which number can we reach you?")
        return Said(_("I have passed your message to our team.") + " " + hidden)


class RaiseAlarm(Tool):
    """At any sign of suicide, self-harm or a medical emergency: gives the help lines and alerts the person on call."""

    name = "raise_alarm"
    kind: Literal["crisis", "emergency"]
    what_they_said: Text = ""

    def run(self, step: CallStep) -> Said:
        return _alarm(step.call, Danger(self.kind), self.what_they_said)


class LookUp(Tool):
    """Search the clinic's services, prices, plans, professionals and rules. Say only the part that answers them."""

    name = lookups.TOOL
    query: Query

    def run(self, step: CallStep) -> Said:
        return lookups.look_up(step.call, self.query)


TOOLBOX: toolbox.Toolbox[Tool] = toolbox.Toolbox(
    [
        *(RecordServiceIntake, CheckAvailability, BookAppointment, ConfirmChange, ListMyVisits, RescheduleAppointment),
        *(CancelAppointment, JoinWaitlist, SendDepositLink, SendMap, TakeMessage, RaiseAlarm, LookUp),
    ]
)
