"""What the assistant asks a patient for, and what becomes of the answer. Nothing on file is told or overwritten."""

import re
from dataclasses import asdict, replace
from datetime import date
from typing import Any

from django.db import IntegrityError, transaction
from django.utils import translation
from django.utils.translation import gettext as _

from common.errors import Refusal
from scheduling.models import HealthPlan, Patient, Policy
from scheduling.models.patient import LONGEST_NOTES
from scheduling.patients.answers import details_in
from scheduling.patients.details import Detail, Kind, all_details, birth_date_detail, clean_detail, value_on_file
from scheduling.patients.events import announce_patients
from scheduling.patients.values import option_key
from tenants.attention import add_to_item
from tenants.clinics.revisions import kept_until_revised
from tenants.models import AttentionKind
from tenants.scope import current_clinic

__all__ = [
    "Detail",
    "Kind",
    "birth_date_detail",
    "choose_details",
    "clean_detail",
    "details_in",
    "details_to_collect",
    "fill_in_details",
    "missing_details",
    "offered_details",
]


def details_to_collect(plan: bool) -> list[Detail]:
    kept = (Detail(**each) for each in _chosen()["plan" if plan else "private"])
    return [replace(detail, options=tuple(detail.options)) for detail in kept]


@kept_until_revised
def _chosen() -> dict[str, list[dict[str, Any]]]:
    policy = Policy.current()
    return {
        "private": [*map(asdict, _details_named(policy.collect_for_private, plan=False))],
        "plan": [*map(asdict, _details_named(policy.collect_for_plan, plan=True))],
    }


def _details_named(keys: list[str], *, plan: bool) -> list[Detail]:
    if Kind.GUARDIAN in keys:
        keys = [*keys, Kind.BIRTH_DATE]  # only that shows who is a minor
    return [detail for detail in offered_details(plan=plan) if detail.key in keys] if keys else []


def offered_details(*, plan: bool) -> list[Detail]:
    """Those among which the clinic chooses."""
    return [detail for detail in all_details() if plan or detail.kind != Kind.CARD]


@transaction.atomic
def choose_details(**chosen: list[str]) -> None:
    """Set the keys for `private` visits, for `plan` visits, or for both."""
    for visit, keys in chosen.items():
        known = [detail.key for detail in offered_details(plan=visit == "plan")]
        if not {*keys} <= {*known}:
            raise Refusal(_("Use one of these codes: %(codes)s.") % {"codes": ", ".join(known)}, field=visit)
    Policy.objects.update_or_create(defaults={f"collect_for_{visit}": keys for visit, keys in chosen.items()})
    Policy.forget()


def missing_details(patient: Patient, plan: HealthPlan | None) -> list[Detail]:
    """A guardian is missing only once a birth date shows a minor, so ask again after one is given."""
    return [detail for detail in details_to_collect(plan is not None) if _is_missing(patient, detail, plan)]


def _is_missing(patient: Patient, detail: Detail, plan: HealthPlan | None) -> bool:
    if detail.kind == Kind.GUARDIAN and not patient.is_minor:
        return False
    if detail.kind == Kind.CPF and patient.claimed_cpf:
        return False
    if detail.kind == Kind.CARD and plan and _has_another_plan(patient, plan):
        return not _noted_card(patient, plan)
    return not value_on_file(patient, detail)


def _has_another_plan(patient: Patient, plan: HealthPlan | None) -> bool:
    return plan is not None and patient.health_plan_id not in (None, plan.pk)


@transaction.atomic
def fill_in_details(patient: Patient, values: dict[str, str], plan: HealthPlan | None) -> None:
    """Store, of a saved patient, the cleaned values that the record lacks. What cannot be stored goes to staff."""
    if not values:
        return
    patient.refresh_from_db(from_queryset=Patient.objects.select_for_update(no_key=True))
    was_changed_at = patient.updated_at
    with translation.override(current_clinic().language):
        for detail in all_details():
            if values.get(detail.key) and (doubt := _fill_in(patient, detail, values[detail.key], plan)):
                add_to_item(AttentionKind.CHECK_RECORD, patient, doubt)
    if patient.updated_at is not was_changed_at:
        announce_patients("updated", [patient.pk])


def _fill_in(patient: Patient, detail: Detail, value: str, plan: HealthPlan | None) -> str:
    """Return what staff must check, if anything."""
    on_file = value_on_file(patient, detail)
    if detail.kind == Kind.CARD and plan and _has_another_plan(patient, plan):
        return _note_card(patient, value, plan)
    if detail.kind == Kind.GUARDIAN and option_key(value) == option_key(patient.name):
        return ""  # the answer only repeated whom it is about
    if on_file:
        text = _("%(detail)s: gave “%(value)s”, but the record has something else.")
        return "" if option_key(on_file) == option_key(value) else text % {"detail": detail.name, "value": value}
    if detail.kind == Kind.CPF:
        return _fill_in_cpf(patient, value)
    if detail.field_id:
        patient.update(custom_fields={**patient.custom_fields, detail.field_id: value})
    elif detail.kind == Kind.CARD and plan:
        patient.update(plan_card_number=value, health_plan=plan)
    else:
        patient.update(**{detail.key: date.fromisoformat(value) if detail.kind == Kind.BIRTH_DATE else value})
    return ""


def _note_card(patient: Patient, card: str, plan: HealthPlan) -> str:
    """A record has one plan, so another's card goes in the desk's notes, where staff can correct or remove it."""
    noted, label = _noted_card(patient, plan), _("Card number")
    notes = f"{patient.notes}\n{label} ({plan.name}): {card}".strip()
    if not noted and len(notes) <= LONGEST_NOTES:
        patient.update(notes=notes)
    text = _("Gave the card %(value)s of %(plan)s, but the record has another health plan.")
    return "" if noted == card else text % {"value": card, "plan": plan}


def _noted_card(patient: Patient, plan: HealthPlan) -> str:
    found = re.search(rf"\({re.escape(plan.name)}\): (\w*\d\w*)", patient.notes)
    return found[1] if found else ""


def _fill_in_cpf(patient: Patient, cpf: str) -> str:
    if patient.is_test:  # a trial must not take a real person's CPF
        patient.update(claimed_cpf=cpf)
        return ""
    try:
        with transaction.atomic():
            patient.update(cpf=cpf, claimed_cpf="")
    except IntegrityError:
        patient.update(cpf="", claimed_cpf=cpf)
        return _("Gave a CPF that another record has. Make sure of who this is before you merge the two.")
    return ""
