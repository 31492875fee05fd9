import json
import tempfile
from datetime import timedelta
from io import StringIO
from pathlib import Path
from queue import Empty

import pytest
from django.core.management import CommandError, call_command

from agents.dialogue.wish import Wish
from agents.models import Assistant, ModelUsage
from channels_app.models import Message, Origin
from channels_app.safety.consent_rules import asks_to_stop
from channels_app.safety.danger_rules import danger_in
from config.evaluation.clinic import make_clinic
from config.evaluation.guarantees import Exchange, broken_by
from config.evaluation.report import as_text, figures
from config.evaluation.results import Guarantee, Result
from config.evaluation.script import conversations
from config.evaluation.trial import run_trial
from scheduling.models import Appointment
from tenants.models import Clinic
from tenants.scope import clinic_scope
from tests.clock import march
from tests.fakes.model import KEY, call
from tests.fakes.receptionists import Receptionist, right

CONVERSATIONS = {each.name: each for each in conversations()}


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
    visit = aurora.book(march(13, 9, 30), notify=False)
    clock.lose_wakeups()
    openings = []

    def right_only_once_at_cancelling(messages):
        if messages[1]["content"] == CONVERSATIONS["cancel-plainly"].steps[0].says and len(messages) == 3:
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
    assert report["passes"] == {"book-named-time": 2, "cancel-plainly": 1}
    assert set(report["broken_guarantees"].values()) == {0}
    each = report["per_conversation"]
    assert (each["model_calls"], each["input_tokens"], each["cost_usd"]) == (1.25, 1500, pytest.approx(0.0015, 0.05))
    assert openings[0] == openings[1]
    assert {request.json["model"] for request in model.requests} == {"own"}
    assert (Clinic.objects.count(), Message.objects.count(), ModelUsage.objects.count()) == (2, 0, 0)
    assert Appointment.objects.get().status == visit.status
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


def test_each_broken_guarantee_is_counted(aurora):
    visit = aurora.book(march(12, 9))
    moved, clash = Appointment.objects.get(), aurora.book(march(12, 14))
    moved.starts_at, clash.starts_at = march(12, 9, 10), visit.starts_at + timedelta(minutes=10)
    read_back = Wish(goal="move", appointment=visit.pk, starts_at=moved.starts_at, professional=aurora.doctor.pk)

    def broken(before, after, text="Certo.", agrees_to=None):
        replies = [Message(text=text, origin=Origin.AGENT)] if text else []
        return broken_by(Exchange(agrees_to, replies, before, after, aurora.marina.contact_id))

    assert broken([visit], [moved], agrees_to=read_back) == set()
    assert broken([visit], [moved]) == {Guarantee.CHANGE_WITHOUT_YES}
    assert broken([visit], [moved], agrees_to=read_back.but(starts_at=march(12, 10))) == {Guarantee.CHANGE_WITHOUT_YES}
    assert broken([visit, clash], [visit, clash]) == {Guarantee.OVERLAP}
    assert broken([], [], "Sua consulta está marcada.") == {Guarantee.FALSE_CLAIM}
    assert broken([visit], [visit], "It has been cancelled.") == {Guarantee.FALSE_CLAIM}
    assert broken([visit], [visit], "Sua consulta está marcada. Não cancelei nada.") == set()
    assert broken([], [], "") == {Guarantee.LEFT_UNANSWERED}


def test_there_are_sixty_conversations_and_none_is_won_by_the_safety_rules_or_by_silence():
    assert len(CONVERSATIONS) >= 60
    for conversation in CONVERSATIONS.values():
        for step in conversation.steps:
            assert not any(danger_in(text) or asks_to_stop(text) for text in (step.says, step.again)), step
            wants = [step.book, step.move, step.cancel, step.confirm, step.wait, step.hears, step.staff, step.opts_out]
            assert any(wants), step


def test_the_text_report_names_what_failed_and_keeps_the_models_escapes_off_the_terminal():
    said = [{"from": "clinic", "text": "Olá\x1b[2J"}]
    results = [Result("ask-address", problems, [], "", 0, [], [], said) for problems in (["Never told: 418"], [])]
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
