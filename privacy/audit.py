"""The trail of who opened, changed, exported or erased a person's record."""

from collections.abc import Callable, Iterable
from datetime import timedelta
from typing import Any

from django.db.models import Model
from django.db.models.signals import post_save
from django.utils import timezone
from django.utils.crypto import get_random_string

from agents.voice.models import PhoneCall
from channels_app.models import Chat, Contact
from privacy.models import AuditEntry
from scheduling.models import Appointment, Patient, WaitlistEntry
from tenants.accounts.acting import actor, row_opened, rows_written
from tenants.accounts.two_factor import UNMISTAKABLE
from tenants.models import ApiKey

# Whose record a row is part of.
SUBJECTS: dict[Any, Callable[[Any], dict[str, Any]]] = {
    Patient: lambda patient: {"patient": patient},
    Appointment: lambda appointment: {"patient": appointment.patient},
    WaitlistEntry: lambda entry: {"patient": entry.patient},
    Contact: lambda contact: {"contact": contact},
    Chat: lambda chat: {"contact": chat.contact},
    PhoneCall: lambda call: {"contact": call.chat and call.chat.contact},
}
WATCHED = (Patient, Appointment, WaitlistEntry, Contact)
BOOKKEEPING = {"updated_at", "due_at"}
# A page that stays open refreshes itself, which is still one look.
ONE_LOOK = timedelta(minutes=15)


def listen() -> None:
    row_opened.connect(_note_opening)
    rows_written.connect(_note_rows)
    for model in WATCHED:
        post_save.connect(_note_change, model)


def record(action: AuditEntry.Action, row: Model, fields: Iterable[str] = ()) -> None:
    AuditEntry.objects.create(action=action, fields=sorted(fields), **_about(row))


def record_request(action: AuditEntry.Action, row: Model) -> AuditEntry:
    """An export or an erasure, which gets a reference."""
    reference = f"{timezone.localdate():%Y}-{get_random_string(6, UNMISTAKABLE).upper()}"
    return AuditEntry.objects.create(action=action, reference=reference, **_about(row))


def _about(row: Model) -> dict[str, Any]:
    model: Any = row._meta.concrete_model
    who = actor.get()
    name = f"API: {who}" if isinstance(who, ApiKey) else who.username if who else ""
    return {"part": model._meta.label_lower, "who": name, **(SUBJECTS[model](row) if model in SUBJECTS else {})}


def _note_opening(instance: Model, **signal: Any) -> None:
    if instance._meta.concrete_model in SUBJECTS:
        lately = AuditEntry.objects.filter(action=AuditEntry.Action.OPENED, created_at__gt=timezone.now() - ONE_LOOK)
        if not lately.filter(**_about(instance)).exists():
            record(AuditEntry.Action.OPENED, instance)


def _note_rows(action: str, rows: Iterable[Model], **signal: Any) -> None:
    AuditEntry.objects.bulk_create(AuditEntry(action=action, **_about(row)) for row in rows if isinstance(row, WATCHED))


def _note_change(instance: Model, created: bool, raw: bool, update_fields: Iterable[str] | None, **signal: Any) -> None:
    fields = set(update_fields or ()) - BOOKKEEPING
    if not raw and (fields or update_fields is None):
        record(AuditEntry.Action.CREATED if created else AuditEntry.Action.CHANGED, instance, fields)
