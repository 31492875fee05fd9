"""A person's data, or a whole clinic's, as a zip of JSON Lines and files."""

import json
import shutil
from collections.abc import Iterable
from contextlib import suppress
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.apps import apps
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext as _

from agents.models import ToolSteps, UnansweredQuestion
from agents.voice.models import CallStep, PhoneCall
from channels_app.contacts.records import written_in_groups
from channels_app.models import Chat, ConsentChange, Contact, Media, Message, Note
from common.fields import encrypted_fields
from privacy.audit import record_request
from privacy.models import AuditEntry
from scheduling.models import (
    Appointment,
    Broadcast,
    HealthPlan,
    Patient,
    PatientField,
    Professional,
    Rating,
    Recipient,
    Reminder,
    RemotePatient,
    Service,
    WaitlistEntry,
)
from scheduling.web.bookings import bookings_about
from tenants.models import Clinic, ClinicOwned, Label, Membership, User
from tenants.scope import current_clinic

# Fields left out of an export, as the encrypted ones are: they would let its reader act as the clinic or its staff.
CREDENTIALS = {"password", "given_password", "digest", "code", "pairing_code", "lease_token"}


def shares_a_phone(patient: Patient) -> bool:
    return patient.contact is not None and patient.contact.patients.count() > 1


def why_messages_are_left_out() -> str:
    return _(
        "This phone is shared with other patients. Its messages, calls and files are theirs too, so this patient's "
        "export leaves them out. They are in the phone's own export, which needs everyone's agreement."
    )


def export_patient(patient: Patient, out: IO[bytes]) -> str:
    """Each export returns its reference."""
    reference, is_shared = record_request(AuditEntry.Action.EXPORTED, patient).reference, shares_a_phone(patient)
    _write(out, _about(Patient.objects.filter(pk=patient.pk), None if is_shared else patient.contact))
    with ZipFile(out, "a") as archive:  # only the numbers, which may be other people's too
        _write_table(archive, "phone", Contact.objects.filter(patients=patient).values("phone", "opted_out_at"))
        _write_table(archive, "earlier_phone", patient.earlier_phones.values(phone=F("contact__phone")))
        if is_shared:
            archive.writestr("README.txt", why_messages_are_left_out() + "\n")
    return reference


def export_contact(contact: Contact, out: IO[bytes]) -> str:
    reference = record_request(AuditEntry.Action.EXPORTED, contact).reference
    _write(out, _about(contact.patients.all(), contact))
    return reference


def export_clinic(out: IO[bytes]) -> str:
    clinic = current_clinic()
    reference = record_request(AuditEntry.Action.EXPORTED, clinic).reference
    staff = User.objects.filter(pk__in=Membership.objects.values("user"))
    owned = [model for model in apps.get_models() if issubclass(model, ClinicOwned) and not model._meta.proxy]
    _write(out, [Clinic.objects.filter(pk=clinic.pk), staff, *(model.objects.all() for model in owned)])
    return reference


def _about(patients: QuerySet[Patient], contact: Contact | None) -> list[QuerySet[Any]]:
    contacts = Contact.objects.filter(pk=contact.pk if contact else 0)
    appointments = Appointment.objects.filter(patient__in=patients)
    in_groups = list(written_in_groups(contact).values_list("pk", flat=True)) if contact else []
    messages = Message.objects.filter(Q(chat__in=Chat.objects.filter(contact__in=contacts)) | Q(pk__in=in_groups))
    messages = messages.filter(is_private=False)
    calls = PhoneCall.objects.filter(chat__contact__in=contacts)
    return [
        *(patients, appointments, contacts, messages, calls),
        Professional.objects.filter(pk__in=appointments.values("professional")),
        Service.objects.filter(pk__in=appointments.values("service")),
        HealthPlan.objects.filter(
            Q(pk__in=appointments.values("health_plan")) | Q(pk__in=patients.values("health_plan"))
        ),
        Label.objects.filter(Q(pk__in=patients.values("labels")) | Q(pk__in=contacts.values("chats__labels"))),
        PatientField.objects.all(),
        Reminder.objects.filter(appointment__in=appointments),
        WaitlistEntry.objects.filter(patient__in=patients),
        bookings_about(patients, contacts),
        RemotePatient.objects.filter(patient__in=patients),
        Rating.objects.filter(appointment__in=appointments),
        Recipient.objects.filter(patient__in=patients),
        Broadcast.objects.filter(pk__in=Recipient.objects.filter(patient__in=patients).values("broadcast")),
        ConsentChange.objects.filter(contact__in=contacts),
        Chat.objects.filter(contact__in=contacts),
        Note.objects.filter(chat__contact__in=contacts),
        Media.objects.filter(message__in=messages),
        ToolSteps.objects.filter(message__in=messages),
        UnansweredQuestion.objects.filter(chat__contact__in=contacts),
        CallStep.objects.filter(call__in=calls),
        AuditEntry.objects.filter(Q(patient__in=patients) | Q(contact__in=contacts)),
    ]


def _write(out: IO[bytes], tables: Iterable[QuerySet[Any]]) -> None:
    with ZipFile(out, "w", ZIP_DEFLATED) as archive:
        for rows in tables:
            meta = rows.model._meta
            hidden = {*CREDENTIALS, *(field.name for field in encrypted_fields(rows.model))}
            shown = [field.attname for field in meta.concrete_fields if field.name not in hidden]
            _write_table(archive, meta.model_name, rows.order_by("pk").values(*shown))
            for link in meta.local_many_to_many if issubclass(rows.model, ClinicOwned) else ():
                pairs = link.remote_field.through.objects.filter(**{f"{link.m2m_field_name()}__in": rows})
                _write_table(archive, f"{meta.model_name}_{link.name}", pairs.values())
            for media in rows.exclude(file="").iterator() if rows.model is Media else ():
                name = f"files/{media.file.name}"
                with suppress(FileNotFoundError), media.file.open() as source, archive.open(name, "w") as copy:
                    shutil.copyfileobj(source, copy)


def _write_table(archive: ZipFile, name: str, rows: QuerySet[Any, Any]) -> None:
    with archive.open(f"{name}.jsonl", "w", force_zip64=True) as table:
        for row in rows.iterator():
            table.write(json.dumps(row, cls=DjangoJSONEncoder, ensure_ascii=False).encode() + b"\n")
