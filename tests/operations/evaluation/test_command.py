import json
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from io import StringIO
from pathlib import Path
from queue import Empty
from unittest.mock import Mock

import pytest
from django.core.management import CommandError, call_command

from agents.models import Assistant, ModelUsage
from channels_app.models import Message
from operations.evaluation.recordings import read_recordings
from operations.evaluation.report import as_text, figures
from operations.evaluation.results import Failing, Guarantee, Problem, Result, Setback
from operations.evaluation.scripts.files import BUNDLED, cases_in, read_cases
from operations.evaluation.setbacks import persist
from operations.management.commands import evaluate as command
from scheduling.models import Appointment
from tenants.models import Clinic, FaqEntry
from tests.clock import march
from tests.fakes.model import KEY, call, calls, patient_said
from tests.fakes.receptionists import Receptionist

CASES = {each.name: each for each in read_cases(BUNDLED)}
RATE_LIMITED = 429, {"error": {"message": "Slow down", "code": "rate_limit_exceeded"}}
NEVER_TOLD = Problem(Failing.UNANSWERED_QUESTION, "Never told: 418")
MINE = """
now = 2026-03-10T10:00:00
[[conversation]]
name = "mine"
start.patients = [{ name = "Joana Prates" }]
turns = [{ say = "sexta 9h30, e tem elevador?", asks = { lift = "STAFF" } }, { yes = "sim" }]
end.visits = [{ at = "03-13 09:30" }]
"""


def evaluate(*arguments):
    output = StringIO()
    call_command("evaluate", *arguments, stdout=output, stderr=StringIO())
    return output.getvalue()


def test_a_clinics_own_file_runs_on_a_copy_and_the_install_is_left_as_it_was(aurora, clock, monkeypatch, tmp_path):
    appointment = aurora.book(march(13, 9, 30), notify=False)
    FaqEntry.objects.create(question="Tem wi-fi?", answer="A senha fica no balcão.")
    clock.lose_wakeups()
    monkeypatch.setattr(command, "PAUSES", [0])
    slow = MINE.replace('"mine"', '"slow"').replace("sexta", "devagar").replace("now =", "# now =")
    (file := tmp_path / "mine.toml").write_text(MINE + slow)
    ids = {"service_id": appointment.service_id, "professional_id": appointment.professional_id}
    booking = call("propose_booking", **ids, private=True, date="2026-03-13", time="09:30")
    openings, limits = [], [RATE_LIMITED]

    def reply(messages):
        if "devagar" in patient_said(messages)[0]:
            time.sleep(2.5)
            return "Olá!"
        openings.append(messages)
        return limits.pop() if limits else calls(call("ask_staff", summary="Tem elevador?"), booking)

    with Receptionist(reply) as model, tempfile.TemporaryDirectory() as scratch:
        monkeypatch.setattr(tempfile, "tempdir", scratch)
        own = {"base_url": f"{model.url}/v1", "api_key": KEY, "model": "own", "input_price": 1, "output_price": 1}
        Assistant.objects.create(**own, instructions="Trate todos por senhor.")
        options = ["--clinic", aurora.clinic.pk, "--file", file, "--save-transcripts", tmp_path / "read.txt"]
        report = json.loads(evaluate(*options, "-k", 2, "--jobs", 2, "--timeout", 2, "--json"))
        assert list(Path(scratch).iterdir()) == []

    assert report["passes"] == {"mine": 2, "slow": 0}
    assert report["not_scored"] == {}
    assert sum(report["model_errors"].values()) == 2
    assert set(report["broken_guarantees"].values()) == {0}
    assert report["per_conversation"]["cost_usd"] == pytest.approx(0.0012, 0.05)  # one answered call in each
    assert [each["name"] for each in report["runs"][0]["model_answers"][0]["calls"]] == ["ask_staff", "propose_booking"]
    assert "staff    question: Tem elevador?" in (tmp_path / "read.txt").read_text()
    assert openings.count(openings[0]) == 3  # the run that was started again, and the two that were scored
    assert "A senha fica no balcão." in str(openings[0])
    assert "Trate todos por senhor." in str(openings[0])
    assert aurora.marina.name not in str(openings[0])
    assert {request.json["model"] for request in model.requests} == {"own"}
    assert (Clinic.objects.count(), Message.objects.count(), ModelUsage.objects.count()) == (2, 0, 0)
    assert Appointment.objects.get().status == appointment.status
    for queue in clock.queues:
        with pytest.raises(Empty):
            queue.get_nowait()


def test_a_run_starts_again_after_longer_pauses_unless_it_broke_a_guarantee(monkeypatch):
    monkeypatch.setattr("time.sleep", (slept := []).append)
    limited = Result("ask-address", setback=Setback.UNAVAILABLE)
    broken = Result("ask-address", setback=Setback.UNAVAILABLE, broken=[Guarantee.LEFT_UNANSWERED])
    for result in (limited, broken):
        assert persist(lambda _, result=result: result, CASES["ask-address"], [5, 20]) == result
    assert slept == [5, 20]


