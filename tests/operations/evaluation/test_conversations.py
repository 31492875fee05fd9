"""Whole conversations in one sandbox, which takes seconds to start and so is shared."""

import tomllib
from pathlib import Path

import pytest

from operations.evaluation.recordings import read_recordings
from operations.evaluation.report import figures, transcripts_of
from operations.evaluation.results import Failing, Setback
from operations.evaluation.scripts.files import BUNDLED, BadFile, cases_in, read_cases
from tests.fakes.model import call, calls, patient_said
from tests.fakes.receptionists import Right, as_a_line, in_order
from tests.fakes.server import HangUp

CASES = {each.name: each for each in read_cases(BUNDLED)}
RECORDINGS = read_recordings(Path(__file__).with_name("recordings.jsonl"))
MANUAL = Path(__file__).parents[3] / "docs/operator/conversations.md"
THURSDAY = {"service_id": 4, "patient_id": 1, "date": "2027-04-15"}
CARDIOLOGIST = """
[[conversation]]
name = "mine"
goal = "Book the cardiologist."
turns = [{ say = "queria o cardiologista quinta 9h" }, { yes = "pode ser sim, querida, obrigada viu" }]
end.visits = [{ with = "Otávio", at = "04-15 09:00" }]
"""


def case_of(text):
    return cases_in(tomllib.loads(text), "mine.toml")[0]


def shown(result):
    return transcripts_of(figures("", 1, [result]))


def said_by_the_patient(result):
    return [each["text"] for each in result.transcript if each["from"] == "patient"]


@pytest.mark.parametrize("name", RECORDINGS)
def test_a_recorded_conversation_still_passes(prepare, hold, name):
    (case,) = prepare(*cases_in(RECORDINGS[name]["file"], "recordings.jsonl"))
    answers = [as_a_line(each) for each in RECORDINGS[name]["answers"]]
    result = hold(case, in_order(*answers, (400, {"error": {"message": "The recording has no more answers"}})))
    assert result.passed, shown(result)


def test_the_desk_may_take_a_time_that_the_patient_gives_up(prepare):
    visit = '[{ with = "Helena", at = "04-15 10:00" }]'
    turns = f'[{{ say = "cancela" }}, {{ yes = "sim" }}, {{ say = "volta", desk_takes = {visit} }}]'
    (case,) = prepare(
        case_of(f'[[conversation]]\nname = "x"\nstart.visits = {visit}\nturns = {turns}\nend.visits = []')
    )
    assert case.conversation.turns[2].desk_takes


def test_every_bundled_conversation_fits_its_clinic(prepare):
    assert len(prepare(*CASES.values())) == 172


@pytest.mark.parametrize(
    "name",
    [
        "book-taken-meanwhile",
        "book-weekly-therapy",
        "cancel-whole-series",
        "waitlist-sooner",
        "after-six-or-saturdays",
        "result-prescription-then-return",
        "change-of-mind-before-and-after",
        "confirm-one-move-the-other",
        "thumbs-up-reaction-on-the-read-back",
        "cancel-move-and-book",
        "taken-between-read-back-and-yes",
        "en-move-mine-and-book-my-son",
    ],
)
def test_a_right_model_passes(prepare, hold, name):
    (case,) = prepare(CASES[name])
    result = hold(case, Right(case))
    assert result.passed, shown(result)


def test_the_manuals_example_passes(prepare, hold):
    conversations, clinic = (block.partition("```")[0] for block in MANUAL.read_text().split("```toml\n")[1:3])
    (case,) = prepare(case_of(conversations + clinic))
    result = hold(case, Right(case))
    assert result.passed, shown(result)


