from contextlib import suppress

import pytest
from django.db import connections

from agents.tasks import take_turn
from tests.clock import outside_any_scope
from tests.fakes.model import call, patient_said
from tests.helpers import attention, booked, count_queries, race


def run_turn(chat):
    return lambda: outside_any_scope(take_turn, chat.clinic_id, chat.pk)


def test_a_burst_gets_one_answer(whatsapp, model, clock):
    model.will("Bom dia! Para qual dia?")
    for text in ("oi", "bom dia", "queria marcar"):
        whatsapp.write(text)
        clock.run(seconds=2)
    clock.run()
    assert whatsapp.sent == ["Bom dia! Para qual dia?"]
    assert patient_said(model.prompts[0]) == ["oi", "bom dia", "queria marcar"]


def test_someone_who_never_pauses_is_still_answered(whatsapp, clock):
    for _ in range(10):
        whatsapp.write("oi")
        clock.run(seconds=2)
    assert len(whatsapp.sent) == 1


def test_a_message_that_arrives_mid_turn_is_answered_next(whatsapp, model):
    def answer_while_she_types(request):
        whatsapp.post_from_thread(whatsapp.body("e o endereço?"))
        return "Olá!"

    model.will(answer_while_she_types, "Rua das Flores.")
    assert whatsapp.say("oi") == "Olá!\nRua das Flores."
    assert [message["content"].splitlines()[0] for message in model.prompts[1][1:]] == ["oi", "Olá!", "e o endereço?"]


def test_a_yes_taken_back_before_it_is_applied_books_nothing(whatsapp, model):
    def accept_while_she_types(request):
        whatsapp.post_from_thread(whatsapp.body("não, espera"))
        return call("accept_proposal")

    model.will(call("propose_booking", date="2026-03-12", time="15:00"), accept_while_she_types, "Claro, eu espero.")
    whatsapp.say("marca quinta 15h")
    assert whatsapp.say("sim, e obrigada pela ajuda").startswith("Claro, eu espero.")
    assert booked() == []


def test_many_workers_woken_for_one_chat_take_one_turn(whatsapp, model, clock):
    model.will("Olá!")
    whatsapp.write("oi")
    clock.shift(seconds=3)
    race(*[run_turn(whatsapp.chat())] * 6)
    clock.run()
    assert (whatsapp.sent, len(model.requests)) == (["Olá!"], 1)


def test_a_worker_frozen_past_its_lease_says_nothing(whatsapp, model, clock):
    whatsapp.write("oi")
    another_worker = run_turn(whatsapp.chat())

    def freeze(request):
        clock.shift(minutes=2)
        race(another_worker)
        return "Resposta atrasada"

    model.will(freeze, "Olá!")
    clock.run(minutes=3)
    assert whatsapp.sent == ["Olá!"]


@pytest.mark.parametrize("fault", [RuntimeError, SystemExit])
def test_a_message_that_always_breaks_the_turn_ends_with_a_person(whatsapp, clock, monkeypatch, fault):
    def broken(turn):
        raise fault

    monkeypatch.setattr("agents.reader.responder.respond", broken)
    whatsapp.write("oi")
    for _ in range(5):
        clock.shift(minutes=2)
        with suppress(SystemExit):  # stands for a killed worker
            clock.beat()
    assert [text[:8] for text in whatsapp.sent] == ["Desculpe"]
    assert attention() == ["assistant_failed"]


def test_a_message_that_always_breaks_the_screening_ends_with_a_person(whatsapp, clock, monkeypatch):
    monkeypatch.setattr("agents.engine.turns.screen", lambda turn: 1 / 0)
    whatsapp.write("oi")
    for _ in range(3):
        with suppress(ZeroDivisionError):
            clock.beat()
        clock.shift(minutes=1)
    assert (attention(), whatsapp.chat().due_at) == (["assistant_failed"], None)


def test_the_welcome_does_not_wait_for_a_slow_model(whatsapp, model, clock):
    def answer_after_the_welcome(request):
        clock.run(seconds=9)
        connections.close_all()
        return f"Depois de {len(whatsapp.sent)}"

    model.will(answer_after_the_welcome)
    whatsapp.set_settings(welcome_message="Bem-vinda!")
    assert whatsapp.say("oi", by="5511955550299@s.whatsapp.net") == "Bem-vinda!\nDepois de 1"


def test_a_reply_needs_no_wake_up_of_its_own(whatsapp, clock):
    whatsapp.write("oi")
    clock.shift(seconds=3)
    run_turn(whatsapp.chat())()
    assert len(whatsapp.sent) == 1


def test_a_turn_makes_as_many_queries_in_a_long_chat_as_in_a_short_one(whatsapp, model, clock):
    def queries_of_one_turn():
        model.will(call("list_my_visits"), "Certo.")
        clock.shift(minutes=2)
        with count_queries() as queries:
            whatsapp.say("tenho consulta?")
        return len(queries)

    counts = [queries_of_one_turn() for _ in range(12)]
    assert min(counts[6:8]) == min(counts[-2:]) > 0  # now and then one also describes the clinic anew
