"""A model's bad minute costs no patient."""

import time

import pytest
from django.utils.http import http_date

from agents.assistant import save_assistant
from agents.models import Assistant, ModelOutage
from common.errors import Refusal
from tenants.attention import open_items, resolve
from tests.clock import START, march
from tests.dashboard.staff import Staff
from tests.fakes.model import KEY, FakeModel, call
from tests.helpers import attention, booked
from tests.world import STRANGER

TOO_MANY = (429, {"error": {"message": "Rate limit reached in organization org-Ab12Cd34Ef56. Try again in 20s."}})
MENU = "1. Marcar um horário"


def outage():
    return open_items().get(kind="model_down").detail


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr("agents.llm.client.sleep", taken.append)
    return taken


@pytest.mark.parametrize(
    "failure",
    [
        *((status, {}) for status in (408, 429, 500, 503, 529)),
        (200, {"error": {"code": 502, "message": "Provider returned error"}}),
        (400, {"error": {"code": "tool_use_failed"}}),
    ],
)
def test_passing_trouble_is_retried_within_the_turn(whatsapp, model, failure):
    model.will(failure, failure, "Olá!")
    assert (whatsapp.say("oi"), attention()) == ("Olá!", [])


@pytest.mark.parametrize("retry_after", ["7", http_date(START.timestamp() + 9.5)])
def test_a_retry_waits_as_long_as_the_provider_asks(whatsapp, model, pauses, retry_after):
    model.will((*TOO_MANY, {"Retry-After": retry_after}), "Olá!")
    assert whatsapp.say("oi") == "Olá!"
    assert pauses == [pytest.approx(7, abs=1)]


def test_a_wait_beyond_the_turn_is_not_the_patients(whatsapp, model, clock, pauses):
    model.will((*TOO_MANY, {"Retry-After": "300"}), "Hello", "Olá!")
    assert MENU in whatsapp.say("oi")
    assert MENU in whatsapp.say("oi", by=STRANGER)
    clock.run(seconds=240)
    assert (pauses, len(model.requests)) == ([], 1)
    clock.run(seconds=30)
    assert (whatsapp.say("oi"), attention()) == ("Olá!", [])


def test_through_ten_minutes_of_429_patients_book_and_then_the_model_answers_again(whatsapp, model, clock):
    model.will(*[TOO_MANY] * 100)
    for text in ("queria marcar uma consulta", "quinta às 3", "sim"):
        whatsapp.say(text)
    for text in ("oi, tem horário?", "1", "José Lima", "sim"):
        whatsapp.say(text, by=STRANGER)
    assert len(booked()) == 2
    assert sum("José" in request.raw.decode() for request in model.requests) == 0, "Nobody waits for a paused model"
    clock.run(minutes=7)
    assert attention() == ["model_down"]
    assert "Rate limit reached in organization …" in outage()
    assert len(model.requests) < 30

    model.script.clear()
    model.will("Hello", "Olá!")
    clock.run(seconds=31)
    assert attention() == []
    assert whatsapp.say("oi") == "Olá!"


def test_a_hanging_model_is_waited_for_only_twice(whatsapp, model, clock, monkeypatch):
    monkeypatch.setattr("agents.llm.client.REQUEST_TIMEOUT", 0.2)
    model.will(*[(200, (time.sleep(0.02) or b" " for _ in range(50))) for _ in range(9)])
    for text in ("oi", "olá", "bom dia"):
        assert MENU in whatsapp.say(text)
    assert sum(b"bom dia" in request.raw for request in model.requests) == 0
    assert "demorou" in outage()


