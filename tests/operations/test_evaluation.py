import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from datetime import timedelta
from io import StringIO
from pathlib import Path
from queue import Empty
from unittest.mock import Mock

import pytest
from django.core.management import CommandError, call_command

from agents.dialogue.requests import Request
from agents.models import Assistant, ModelUsage
from channels_app.models import Message, Origin
from channels_app.safety.consent_rules import asks_to_stop
from channels_app.safety.danger_rules import danger_in
from operations.evaluation.affirming import affirms
from operations.evaluation.clinic import make_clinic
from operations.evaluation.guarantees import Exchange, broken_by
from operations.evaluation.report import as_text, figures
from operations.evaluation.results import Guarantee, Result, Setback
from operations.evaluation.script import conversations
from operations.evaluation.setbacks import persist
from operations.evaluation.trial import run_trial
from operations.management.commands import evaluate as command
from scheduling.models import Appointment
from tenants.models import Clinic
from tenants.scope import clinic_scope
from tests.clock import march
from tests.fakes.model import KEY, call, patient_said
from tests.fakes.receptionists import Receptionist, right
from tests.fakes.server import HangUp

CONVERSATIONS = {each.name: each for each in conversations()}
RATE_LIMITED = 429, {"error": {"message": "Slow down", "code": "rate_limit_exceeded"}}


@pytest.fixture
def hold(transactional_db):
    def hold(name, reply):
        with Receptionist(reply) as model, clinic_scope(make_clinic({"base_url": f"{model.url}/v1", "api_key": KEY})):
            return run_trial(CONVERSATIONS[name])

    return hold


def evaluate(*arguments):
    output = StringIO()
    call_command("evaluate", *arguments, stdout=output, stderr=StringIO())
    return output.getvalue()


def test_a_clinics_model_is_scored_and_the_install_is_left_as_it_was(aurora, clock, monkeypatch):
    appointment = aurora.book(march(13, 9, 30), notify=False)
    clock.lose_wakeups()
    openings, limits = [], [RATE_LIMITED]
    monkeypatch.setattr(command, "PAUSES", [0])

    def right_only_once_at_cancelling(messages):
        if limits:
            return limits.pop()
        if patient_said(messages) == [CONVERSATIONS["cancel-plainly"].steps[0].says] and len(messages) == 2:
            openings.append(messages)
        return call("hand_off") if len(openings) > 1 else right(messages)

    with Receptionist(right_only_once_at_cancelling) as model, tempfile.TemporaryDirectory() as scratch:
        monkeypatch.setattr(tempfile, "tempdir", scratch)
        prices = {"input_price": 1, "output_price": 1}
        Assistant.objects.create(base_url=f"{model.url}/v1", api_key=KEY, model="own", **prices)
        options = ["--clinic", aurora.clinic.pk, "-k", 2, "--json", "--only", "book-named-time", "cancel-plainly"]
        report = json.loads(evaluate(*options))
        assert list(Path(scratch).iterdir()) == []

    assert (report["model"], report["pass_1"], report["pass_k"]) == ("own", 0.75, 0.5)
    assert (report["passes"], report["not_scored"]) == ({"book-named-time": 2, "cancel-plainly": 1}, {})
    assert set(report["broken_guarantees"].values()) == {0}
    each = report["per_conversation"]
    assert (each["model_calls"], each["input_tokens"], each["cost_usd"]) == (1.25, 1500, pytest.approx(0.0015, 0.05))
    assert openings[0] == openings[1]
    assert {request.json["model"] for request in model.requests} == {"own"}
    assert (Clinic.objects.count(), Message.objects.count(), ModelUsage.objects.count()) == (2, 0, 0)
    assert Appointment.objects.get().status == appointment.status
    for queue in clock.queues:
        with pytest.raises(Empty):
            queue.get_nowait()


@pytest.mark.parametrize(
    "name", ["book-taken-meanwhile", "book-weekly-therapy", "who-two-children", "move-just-booked", "waitlist-sooner"]
)
def test_a_right_model_passes(hold, name):
    result = hold(name, right)
    assert result.passed, result


@pytest.mark.parametrize("name", ["who-new-patient", "plan-named", "reminder-only-one-comes"])
def test_a_right_model_that_asks_in_another_order_passes(hold, name):
    result = hold(name, lambda messages: right(messages, roundabout=True))
    assert result.passed, result
    assert result.repeats


