"""Changing the calendar."""

import datetime as dt
from collections.abc import Callable
from typing import Annotated

from django.utils.translation import gettext as _
from pydantic import AfterValidator, Field

from agents.receptionist.arguments import Clock, Day, Id, moment
from agents.staff.actor import Actor
from agents.staff.base import Change, Plan, one_line
from channels_app.contacts.records import contact_with_phone
from channels_app.outbound.approved_templates import is_shut_out
from channels_app.outbound.routes import chat_for
from common.errors import Refusal
from common.text import paragraphs, storable
from scheduling.availability.need import Need
from scheduling.backends import agenda_for
from scheduling.booking import absences
from scheduling.booking.appointments import book_appointment, move_appointment
from scheduling.booking.queries import appointments
from scheduling.booking.statuses import cancel_appointment
from scheduling.models import Appointment, Notice, Patient, Professional, Service, TimeOff
from scheduling.notices.outlook import line_about, outlook_of
from scheduling.notices.plan import noting_notices
from scheduling.patients.records import patient_named, save_patient
from scheduling.wording import spoken_day, spoken_time
from tenants.clinics.hours import DAY

Label = Annotated[str, Field(max_length=120), AfterValidator(lambda text: one_line(storable(text)))]


def _described(patient: Patient, service: Service, person: Professional, starts_at: dt.datetime) -> str:
    who = f"{one_line(patient)} ({patient.shown_phone})" if patient.phone else one_line(patient)
    names = {"patient": who, "service": service, "professional": person, "time": spoken_time(starts_at)}
    return _("%(patient)s: %(service)s with %(professional)s, %(time)s") % names


def _appointment(appointment: Appointment) -> str:
    return _described(appointment.patient, appointment.service, appointment.professional, appointment.starts_at)


def _whether_told(actor: Actor, patient: Patient, notice: Notice | None) -> str:
    if not (notice and patient.gets_notices and patient.contact and patient.contact.opted_out_at is None):
        return _("The patient is not sent a message about it.")
    if (chat := chat_for(patient.contact)) and is_shut_out(chat, notice):
        return _("This person has not written in the last 24 hours, and this message has no WhatsApp template.")
    return paragraphs(_("The patient is told on WhatsApp."), actor.whatsapp_problem())


def _with_outlooks(change: Callable[[], str]) -> Callable[[], str]:
    """Add to the change's answer a line for each patient whose notice is not going now."""

    def answer() -> str:
        with noting_notices() as planned:
            done = change()
        outlooks = [(reminder, outlook_of(reminder)) for reminder in planned]
        kept = [one_line(line_about(*pair)) for pair in outlooks if pair[1].tone != "good"]
        return paragraphs(done, "\n".join(kept[: absences.APPOINTMENTS_NAMED]))

    return answer


def _changeable(actor: Actor, appointment_id: int) -> Appointment:
    appointment = actor.find(appointments(), appointment_id)
    if not appointment.is_changeable:
        raise Refusal(_("This appointment is no longer active."))
    return appointment


class BookAppointment(Change):
    """Book a visit, for a patient on file or a new one."""

    name = "book_appointment"
    needs = "scheduling.add_appointment"
    goal = "book"
    patient_id: Id | None = None
    new_patient_name: Label | None = Field(None, description="Full name, only if find_patients shows nobody")
    new_patient_phone: Label | None = None
    service_id: Id
    professional_id: Id
    date: Day
    time: Clock
    tell_patient: bool | None = Field(None, description="Default: yes")

    def plan(self, actor: Actor) -> Plan:
        patient, notify = self._patient(actor), self.tell_patient is not False
        service = actor.find(Service.objects.filter(active=True), self.service_id)
        person = actor.find(Professional.objects.all(), self.professional_id)
        starts_at, need = moment(self.date, self.time), Need.of(service, patient, professional=person)
        agenda_for().find_times(need, self.date, self.date).at(person, starts_at)

        @_with_outlooks
        def book() -> str:
            what = {"patient": patient, "professional": person, "service": service, "starts_at": starts_at}
            appointment = book_appointment(**what, by=actor.source, user=actor.user, notify=notify)  # type: ignore[arg-type]
            return _("Booked. %(visit)s.") % {"visit": _appointment(appointment)}

        question = _("Book this visit?") if self.patient_id else _("Register this patient and book the visit?")
        what = _described(patient, service, person, starts_at)
        return Plan(paragraphs(question, what, _whether_told(actor, patient, Notice.BOOKED if notify else None)), book)

    def _patient(self, actor: Actor) -> Patient:
        if self.patient_id:
            return actor.find(Patient.objects.all(), self.patient_id)
        actor.require("scheduling.add_patient")
        if not self.new_patient_name:
            raise Refusal(_("Say who the patient is."))
        contact = contact_with_phone(self.new_patient_phone) if self.new_patient_phone else None
        on_file = patient_named(contact, self.new_patient_name) if contact else None
        return on_file or save_patient(Patient(name=self.new_patient_name, contact=contact))


