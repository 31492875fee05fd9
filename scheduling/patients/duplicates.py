"""Finding two records of one patient, and making them one."""

from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from channels_app.contacts.merging import absorb
from common.errors import Conflict, Refusal
from common.text import paragraphs
from scheduling.booking.payloads import announce_each
from scheduling.booking.queries import appointments
from scheduling.calendars.mirror import note_change
from scheduling.models import Patient, Source, WaitlistEntry
from scheduling.models.appointment import CHANGEABLE
from scheduling.patients.events import announce_patients, announce_removal
from scheduling.patients.records import leave_phone
from scheduling.waitlist.entries import leave_waitlist

FILLED_IN = [
    "contact",
    "birth_date",
    "health_plan",
    "cpf",
    "claimed_cpf",
    "email",
    "sex",
    "guardian",
    "seen_before",
    "external_id",
    "death_reported_at",
    "marked_deceased_at",
]


def likely_duplicates(patient: Patient) -> QuerySet[Patient]:
    """The same CPF or name, or the same first name with the same phone, e-mail or birth date.

    Two CPFs are two people, and so are two birth dates. A CPF is on one record, so the other only claims it.
    """
    if not patient.folded_name:  # anonymised
        return Patient.objects.none()
    others = Patient.objects.exclude(pk=patient.pk)
    first_name = patient.folded_name.partition(" ")[0]
    same_first_name = Q(folded_name=first_name) | Q(folded_name__startswith=f"{first_name} ")
    # A query for each sign, so that each can use its own index.
    signs = [Q(folded_name=patient.folded_name)]
    signs += [same_first_name & Q(contact=patient.contact_id)] if patient.contact_id else []
    signs += [same_first_name & Q(birth_date=patient.birth_date)] if patient.birth_date else []
    signs += [same_first_name & Q(email=patient.email)] if patient.email else []
    signs += [Q(claimed_cpf=patient.cpf)] if patient.cpf else []
    signs += [Q(cpf=patient.claimed_cpf)] if patient.claimed_cpf else []
    first, *rest = (others.filter(sign).values("pk") for sign in signs)
    found = Patient.objects.filter(pk__in=first.union(*rest))
    found = found.filter(cpf="") if patient.cpf else found
    return found.filter(Q(birth_date=None) | Q(birth_date=patient.birth_date)) if patient.birth_date else found


def check_mergeable(duplicate: Patient, kept: Patient) -> None:
    if duplicate.pk == kept.pk:
        raise Refusal(_("Choose another record to merge with this one."))
    if duplicate.birth_date and kept.birth_date and duplicate.birth_date != kept.birth_date:
        raise Conflict(_("The birth dates differ, so these may be two people. If one is wrong, correct it first."))
    if duplicate.cpf and kept.cpf:
        raise Conflict(_("The CPFs differ, so these are two people. If one is wrong, correct it first."))
    if len({patient.is_test for patient in (duplicate, kept)}) > 1:
        raise Conflict(_("A test patient cannot be merged with a real one."))


@transaction.atomic
def merge_patients(duplicate: Patient, *, into: Patient) -> Patient:
    """`into` gets the visits and places on the waitlist, and the details that it lacks. `duplicate` is removed."""
    locked = Patient.objects.select_for_update().order_by("pk").in_bulk([duplicate.pk, into.pk])
    if duplicate.pk not in locked or into.pk not in locked:
        raise Conflict(_("One of these records no longer exists."))
    duplicate, into = locked[duplicate.pk], locked[into.pk]
    check_mergeable(duplicate, into)
    details = _details_of_both(into, duplicate)
    into.labels.add(*duplicate.labels.all())
    if details["contact"] != duplicate.contact:
        leave_phone(duplicate)

    still_ahead = list(duplicate.appointments.filter(status__in=CHANGEABLE))
    duplicate.appointments.update(updated_at=timezone.now())  # for systems that ask what has changed
    moved = list(duplicate.appointments.values_list("pk", flat=True))
    announce_removal(duplicate.pk, external_id=duplicate.external_id, merged_into=into.pk)
    absorb(duplicate, into)
    into.update(**details)
    announce_patients("updated", [into.pk])
    announce_each("updated", appointments().filter(pk__in=moved), Source.STAFF)
    for appointment in still_ahead:
        note_change(appointment)  # its event in Google has the patient's name
    _keep_the_earlier_places(into)
    return into


def _details_of_both(kept: Patient, duplicate: Patient) -> dict[str, Any]:
    details = {name: getattr(kept, name) or getattr(duplicate, name) for name in FILLED_IN}
    of_that_plan = [each for each in (kept, duplicate) if each.health_plan in (None, details["health_plan"])]
    return details | {
        "plan_card_number": next(filter(None, (each.plan_card_number for each in of_that_plan)), ""),
        "claimed_cpf": "" if details["cpf"] else details["claimed_cpf"],
        "notes": paragraphs(*dict.fromkeys([kept.notes, duplicate.notes])),
        "custom_fields": {**duplicate.custom_fields, **kept.custom_fields},
    }


def _keep_the_earlier_places(patient: Patient) -> None:
    services = set()
    for entry in WaitlistEntry.objects.filter(patient=patient, status=WaitlistEntry.Status.WAITING).order_by("pk"):
        if entry.service_id in services:
            leave_waitlist(entry)
        services.add(entry.service_id)
