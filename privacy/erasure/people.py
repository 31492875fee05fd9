"""Erasing a patient or a contact: their own records, and then the passages that name them elsewhere."""

import json
import operator
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from functools import partial, reduce
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from agents.reselling.usage import count_usage
from agents.voice.models import PhoneCall
from channels_app.contacts.erased_opt_outs import keep_opt_out
from channels_app.contacts.records import addresses_of, written_in_groups
from channels_app.instances.health import never_catch_up
from channels_app.models import Chat, Contact, Instance, Media, Message
from common.errors import Conflict, Refusal
from common.locks import lock_rows
from common.text import words_in
from privacy.audit import record_request
from privacy.erasure.identity import GONE, Identity
from privacy.erasure.passages import Passage, Reason, blank
from privacy.models import AuditEntry
from scheduling.imports.reading.cells import text_of
from scheduling.imports.reading.sheets import sheets_of
from scheduling.models import (
    Appointment,
    FollowUp,
    Import,
    Patient,
    Professional,
    RemoteWrite,
    RemovedPatient,
    Resource,
    WaitlistEntry,
)
from scheduling.patients.events import announce_patients, announce_removal
from scheduling.web.bookings import bookings_about
from tenants.attention import items_about
from tenants.clinics.revisions import revise
from tenants.models import Delivery, IdempotentRequest
from tenants.totals.storing import drop_outdated

Action = AuditEntry.Action
# Each passage that was found, with the reason for which it stays, if it does.
Decided = dict[Passage, Reason | None]
# All that an anonymised patient keeps. Any other column is emptied, so a new one needs no line here.
NAMELESS = {"id", "clinic", "seen_before", "death_reported_at", "marked_deceased_at", "created_at"}


def check_erasable(identity: Identity) -> None:
    if identity.patient is None:
        if any(contact.patients.exists() for contact in identity.phones):
            raise Conflict(_("This phone belongs to patients. Erase or anonymise them, and it goes with the last one."))
    elif any(each.is_changeable for each in identity.patient.appointments.filter(ends_at__gt=timezone.now())):
        raise Conflict(_("This patient has a visit to come. Cancel it first."))


@transaction.atomic
def erase(identity: Identity, passages: Decided, *, anonymises: bool = False) -> AuditEntry:
    """Return the request's entry in the audit trail. With `anonymises`, a patient's visits stay with no name."""
    patient = identity.patient
    count_usage(settled_after=timedelta(0))
    _lock(identity, passages)
    check_erasable(identity)
    entry = record_request(Action.ANONYMISED if anonymises else Action.ERASED, patient or identity.phones[0])
    _forget_answers(identity, _forget_copies_of_appointments(patient) if patient else "")
    _remove_conversations(identity.phones)
    _forget_imports(identity)
    _forget_web_bookings(identity)
    if patient:
        _forget_copies_of_the_record(patient)
        _remove_patient(patient, anonymises=anonymises)
    for contact in identity.shared_phones:
        _unname(contact, identity)
    for contact in identity.own_phones:
        keep_opt_out(contact)
        _forget(Contact.objects.filter(pk=contact.pk))
        Contact.objects.filter(pk=contact.pk).delete()
    remains = [*_blank_or_list(passages, identity)]
    remains += [_remainder(Contact, contact.pk, "phone", Reason.SHARED_PHONE) for contact in identity.shared_phones]
    AuditEntry.objects.filter(pk=entry.pk).update(remains=remains)
    revise(entry.clinic_id)
    transaction.on_commit(drop_outdated, robust=True)  # daily totals hold the ids of chats and recipients
    return entry


def _lock(identity: Identity, passages: Decided) -> None:
    """In the order in which bookings and messages take their locks, so that neither side deadlocks."""

    def named(model: Any) -> Q:
        return Q(pk__in=[passage.pk for passage in passages if passage.model is model])

    lock_rows(
        Instance.objects.all(),
        Chat.objects.filter(Q(contact__in=identity.phones) | named(Chat)),
        Professional.objects.filter(named(Professional)),
        Resource.objects.filter(named(Resource)),
        Appointment.objects.filter(Q(patient=identity.patient) | named(Appointment)),
    )


def _remove_patient(patient: Patient, *, anonymises: bool) -> None:
    itself, visits = Patient.objects.filter(pk=patient.pk), patient.appointments.all()
    entries = WaitlistEntry.objects.filter(patient=patient)
    _forget(itself, visits, entries)
    RemoteWrite.objects.filter(patient_id__in=patient.remote_records.values("remote_id")).update(patient_id="")
    if not anonymises:
        visits.delete()
        itself.delete()
        announce_removal(patient.pk)
        return
    for rows in (entries, patient.earlier_phones.all(), patient.imported_as.all(), patient.import_changes.all()):
        rows.delete()
    patient.on_lists.all().delete()
    patient.remote_records.all().delete()
    visits.update(notes="", external_id="", remote_id="", health_plan=None)
    visits.exclude(overbooking_reason="").update(overbooking_reason=GONE)
    patient.labels.clear()
    emptied = {field.name: field.get_default() for field in Patient._meta.concrete_fields if field.name not in NAMELESS}
    itself.update(**{**emptied, "name": _("Anonymised patient"), "updated_at": timezone.now()})
    announce_patients("updated", [patient.pk])


