"""The fields that a clinic adds to its patients' records, and their values."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import formats, timezone
from django.utils.translation import gettext as _

from common.errors import Conflict, Refusal
from scheduling.models import Patient, PatientField
from scheduling.patients.details import Kind, clean_detail, detail_of
from scheduling.patients.events import announce_patients
from scheduling.patients.values import clean_text, option_key, written_number

MOST_FIELDS = 30
MOST_OPTIONS = 30
Value = str | Decimal | date | bool | None


def patients_with(field: PatientField) -> QuerySet[Patient]:
    return Patient.objects.filter(custom_fields__has_key=str(field.pk))


def save_field(field: PatientField) -> PatientField:
    """An option that is taken away stays on the records that have it."""
    field.name = " ".join(field.name.split())
    field.options = _options_of(field)
    if field.pk is None and PatientField.objects.count() >= MOST_FIELDS:
        raise Conflict(_("A clinic has at most %(count)s fields of its own.") % {"count": MOST_FIELDS})
    changes_kind = PatientField.objects.filter(pk=field.pk or 0).exclude(kind=field.kind).exists()
    if changes_kind and patients_with(field).exists():
        raise Conflict(_("Patients have values in this field, so its kind stays. Add a new field."), field="kind")
    try:
        with transaction.atomic():
            field.save()
    except IntegrityError as error:
        raise Conflict(_("Another field has this name."), field="name") from error
    return field


def _options_of(field: PatientField) -> list[str]:
    options = list({option_key(each): clean_text(each, 60) for each in field.options}.values())
    if field.kind != Kind.CHOICE and options:
        raise Refusal(_("Only a field that is one of a list has options."), field="options")
    if field.kind == Kind.CHOICE and not 2 <= len(options) <= MOST_OPTIONS:
        raise Refusal(_("Give from 2 to %(count)s options.") % {"count": MOST_OPTIONS}, field="options")
    return options


@transaction.atomic
def remove_field(field: PatientField) -> None:
    """Its values go too."""
    patients = list(patients_with(field).select_for_update(no_key=True).order_by("pk").only("custom_fields"))
    patients_with(field).update(updated_at=timezone.now())
    for patient in patients:
        del patient.custom_fields[str(field.pk)]
    Patient.objects.bulk_update(patients, ["custom_fields"], batch_size=500)
    field.delete()
    announce_patients("updated", [patient.pk for patient in patients])


def set_values(patient: Patient, values: Mapping[PatientField, Value]) -> None:
    """Put them in the unsaved record. An empty one is removed, and fields that are not named stay as they are."""
    for field, value in values.items():
        if value is None or value == "":
            patient.custom_fields.pop(str(field.pk), None)
        elif value != patient.custom_fields.get(str(field.pk)):
            patient.custom_fields[str(field.pk)] = clean_detail(detail_of(field), _as_text(value))


def _as_text(value: Value) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return written_number(value) if isinstance(value, Decimal) else str(value)


def value_of(patient: Patient, field: PatientField) -> Value:
    stored = patient.custom_fields.get(str(field.pk))
    if stored is None or field.kind in (Kind.TEXT, Kind.CHOICE):
        return stored
    if field.kind == Kind.NUMBER:
        return Decimal(f"{Decimal(stored).normalize():f}")
    return date.fromisoformat(stored) if field.kind == Kind.DATE else stored == "yes"


def in_words(value: Value) -> str:
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    return "" if value is None else str(formats.localize(value))


def filled_fields(patient: Patient, fields: list[PatientField]) -> list[tuple[str, str]]:
    """The name and the value, in words, of each that the patient has."""
    return [(field.name, text) for field in fields if (text := in_words(value_of(patient, field)))]
