"""The clinic of examples/large_clinic, or one with several times its catalogue and documents."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from datetime import time
from itertools import groupby
from pathlib import Path
from typing import Any

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import translation

from agents.knowledge.records import save_document
from agents.models import Assistant, Document
from scheduling.imports import jobs
from scheduling.models import Coverage, HealthPlan, Import, Location, Professional, Service, WorkingHours
from tenants.clinics.records import create_clinic, set_opening_hours
from tenants.models import Clinic, OpeningHours
from tenants.scope import clinic_scope

EXAMPLE = Path(__file__).parents[2] / "examples" / "large_clinic"
SHEETS = ["profissionais", "exames", "escalas", "convenios"]
RULES = "Nunca prometa o prazo de um laudo. Lembre sempre de trazer o pedido médico e um documento com foto."


@contextmanager
def large_clinic(times: int = 1) -> Iterator[None]:
    clinic = create_clinic("Clínica Horizonte", timezone="America/Sao_Paulo", language="pt-BR").clinic
    with clinic_scope(clinic), translation.override("pt-br"):
        add_catalog_and_rules(times)
        Location.objects.update(address="Avenida Doutor Heitor Penteado, 1500, Campinas")
        Assistant.objects.create(instructions=RULES)
        set_opening_hours([OpeningHours(weekday=day, start=time(7), end=time(19)) for day in range(6)])
    with clinic_scope(Clinic.objects.get(pk=clinic.pk)), translation.override("pt-br"):
        yield


def add_catalog_and_rules(times: int = 1) -> None:
    for name in SHEETS:
        job = Import()
        jobs.upload(job, SimpleUploadedFile(name, (EXAMPLE / f"{name}.csv").read_bytes()))
        jobs.run(job.pk)
        job.refresh_from_db()
        jobs.confirm(job)
        jobs.run(job.pk)
    _multiply(times)
    rules = (EXAMPLE / "regras.txt").read_text(encoding="utf-8")
    for number in range(times):
        text = rules.replace(".\n", f" (anexo {number}).\n") if number else rules
        save_document(Document(title=f"Regras {number}", text=text))


def _multiply(times: int) -> None:
    """Each copy has services, professionals and plans of its own."""
    originals: list[Any] = [row for model in (Service, Professional, HealthPlan) for row in model.objects.all()]
    offers = Professional.services.through
    links: list[Any] = [*Coverage.objects.all(), *WorkingHours.objects.all()]
    links += offers.objects.filter(service__in=Service.objects.all())
    for number in range(1, times):
        ids = {}
        for row in originals:
            twin = _twin(row)
            twin.name = f"{row.name} {number}"
            twin.save()
            ids[type(row), row.pk] = twin.pk
        twins = list(map(_twin, links))
        for twin in twins:
            for field in twin._meta.concrete_fields:
                if field.is_relation and (copied := ids.get((field.related_model, getattr(twin, field.attname)))):
                    setattr(twin, field.attname, copied)
        for model, rows in groupby(twins, lambda twin: twin._meta.model):
            model.objects.bulk_create(rows)


def _twin(row: Any) -> Any:
    twin = copy(row)
    twin.pk, twin._state.adding = None, True
    return twin
