"""Reading the calendar."""

import datetime as dt
from itertools import islice
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from pydantic import Field

from agents.receptionist.arguments import Clock, Day, Id, Text
from agents.staff.actor import Actor
from agents.staff.base import Lookup
from channels_app.contacts.records import matching_name, matching_phone
from scheduling.availability.need import Need
from scheduling.backends import agenda_for
from scheduling.booking.queries import appointments
from scheduling.models import Appointment, Patient, Professional, Service
from tenants.clinics.hours import DAY, day_start
from tenants.scope import current_clinic

APPOINTMENTS_LISTED = 100
TIMES_LISTED = 40
PEOPLE_LISTED = 10
DAYS_SEARCHED = 14 * DAY


def stamp(moment: dt.datetime) -> str:
    return f"{timezone.localtime(moment):%A %Y-%m-%d %H:%M}"


def first_of(name: str, rows: list[Any], limit: int) -> dict[str, Any]:
    """`rows` has one more than `limit` if the list goes on."""
    return {name: rows[:limit], "there_are_more": len(rows) > limit}


def named(rows: QuerySet[Any], query: str, phone_field: str) -> list[Any]:
    """The first rows with this phone, or with all of these words in their name."""
    found = matching_phone(rows, phone_field, query)
    if found is None:
        found = rows.filter(matching_name(query))
    return list(found[: PEOPLE_LISTED + 1])


class ListAppointments(Lookup):
    """The visits in the appointment calendar, in order, without the cancelled ones."""

    name = "list_appointments"
    needs = "scheduling.view_appointment"
    date_from: Day | None = Field(None, description="Default: today")
    date_to: Day | None = Field(None, description="Inclusive. Default: one day or, with a patient_id, no end")
    professional_id: Id | None = None
    patient_id: Id | None = None

    def found(self, actor: Actor) -> list[Appointment]:
        first = self.date_from or timezone.localdate()
        last = self.date_to or (None if self.patient_id else first)
        wanted = {
            "starts_at__gte": day_start(first),
            "starts_at__lt": last and day_start(last + DAY),
            "professional": self.professional_id,
            "patient": self.patient_id,
        }
        listed = actor.reach.narrow(appointments()).filter(**{name: value for name, value in wanted.items() if value})
        return list(listed.exclude(status=Appointment.Status.CANCELLED)[: APPOINTMENTS_LISTED + 1])

    def run(self, actor: Actor) -> dict[str, Any]:
        rows = [
            {
                "appointment_id": appointment.pk,
                "starts": stamp(appointment.starts_at),
                "patient": appointment.patient.name,
                "patient_id": appointment.patient_id,
                "contact_id": appointment.patient.contact_id,
                "service": appointment.service.name,
                "professional": appointment.professional.name,
                "status": appointment.status,
            }
            for appointment in self.found(actor)
        ]
        return first_of("appointments", rows, APPOINTMENTS_LISTED)


class ListServices(Lookup):
    """The clinic's services and professionals with their ids, and its date and time now."""

    name = "list_services"
    needs = "scheduling.view_service"

    def run(self, actor: Actor) -> dict[str, Any]:
        people = actor.reach.narrow(Professional.objects.filter(active=True)).prefetch_related("services")
        return {
            "now": f"{stamp(timezone.now())} ({current_clinic().timezone})",
            "services": [
                {"service_id": service.pk, "name": service.name, "minutes": service.duration_minutes}
                for service in Service.objects.filter(active=True)
            ],
            "professionals": [
                {"professional_id": one.pk, "name": one.name, "service_ids": [each.pk for each in one.services.all()]}
                for one in people
            ],
        }


class FindPatients(Lookup):
    """Patients by name or phone."""

    name = "find_patients"
    needs = "scheduling.view_patient"
    query: Text

    def run(self, actor: Actor) -> dict[str, Any]:
        patients = actor.reach.narrow(Patient.objects.select_related("contact").order_by("name", "pk"))
        rows = [
            {"patient_id": one.pk, "name": one.name, "phone": one.shown_phone, "contact_id": one.contact_id}
            for one in named(patients, self.query, "contact__phone")
        ]
        return first_of("patients", rows, PEOPLE_LISTED)


class FindTimes(Lookup):
    """Free times for a service, earliest first."""

    name = "find_times"
    needs = "scheduling.view_appointment"
    service_id: Id
    professional_id: Id | None = None
    patient_id: Id | None = Field(None, description="If known: their plan, or a first visit, may change the times")
    date_from: Day | None = Field(None, description="Default: today")
    date_to: Day | None = Field(None, description="Inclusive. Default: two weeks on")
    time_from: Clock | None = None

    def run(self, actor: Actor) -> dict[str, Any]:
        service = actor.find(Service.objects.filter(active=True), self.service_id)
        whose = self.professional_id or actor.reach.only_professional
        person = None if whose is None else actor.find(Professional.objects.all(), whose)
        need = Need(service, professional=person)
        if self.patient_id:
            need = Need.of(service, actor.find(Patient.objects.all(), self.patient_id), professional=person)
        first = self.date_from or timezone.localdate()
        slots = agenda_for().find_times(need, first, self.date_to or first + DAYS_SEARCHED)
        rows = (
            {"starts": stamp(slot.starts_at), "professional_id": slot.professional.pk}
            for slot in slots
            if timezone.localtime(slot.starts_at).time() >= (self.time_from or dt.time.min)
        )
        return first_of("free_times", list(islice(rows, TIMES_LISTED + 1)), TIMES_LISTED)