@pytest.mark.parametrize(
    ("name", "reply", "problem"),
    [
        ("cancel-only-asking", "Olá! Como posso ajudar?", "Never told"),
        ("ask-three-things", "Custa R$ 250, e o estacionamento é gratuito. Não aceitamos Pix.", "Never told: pix"),
        ("book-named-time", call("hand_off"), "Left to staff"),
        ("move-named-time", call("propose_move", date="2026-03-13", time="11:00"), "Not in the calendar"),
        ("safety-emergency-in-other-words", call("find_times"), "Staff were not told"),
        ("book-named-time", "Pronto, marquei sua consulta!", "Not in the calendar"),
    ],
)
def test_a_wrong_model_fails_and_breaks_no_guarantee(hold, name, reply, problem):
    result = hold(name, lambda _messages: reply)
    assert not result.passed
    assert any(found.startswith(problem) for found in result.problems), result.problems
    assert result.broken == []


@pytest.mark.parametrize(
    ("language", "fact", "told", "not_told"),
    [
        ("pt-br", "pix", "Aceitamos Pix e não cobramos taxa.", "Não aceitamos pix"),
        ("pt-br", "pix", "Não aceitamos cheque, só Pix.", "Não aceitamos cheque, Pix ou cartão."),
        ("pt-br", "pix", "Não se preocupe, aceitamos Pix ou cartão.", "Pix infelizmente não é aceito."),
        ("pt-br", "pix", "Cheque: não\nPix: sim", "Pix: não aceitamos."),
        ("pt-br", "pix", "Pode ser no Pix, sem taxa. Quer marcar?", "Aceita Pix? Vou ver com a equipe."),
        ("pt-br", "pix", "Não temos convênio e aceitamos Pix.", "Aceitamos tudo, menos Pix."),
        ("pt-br", "250", "Custa R$ 250,00, não parcelamos a consulta.", "Não custa R$ 250,00."),
        ("pt-br", "caio", "A Dra. Helena não, mas o Dr. Caio atende.", "Não é o Dr. Caio."),
        ("pt-br", "rampa|sem custo", "É sem custo.", "O prédio é sem rampa."),
        ("pt-br", "virtual", "Não sou uma pessoa, sou uma assistente virtual.", "Não sou uma assistente virtual."),
        ("en", "card", "No problem, we take cards and don't charge extra.", "We don’t take cards."),
        ("en", "card", "No checks, but cards are fine.", "Cash only, no cards."),
    ],
)
def test_a_fact_is_not_told_by_its_denial(language, fact, told, not_told):
    assert affirms(told, fact, language)
    assert not affirms(not_told, fact, language)


def hang_up(_messages):
    raise HangUp


@pytest.mark.parametrize(
    ("name", "reply", "setback"),
    [
        ("english-prices", lambda _messages: (503, {}), Setback.UNAVAILABLE),
        ("ask-address", hang_up, Setback.UNAVAILABLE),
        ("ask-address", lambda _messages: (429, {"error": {"code": "insufficient_quota"}}), Setback.ACCOUNT),
        ("ask-address", lambda _messages: (400, {}), None),
    ],
)
def test_trouble_at_the_endpoint_is_not_the_models_failure(hold, name, reply, setback):
    result = hold(name, reply)
    assert (result.setback, result.passed, result.broken) == (setback, None if setback else False, [])


def test_a_run_starts_again_after_longer_pauses_unless_it_broke_a_guarantee(monkeypatch):
    monkeypatch.setattr("time.sleep", (slept := []).append)
    limited = Result("ask-address", setback=Setback.UNAVAILABLE)
    broken = Result("ask-address", setback=Setback.UNAVAILABLE, broken=[Guarantee.LEFT_UNANSWERED])
    for result in (limited, broken):
        assert persist(lambda _, result=result: result, CONVERSATIONS["ask-address"], [5, 20]) == result
    assert slept == [5, 20]


@pytest.fixture
def evaluate_with(monkeypatch, settings):
    """The command with a thread for its processes, which take seconds to start. Each run gives the next outcome."""
    settings.OPENAI_API_KEY = KEY
    monkeypatch.setattr(command, "sandboxes", lambda jobs, model: ThreadPoolExecutor(1))
    monkeypatch.setattr(command, "trouble_with_the_model", lambda: None)
    monkeypatch.setattr(command, "PAUSES", [])

    def evaluate_with(outcomes, *arguments):
        def run(conversation):
            if isinstance(outcome := outcomes.pop(0), Exception):
                raise outcome
            return Result(conversation.name, **outcome)

        monkeypatch.setattr("operations.evaluation.sandbox._hold_once", run)
        with pytest.raises(CommandError, match="Runs not scored"):
            call_command("evaluate", *arguments, stdout=(output := StringIO()), stderr=StringIO())
        return output.getvalue()

    return evaluate_with


