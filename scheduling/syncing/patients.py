"""Which of our patients a vendor's record is."""

from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from common.errors import Refusal
from common.text import digest_of, fold
from scheduling.backends import client
from scheduling.backends.ids import person_of
from scheduling.backends.systems.base import Person, Vendor
from scheduling.models import Appointment, Patient, RemotePatient
from scheduling.patients.names import capitalised
from scheduling.patients.records import may_be_a_birth_date, save_patient
from scheduling.patients.values import clean_cpf, clean_email
from scheduling.syncing.connection import lock_connection

# How often the phone of a patient who is about to be reminded is read again. Staff are asked for a missing one.
PHONE_KEPT, NO_PHONE_KEPT = timedelta(hours=12), timedelta(minutes=30)


def patient_for(vendor: Vendor, remote_id: str) -> Patient | None:
    """Found or created here. None if the vendor has no such record, or one with no name."""
    if (
        link := RemotePatient.objects.filter(remote_id=remote_id)
        .select_related("patient__contact")
        .order_by("pk")
        .last()
    ):
        return link.patient
    person = client.read(vendor.person, remote_id)
    if not (person and person.name):
        return None
    patient = _on_file(person) or Patient(name=capitalised(person.name.split())[:120])
    _take_details(RemotePatient(remote_id=remote_id), patient, person)
    return patient


def _on_file(person: Person) -> Patient | None:
    real = Patient.objects.exclude(contact__is_test=True).select_related("contact").order_by("pk")
    # A query for each sign, so that each can use its own index.
    signs = [Q(contact__phone__in=person.phones), Q(cpf=person.cpf or "-"), Q(folded_name=fold(person.name))]
    found = (patient for sign in signs for patient in real.filter(sign))
    return next((patient for patient in found if person_of(patient).is_on_file_as(person)), None)


def _take_details(link: RemotePatient, patient: Patient, person: Person) -> None:
    """Fill in what the record lacks, and follow a phone that their desk has changed."""
    phone, cpf = next(iter(person.phones), ""), _valid(clean_cpf, person.cpf)
    digest = digest_of(phone)[:16]
    is_new_phone = phone and (digest != link.phone_digest if link.phone_digest else not patient.phone)
    details = {
        "birth_date": person.birth_date if person.birth_date and may_be_a_birth_date(person.birth_date) else None,
        "email": _valid(clean_email, person.email),
        # A child's record often has a parent's CPF.
        "cpf": "" if patient.cpf or not cpf or Patient.objects.filter(cpf=cpf).exists() else cpf,
    }
    gaps = {name: value for name, value in details.items() if value and not (link.read_at or getattr(patient, name))}
    if gaps or is_new_phone or patient.pk is None:
        for name, value in gaps.items():
            setattr(patient, name, value)
        save_patient(patient, phone=phone if is_new_phone else None)
    link.patient, link.phone_digest, link.read_at = patient, digest, timezone.now()
    link.save()


def _valid(clean: Callable[[str], str], text: str) -> str:
    with suppress(Refusal):
        return text and clean(text)
    return ""


def with_an_old_phone(visits: QuerySet[Appointment]) -> list[RemotePatient]:
    now = timezone.now()
    is_old = (
        Q(read_at=None) | Q(read_at__lt=now - PHONE_KEPT) | Q(read_at__lt=now - NO_PHONE_KEPT, patient__contact=None)
    )
    return list(RemotePatient.objects.filter(is_old, patient__in=visits.values("patient")).order_by("pk"))


def read_phone_again(vendor: Vendor, link: RemotePatient) -> None:
    person = vendor.person(link.remote_id)
    with transaction.atomic():
        same = RemotePatient.objects.filter(pk=link.pk)
        if not (lock_connection(vendor.connector) and (fresh := same.first())):
            return
        if person:
            _take_details(fresh, Patient.objects.select_for_update(no_key=True).get(pk=fresh.patient_id), person)
        else:
            same.update(read_at=timezone.now())
