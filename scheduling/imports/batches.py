"""Saving records, a short transaction at a time. A preview is the same work, rolled back."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from django.db import transaction

from common.errors import Refusal
from common.text import fold
from scheduling.booking.reservations import lock_professionals
from scheduling.imports.appointments import AppointmentImporter, takes_time
from scheduling.imports.people import Register
from scheduling.imports.records import Record
from scheduling.models import Appointment, Import, Patient
from tenants.accounts.acting import acting_as, rows_written
from tenants.models import Clinic

BATCH = 500
# A visit to come is checked against the agenda, which costs as much as this many other rows.
BOOKING_WEIGHT = 20


def in_batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    batch, weight = [], 0
    for record in records:
        batch.append(record)
        weight += BOOKING_WEIGHT if takes_time(record.visit) else 1
        if weight >= BATCH:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch


class Saver:
    """Sets each record's `is_new` or `problem`."""

    def __init__(self, job: Import, *, is_preview: bool) -> None:
        self.job, self.is_preview, self.importer = job, is_preview, AppointmentImporter(job)
        # A preview rolls each batch back, so it remembers earlier rows here to recognise their repeats.
        self.previewed: set[int] = set()

    def save(self, batch: list[Record]) -> None:
        with transaction.atomic(), acting_as(self.job.user):
            self._save(batch)

    def _save(self, batch: list[Record]) -> None:
        # Two imports of one clinic queue here, so neither misses what the other has added.
        Clinic.objects.select_for_update(no_key=True).values("pk").get(pk=self.job.clinic_id)
        records = [record for record in batch if not record.problem]
        if any(takes_time(record.visit) for record in records):
            lock_professionals(*self.importer.professionals)
        self.register, self.history = Register(records), list[Appointment]()
        on_file = {patient.pk: patient for patients in self.register.by_name.values() for patient in patients}
        starts = {record.visit.starts_at for record in records if record.visit}
        # Query from the patients' side, or SQLite walks all the clinic's appointments for each batch.
        patients = Patient.objects.filter(pk__in=on_file)
        appointments = patients.values_list("pk", "appointments__professional", "appointments__starts_at")
        # Keyed by the patient object's identity, since a new patient has no primary key yet.
        self.visits = {(id(on_file[pk]), who, at) for pk, who, at in (appointments if starts else ()) if at in starts}
        for record in records:
            try:
                self._take(record)
            except Refusal as refusal:
                record.problem = str(refusal)
        self.register.save()
        Appointment.objects.bulk_create(self.history)
        if self.is_preview:
            transaction.set_rollback(True)
            for record in records:
                self._note_repeat(record)
        else:
            rows_written.send(None, action="created", rows=[*self.register.created, *self.history])

    def _take(self, record: Record) -> None:
        known = self.register.find(record)
        if record.visit is None:
            self.register.take(record, known)
            record.is_new = known is None
            return
        draft = self.importer.draft(record.visit)
        if known and (id(known), draft.professional_id, draft.starts_at) in self.visits:
            self.register.take(record, known)
            return
        if takes_time(record.visit):
            plan = known.health_plan if known and known.health_plan else self.register.plan(record.plan)
            asking = Patient(contact_id=known.contact_id if known else None, health_plan=plan)
            need, slot = self.importer.claim(draft, asking)
            patient = self.register.take(record, known)
            self.register.save()
            draft.patient = patient
            self.importer.book(draft, replace(need, patient=patient), slot)
        else:
            draft.patient = self.register.take(record, known)
            self.history.append(draft)
        self.visits.add((id(draft.patient), draft.professional_id, draft.starts_at))
        record.is_new = True

    def _note_repeat(self, record: Record) -> None:
        if record.is_new:
            when = record.visit and (record.visit.starts_at, fold(record.visit.professional))
            key = hash((fold(record.name), record.phone, record.birth_date, record.external_id, when))
            record.is_new = key not in self.previewed
            self.previewed.add(key)
