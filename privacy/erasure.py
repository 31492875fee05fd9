"""Removing a person from the clinic's data, copies included."""

import json
import operator
import re
from collections.abc import Iterable
from functools import reduce
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from agents.models import Proposal, ToolSteps
from agents.voice.models import CallStep, PhoneCall
from channels_app.contacts.records import addresses_of, written_in_groups
from channels_app.instances.health import never_catch_up
from channels_app.models import Chat, Contact, Instance, Media, Message, Note
from common.errors import Conflict
from common.locks import lock_rows
from common.phones import display_phone, spellings_of
from privacy.audit import record
from privacy.models import AuditEntry
from scheduling.models import FollowUp, Import, ImportProblem, Patient, RemoteWrite, WaitlistEntry
from tenants.api.ids import public_id
from tenants.attention import items_about
from tenants.models import AttentionItem, Delivery, IdempotentRequest

GONE = "[…]"


@transaction.atomic
def anonymise_patient(patient: Patient) -> None:
    """The visits stay, for the clinic's figures, and say nothing of who came."""
    record(AuditEntry.Action.ANONYMISED, patient)
    _remove_traces(patient)
    patient.appointments.update(notes="", external_id="", remote_id="", health_plan=None)
    patient.appointments.exclude(overbooking_reason="").update(overbooking_reason=GONE)
    Patient.objects.filter(pk=patient.pk).update(
        name=_("Anonymised patient"),
        folded_name="",
        contact=None,
        birth_date=None,
        health_plan=None,
        external_id="",
        updated_at=timezone.now(),
    )


@transaction.atomic
def erase_patient(patient: Patient) -> None:
    record(AuditEntry.Action.ERASED, patient)
    _remove_traces(patient)
    patient.appointments.all().delete()
    Patient.objects.filter(pk=patient.pk).delete()


@transaction.atomic
def erase_contact(contact: Contact) -> None:
    if contact.patients.exists():
        raise Conflict(_("This phone belongs to patients. Erase or anonymise them, and it goes with the last one."))
    record(AuditEntry.Action.ERASED, contact)
    lock_rows(Instance.objects.all(), contact.chats.all())
    _forget_answers(_blank_copies(_names_of(contact)), _quoted(addresses_of(contact)))
    _remove_conversations([contact])
    _remove_contact(contact)


def _remove_traces(patient: Patient) -> None:
    appointments = patient.appointments.all()
    if any(appointment.is_changeable for appointment in appointments.filter(ends_at__gt=timezone.now())):
        raise Conflict(_("This patient has a visit to come. Cancel it first."))
    present = [patient.contact] if patient.contact else []
    earlier = Contact.objects.filter(earlier_holders__patient=patient)
    phones = list(dict.fromkeys([*present, *earlier]))
    lock_rows(Instance.objects.all(), Chat.objects.filter(contact__in=phones), appointments)
    unshared = [contact for contact in phones if not contact.patients.exclude(pk=patient.pk).exists()]
    # A shared phone's conversation cannot be split by whom it speaks of. But an earlier phone that is now another
    # patient's may have been a typing mistake, so its conversation only loses the name.
    emptied = list(dict.fromkeys([*present, *unshared]))
    kept = [contact for contact in phones if contact not in emptied]

    same_first_name = Patient.objects.filter(folded_name__startswith=f"{patient.folded_name} ")
    names = [patient.name] if " " in patient.name or not same_first_name.exists() else []
    _forget_answers(
        _forget_copies_of_appointments(patient),
        _blank_copies([*names, *(name for contact in unshared for name in _names_of(contact))], also_in=kept),
        *(_quoted(addresses_of(contact)) for contact in emptied),
    )
    _remove_conversations(emptied)
    entries = WaitlistEntry.objects.filter(patient=patient)
    _forget(Patient.objects.filter(pk=patient.pk), appointments, entries)
    entries.delete()
    patient.earlier_phones.all().delete()
    patient.imported_as.all().delete()
    for contact in unshared:
        if contact in present or not contact.opted_out_at:
            _remove_contact(contact)
        else:  # perhaps a stranger who said "wrong number", whose refusal must stand
            _forget(Contact.objects.filter(pk=contact.pk))
            Contact.objects.filter(pk=contact.pk).update(name="", folded_name="", updated_at=timezone.now())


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


def _quoted(addresses: Iterable[str]) -> str:
    return "|".join(re.escape(json.dumps(address)) for address in addresses)


