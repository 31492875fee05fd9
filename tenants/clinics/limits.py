"""What the operator allows a clinic. Lowering a limit removes nothing: it only refuses more."""

from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from common.errors import Refusal
from tenants.install import note_resumed
from tenants.models import Clinic, Membership
from tenants.scope import current_clinic

OPERATORS_FIELDS = ["suspended", "suspension_note", "model_allowance", "max_staff", "max_professionals"]


def save_limits(clinic: Clinic, changed: list[str]) -> None:
    clinic.save(update_fields=changed)
    if "suspended" in changed and not clinic.suspended:
        note_resumed(clinic.pk)


def check_room(rows: QuerySet[Any], limit: int | None, refusal: str) -> None:
    """Refuse if `rows` is at its limit. Call this in the transaction that adds the row: it locks the clinic."""
    if limit is not None:
        Clinic.objects.select_for_update(no_key=True).values("pk").get(pk=current_clinic().pk)
        if rows.count() >= limit:
            raise Refusal(refusal % {"limit": limit})


def check_room_for_staff() -> None:
    refusal = _("This clinic's limit of staff accounts is %(limit)s. Ask the operator to raise it.")
    check_room(Membership.objects.all(), current_clinic().max_staff, refusal)