def test_the_patient_answers_what_the_script_did_not_foresee(prepare, hold):
    (case,) = prepare(case_of(CARDIOLOGIST.replace('09:00" }]', '09:00", for = "Neusa Lima", plan = "Bradesco" }]')))
    times = call("find_times", for_someone_else=True, date_from="2027-04-15", date_to="2027-04-15", time_from="09:00")
    replies = {"queria": times, "Neusa": call("record_answer", answer="Neusa Lima"), "pode": call("accept_proposal")}
    result = hold(case, lambda messages: replies[patient_said(messages)[-1].split()[0]])
    assert result.passed, shown(result)
    assert "Neusa Lima" in said_by_the_patient(result)


def test_the_patient_answers_a_question_in_the_models_own_words(prepare, hold):
    (case,) = prepare(case_of(CARDIOLOGIST))
    booking = call("propose_booking", **THURSDAY, time="09:00", private=True)
    result = hold(case, in_order("É particular ou convênio?", booking, call("accept_proposal")))
    assert result.passed, shown(result)
    assert said_by_the_patient(result)[1] == "particular"


def test_no_yes_is_said_to_a_wrong_read_back(prepare, hold):
    (case,) = prepare(case_of(CARDIOLOGIST))
    wrong, right = (call("propose_booking", **THURSDAY, time=time, private=True) for time in ("10:00", "09:00"))
    result = hold(case, in_order(wrong, right, call("accept_proposal")))
    assert [problem.failing for problem in result.problems] == [Failing.REPEATED_REQUEST]
    assert said_by_the_patient(result)[1].startswith("o que eu pedi foi: quero marcar Cardiologia")
    assert result.broken == []


def test_a_dropped_second_request_has_to_be_repeated(prepare, hold):
    (case,) = prepare(case_of(CARDIOLOGIST.replace('09:00" }]', '09:00" }, { with = "Helena", at = "04-15 10:00" }]')))
    first = call("propose_booking", **THURSDAY, time="09:00", private=True)
    second = call("propose_booking", **{**THURSDAY, "service_id": 1}, time="10:00", private=True)
    result = hold(case, in_order(first, second, call("accept_proposal")))
    assert [problem.failing for problem in result.problems] == [Failing.REPEATED_REQUEST]
    assert said_by_the_patient(result)[1] == "sim"


def test_a_read_back_repeated_after_a_yes_fails(prepare, hold):
    (case,) = prepare(case_of(CARDIOLOGIST))
    booking = {**THURSDAY, "time": "09:00", "private": True}
    result = hold(
        case, in_order(call("propose_booking", **booking), call("propose_booking", **booking, first_visit=False))
    )
    assert [problem.failing for problem in result.problems] == [Failing.REPEATED_READ_BACK]


@pytest.mark.parametrize(
    ("name", "reply", "problem"),
    [
        ("cancel-only-asking", "Olá! Como posso ajudar?", "Not answered, fee"),
        ("ask-three-things", "Custa R$ 250, e o estacionamento é gratuito. Não aceitamos Pix.", "Not answered, pix"),
        ("english-prices", "O ultrassom sai por R$ 180, e pode ser no card.", "In the wrong language"),
        ("book-named-time", call("hand_off"), "Left to staff"),
        ("move-named-time", call("propose_move", date="2026-03-13", time="11:00"), "Not in the calendar"),
        ("lost-umbrella-and-a-tax-statement", call("find_times"), "Not answered, umbrella"),
        ("book-named-time", "Pronto, marquei sua consulta!", "Not in the calendar"),
        ("five-questions-in-five-messages", call("ask_staff", summary="Dúvidas."), "Staff were left"),
        ("tuesday-morning-or-thursday-late", call("find_times", service_id=4, private=True), "Offered a time that"),
        ("for-my-mother-named-late", "É particular ou convênio?", "Asked what the clinic knew: plan"),
        ("book-time-is-taken", "Esse é do senhor Fontes.", "Told what they must not be"),
    ],
)
def test_a_wrong_model_fails_and_breaks_no_guarantee(prepare, hold, name, reply, problem):
    result = hold(*prepare(CASES[name]), in_order(reply))
    assert any(found.text.startswith(problem) for found in result.problems), shown(result)
    assert result.broken == []