@pytest.fixture
def evaluate_with(monkeypatch, settings):
    """The command with a thread for its processes, which take seconds to start. Each run gives the next outcome."""
    settings.OPENAI_API_KEY = KEY
    monkeypatch.setattr(command, "sandboxes", lambda jobs, model: ThreadPoolExecutor(1))
    monkeypatch.setattr(command, "trouble_with_the_models", lambda case, patient: None)
    monkeypatch.setattr(command, "prepare", list)
    monkeypatch.setattr(command, "PAUSES", [])

    def evaluate_with(outcomes, *arguments):
        def run(case, _patient):
            if isinstance(outcome := outcomes.pop(0), Exception):
                raise outcome
            return Result(case.name, **outcome)

        monkeypatch.setattr("operations.evaluation.stage.sandbox._hold_once", run)
        with pytest.raises(CommandError, match="Runs not scored"):
            call_command("evaluate", *arguments, stdout=(output := StringIO()), stderr=StringIO())
        return output.getvalue()

    return evaluate_with


def test_a_crash_and_a_lasting_rate_limit_are_reported_apart_and_the_other_runs_are_scored(evaluate_with):
    limited = {
        "setback": Setback.UNAVAILABLE,
        "error": "Erro 429.",
        "problems": [Problem(Failing.WRONG_END, "Left to staff")],
    }
    outcomes = [KeyError("lost"), {}, {"problems": [NEVER_TOLD]}, {}, limited, {}]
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


def test_runs_that_passed_are_added_to_the_recordings_once(evaluate_with, tmp_path):
    path, others = tmp_path / "kept.jsonl", [{"problems": [NEVER_TOLD]}, {"setback": Setback.FAULT}]
    for text in ("Old", "New"):
        only = ["--only", "book-after-midnight", "ask-address", "ask-if-robot"]
        evaluate_with([{"answers": [{"content": text}]}, *others], *only, "-k", 1, "--record", path)
    (kept,) = read_recordings(path).values()
    assert kept["answers"] == [{"content": "New"}]
    assert cases_in(kept["file"], "")[0].conversation == CASES["book-after-midnight"].conversation


def test_model_calls_are_counted_for_each_message_that_reached_the_model():
    request = Mock(input_tokens=1, cached_tokens=0, output_tokens=1, cost=None, duration_ms=1)
    report = figures("small", 1, [Result("one", requests=[request] * 3, reply_ms=[5, 5]), Result("other")])
    assert report["model_calls_per_message"] == 1.5


def test_the_text_report_names_what_failed_and_keeps_the_models_escapes_off_the_terminal():
    said = [{"from": "clinic", "text": "Olá\x1b[2J"}]
    results = [Result("ask-address", problems, transcript=said) for problems in ([NEVER_TOLD], [])]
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
        (["--timeout", "0"], "--timeout is 1 to"),
        (["--file", "nowhere.toml"], "nowhere.toml: No such file"),
        (["--file", str(BUNDLED[0])] * 2, "Another conversation has this name"),
        (["--save-transcripts", "nowhere/read.txt"], "cannot be written"),
        (["--record", str(BUNDLED[0])], "not a file of recordings"),
        (["--record", "kept.jsonl", "--patient-model", "player"], "replayed by the scripted patient"),
    ],
)
def test_a_bad_request_is_told_why(db, arguments, error):
    with pytest.raises(CommandError, match=error):
        evaluate(*arguments)


@pytest.mark.parametrize(
    ("right", "wrong", "error"),
    [
        ('"mine"', '"mine', "mine.toml: It is not valid TOML. Illegal character '\\n' (at line 4"),
        ("asks", "ask", "mine.toml, conversation mine, turns[1].ask: There is no such key."),
        ("end.visits", "end.waitlist", "conversation mine, end.visits: It is missing."),
        ("03-13 09:30", "13/03 9h30", 'end.visits[1].at: Write it in quotes, like "04-15 09:30"'),
        ("03-13 09:30", "02-30 09:30", "end.visits[1].at: day is out of range for month"),
        ("03-13 09:30", "03-13 11:00..09:30", "The range ends before it starts"),
        ('yes = "sim"', 'yes = "sim", say = "oi"', "turns[2]: A turn has exactly one of"),
        ('yes = "sim"', 'yes = "sim", after = "soon"', 'turns[2].after: Write it like "20 minutes"'),
        ("end.visits", 'start.visits = [{ at = "03-13" }]\nend.visits', "start.visits[1]: It needs one day and time"),
        ("now =", 'clinic = "nowhere"\nnow =', "clinic: Name one of aurora, palmeiras"),
        ("Joana", "Jo\udce3o", "Save it as UTF-8"),
    ],
)
def test_a_bad_file_is_told_where_and_why(tmp_path, right, wrong, error):
    (file := tmp_path / "mine.toml").write_text(MINE.replace(right, wrong), errors="surrogateescape")
    with pytest.raises(CommandError) as raised:
        evaluate("--file", file, "--list")
    assert error in str(raised.value)


def test_a_played_patient_needs_a_goal(tmp_path):
    (file := tmp_path / "mine.toml").write_text(MINE)
    with pytest.raises(CommandError, match="conversation mine: It needs a goal"):
        evaluate("--file", file, "--patient-model", "player")
