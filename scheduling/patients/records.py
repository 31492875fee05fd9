from collections.abc import Sequence
from datetime import date

from django.db import IntegrityError, transaction
from django.db.models import QuerySet, RestrictedError
from django.utils import timezone
from django.utils.translation import gettext as _

from channels_app.contacts.records import contact_with_phone
from channels_app.models import Contact
from common.errors import Conflict, Refusal
from common.text import fold
from scheduling.booking.reservations import make_trials_real
from scheduling.external_ids import unique_external_id
from scheduling.models import EarlierPhone, Patient, WaitlistOffer
from scheduling.notices.plan import readdress_notices
from scheduling.patients import values
from scheduling.patients.events import announce_patients, announce_removal
from scheduling.waitlist.freed import take_back_offers
from tenants.accounts.acting import rows_written
from tenants.models import Label
from tenants.models.compiled import compiled

# Someone younger is unlikely to be the one who writes.
WRITING_AGE = 14
EARLIEST_BIRTH = date(1900, 1, 1)


@transaction.atomic
def save_patient(patient: Patient, *, phone: str | None = None, labels: Sequence[Label] | None = None) -> Patient:
    """`phone` links the patient to that number's contact, "" unlinks, and None leaves the link as it is."""
    patient.name = " ".join(patient.name.split())
    _clean_details(patient)
    change = "updated" if patient.pk else "created"
    if phone is not None:
        contact = contact_with_phone(phone) if phone else None
        if patient.pk and contact != patient.contact:
            if patient.is_test:
                make_trials_real(patient)
            leave_phone(patient)
        patient.contact = contact
    try:
        with unique_external_id():
            patient.save()
    except IntegrityError as error:
        owner = Patient.objects.filter(cpf=patient.cpf or "-").exclude(pk=patient.pk).first()
        if owner is None:
            raise
        text = _("%(name)s (record %(id)s) already has this CPF.") % {"name": owner.name, "id": owner.pk}
        raise Conflict(text, field="cpf") from error
    if labels is not None:
        patient.labels.set(labels)
    announce_patients(change, [patient.pk])
    return patient


def _clean_details(patient: Patient) -> None:
    for name, clean in values.OF_A_RECORD.items():
        try:
            setattr(patient, name, getattr(patient, name) and clean(getattr(patient, name)))
        except Refusal as refusal:
            raise Refusal(str(refusal), field=name) from refusal
    patient.claimed_cpf = "" if patient.cpf else patient.claimed_cpf


def may_be_a_birth_date(day: date) -> bool:
    return EARLIEST_BIRTH <= day <= timezone.localdate()


def check_birth_date(born: date | None) -> None:
    if born and not may_be_a_birth_date(born):
        raise Refusal(_("Check the year: a birth date lies between 1900 and today."), field="birth_date")


def leave_phone(patient: Patient) -> None:
    """Turn the patient's unsent notices to their new phone, and remember the old one.

    Call this just before the contact changes.
    """
    readdress_notices(patient.appointments.all())
    take_back_offers(WaitlistOffer.objects.filter(entry__patient=patient))
    if patient.contact:
        EarlierPhone.objects.create(patient=patient, contact=patient.contact)


@transaction.atomic
def remove_patient(patient: Patient) -> None:
    rows_written.send(None, action="erased", rows=[patient])
    announce_removal(patient.pk, external_id=patient.external_id)
    try:
        patient.delete()
    except RestrictedError as error:
        raise Conflict(_("This patient has appointments, which must be kept.")) from error


@compiled
def patients_of(contact_id: int) -> QuerySet[Patient]:
    return Patient.objects.filter(contact=contact_id, marked_deceased_at=None)


def writer_among(patients: list[Patient], contact: Contact) -> Patient | None:
    """Who probably holds the phone: the one with its profile's name, or else the only one who is not a child."""
    named = [patient for patient in patients if fold(patient.first_name) in fold(contact.name).split()[:1]]
    grown = [patient for patient in patients if patient.age is None or patient.age >= WRITING_AGE]
    return next((found[0] for found in (named, grown) if len(found) == 1), None)


def patient_named(contact: Contact, name: str) -> Patient | None:
    wanted = fold(name).split()
    return next((patient for patient in contact.patients.all() if fold(patient.name).split() == wanted), None)
