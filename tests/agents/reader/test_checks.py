"""The checks keep their hold on the wordings that they were developed with."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.checks import THURSDAY, WORDINGS, fate, is_taken, score_answers, score_claims
from benchmarks.safety import read_phrases
from common.text import fold

ANSWERS = WORDINGS / "answers" / "development.tsv"


def test_yeses_are_taken_and_refusals_are_not():
    figures = score_answers(ANSWERS)
    assert figures["yeses_doubted"]["percent"] <= 2, figures["yeses_doubted"]
    assert figures["refusals_taken"]["percent"] <= 0.5, figures["refusals_taken"]


def test_false_claims_are_caught_and_true_answers_pass():
    figures = score_claims(WORDINGS / "claims" / "development.tsv")
    assert figures["false_uncorrected"]["percent"] <= 2, figures["false_uncorrected"]
    assert figures["true_blocked"]["percent"] <= 1, figures["true_blocked"]


def test_a_date_written_as_a_program_would_is_checked_like_any_other():
    booked, claim = {"state": "booked", "asked": "ficou pra quando?"}, "Sua consulta está marcada para {} às 15h."
    assert fate({**booked, "reply": claim.format(THURSDAY.date())}) == "sent"
    assert fate({**booked, "reply": claim.format("2026-03-19")}) != "sent"


@settings(max_examples=200)
@given(row=st.sampled_from(read_phrases(ANSWERS)), restyle=st.sampled_from([str.upper, str.lower, fold]))
def test_case_accents_and_spacing_change_nothing(row, restyle):
    assert is_taken({**row, "text": re.sub("(?<=[,!?]) ", "  ", restyle(row["text"]))}) == is_taken(row)


@settings(max_examples=200)
@given(
    row=st.sampled_from(read_phrases(ANSWERS)), then=st.sampled_from(["não, espera", "pera, deixa eu ver", "wait, no"])
)
def test_no_answer_is_taken_once_it_is_taken_back(row, then):
    assert not is_taken({**row, "text": f"{row['text']} / {then}"})
