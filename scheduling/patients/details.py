"""The details of a record that a patient can give: their names, and how each is checked and read."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from django.utils.translation import gettext as _

from common.errors import Refusal
from scheduling.models import Patient, PatientField
from scheduling.models.patient import has_cpf
from scheduling.models.patient_field import OWN_FIELD
from scheduling.patients import values
from scheduling.patients.records import may_be_a_birth_date


class Kind(StrEnum):
    BIRTH_DATE = "birth_date"
    CPF = "cpf"
    EMAIL = "email"
    SEX = "sex"
    CARD = "plan_card_number"
    GUARDIAN = "guardian"
    TEXT = "text"
    NUMBER = "number"
    DATE = "date"
    YES_NO = "yes_no"
    CHOICE = "choice"


@dataclass(frozen=True)
class Detail:
    # The name of the patient's column, or "field_<id>" for one that the clinic defined.
    key: str
    # As a patient reads it in a list, with the options if it has any.
    label: str
    kind: str
    name: str = ""
    options: tuple[str, ...] = ()

    @property
    def field_id(self) -> str:
        return self.key.removeprefix(OWN_FIELD) if self.key.startswith(OWN_FIELD) else ""


def standard_details() -> list[Detail]:
    names = {
        Kind.BIRTH_DATE: _("Date of birth"),
        Kind.CPF: _("CPF"),
        Kind.EMAIL: _("E-mail address"),
        Kind.SEX: _("Sex"),
        Kind.CARD: _("Health plan card number"),
        Kind.GUARDIAN: _("Full name of a parent or guardian"),
    }
    sexes = values.sexes_in_words()
    return [
        Detail(kind.value, _with_options(name, sexes if kind == Kind.SEX else []), kind.value, name)
        for kind, name in names.items()
        if kind != Kind.CPF or has_cpf()
    ]


def birth_date_detail() -> Detail:
    return next(detail for detail in standard_details() if detail.kind == Kind.BIRTH_DATE)


def detail_of(field: PatientField) -> Detail:
    name = field.translated("name")
    shown = [_("yes"), _("no")] if field.kind == Kind.YES_NO else field.options
    return Detail(field.key, _with_options(name, shown), str(field.kind), name, tuple(field.options))


def all_details() -> list[Detail]:
    return [*standard_details(), *map(detail_of, PatientField.objects.all())]


def _with_options(name: str, options: list[str]) -> str:
    return f"{name} ({', '.join(options)})" if options else name


def _clean_birth_date(text: str) -> str:
    born = values.clean_date(text, is_birth=True)
    if not may_be_a_birth_date(date.fromisoformat(born)):
        raise Refusal(_("Please check the year of birth."))
    return born


CLEANERS: dict[str, Callable[[str], str]] = {
    Kind.BIRTH_DATE: _clean_birth_date,
    **values.OF_A_RECORD,
    Kind.TEXT: values.clean_text,
    Kind.NUMBER: values.clean_number,
    Kind.DATE: values.clean_date,
    Kind.YES_NO: values.clean_yes_or_no,
}


def clean_detail(detail: Detail, text: str) -> str:
    """The text that is stored. Cleaning it again changes nothing."""
    try:
        return values.clean_choice(text, detail.options) if detail.kind == Kind.CHOICE else CLEANERS[detail.kind](text)
    except Refusal as refusal:
        raise Refusal(str(refusal), field=detail.key) from None


def value_on_file(patient: Patient, detail: Detail) -> str:
    if detail.field_id:
        return patient.custom_fields.get(detail.field_id, "")
    return str(getattr(patient, detail.key) or "")
