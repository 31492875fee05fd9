"""What the operator does to a clinic, where it reaches across the apps."""

from django.db import transaction

from agents.llm import budget
from agents.presets import apply_preset
from tenants.clinics.limits import save_limits
from tenants.clinics.records import NewClinic, create_clinic
from tenants.models import Clinic
from tenants.scope import clinic_scope


@transaction.atomic
def open_clinic(name: str, *, timezone: str, language: str, preset: str = "") -> NewClinic:
    made = create_clinic(name, timezone=timezone, language=language)
    if preset:
        with clinic_scope(made.clinic):
            apply_preset(preset)
    return made


@transaction.atomic
def limit_clinic(clinic: Clinic, changed: list[str]) -> None:
    """Save these of the operator's fields. A new allowance is weighed at once against what was spent."""
    with clinic_scope(clinic):
        save_limits(clinic, changed)
        if "model_allowance" in changed:
            budget.recount()