class MoveAppointment(Change):
    """Give a visit another time."""

    name = "move_appointment"
    needs = "scheduling.change_appointment"
    goal = "move"
    appointment_id: Id
    date: Day
    time: Clock
    professional_id: Id | None = Field(None, description="Only to change it")
    tell_patient: bool | None = Field(None, description="Default: yes")

    def plan(self, actor: Actor) -> Plan:
        appointment, notify = _changeable(actor, self.appointment_id), self.tell_patient is not False
        person = actor.find(Professional.objects.all(), self.professional_id or appointment.professional_id)
        starts_at, need = moment(self.date, self.time), Need.to_move(appointment, professional=person)
        agenda_for(appointment).find_times(need, self.date, self.date).at(person, starts_at)

        @_with_outlooks
        def move() -> str:
            move_appointment(
                appointment, starts_at=starts_at, professional=person, by=actor.source, user=actor.user, notify=notify
            )
            return _("Moved. %(visit)s.") % {"visit": _appointment(appointment)}

        to = _("New time: %(time)s, with %(professional)s") % {"time": spoken_time(starts_at), "professional": person}
        told = _whether_told(actor, appointment.patient, Notice.MOVED if notify else None)
        return Plan(paragraphs(_("Move this visit?"), f"{_appointment(appointment)}\n{to}", told), move)


class CancelAppointment(Change):
    """Cancel a visit."""

    name = "cancel_appointment"
    needs = "scheduling.change_appointment"
    goal = "cancel"
    appointment_id: Id
    patient_asked: bool | None = Field(None, description="Otherwise the clinic cancels, and the patient is told")

    def plan(self, actor: Actor) -> Plan:
        appointment, by_clinic = _changeable(actor, self.appointment_id), not self.patient_asked
        notice = Notice.CANCELLED if by_clinic else None

        @_with_outlooks
        def cancel() -> str:
            cancel_appointment(appointment, by=actor.source, by_clinic=by_clinic, notice=notice)
            return _("Cancelled. %(visit)s.") % {"visit": _appointment(appointment)}

        question = _("Cancel this visit?") if by_clinic else _("Cancel this visit at the patient's request?")
        return Plan(
            paragraphs(question, _appointment(appointment), _whether_told(actor, appointment.patient, notice)), cancel
        )


class BlockTime(Change):
    """Block a professional's time. Patients booked in it are told and offered new times."""

    name = "block_time"
    needs = "scheduling.add_timeoff"
    goal = "block"
    professional_id: Id
    date_from: Day
    time_from: Clock | None = Field(None, description="Default: the start of the day")
    date_to: Day | None = Field(None, description="Default: the same day")
    time_to: Clock | None = Field(None, description="Default: the end of the day")
    reason: Label | None = None

    def plan(self, actor: Actor) -> Plan:
        person, last_day = actor.find(Professional.objects.all(), self.professional_id), self.date_to or self.date_from
        starts_at = moment(self.date_from, self.time_from or dt.time.min)
        ends_at = moment(last_day, self.time_to) if self.time_to else moment(last_day + DAY, dt.time.min)
        time_off = TimeOff(professional=person, starts_at=starts_at, ends_at=ends_at, reason=self.reason or "")
        absences.check_time_off(time_off)
        start = spoken_time(starts_at) if self.time_from else spoken_day(self.date_from)
        end = spoken_time(ends_at) if self.time_to else _("the end of %(day)s") % {"day": spoken_day(last_day)}
        names = {"professional": person, "start": start, "end": end}
        what = _("%(professional)s, from %(start)s until %(end)s") % names
        hit = list(absences.appointments_during(person, starts_at, ends_at))

        @_with_outlooks
        def block() -> str:
            absences.save_time_off(time_off, displace_by=actor.source if hit else None)
            return _("Blocked. %(period)s.") % {"period": what}

        return Plan(paragraphs(_("Block this time?"), f"{what}\n{time_off.reason}".strip(), _losses(actor, hit)), block)


def _losses(actor: Actor, hit: list[Appointment]) -> str:
    if not hit:
        return _("No visit is booked then.")
    heading = _("These visits lose their time, and the patients are offered new ones (%(count)s):")
    lines = [
        f"• {one_line(appointment.patient)}, {spoken_time(appointment.starts_at)}"
        for appointment in hit[: absences.APPOINTMENTS_NAMED]
    ]
    more = "…" if len(hit) > len(lines) else ""
    return "\n".join(filter(None, [heading % {"count": len(hit)}, *lines, more, actor.whatsapp_problem()]))
