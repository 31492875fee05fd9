"""What the owner has said that a file's headings and words stand for."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from scheduling.models import Appointment, ImportChoice, PatientField, Professional, Service
from scheduling.patients.details import all_details

Kind, Status = ImportChoice.Kind, Appointment.Status
LEFT_OUT = "none"
FIELDS = {
    LEFT_OUT: _("Do not import"),
    "name": _("Patient's name"),
    "first_name": _("First name"),
    "middle_name": _("Middle name"),
    "last_name": _("Last name"),
    "phone": _("Phone"),
    "area_code": _("Area code"),
    "birth_date": _("Birth date"),
    "plan": _("Health plan"),
    "external_id": _("Patient's id"),
    "labels": _("Labels"),
    "desk_notes": _("Desk's notes"),
    "day": _("Visit's date"),
    "clock": _("Visit's time"),
    "ends": _("Visit's end"),
    "minutes": _("Visit's length"),
    "professional": _("Professional"),
    "service": _("Service"),
    "status": _("Status"),
    "cancelled": _("Filled in if cancelled"),
    "notes": _("Visit's notes"),
    "visit_id": _("Visit's id"),
}
STATUSES = [Status.BOOKED, Status.CONFIRMED, Status.COMPLETED, Status.NO_SHOW, Status.CANCELLED]
# By kind, then by key.
Answers = dict[str, dict[str, str]]


@dataclass
class Question:
    """A column or a word of this file, and what it is taken for. With no `value`, it is still to be decided."""

    kind: str
    key: str
    text: str
    value: str = ""
    example: str = ""
    is_chosen: bool = False


class Choices:
    """Those for this file, over those that were remembered."""

    def __init__(self, for_this_file: Answers) -> None:
        remembered = {
            (kind, key): value for kind, key, value in ImportChoice.objects.values_list("kind", "key", "value")
        }
        own = {(kind, key): value for kind, answers in for_this_file.items() for key, value in answers.items()}
        self.layers = [own, remembered]
        self.details = {detail.key: detail for detail in all_details()}
        # The clinic's own fields, by their names as it wrote them.
        self.own_fields = {field.name: field.key for field in PatientField.objects.all()}

    def get(self, kind: str, *keys: str) -> str:
        return next((layer[kind, key] for layer in self.layers for key in keys if (kind, key) in layer), "")


def options_for(kind: str) -> dict[str, StrOrPromise]:
    if kind == Kind.COLUMN:
        return {**FIELDS, **{detail.key: detail.name for detail in all_details() if detail.key not in FIELDS}}
    if kind == Kind.STATUS:
        return {status.value: status.label for status in STATUSES}
    rows = Professional.objects.all() if kind == Kind.PROFESSIONAL else Service.objects.all()
    return {str(row.pk): row.name for row in rows}


def remember(questions: Iterable[Question]) -> None:
    chosen = {(each.kind, each.key): each.value for each in questions if each.is_chosen}
    ImportChoice.objects.bulk_create(
        (ImportChoice(kind=kind, key=key, value=value) for (kind, key), value in chosen.items()),
        update_conflicts=True,
        unique_fields=["clinic", "kind", "key"],
        update_fields=["value"],
    )