def _forget_copies_of_the_record(patient: Patient) -> None:
    """Stored events, also those of the records that were merged into this one."""
    ids, merged = {patient.pk}, {patient.pk}
    while merged := set(RemovedPatient.objects.filter(merged_into__in=merged).values_list("patient", flat=True)):
        ids |= merged
    RemovedPatient.objects.filter(patient__in=ids).update(external_id="")
    events = Delivery.objects.filter(event_type__startswith="patient.")
    copies = events.values_list("pk", "body").iterator()
    events.filter(pk__in=[pk for pk, body in copies if json.loads(body)["data"]["id"] in ids]).delete()


def _unname(contact: Contact, identity: Identity) -> None:
    """A phone that stays for her relatives keeps no profile name of hers."""
    assert identity.patient is not None
    first_name = words_in(contact.name)[:1]
    others = [words_in(each.first_name) for each in contact.patients.exclude(pk=identity.patient.pk)]
    if identity.spans_in(contact.name) or first_name not in others:
        Contact.objects.filter(pk=contact.pk).update(name="", folded_name="", updated_at=timezone.now())


def _blank_or_list(passages: Decided, identity: Identity) -> Iterator[dict[str, Any]]:
    for passage, reason in passages.items():
        model, pk = passage.model, passage.pk
        if reason is None and not blank(passage, identity):
            reason = Reason.IN_USE
        elif reason is None and model is Media and Media.objects.filter(pk=pk).exclude(file="").exists():
            reason = Reason.FILE
        if reason and model._base_manager.filter(pk=pk).exists():
            yield _remainder(model, pk, passage.field, reason)


def _remainder(model: Any, pk: int, field: str, reason: Reason) -> dict[str, Any]:
    return {"model": model._meta.label_lower, "pk": pk, "field": field, "reason": reason.value}


def _forget_web_bookings(identity: Identity) -> None:
    theirs = bookings_about([identity.patient] if identity.patient else [], identity.phones)
    _forget(theirs)
    theirs.delete()


def _forget_imports(identity: Identity) -> None:
    """A file cannot lose one row, so one that is waiting and names her is deleted."""
    for job in Import.objects.all():
        job.update(sample=[row for row in job.sample if not identity.spans_in(" ".join(map(str, row.values())))])
        if job.file and _is_named_in(job, identity):
            if job.is_running:
                raise Conflict(_("A file that names this person is being imported. Wait for it to finish."))
            transaction.on_commit(partial(job.file.storage.delete, job.file.name))
            failure = _("The file was deleted, since it named someone whose data was erased.")
            job.update(file="", state=Import.State.FAILED, failure=failure, asks_date_order=False)


def _is_named_in(job: Import, identity: Identity) -> bool:
    """One that cannot be read may name anyone."""
    with suppress(Refusal, FileNotFoundError), job.file.open("rb") as file:
        rows = (cells for sheet in sheets_of(file.read()) for _number, cells in sheet.lines)
        return any(identity.spans_in(" ".join(map(text_of, cells))) for cells in rows)
    return True


def _forget_copies_of_appointments(patient: Patient) -> str:
    """Delete stored copies of the patient's appointments, and return a pattern that matches them.

    They are found by appointment id too, since a copy from before a merge names the patient record that is gone.
    """
    ids = set(patient.appointments.values_list("pk", flat=True))
    events = Delivery.objects.filter(event_type__startswith="appointment.")
    copies = ((pk, json.loads(body)["data"]) for pk, body in events.values_list("pk", "body").iterator())
    theirs = [pk for pk, appointment in copies if appointment["patient"] == patient.pk or appointment["id"] in ids]
    events.filter(pk__in=theirs).delete()
    return rf'"patient": {patient.pk}\b|"is_first_visit".*"id": (?:{"|".join(map(str, ids))}),'


def _remove_conversations(contacts: list[Contact]) -> None:
    chats = Chat.objects.filter(contact__in=contacts)
    in_groups = [message for contact in contacts for message in written_in_groups(contact)]
    messages = Message.objects.filter(Q(chat__in=chats) | Q(pk__in=[message.pk for message in in_groups]))
    never_catch_up(messages)
    list(chats.select_for_update(of=["self"]))
    if quoted := [json.dumps(address) for contact in contacts for address in addresses_of(contact)]:
        events = Delivery.objects.exclude(
            Q(event_type__startswith="appointment.") | Q(event_type__startswith="patient.")
        )
        events.filter(reduce(operator.or_, (Q(body__contains=name) for name in quoted))).delete()
    for item in items_about(Chat).filter(subject_id__in={message.chat_id for message in in_groups}):
        if any(message.text and message.text[:200] in item.detail for message in in_groups):
            item.update(detail=GONE)
    calls = PhoneCall.objects.filter(Q(chat__in=chats) | Q(callback__in=contacts))
    _forget(chats, calls)
    calls.delete()
    FollowUp.objects.filter(contact__in=contacts).delete()
    messages.delete()
    chats.delete()


def _forget(*subjects: QuerySet[Any]) -> None:
    """Delete the needs-attention items about these rows. They name their subject by type and id, so no cascade does."""
    for rows in subjects:
        items_about(rows.model).filter(subject_id__in=rows.values("pk")).delete()


def _forget_answers(identity: Identity, of_their_visits: str) -> None:
    """Clear the API's stored answers about their visits and conversations. They are encrypted, so each is read."""
    addresses = (re.escape(json.dumps(address)) for contact in identity.phones for address in addresses_of(contact))
    theirs = re.compile("|".join(filter(None, [of_their_visits, *addresses])) or "(?!)")
    for request in IdempotentRequest.objects.iterator():
        if theirs.search(request.answer):
            request.delete()
