import json

import pytest

from agents.reader.patterns import asks_for_a_person
from tenants.attention import open_items
from tenants.models import Clinic
from tests.clock import march
from tests.helpers import attention

ON_CALL = "5511955550199@s.whatsapp.net"


@pytest.fixture(autouse=True)
def _on_call(aurora):
    Clinic.objects.filter(pk=aurora.clinic.pk).update(on_call_phone="+5511955550199")


def test_ways_of_asking_for_a_person():
    asking = [
        "atendente",
        "Atendente por favor!",
        "quero falar com gente",
        "representative",
        "me passa pra recepção",
        "oi, posso falar com uma pessoa?",
        "can I talk to a real person",
    ]
    others = [
        "a atendente disse que tinha vaga",
        "não quero falar com atendente",
        "vou falar com a secretária do meu trabalho",
        "é para outra pessoa",
        "a gente quer marcar",
    ]
    assert [text for text in asking if not asks_for_a_person(text)] == []
    assert [text for text in others if asks_for_a_person(text)] == []


def test_a_request_for_a_person_hands_off_at_once_with_a_summary_and_no_model(whatsapp, crm):
    whatsapp.write("cobraram errado")
    assert (
        whatsapp.say("quero falar com gente")
        == "Passei esta conversa para a nossa equipe. Alguém vai responder por aqui em breve."
    )
    assert (
        open_items().get().detail == crm.events("agent.handoff")[0]["note"] == "cobraram errado / quero falar com gente"
    )
    assert (whatsapp.say("alô?"), attention()) == ("", ["handoff"])


@pytest.mark.parametrize("text", ["atendente", "oi, quero falar com uma pessoa por favor", "I want to talk to a human"])
def test_a_message_that_only_asks_for_a_person_needs_no_model(whatsapp, model, text):
    whatsapp.say(text)
    assert (model.requests, attention()) == ([], ["handoff"])


@pytest.mark.parametrize(
    ("asked_at", "escalates_at"), [(march(10, 11), march(10, 11, 15)), (march(13, 17, 55), march(16, 8, 10))]
)
def test_a_handoff_that_nobody_takes_is_escalated_once_after_fifteen_working_minutes(
    whatsapp, gateway, clock, asked_at, escalates_at
):
    clock.jump_to(asked_at)
    whatsapp.say("atendente")
    clock.jump_to(escalates_at)
    assert (open_items().get().urgent, gateway.texts(ON_CALL)) == (False, [])
    for _ in range(2):
        clock.shift(minutes=1)
        clock.beat()
    (alert,) = gateway.texts(ON_CALL)
    assert open_items().get().urgent
    assert "+55 11 95555-0101" in alert


def test_a_handoff_that_staff_took_is_not_escalated_and_stays_theirs(whatsapp, gateway, clock):
    whatsapp.say("atendente")
    whatsapp.staff_write("Oi, como posso ajudar?")
    clock.jump_to(march(10, 12))
    assert (attention(), gateway.texts(ON_CALL)) == ([], [])
    assert (whatsapp.say("e o preço?"), attention()) == ("", ["waiting"])


def test_an_old_request_does_not_hand_off_again(whatsapp, model):
    whatsapp.say("quero falar com atendente")
    whatsapp.staff_write("Combinado: traga os exames.")
    whatsapp.set_rule(None)
    model.will("De nada!")
    assert (whatsapp.say("valeu pela ajuda"), attention()) == ("De nada!", [])
    history = json.dumps(model.prompts[0][1:], ensure_ascii=False)
    assert "quero falar com atendente" not in history
    assert "traga os exames" in history


def test_another_businesss_auto_reply_gets_no_conversation(whatsapp):
    assert whatsapp.say("A Padaria Sol agradece seu contato. Como podemos ajudar?") == ""
    assert attention() == ["auto_reply"]
