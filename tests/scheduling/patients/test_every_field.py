"""A field that is added to the patient fails here, until merging, export and erasure deal with it."""

import io
import json
from datetime import date
from zipfile import ZipFile

import pytest

from channels_app.models import Contact
from scheduling.models import HealthPlan, Patient
from tenants.models import FaqEntry, Label
from tests.clock import march

BOOKKEEPING = {"id", "clinic", "folded_name", "created_at", "updated_at"}
# These say nothing of who the patient was.
KEPT_WHEN_ANONYMISED = {"seen_before", "death_reported_at", "marked_deceased_at"}


@pytest.fixture
def values(fields):
    return {
        "name": "Inês de Sá",
        "contact": Contact.objects.create(phone="+5511977770001"),
        "birth_date": date(1990, 5, 17),
        "health_plan": HealthPlan.objects.create(name="Unimed"),
        "plan_card_number": "00445566778",
        "cpf": "01234567890",
        "claimed_cpf": "52998224725",
        "email": "flor@example.com",
        "sex": "female",
        "guardian": "Rita Reis",
        "notes": "Hard of hearing",
        "labels": [Label.objects.create(name="Pregnant")],
        "custom_fields": {fields["text"]: "Chef"},
        "seen_before": True,
        "death_reported_at": march(2, 9),
        "marked_deceased_at": march(3, 9),
        "external_id": "A-17",
    }


@pytest.fixture
def ines(values):
    patient = Patient.objects.create(**{name: value for name, value in values.items() if name != "labels"})
    patient.labels.set(values["labels"])
    return patient


def record_of(pk):
    patient, meta = Patient.objects.get(pk=pk), Patient._meta
    columns = {field.name: getattr(patient, field.name) for field in meta.concrete_fields}
    links = {field.name: list(getattr(patient, field.name).all()) for field in meta.many_to_many}
    return {name: value for name, value in (columns | links).items() if name not in BOOKKEEPING}


def test_a_merge_keeps_every_field(owner, ines, values):
    kept = Patient.objects.create(name=ines.name)
    owner.press(f"scheduling/patient/{kept.pk}/merge/?other={ines.pk}")
    assert record_of(kept.pk) == {**values, "claimed_cpf": ""}


def test_an_export_holds_every_field(owner, ines):
    archive = ZipFile(io.BytesIO(owner.press(f"privacy/patientrecord/{ines.pk}/export/").getvalue()))
    assert set(json.loads(archive.read("patient.jsonl"))) == {field.attname for field in Patient._meta.concrete_fields}
    for link in Patient._meta.many_to_many:
        assert json.loads(archive.read(f"{link.related_model._meta.model_name}.jsonl"))["name"] == "Pregnant"
    assert "Profissão" in archive.read("patientfield.jsonl").decode()


def test_anonymising_empties_every_field_and_blanks_its_numbers_elsewhere(owner, ines, aurora):
    spellings = "012.345.678-90, 1234567890, FLOR@example.com, 0 044 5566778"
    others = "11234567890, dona.flor@example.com, flor@example.com.br"
    elsewhere = FaqEntry.objects.create(question=spellings, answer=others)
    aurora.marina.update(claimed_cpf=ines.cpf, notes=ines.cpf)
    owner.press(f"privacy/patientrecord/{ines.pk}/anonymise/", confirmed="yes")
    assert {name for name, value in record_of(ines.pk).items() if value} == {"name", *KEPT_WHEN_ANONYMISED}
    assert FaqEntry.objects.values_list("question", "answer").get(pk=elsewhere.pk) == (", ".join(["[…]"] * 4), others)
    assert Patient.objects.values_list("claimed_cpf", "notes").get(pk=aurora.marina.pk) == ("", "[…]")
