from datetime import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.dialogue.changes.who import full_name
from agents.reader import phrases

YESES = [
    "sim",
    "Sim!",
    "SIIIM",
    "ss",
    "pode ser",
    "sim, por favor",
    "ok obrigada",
    "blz 👍",
    "tá bom",
    "isso mesmo",
    "Yes",
]
DOUBTS = ["não", "mas", "amanhã", "às 16h", "?", "wait", "outro horário", "se der"]


@pytest.mark.parametrize("text", YESES)
def test_plain_yeses(text):
    assert phrases.is_plain_yes(text, "book")


@given(st.lists(st.sampled_from(YESES), min_size=1, max_size=3), st.sampled_from(DOUBTS), st.integers(0, 3))
def test_one_doubt_anywhere_makes_a_yes_not_plain(yeses, doubt, position):
    assert not phrases.is_plain_yes(" ".join([*yeses[:position], doubt, *yeses[position:]]), "book")


def test_a_yes_must_fit_its_question():
    assert [phrases.is_plain_yes("pode cancelar", goal) for goal in ("book", "move", "cancel")] == [False, False, True]
    assert [phrases.is_plain_yes("pode marcar", goal) for goal in ("book", "cancel")] == [True, False]


@pytest.mark.parametrize("text", ["sim 😡", "👍 👎", "sim ❌", "ok 🤔", "obrigada", "", "🙂"])
def test_not_plain_yeses(text):
    assert not phrases.is_plain_yes(text, "book")


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("2", 2),
        (" 2. ", 2),
        ("2️⃣", 2),
        ("opção 3", 3),
        ("quero o 1", 1),
        ("o primeiro", 1),
        ("1 ou 2", None),
        ("segunda", None),
    ],
)
def test_numbers(text, number):
    assert phrases.chosen_number(text) == number


@given(st.times(), st.sampled_from(["%Hh%M", "%H:%M", "às %H:%M", "pode ser as %Hh%M", "o das %H:%M", "%I:%M %p"]))
def test_a_time_however_it_is_typed(clock, spelling):
    assert time(clock.hour, clock.minute) in phrases.chosen_clock_times(clock.strftime(spelling))


@pytest.mark.parametrize("text", ["sexta às 15h", "depois das 15h", "15h não", "às 25h", "9", "15h ou 16h"])
def test_more_or_less_than_a_time(text):
    assert phrases.chosen_clock_times(text) == []


@given(
    st.text(max_size=400) | st.lists(st.sampled_from([*YESES, "pode", "s", "1", "as", "e"]), max_size=80).map(" ".join)
)
def test_no_text_breaks_the_readers_and_none_is_both_yes_and_no(text):
    phrases.chosen_number(text), phrases.chosen_clock_times(text), full_name(text)
    assert not (phrases.is_plain_yes(text, "book") and phrases.is_plain_no(text))


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("MARIA DAS DORES", "Maria das Dores"),
        ("me chamo ana d'ávila-reis.", "Ana D'Ávila-Reis"),
        ("My name is Sam McCoy", "Sam McCoy"),
        ("Ana", None),
        ("quero outro horário", None),
        ("<script>alert(1)</script> Silva", None),
    ],
)
def test_names(typed, name):
    assert full_name(typed) == name
