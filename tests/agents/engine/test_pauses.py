"""How long a patient waits, with default settings."""

import subprocess
import sys
from datetime import timedelta

import pytest
from django.utils import timezone

from agents.engine import turns
from agents.tasks import sweep_turns, take_turn
from channels_app.models import Chat, Message, Origin, Status
from channels_app.providers.base import OutcomeUnknown
from tenants.work.holders import this_process
from tests.clock import outside_any_scope
from tests.fakes.model import call, patient_said
from tests.helpers import attention, booked

TIMES = call("find_times", date_from="2026-03-12", date_to="2026-03-12", time_from="12:00")


def wait_after(whatsapp, text):
    """Seconds from a message to its answer."""
    started = timezone.now()
    assert whatsapp.say(text)
    return (Message.objects.filter(origin=Origin.AGENT).latest("pk").sent_at - started).total_seconds()


def slowly(clock, line, seconds=1.5):
    return lambda _request: clock.shift(seconds=seconds) or line


def test_the_model_thinks_during_the_pause_and_plain_answers_need_none(whatsapp, model, clock):
    model.will(slowly(clock, TIMES))
    waits = [wait_after(whatsapp, text) for text in ("tem horário quinta à tarde?", "pode ser às 15h", "sim")]
    assert waits == pytest.approx([2.5, 0.2, 0.2], abs=0.05)
    assert len(booked()) == 1


def test_a_quick_model_still_lets_the_patient_finish(whatsapp, model):
    model.will("Temos, sim.")
    assert wait_after(whatsapp, "tem estacionamento?") == pytest.approx(2.5, abs=0.05)


@pytest.mark.parametrize("text", ["oi", "Oi, bom dia, tudo bem?", "queria", "é o seguinte:", "eu queria saber..."])
def test_the_model_does_not_start_on_what_is_only_a_beginning(whatsapp, model, clock, text):
    whatsapp.write(text)
    clock.run(seconds=2.4)
    assert model.requests == []


@pytest.mark.parametrize(("text", "wait"), [("1", 0.2), ("a primeira", 0.2), ("99", 2.5), ("oi", 2.5)])
def test_only_an_answer_to_the_menu_skips_the_pause(whatsapp, text, wait):
    whatsapp.say("oi")
    assert wait_after(whatsapp, text) == pytest.approx(wait, abs=0.05)


def test_a_number_sent_twice_is_no_yes_to_the_read_back_that_came_between(whatsapp, clock):
    whatsapp.say("oi")
    whatsapp.say("1")
    whatsapp.write("1")
    clock.run(seconds=2)
    assert "Posso marcar" in whatsapp.sent[-1]
    whatsapp.say("1")
    assert booked() == []
    whatsapp.say("1")
    assert len(booked()) == 1


def test_after_a_no_the_patient_has_time_to_say_what_she_wants(whatsapp, model, clock):
    model.will(call("propose_booking", date="2026-03-12", time="15:00"), "Vou ver.")
    whatsapp.say("marca quinta 15h")
    whatsapp.write("não")
    clock.run(seconds=2)
    assert whatsapp.say("tem mais cedo?").startswith("Vou ver.")
    assert len(whatsapp.sent) == 2


def test_a_number_from_an_outside_agents_list_skips_the_pause_but_the_agent_never_starts_early(whatsapp, agent, model):
    agent.otherwise = {"reply": "1) Marcar\n2) Cancelar"}
    whatsapp.write("quero marcar uma consulta")
    whatsapp.clock.run(seconds=2.4)
    assert agent.requests == []
    whatsapp.clock.run()
    assert wait_after(whatsapp, "2") == pytest.approx(0.2, abs=0.05)


def test_a_burst_that_goes_on_gets_one_answer_and_wastes_one_call(whatsapp, model, clock):
    def while_she_types(_request):
        clock.shift(seconds=1)
        whatsapp.post_from_thread(whatsapp.body("ou sexta?"))
        return call("propose_booking", date="2026-03-12", time="15:00")

    model.will(while_she_types, "Um momento.")
    whatsapp.write("tem quinta às 15h?")
    clock.run(seconds=4)
    whatsapp.say("ou segunda?")
    assert [text.splitlines()[0] for text in whatsapp.sent] == ["Um momento."]
    assert patient_said(model.prompts[1]) == ["tem quinta às 15h?", "ou sexta?", "ou segunda?"]


def test_what_screening_would_settle_waits_for_the_whole_pause(whatsapp, model, clock):
    whatsapp.staff_write("Já te respondo.")
    whatsapp.write("tem quinta às 15h?")
    clock.run(seconds=2.4)
    assert attention() == []
    clock.run(seconds=0.2)
    assert (attention(), model.requests) == (["waiting"], [])