def _remove_conversations(contacts: list[Contact]) -> None:
    chats = Chat.objects.filter(contact__in=contacts)
    in_groups = [message for contact in contacts for message in written_in_groups(contact)]
    messages = Message.objects.filter(Q(chat__in=chats) | Q(pk__in=[message.pk for message in in_groups]))
    never_catch_up(messages)
    list(chats.select_for_update(of=["self"]))
    if quoted := [json.dumps(address) for contact in contacts for address in addresses_of(contact)]:
        events = Delivery.objects.exclude(event_type__startswith="appointment.")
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


def _names_of(contact: Contact) -> list[str]:
    # Leave out a one-word profile name: many people share it, and an alert about this contact also has the phone.
    name = contact.name if " " in contact.name or not contact.phone else ""
    return [name, display_phone(contact.phone), *spellings_of(contact.phone)]


def _remove_contact(contact: Contact) -> None:
    itself = Contact.objects.filter(pk=contact.pk)
    _forget(itself)
    itself.delete()


def _forget(*subjects: QuerySet[Any]) -> None:
    """Delete the needs-attention items about these rows. They name their subject by type and id, so no cascade does."""
    for rows in subjects:
        items_about(rows.model).filter(subject_id__in=rows.values("pk")).delete()


def _forget_answers(*patterns: str) -> None:
    """Clear the API's stored answers that match any pattern.

    They are encrypted, so each must be read: call this once, with every pattern.
    """
    searches = [re.compile(pattern, re.IGNORECASE) for pattern in patterns if pattern]
    for request in IdempotentRequest.objects.iterator():
        with_accents = json.dumps(json.loads(request.answer or "null"), ensure_ascii=False)
        if any(each.search(with_accents) for each in searches):
            request.delete()


def _blank_copies(words: Iterable[str], also_in: Iterable[Contact] = ()) -> str:
    """Blank `words` in what was written to staff, and in the chats of `also_in`. Return the pattern of `words`.

    A namesake's name is blanked in those texts too, but their own record is untouched.
    """
    words = [word for word in words if len(word) > 2]
    if not words:
        return ""
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, words))})(?!\w)", re.IGNORECASE)
    for alert in Message.objects.filter(details__has_key="is_for_staff").iterator():
        if pattern.search(alert.text):  # the whole alert is about this person
            _forget_events_of(alert)
            alert.update(text=GONE)
    elsewhere = Message.objects.filter(chat__contact__in=also_in)
    for message in elsewhere.iterator():
        if pattern.search(message.text):
            _forget_events_of(message)
    copies: list[tuple[QuerySet[Any], list[str]]] = [
        (Message.objects.filter(is_private=True), ["text"]),
        (ToolSteps.objects.filter(message__is_private=True), ["steps"]),
        (elsewhere, ["text", "details"]),
        (ToolSteps.objects.filter(message__in=elsewhere), ["steps"]),
        (Media.objects.filter(message__in=elsewhere), ["excerpt", "file_name"]),
        (PhoneCall.objects.filter(chat__contact__in=also_in), ["transcript", "intake"]),
        (CallStep.objects.filter(call__chat__contact__in=also_in), ["arguments", "answer", "proposal"]),
        (Note.objects.filter(kind=Note.Kind.NOTE), ["text"]),
        (Proposal.objects.all(), ["arguments", "read_back", "outcome"]),
        (RemoteWrite.objects.all(), ["summary"]),
        (AttentionItem.objects.all(), ["about", "detail"]),
        (ImportProblem.objects.all(), ["name", "text"]),
    ]
    for job in Import.objects.all():
        sample = [row for row in job.sample if _blank(row, pattern) == row]
        job.update(sample=sample, questions=_blank(job.questions, pattern))
    for rows, fields in copies:
        for row in rows.only("clinic", *fields).iterator():
            blanked = {name: _blank(getattr(row, name), pattern) for name in fields}
            if any(value != getattr(row, name) for name, value in blanked.items()):
                rows.model.objects.filter(pk=row.pk).update(**blanked)
    return pattern.pattern


def _forget_events_of(message: Message) -> None:
    Delivery.objects.filter(body__contains=f'"{public_id("msg", message.pk)}"').delete()


def _blank(value: Any, pattern: re.Pattern[str]) -> Any:
    match value:
        case str():
            return pattern.sub(GONE, value)
        case list():
            return [_blank(each, pattern) for each in value]
        case dict():
            return {key: _blank(each, pattern) for key, each in value.items()}
    return value
