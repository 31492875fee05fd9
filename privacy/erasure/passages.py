"""The places outside a person's own records where they are named. Every text field of every table is searched."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from django.apps import apps
from django.db import IntegrityError, models, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from agents.models import AgentCall, Question, ToolSteps, UnansweredQuestion
from agents.voice.models import CallStep, PhoneCall
from channels_app.models import Chat, Contact, ContactAlias, Instance, Media, Message, Note, Silence
from common.fields import FoldedNameField
from common.text import fold
from privacy.erasure.identity import GONE, Identity
from scheduling.models import AlertRecipient, Appointment, FollowUp, ImportProblem, Patient, Professional
from scheduling.patients.values import OF_A_RECORD
from tenants.api.ids import public_id
from tenants.models import Clinic, ClinicOwned, DayTotal, Delivery, IdempotentRequest
from tenants.scope import current_clinic

# How each table leads to a contact. With the contact's conversation, these rows are deleted and need no search.
OF_A_PHONE = {
    **dict.fromkeys([Chat, FollowUp], "contact"),
    **dict.fromkeys([Message, Note, Silence, Question, AgentCall, PhoneCall, UnansweredQuestion], "chat__contact"),
    **dict.fromkeys([Media, ToolSteps], "message__chat__contact"),
    CallStep: "call__chat__contact",
}
# Here, a field that is the name or the phone and nothing more is somebody's own, or is needed to reach them.
OWN_RECORDS = (Patient, Contact, ContactAlias, Chat, Professional, AlertRecipient, Clinic, Instance)
# One of these that names the person is about them altogether.
DELETED_WHOLE = (IdempotentRequest, ImportProblem)
AROUND = 60


class Reason(StrEnum):
    """Why something stays."""

    CHOSEN = "chosen"
    NAMESAKE = "namesake"
    OWN_RECORD = "own_record"
    FILE = "file"
    SHARED_PHONE = "shared_phone"
    IN_USE = "in_use"


@dataclass(frozen=True)
class Passage:
    model: Any
    pk: int
    field: str
    # The first mention, and the text on either side of it.
    excerpt: tuple[str, str, str]
    # If set, it stays unless the owner says otherwise.
    stays_for: Reason | None

    @property
    def key(self) -> str:
        return f"{self.model._meta.label_lower}:{self.pk}:{self.field}"


def text_fields(model: Any) -> list[Any]:
    kinds = (models.CharField, models.TextField, models.JSONField)
    fields = (field for field in model._meta.concrete_fields if isinstance(field, kinds) and not field.choices)
    return [field for field in fields if not isinstance(field, FoldedNameField)]


def searched_models() -> list[Any]:
    """A daily total holds only numbers, which could pass for a phone."""
    owned = (model for model in apps.get_models() if issubclass(model, ClinicOwned) and not model._meta.proxy)
    return [model for model in (Clinic, *owned) if text_fields(model) and model is not DayTotal]


def find_passages(identity: Identity) -> list[Passage]:
    """It reads the whole clinic, so call it outside a transaction."""
    return [passage for model in searched_models() for passage in _in_table(model, identity)]


def _in_table(model: Any, identity: Identity) -> Iterator[Passage]:
    names = [field.attname for field in text_fields(model)]
    for pk, *values in _of_others(model, identity).values_list("pk", *names).iterator():
        for name, value in zip(names, values, strict=True):
            if texts := [text for text in _texts_in(value) if identity.spans_in(text)]:
                yield Passage(
                    model, pk, name, _excerpt(texts[0], identity), _reason_to_stay(model, name, texts, identity)
                )


def _rows(model: Any) -> QuerySet[Any]:
    return Clinic.objects.filter(pk=current_clinic().pk) if model is Clinic else model.objects.all()


def _of_others(model: Any, identity: Identity) -> QuerySet[Any]:
    patient = identity.patient.pk if identity.patient else 0
    own = {
        **{each: Q((f"{path}__in", identity.phones)) for each, path in OF_A_PHONE.items()},
        Contact: Q(pk__in=[contact.pk for contact in identity.phones]),
        ContactAlias: Q(contact__in=identity.own_phones),
        Patient: Q(pk=patient),
        Appointment: Q(patient=patient),
    }
    return _rows(model).exclude(own[model]) if model in own else _rows(model)


def _excerpt(text: str, identity: Identity) -> tuple[str, str, str]:
    start, end = identity.spans_in(text)[0]
    return text[max(start - AROUND, 0) : start], text[start:end], text[end : end + AROUND]


def _reason_to_stay(model: Any, field: str, texts: list[str], identity: Identity) -> Reason | None:
    is_of_others = model is Patient and field in ("notes", "custom_fields", "claimed_cpf")
    if model in OWN_RECORDS and not is_of_others and all(len(identity.blanked(text).split()) <= 2 for text in texts):
        return Reason.OWN_RECORD
    is_only_by_name = not any(map(identity.by_number.search, texts))
    return Reason.NAMESAKE if identity.has_a_namesake and is_only_by_name else None


def blank(passage: Passage, identity: Identity) -> bool:
    """False if the database refuses, as it does when two rows would then be the same."""
    rows = _rows(passage.model).filter(pk=passage.pk)
    row = rows.first()
    if row is None or passage.model in DELETED_WHOLE:
        rows.delete()
        return True
    # An alert to staff is about this person altogether, and so are its events.
    is_an_alert = isinstance(row, Message) and "is_for_staff" in row.details and passage.field == "text"
    value = GONE if is_an_alert else _changed(getattr(row, passage.field), identity.blanked)
    if passage.model is Patient and passage.field in ("claimed_cpf", *OF_A_RECORD):
        value = ""  # what is left of one would not pass its check
    values = {passage.field: value}
    if passage.field == "name" and hasattr(row, "folded_name"):
        values["folded_name"] = fold(value)
    if hasattr(row, "updated_at"):
        values["updated_at"] = timezone.now()
    with suppress(IntegrityError), transaction.atomic():
        if is_an_alert:
            Delivery.objects.filter(body__contains=f'"{public_id("msg", row.pk)}"').delete()
        rows.update(**values)
        return True
    return False


def _texts_in(value: Any) -> list[str]:
    match value:
        case str() if parsed := _parsed(value):
            return _texts_in(parsed)
        case str() if value:
            return [value]
        case list():
            return [text for each in value for text in _texts_in(each)]
        case dict():
            return _texts_in([*value, *value.values()])
    return []


def _changed(value: Any, change: Callable[[str], str]) -> Any:
    """With `change` applied to every text in it. JSON that is stored as text has its accents escaped, so it is read."""
    match value:
        case str() if parsed := _parsed(value):
            changed = _changed(parsed, change)
            return value if changed == parsed else json.dumps(changed)
        case str():
            return change(value)
        case list():
            return [_changed(each, change) for each in value]
        case dict():
            return {change(key): _changed(each, change) for key, each in value.items()}
    return value


def _parsed(text: str) -> Any:
    if text.startswith(('{"', '["', "[{")):
        with suppress(ValueError, RecursionError):
            return json.loads(text)
    return None