def test_a_turn_that_is_tried_again_waits_for_a_pause_that_began_meanwhile(whatsapp, model, clock, monkeypatch):
    def fail_while_she_types(_turn):
        monkeypatch.setattr(turns, "_decide", decide)
        whatsapp.post_from_thread(whatsapp.body("ou sexta?"))
        raise RuntimeError

    whatsapp.set_settings(debounce_ms=10_000)
    decide = turns._decide
    monkeypatch.setattr(turns, "_decide", fail_while_she_types)
    whatsapp.write("tem quinta?")
    clock.run(seconds=19)
    assert model.requests == []
    model.will("Vou ver.")
    clock.run()
    assert len(whatsapp.sent) == 1


def test_a_debounce_that_was_set_holds_for_every_message(whatsapp, model, clock):
    assert whatsapp.set_settings(debounce_ms=2500)["adapts_debounce"] is False
    model.will(slowly(clock, TIMES))
    assert [wait_after(whatsapp, text) for text in ("tem quinta à tarde?", "1")] == pytest.approx([4, 2.5], abs=0.05)


def test_settings_sent_back_as_they_were_read_change_nothing(whatsapp, api):
    assert whatsapp.set_settings(**api.get(f"{whatsapp.path}/settings").json())["adapts_debounce"] is True


def test_a_message_is_stored_even_if_judging_its_pause_fails(whatsapp, monkeypatch):
    monkeypatch.setattr("agents.engine.pauses._is_complete", lambda *_: 1 / 0)
    assert wait_after(whatsapp, "oi") == pytest.approx(2.5, abs=0.05)


# After a crash

HOLDS = """
import pathlib, sys
from django.conf import settings
from tenants.work.holders import this_process
settings.configure(DATA_DIR=pathlib.Path(sys.argv[1]))
print(this_process(), flush=True)
input()
"""


@pytest.fixture
def other_process(settings):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLDS, settings.DATA_DIR], **pipes) as process:
        process.holder = int(process.stdout.readline())
        yield process
        process.kill()


def test_a_turn_is_taken_up_as_soon_as_its_process_has_died(whatsapp, clock, other_process, monkeypatch):
    whatsapp.write("oi")
    clock.shift(seconds=3)
    with monkeypatch.context() as crashing:
        crashing.setattr("agents.engine.turns._decide", lambda _turn: sys.exit())
        with pytest.raises(SystemExit):
            outside_any_scope(take_turn, whatsapp.instance.clinic_id, whatsapp.chat().pk)
    assert Chat.objects.filter(held_by=this_process()).update(held_by=other_process.holder) == 1
    clock.beat()
    assert whatsapp.sent == []

    other_process.kill()
    other_process.wait()
    clock.beat()
    assert len(whatsapp.sent) == 1


def test_a_send_of_a_dead_process_is_settled_once_its_echo_is_overdue(whatsapp, clock, other_process, monkeypatch):
    whatsapp.say("oi")  # CodeChat's history shows nothing until a chat has some
    with monkeypatch.context() as crashing:
        crashing.setattr("channels_app.outbound.sender.attempt", lambda _message: None)
        whatsapp.say("oi")
    in_flight = Message.objects.filter(status=Status.IN_FLIGHT, held_by=this_process())
    sent_at = in_flight.get().sent_at
    in_flight.update(held_by=other_process.holder)
    other_process.kill()
    other_process.wait()
    clock.beat()
    assert len(whatsapp.sent) == 1
    clock.jump_to(sent_at + timedelta(seconds=45))
    assert len(whatsapp.sent) == 2


@pytest.mark.parametrize(("was_being_settled", "sent"), [(True, 2), (False, 1)])
def test_an_unknown_send_is_taken_up_at_once_only_if_it_was_being_settled(
    whatsapp, clock, other_process, monkeypatch, was_being_settled, sent
):
    def time_out(*_arguments):
        raise OutcomeUnknown("timed out")

    whatsapp.say("oi")
    with monkeypatch.context() as crashing:
        crashing.setattr("channels_app.outbound.sender.this_process", lambda: other_process.holder)
        crashing.setattr("channels_app.outbound.delivery._send", time_out)
        crashing.setattr("channels_app.outbound.sender.settle", lambda _message: None)
        whatsapp.say("oi")
        if was_being_settled:
            clock.jump_to(Message.objects.get(status=Status.UNKNOWN).due_at)
    other_process.kill()
    other_process.wait()
    clock.beat()
    assert len(whatsapp.sent) == sent


def test_patients_are_answered_even_if_no_lock_file_can_be_kept(whatsapp, clock, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    (tmp_path / "running").touch()  # as good as a full or read-only disk
    this_process.cache_clear()
    try:
        clock.beat()
        assert whatsapp.say("oi")
    finally:
        this_process.cache_clear()


def test_a_stray_file_among_the_locks_does_not_stop_the_sweep(whatsapp, clock, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    (tmp_path / "running" / "1.lock").mkdir(parents=True)  # cannot be opened, like another user's
    (tmp_path / "running" / "._2.lock").touch()
    outside_any_scope(sweep_turns)