def test_a_probe_whose_wake_up_was_lost_is_swept_up(whatsapp, model, clock):
    model.will(*[TOO_MANY] * 3, "Hello")
    whatsapp.say("oi")
    clock.lose_wakeups()
    clock.shift(minutes=1)
    clock.beat()
    assert (attention(), ModelOutage.objects.count()) == ([], 0)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((429, {"error": {"code": "insufficient_quota"}}), "sem créditos"),
        ((400, [{"error": {"message": "API key not valid. Please pass a valid API key."}}]), "recusou a chave"),
        ((401, {"error": {"message": f"Bad key {KEY}, or sk-proj-****abcd"}}), "(HTTP 401: Bad key …, or …)"),
        ((404, {"error": {"message": "The model `x` does not exist"}}), "modelo com esse nome"),
        ((500, {"error": {"message": "tools param requires --jinja flag"}}), "não chama ferramentas"),
        (
            (422, {"detail": [{"loc": ["body", "store"], "msg": "Extra", "input": "oi"}]}),
            "(HTTP 422: body.store: Extra)",
        ),
        ((200, {}), "ler a resposta"),
        ((200, b"<html>"), "ler a resposta"),
        ((307, {}, {"Location": "/v1/chat/completions"}), "neste endereço"),
    ],
)
def test_lasting_trouble_is_not_retried_and_staff_get_one_item_that_explains_it(whatsapp, model, answer, cause):
    model.will(answer, answer, "Olá!")
    assert MENU in whatsapp.say("oi")
    assert MENU in whatsapp.say("oi", by=STRANGER)
    assert attention() == ["model_down"]
    assert cause in outage()
    assert (whatsapp.say("oi"), attention()) == ("Olá!", [])


def test_an_answer_that_cannot_be_used_still_ends_the_outage(whatsapp, model):
    model.will((401, {}), {"content": "Olá, em que", "finish_reason": "length"})
    whatsapp.say("oi")
    whatsapp.say("oi")
    assert attention() == ["assistant_failed"]


def test_an_item_that_staff_resolved_does_not_come_back_in_the_same_outage(whatsapp, model):
    model.will(*[TOO_MANY] * 9)
    whatsapp.say("oi")
    resolve(open_items())
    whatsapp.say("oi")
    assert attention() == []


def test_the_operators_second_model_starts_the_turn_afresh(whatsapp, model, settings):
    settings.OPENAI_FALLBACK_MODEL = "second"
    model.will(call("list_my_visits"), *[(500, {})] * 3, call("propose_booking", date="2026-03-12", time="15:00"))
    assert "Posso marcar" in whatsapp.say("marca quinta 15h")
    assert (model.requests[-1].json["model"], model.prompts[-1]) == ("second", model.prompts[0])
    assert outage().startswith("gpt-5.4-mini: ")


@pytest.mark.parametrize("whose", ["operator", "clinic"])
def test_a_second_model_elsewhere_gets_only_its_own_key(whatsapp, model, settings, pauses, whose):
    with FakeModel(key="") as second:
        if whose == "operator":
            settings.OPENAI_FALLBACK_MODEL, settings.OPENAI_FALLBACK_BASE_URL = "second", f"{second.url}/v1"
        else:
            save_assistant(Assistant(fallback_model="second", fallback_base_url=f"{second.url}/v1"))
        model.will((*TOO_MANY, {"Retry-After": "20"}))
        second.will("Olá!")
        assert (whatsapp.say("oi"), pauses) == ("Olá!", [])


def test_a_clinic_with_its_own_model_never_falls_back_on_the_operators(whatsapp, model, settings):
    settings.OPENAI_FALLBACK_MODEL = "second"
    with FakeModel(key="another") as own:
        save_assistant(Assistant(base_url=f"{own.url}/v1", api_key="wrong"))
        assert MENU in whatsapp.say("oi")
    assert model.requests == []


def test_a_clinic_cannot_name_a_second_model_on_the_operators_key(aurora):
    with pytest.raises(Refusal, match="your own address or key"):
        save_assistant(Assistant(fallback_model="the-dearest"))


def test_one_clinics_outage_is_not_anothers(whatsapp, model, rival):
    model.will(*[TOO_MANY] * 3)
    whatsapp.say("oi")
    assert "Rate limit" not in Staff(rival.owner).read("agents/assistant/")


def test_a_patient_who_was_promised_a_person_is_escalated_like_any_handoff(whatsapp, model, aurora, clock):
    aurora.clinic.on_call_phone = "+5511955550900"
    aurora.clinic.save()
    model.will({"content": "Olá, em que", "finish_reason": "length"})
    whatsapp.say("oi")
    clock.jump_to(march(10, 12))
    assert open_items().get(kind="assistant_failed").urgent
    assert "Urgente" in whatsapp.heard_by("5511955550900@s.whatsapp.net")[0]
