"""Writing one batch's decisions, in a fixed number of queries apart from filled gaps and visits to come."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from channels_app.contacts.erased_opt_outs import earlier_opt_outs
from channels_app.models import Access, Contact
from common.phones import keys_of
from scheduling.availability.need import Need, Slot
from scheduling.booking.appointments import move_appointment
from scheduling.booking.reservations import claim_time, reserve
from scheduling.booking.statuses import cancel_appointment, set_status
from scheduling.calendars.mirror import note_change
from scheduling.imports.records import Record, VisitRow
from scheduling.imports.saving.agenda import Agenda
from scheduling.imports.saving.people import Person
from scheduling.imports.saving.plans import Plans
from scheduling.imports.saving.visits import State, Visit
from scheduling.models import Appointment, Import, ImportChange, ImportedPatient, ImportedVisit, Patient, Source
from scheduling.models.patient_field import OWN_FIELD
from scheduling.notices.plan import drop_notices, plan_notices
from scheduling.patients.events import announce_patients
from scheduling.payments.pricing import price_of
from tenants.accounts.acting import rows_written
from tenants.api.fields import assign
from tenants.models import Label

Status = Appointment.Status
PatientLabel = Patient.labels.through


class Writer:
    """A new visit tells nobody and asks no deposit. A changed one goes through the desk's own functions."""

    def __init__(self, job: Import, agenda: Agenda, records: Sequence[Record], patients: dict[int, Patient]) -> None:
        self.job, self.agenda, self.plans = job, agenda, Plans()
        phones = {record.phone for record in records} - {""}
        keys = {key for phone in phones for key in keys_of(phone)}
        known = list(Contact.objects.filter(phone__in=keys))
        self.contacts = {key: contact for contact in known for key in keys_of(contact.phone)}
        self.contacts.update({contact.phone: contact for contact in known})  # the very spelling comes first
        self.on_file, self.patients = patients, dict[Person, Patient]()
        # What is still to be written.
        self.people: dict[Person, bool] = {}
        self.digests: list[tuple[Person, str, str]] = []
        self.details: dict[Person, dict[str, str]] = {}
        self.labels: dict[Person, set[int]] = {}
        self.history: dict[Visit, tuple[Person, VisitRow]] = {}
        self.links: dict[Visit, VisitRow] = {}
        self.appointments: dict[Visit, Appointment] = {}
        self.changes: list[ImportChange] = []

    def keep_person(self, person: Person, *, has_come_before: bool) -> None:
        self.people.setdefault(person, has_come_before)

    def remember(self, person: Person, digest: str, details_digest: str) -> None:
        self.digests.append((person, digest, details_digest))

    def add_details(self, person: Person, details: dict[str, str], labels: list[Label]) -> None:
        self.details[person] = {**details, **self.details.get(person, {})}
        self.labels.setdefault(person, set()).update(label.pk for label in labels)

    def record(self, visit: Visit, row: VisitRow, person: Person) -> None:
        self.history[visit] = person, row

    def link(self, visit: Visit, row: VisitRow) -> None:
        self.links[visit] = row

    def claim(self, row: VisitRow, asking: Patient) -> tuple[Need, Slot]:
        need = self.agenda.need_of(row, asking)
        return need, claim_time(need, row.professional, row.starts_at)

    def book(self, visit: Visit, row: VisitRow, person: Person, need: Need, slot: Slot) -> None:
        self._write_people()
        appointment = self._draft(row, person)
        need = replace(need, patient=appointment.patient)
        appointment.ends_at, appointment.location = slot.ends_at, slot.location
        appointment.in_arrival_order, appointment.health_plan = slot.places_left > 0, need.plan
        appointment.price = price_of(need, row.professional, row.starts_at)
        if slot.seat is None:
            appointment.overbooking_reason, appointment.overbooked_by = _("Imported"), self.job.user
        appointment.save()
        reserve(slot, appointment)
        note_change(appointment)
        if self.job.reminds:
            plan_notices(appointment, None)
        self._added(visit, appointment)

    def update(self, visit: Visit, row: VisitRow, *, moves: bool, status: str) -> None:
        if visit.pk is None:
            self._write_history()
        appointment = Appointment.objects.get(pk=visit.pk or 0)
        before, is_reminded = {"here": visit.here, "there": visit.there}, appointment.reminders.exists()
        with transaction.atomic():
            if moves:
                overbooking = {"overbooking_reason": _("Imported"), "user": self.job.user} if self.job.overbooks else {}
                place: dict[str, Any] = {"starts_at": row.starts_at, "professional": row.professional, **overbooking}
                move_appointment(appointment, by=Source.IMPORT, notify=False, **place)
            if status == Status.CANCELLED:
                cancel_appointment(appointment, by=Source.IMPORT)
            elif status:
                set_status(appointment, Status(status), by=Source.IMPORT)
            if not (self.job.reminds or is_reminded):
                drop_notices(appointment)
        self._note(before, appointment=appointment)

    def finish(self) -> None:
        self._write_history()
        ImportedPatient.objects.bulk_create(
            ImportedPatient(patient=self.patients[person], digest=digest, details_digest=more)
            for person, digest, more in self.digests
        )
        on_file = Appointment.objects.in_bulk([visit.pk for visit in self.links if visit not in self.appointments])
        links = [
            ImportedVisit(
                appointment=self.appointments.get(visit) or on_file[visit.pk],
                professional=row.professional,
                starts_at=row.starts_at,
                status=row.status,
            )
            for visit, row in self.links.items()
        ]
        ImportedVisit.objects.bulk_create(
            links, update_conflicts=True, unique_fields=["appointment"], update_fields=State._fields
        )
        ImportChange.objects.bulk_create(self.changes)

    def _write_history(self) -> None:
        self._write_people()
        drafts = {visit: self._draft(row, person) for visit, (person, row) in self.history.items()}
        rows_written.send(None, action="created", rows=Appointment.objects.bulk_create(drafts.values()))
        for visit, appointment in drafts.items():
            self._added(visit, appointment)
        self.history = {}

    def _draft(self, row: VisitRow, person: Person) -> Appointment:
        return Appointment(
            patient=self.patients[person],
            professional=row.professional,
            service=row.service,
            starts_at=row.starts_at,
            ends_at=row.starts_at + row.length,
            status=row.status,
            notes=row.notes,
            external_id=row.external_id,
            source=Source.IMPORT,
        )

    def _added(self, visit: Visit, appointment: Appointment) -> None:
        visit.pk, self.appointments[visit] = appointment.pk, appointment
        self._note(None, appointment=appointment)

    def _write_people(self) -> None:
        for person in self.people:
            if person not in self.patients:
                self.patients[person] = self.on_file.get(person.pk or 0) or Patient(
                    name=person.name, seen_before=self.people[person]
                )
        self._write_contacts({person.phone for person in self.people if not self.patients[person].contact} - {""})
        filled = [person.pk for person in self.people if self._fill(self.patients[person], person)]
        added = Patient.objects.bulk_create(self.patients[person] for person in self.people if person.pk is None)
        rows_written.send(None, action="created", rows=added)
        for person in [person for person in self.people if person.pk is None]:
            person.pk = self.patients[person].pk
            self._note(None, patient=self.patients[person])
        pairs = [(person.pk, label) for person, labels in self.labels.items() for label in labels]
        PatientLabel.objects.bulk_create(PatientLabel(patient_id=patient, label_id=label) for patient, label in pairs)
        announce_patients("created", [patient.pk for patient in added])
        announce_patients("updated", filled)
        self.people, self.details, self.labels = {}, {}, {}

    def _write_contacts(self, phones: set[str]) -> None:
        for contact in filter(None, map(self.contacts.get, phones)):
            if contact.access == Access.NEW:
                contact.update(access=Access.AUTHORIZED)
                self._note({"access": Access.NEW}, contact=contact)
        unknown = sorted(phones - self.contacts.keys())
        opted_out = earlier_opt_outs(unknown)
        new = [Contact(phone=phone, access=Access.AUTHORIZED, opted_out_at=opted_out.get(phone)) for phone in unknown]
        rows_written.send(None, action="created", rows=Contact.objects.bulk_create(new))
        for contact in new:
            self.contacts[contact.phone] = contact
            self._note(None, contact=contact)

    def _fill(self, patient: Patient, person: Person) -> bool:
        """Return whether a record on file changed."""
        given: dict[str, Any] = {
            "contact": self.contacts.get(person.phone),
            "birth_date": person.birth_date,
            "health_plan": None if patient.health_plan else self.plans.listed_or_added(person.plan),
            "external_id": person.external_id,
        }
        details = self.details.get(person, {})
        own = {key.removeprefix(OWN_FIELD): value for key, value in details.items() if key.startswith(OWN_FIELD)}
        given |= {key: value for key, value in details.items() if not key.startswith(OWN_FIELD)}
        gaps = {name: value for name, value in given.items() if value and not getattr(patient, name)}
        if own.keys() - patient.custom_fields.keys():
            gaps["custom_fields"] = {**own, **patient.custom_fields}
        if patient.pk is None:
            assign(patient, gaps)
            return False
        before = {name: getattr(patient, name) for name in gaps}
        if self.labels.get(person):
            had = list(patient.labels.values_list("pk", flat=True))
            self.labels[person] -= {*had}
            before |= {"labels": had} if self.labels[person] else {}
        if before:
            patient.update(**gaps)
            self._note(before, patient=patient)
        return bool(before)

    def _note(self, before: dict[str, Any] | None, **subject: Any) -> None:
        (record,) = subject.values()
        self.changes.append(ImportChange(job=self.job, before=before, left_at=record.updated_at, **subject))
