import json
from decimal import Decimal
from pathlib import Path

import pytest

from scheduling.catalog.coverage import Cell, Terms, set_coverage
from scheduling.catalog.records import save_professional
from scheduling.models import HealthPlan, Professional, Rate, Service
from tests.agents.staff.people import verify
from tests.agents.voice.line import Line
from tests.fakes.model import call, notes_in
from tests.world import weekday_hours

# About 6,000 tokens, by `bin/bench knowledge`.
MOST_CHARACTERS = 24_000


@pytest.fixture
def knee(aurora, api):
    """One of 1,500 services, with two professionals and 250 plans."""
    others = (Service(name=f"Ultrassom número {n}", category=f"Categoria {n % 100}", price=100) for n in range(1500))
    knee = Service.objects.create(name="Ressonância de joelho", price=820, min_age=12)
    Professional.objects.bulk_create(Professional(name=f"Dr. Fulano Número {n}") for n in range(120))
    HealthPlan.objects.bulk_create(HealthPlan(name=f"Convênio número {n}") for n in range(250))
    aurora.doctor.services.add(knee, *Service.objects.bulk_create(others))
    tanaka = save_professional(Professional(name="Dr. Renato Tanaka"), services=[knee], hours=weekday_hours())
    unimed = HealthPlan.objects.create(name="Unimed")
    Rate.objects.create(professional=tanaka, plan=unimed, accepted=False)
    set_coverage({Cell(knee.pk, unimed.pk): Terms(True, Decimal(30))})
    text = Path("examples/large_clinic/regras.txt").read_text(encoding="utf-8")
    api.post("documents", {"title": "Regras", "text": text})
    return knee


def test_a_request_is_small_and_has_what_the_conversation_names(whatsapp, model, aurora, knee):
    model.will("R$ 820,00.", call("look_up", query="Dr. Tanaka"), "Só com a Dra. Helena.")
    whatsapp.say("quanto custa a ressonancia do joelho?")
    whatsapp.say("e pela unimed?")
    first, second, third = model.prompts
    assert (
        f"id {knee.pk}: Ressonância de joelho, 30 min, R$\xa0820,00, patients aged 12 or over" in notes_in(second)[-2]
    )
    assert f"Unimed taken only by [{aurora.doctor.pk}], and the patient pays R$\xa030,00" in notes_in(second)[-2]
    assert "Dr. Renato Tanaka; Ressonância de joelho; plans taken []; Mon 09:00" in third[-1]["content"]
    assert second[0] == first[0]
    assert len(json.dumps(model.requests[-1].json, ensure_ascii=False, separators=(",", ":"))) < MOST_CHARACTERS


def test_a_request_for_a_time_goes_with_fewer_passages(whatsapp, model, knee):
    model.will("Sim.", "Sim.")
    whatsapp.say("tem ressonancia do joelho amanhã?")
    whatsapp.say("tem ressonancia do joelho amanhã? e estacionamento?")
    for_a_time, with_a_question = (len(notes_in(prompt)[-2]) for prompt in model.prompts)
    assert 1000 < for_a_time < with_a_question * 0.7


def test_the_phone_assistant_is_small_and_looks_services_up(aurora, knee):
    ringing = Line(aurora, "number-1").ring()
    assert len(json.dumps(ringing.assistant["model"], ensure_ascii=False)) < MOST_CHARACTERS * 2 / 3
    assert f"id {knee.pk}: Ressonância de joelho" in ringing.tool("look_up", query="ressonância do joelho")


def test_a_small_catalogue_is_sent_whole_with_its_plans(whatsapp, model, aurora):
    unimed = HealthPlan.objects.create(name="Unimed")
    Rate.objects.create(professional=aurora.doctor, price=250)
    set_coverage({Cell(aurora.service.pk, unimed.pk): Terms(True, Decimal(30))})
    model.will("Olá!")
    whatsapp.say("oi")
    assert "private at R$\xa0250,00 for all; takes Unimed at R$\xa030,00 for all" in model.prompts[0][0]["content"]


def test_the_staff_assistant_is_told_only_of_the_services_named(whatsapp, model, aurora, knee):
    owner = verify(whatsapp, aurora.owner)
    model.will("Sim.")
    owner.say("temos ressonância de joelho?")
    assert f'"service_id": {knee.pk}' in notes_in(model.prompts[-1])[-1]
    assert len(json.dumps(model.prompts[-1])) < MOST_CHARACTERS / 4