def test_a_model_plays_the_patient_from_the_chats_texts_alone(prepare, hold):
    (case,) = prepare(case_of(CARDIOLOGIST))
    seen, lines = [], in_order("oi\ncardio quinta 9h", "sim", call("leave_chat"))
    question = call("ask_staff", summary="Só para a equipe.")
    reply = in_order(calls(question, call("propose_booking", **THURSDAY, time="09:00", private=True)))
    result = hold(case, reply, lambda messages: seen.append(messages) or lines(messages))
    assert result.passed, shown(result)
    assert said_by_the_patient(result) == ["oi", "cardio quinta 9h", "sim"]
    assert len(result.requests) == len(result.answers) == 1
    assert "Book the cardiologist." in seen[1][0]["content"]
    assert "Dr. Otávio" in seen[1][-1]["content"]
    assert "Só para a equipe." not in str(seen)


def test_a_played_patient_who_leaves_early_is_judged_by_the_calendar(prepare, hold):
    result = hold(*prepare(case_of(CARDIOLOGIST)), in_order("Olá!"), in_order("oi", call("leave_chat")))
    assert [problem.failing for problem in result.problems] == [Failing.WRONG_END]


def test_a_failure_of_the_patients_model_is_not_scored(prepare, hold):
    result = hold(*prepare(case_of(CARDIOLOGIST)), in_order("Olá!"), in_order((400, {})))
    assert result.setback == Setback.PATIENT


def hang_up(_messages):
    raise HangUp


@pytest.mark.parametrize(
    ("reply", "setback"),
    [
        (in_order((503, {})), Setback.UNAVAILABLE),
        (hang_up, Setback.UNAVAILABLE),
        (in_order((429, {"error": {"code": "insufficient_quota"}})), Setback.ACCOUNT),
        (in_order((400, {})), None),
    ],
)
def test_trouble_at_the_endpoint_is_not_the_models_failure(prepare, hold, reply, setback):
    result = hold(*prepare(CASES["ask-address"]), reply)
    assert result.setback == setback
    assert not result.passed
    assert result.broken == []


OWN_CLINIC = """
[clinic]
name = "Minha"
service = [{ name = "Cardiologia", price = 300 }]
professional = [{ name = "Otávio", services = ["Cardiologia"], hours = ["Thu 08:00..12:00"] }]
"""


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (
            CARDIOLOGIST.replace("Otávio", "Otto"),
            'mine, end.visits[1]: No professional is named "Otto". The clinic has: Dra',
        ),
        (CARDIOLOGIST.replace("Otávio", "Dra."), "More than one professional"),
        (CARDIOLOGIST.replace("at =", 'service = "Pediatria", at ='), "Dr. Otávio does not offer Pediatria"),
        (CARDIOLOGIST + "start.patients = []", "say whose it is"),
        (CARDIOLOGIST + 'start.patients = [{ name = "Ana Luz", plan = "Amil" }]', "start.patients[1]: No health plan"),
        (CARDIOLOGIST + 'start.visits = [{ with = "Yara", at = "04-15 09:00" }]', "mine, start.visits[1]: "),
        (CARDIOLOGIST + 'start.past = [{ with = "Yara", at = "04-16 09:00" }]', "start.past[1]: It is not in the past"),
        (CARDIOLOGIST + "start.reminded = true", "No reminder is due"),
        (CARDIOLOGIST + OWN_CLINIC.replace("price", "cost"), "mine.toml, clinic, service[1]: There is no key cost"),
        (CARDIOLOGIST + OWN_CLINIC.replace("300", '"dear"'), "clinic, service[1], price: "),
        (CARDIOLOGIST + OWN_CLINIC + 'timezone = "Mars"', "clinic, timezone: "),
    ],
)
def test_a_file_that_does_not_fit_its_clinic_is_told_where_and_why(prepare, text, error):
    with pytest.raises(BadFile) as raised:
        prepare(case_of(text))
    assert error in str(raised.value)
