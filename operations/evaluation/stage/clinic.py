"""The clinic that a conversation starts from: one that a file describes, or a copy of a real one."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar
from uuid import UUID

from django.core import serializers
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Model
from django.utils import translation

from agents.models import Assistant, Document
from channels_app.conversations.try_it import UNPACED
from channels_app.instances.hooks import turn_on_receptionist
from channels_app.models import ConnectionState, Instance
from channels_app.models.instance import TRY_IT
from common.errors import Refusal
from operations.evaluation.scripts.files import BadFile, ClinicCopy
from operations.evaluation.scripts.format import ClinicData, ProfessionalData
from operations.evaluation.scripts.names import one_named
from operations.evaluation.scripts.when import When
from scheduling import models
from scheduling.catalog.policy import save_policy
from scheduling.catalog.records import save_professional, save_rate, save_service
from tenants.clinics.records import save_faq_entry, set_opening_hours
from tenants.models import Clinic, FaqEntry, OpeningHours
from tenants.scope import all_clinics, clinic_scope, current_clinic

# A request to OpenAI carries the clinic's uid, and must be the same in every run.
UID = UUID(int=1)
PROFILE = ["name", "timezone", "language", "country", "address", "prices", "crisis_text", "emergency_text"]
# What a copy holds, and which fields if not all. No patient, phone, key or other system is among them.
COPIED: dict[Any, list[str] | None] = {
    Clinic: [*PROFILE, "patient_languages", "translations", "quiet_from", "quiet_until"],
    Assistant: ["clinic", "tone", "instructions", "max_future_visits"],
    **dict.fromkeys([OpeningHours, FaqEntry, models.Policy, models.Location, models.Holiday, models.Resource]),
    **dict.fromkeys([models.Service, models.Professional, models.WorkingHours, models.HealthPlan, models.Rate]),
    **dict.fromkeys([models.Coverage, models.PatientField, Document]),
}

Row = TypeVar("Row", bound=Model)


def copy_of_current_clinic() -> ClinicCopy:
    rows = []
    for model, fields in COPIED.items():
        found = [current_clinic()] if model is Clinic else model.objects.order_by("pk")
        rows.append(serializers.serialize("jsonl", found, fields=fields))
    return ClinicCopy("".join(rows))


@transaction.atomic
def make_clinic(source: ClinicData | ClinicCopy) -> None:
    clinic = _restore(source) if isinstance(source, ClinicCopy) else _build(source)
    Clinic.objects.filter(pk=clinic.pk).update(uid=UID)
    with clinic_scope(clinic):
        # The clinic's only number is Try it, so no message can reach a real phone.
        number = Instance(provider=TRY_IT, name=TRY_IT, state=ConnectionState.OPEN, **UNPACED)
        number.save()
        turn_on_receptionist(number)


def _restore(copy: ClinicCopy) -> Clinic:
    with all_clinics():
        for row in serializers.deserialize("jsonl", copy.rows):
            if isinstance(row.object, Clinic):
                row.object.save()  # as a new row, which gets its creation time
            else:
                row.save()
    return Clinic.objects.get()


@contextmanager
def refusals_at(place: str) -> Iterator[None]:
    """Report what the product refuses as a mistake at this place in the file."""
    with translation.override("en"):
        try:
            yield
        except ValidationError as error:
            causes = (f"{key}: {' '.join(texts)}" for key, texts in error.message_dict.items())
            raise BadFile(f"{place}, {' '.join(causes)}") from error
        except Refusal as refusal:
            raise BadFile(f"{place}: {refusal}") from refusal


def _build(data: ClinicData) -> Clinic:
    with refusals_at("clinic"):
        clinic = _checked(Clinic, data.model_dump(include={*PROFILE, "patient_languages"}))
        clinic.save()
    with clinic_scope(clinic):
        with refusals_at("clinic"):
            _checked(Assistant, {"instructions": data.house_rules}).save()
            set_opening_hours(_periods(OpeningHours, data.hours))
            for question, answer in data.faq.items():
                save_faq_entry(_checked(FaqEntry, {"question": question, "answer": answer}))
        with refusals_at("clinic, rules"):
            save_policy(_checked(models.Policy, data.rules))
        for number, service in enumerate(data.service, 1):
            with refusals_at(f"clinic, service[{number}]"):
                save_service(_checked(models.Service, service))
        for number, professional in enumerate(data.professional, 1):
            with refusals_at(f"clinic, professional[{number}]"):
                _add_professional(professional)
    return clinic


def _checked(model: type[Row], values: dict[str, Any]) -> Row:
    known = [field.name for field in model._meta.fields if field.editable and not field.auto_created]
    if unknown := [key for key in values if key not in known]:
        raise Refusal(f"There is no key {unknown[0]}. The keys are {', '.join(known)}.")
    row = model(**values)
    row.clean_fields(exclude=["clinic"])
    return row


def _periods(model: type[Row], hours: list[When]) -> list[Row]:
    return [model(weekday=day, start=each.earliest, end=each.latest) for each in hours for day in each.weekdays]


def _add_professional(data: ProfessionalData) -> None:
    services = [one_named(models.Service, name) for name in data.services]
    hours = _periods(models.WorkingHours, data.hours)
    professional = save_professional(_checked(models.Professional, {"name": data.name}), services=services, hours=hours)
    for name, covered in data.plans.items():
        plan, _is_new = models.HealthPlan.objects.get_or_create(name=name)
        for service in [one_named(models.Service, each) for each in covered] or [None]:
            save_rate(models.Rate(professional=professional, plan=plan, service=service))