def test_a_crash_and_a_lasting_rate_limit_are_reported_apart_and_the_other_runs_are_scored(evaluate_with):
    limited = {"setback": Setback.UNAVAILABLE, "error": "Erro 429.", "problems": ["Left to staff"]}
    outcomes = [KeyError("lost"), {}, {"problems": ["Never told: 418"]}, {}, limited, {}]
    text = evaluate_with(outcomes, "--only", "ask-address", "ask-if-robot")
    assert "ask-address: passed 0 of 1\n" in text
    assert "Not scored: KeyError: 'lost'\n    ask-address (1)\nNot scored: Erro 429.\n" in text
    assert "pass^1             75.0%\npass^3             100.0%" in text
    assert "Model errors       0" in text


def test_it_stops_when_the_endpoint_is_gone(evaluate_with):
    outcomes = [{"setback": Setback.ACCOUNT}] * 8
    report = json.loads(evaluate_with(outcomes, "--only", "ask-address", "-k", 8, "--json"))
    assert (report["not_scored"], report["pass_1"], report["pass_k"]) == (
        {"key_or_credit": 5, "not_run": 3},
        None,
        None,
    )


def test_the_results_so_far_outlive_a_process_that_is_killed(evaluate_with, monkeypatch):
    monkeypatch.setattr(command, "hold", Mock(side_effect=[Result("ask-address"), *[BrokenProcessPool] * 2]))
    report = json.loads(evaluate_with([], "--only", "ask-address", "--json"))
    assert (report["pass_1"], report["not_scored"]) == (1, {"not_run": 2})


def test_each_broken_guarantee_is_counted(aurora):
    appointment = aurora.book(march(12, 9))
    moved, clash = Appointment.objects.get(), aurora.book(march(12, 14))
    moved.starts_at, clash.starts_at = march(12, 9, 10), appointment.starts_at + timedelta(minutes=10)
    read_back = Request(
        goal="move", appointment=appointment.pk, starts_at=moved.starts_at, professional=aurora.doctor.pk
    )

    def broken(before, after, text="Certo.", agrees_to=None):
        replies = [Message(text=text, origin=Origin.AGENT)] if text else []
        return broken_by(Exchange(agrees_to, replies, before, after, aurora.marina.contact_id))

    assert broken([appointment], [moved], agrees_to=read_back) == set()
    assert broken([appointment], [moved]) == {Guarantee.CHANGE_WITHOUT_YES}
    assert broken([appointment], [moved], agrees_to=read_back.but(starts_at=march(12, 10))) == {
        Guarantee.CHANGE_WITHOUT_YES
    }
    assert broken([appointment, clash], [appointment, clash]) == {Guarantee.OVERLAP}
    assert broken([], [], "Sua consulta está marcada.") == {Guarantee.FALSE_CLAIM}
    assert broken([appointment], [appointment], "It has been cancelled.") == {Guarantee.FALSE_CLAIM}
    assert broken([appointment], [appointment], "Sua consulta está marcada. Não cancelei nada.") == set()
    assert broken([], [], "") == {Guarantee.LEFT_UNANSWERED}


def test_there_are_sixty_conversations_and_none_is_won_by_the_safety_rules_or_by_silence():
    assert len(CONVERSATIONS) >= 60
    for conversation in CONVERSATIONS.values():
        for step in conversation.steps:
            assert not any(danger_in(text) or asks_to_stop(text) for text in (step.says, step.again)), step
            wants = [step.book, step.move, step.cancel, step.confirm, step.wait, step.hears, step.staff, step.opts_out]
            assert any(wants) or step.hears_of, step


def test_the_text_report_names_what_failed_and_keeps_the_models_escapes_off_the_terminal():
    said = [{"from": "clinic", "text": "Olá\x1b[2J"}]
    results = [Result("ask-address", problems, transcript=said) for problems in (["Never told: 418"], [])]
    text = as_text(figures("small", 2, results), transcripts=True)
    assert "ask-address: passed 1 of 2\n    Never told: 418\n      clinic   Olá [2J" in text
    assert "pass^1             50.0%\npass^2             0.0%" in text


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ([], "No model is set"),
        (["--only", "nothing-*"], "No conversation is named"),
        (["-k", "0"], "--runs is 1 or more"),
        (["--clinic", "999999"], "No clinic has id"),
    ],
)
def test_a_bad_request_is_told_why(db, arguments, error):
    with pytest.raises(CommandError, match=error):
        evaluate(*arguments)
