"""Undoing an import, for the records that nobody has touched since."""

from collections import ChainMap
from collections.abc import Collection
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Model, QuerySet
from django.utils import timezone

from channels_app.models import Contact
from common.errors import Refusal
from scheduling.availability.need import Need
from scheduling.booking.effects import record_change
from scheduling.booking.reservations import claim_time, lock_whole_agenda, reserve
from scheduling.calendars.mirror import note_change
from scheduling.imports.saving.visits import State
from scheduling.models import (
    Appointment,
    Import,
    ImportChange,
    ImportedVisit,
    Patient,
    Professional,
    Source,
    WaitlistEntry,
)
from scheduling.models.appointment import ACTIVE
from scheduling.notices.plan import drop_notices, plan_notices
from scheduling.patients.events import announce_patients
from scheduling.patients.records import remove_patient
from tenants.accounts.acting import rows_written
from tenants.attention import open_items, resolve

BATCH = 100
# A patient can go only after their visits, and a contact after its patients.
SUBJECTS: dict[str, Any] = {"appointment": Appointment, "patient": Patient, "contact": Contact}


@transaction.atomic
def undo_some(job: Import) -> bool:
    """Deal with one batch, and say whether there was any."""
    for subject, model in SUBJECTS.items():
        changes = job.changes.exclude(**{subject: None})
        if ids := set(changes.order_by("pk").values_list(subject, flat=True)[:BATCH]):
            lock_whole_agenda()
            records = model.objects.select_for_update().filter(pk__in=ids).order_by("pk")
            undone = [_undo(record, ImportChange.objects.filter(**{subject: record}), job) for record in records]
            ImportChange.objects.filter(job=job, **{f"{subject}__in": ids}).delete()
            counted = undone if model is not Contact else []
            job.update(undone=job.undone + sum(counted), kept=job.kept + counted.count(False))
            return True
    return False


def _undo(record: Any, of_every_import: QuerySet[ImportChange], job: Import) -> bool:
    changes = [change for change in of_every_import.order_by("pk") if change.job_id == job.pk]
    if record.updated_at != changes[-1].left_at or _is_in_use(record, changes[0]):
        return False
    try:
        with transaction.atomic():
            if changes[0].before is None:
                _remove(record)
            elif isinstance(record, Appointment):
                _put_back(record, changes[0].before)
            else:
                before = dict(ChainMap(*(change.before or {} for change in changes)))
                if "labels" in before:
                    record.labels.set(record.labels.filter(pk__in=before.pop("labels")))
                record.update(**before)
                _forget_rows(record, before)
                announce_patients("updated", [record.pk] if isinstance(record, Patient) else [])
    except Refusal:
        return False
    return True


def _is_in_use(record: Model, first: ImportChange) -> bool:
    """A patient who has been told of a visit, or has written, is counting on it."""
    if isinstance(record, Appointment):
        return record.reminders.filter(message__created_at__gte=first.left_at).exists()
    if isinstance(record, Patient):
        has_written = record.contact and record.contact.chats.filter(last_message_at__gte=first.left_at).exists()
        return bool(has_written or (first.before is None and WaitlistEntry.objects.filter(patient=record).exists()))
    assert isinstance(record, Contact)
    return record.patients.exists() or record.chats.filter(last_message_at__gte=first.left_at).exists()


def _remove(record: Any) -> None:
    if isinstance(record, Patient):
        remove_patient(record)
        return
    if isinstance(record, Appointment):
        drop_notices(record)
        record.status = Appointment.Status.CANCELLED
        note_change(record)  # so that its event leaves Google
    resolve(open_items(record))
    rows_written.send(None, action="erased", rows=[record])
    record.delete()


def _forget_rows(record: Model, undone: Collection[str]) -> None:
    """So that the same rows fill the patient's gaps again. If only details were undone, the rows still find them."""
    if isinstance(record, Patient) and {"contact", "birth_date", "external_id"}.isdisjoint(undone):
        record.imported_as.update(details_digest="")
    elif isinstance(record, Patient):
        record.imported_as.all().delete()


def _put_back(appointment: Appointment, before: dict[str, Any]) -> None:
    here, there = (_state(before[side]) if before[side] else None for side in ("here", "there"))
    assert here is not None
    professional, length = Professional.objects.get(pk=here.professional), appointment.ends_at - appointment.starts_at
    is_ahead = here.status in ACTIVE and here.starts_at > timezone.now()
    if is_ahead:
        slot = claim_time(Need.to_move(appointment), professional, here.starts_at)
        appointment.reservations.all().delete()
        reserve(slot, appointment)
    appointment.update(
        professional=professional,
        starts_at=here.starts_at,
        ends_at=here.starts_at + length,
        status=here.status,
        cancelled_by="",
        cancelled_late=False,
    )
    drop_notices(appointment)
    if is_ahead and appointment.reminders.exists():
        plan_notices(appointment, None)
    record_change("rescheduled", appointment, Source.IMPORT)
    link = ImportedVisit.objects.filter(appointment=appointment)
    if there:
        link.update(**there._asdict())
    else:
        link.delete()


def _state(stored: list[Any]) -> State:
    professional, starts_at, status = stored
    return State(professional, datetime.fromisoformat(starts_at), status)
