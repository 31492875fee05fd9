"""Patients as a spreadsheet that can be imported again."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from itertools import islice

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from scheduling.models import Patient, PatientField
from scheduling.models.patient import has_cpf
from scheduling.patients.own_fields import in_words, value_of
from tenants.accounts.acting import rows_written

BATCH = 1000


def sheet_of(patients: QuerySet[Patient]) -> Iterator[list[object]]:
    """Each patient's audit trail notes the export."""
    fields = list(PatientField.objects.all())
    yield [*_cells(Patient(), []), *(field.name for field in fields)]
    real = patients.exclude(contact__is_test=True).exclude(folded_name="")  # the latter are anonymised
    rows = real.select_related("contact", "health_plan").prefetch_related("labels").iterator(BATCH)
    while batch := list(islice(rows, BATCH)):
        rows_written.send(None, action="exported", rows=batch)
        for patient in batch:
            cells = _cells(patient, [label.name for label in patient.labels.all()])
            yield [*cells.values(), *(_own_cell(patient, field) for field in fields)]


def _cells(patient: Patient, labels: list[str]) -> dict[str, object]:
    return {
        _("Name"): patient.name,
        _("Phone"): patient.phone,
        _("Date of birth"): patient.birth_date,
        **({_("CPF"): patient.shown_cpf} if has_cpf() else {}),
        _("E-mail address"): patient.email,
        _("Sex"): patient.get_sex_display(),
        _("Health plan"): patient.health_plan,
        _("Card number"): _in_fours(patient.plan_card_number),
        _("Guardian"): patient.guardian,
        _("Labels"): "; ".join(labels),
        _("Desk's notes"): patient.notes,
        _("Patient's id"): patient.external_id,
    }


def _in_fours(number: str) -> str:
    """The spaces keep a spreadsheet from reading a number, and dropping its zeros and last digits."""
    return " ".join(number[start : start + 4] for start in range(0, len(number), 4))


def _own_cell(patient: Patient, field: PatientField) -> object:
    value = value_of(patient, field)
    if isinstance(value, Decimal):
        return Decimal(patient.custom_fields[str(field.pk)])  # as stored, where no decimals can pass for thousands
    return value if isinstance(value, date) else in_words(value)
