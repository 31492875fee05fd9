"""Deciding what a message is about, from what the word lists found in it and from its own words.

It is one linear model for each subject. `python -m benchmarks.fit_safety` fits the weights.
"""

import json
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise
from math import inf
from pathlib import Path
from typing import NamedTuple

from channels_app.safety.auto_replies import is_auto_reply
from channels_app.safety.cues import DECISIVE, ENOUGH, Cue, weight_of
from channels_app.safety.normalise import LONGEST_WORD, USUAL, WORD, sentences
from channels_app.safety.subjects import CONTEXT, LIST_LANGUAGES, NAMES, RULE_SETS, Subject
from common.language_guess import language_of
from common.text import words_in

WEIGHTS = Path(__file__).with_name("classifier.json")
# Words. A longer stretch is read in overlapping pieces, so that a long story cannot drown one alarming phrase.
LONGEST_PASSAGE = 40
FRAGMENT_LENGTHS = (3, 4, 5)
CUE_VALUE = 0.25
BIAS = ""  # the feature that every passage has
# For these, a list's decisive concept fires by itself. "Died" is said of too many things.
TRUSTED_LISTS = {Subject.CRISIS, Subject.EMERGENCY, Subject.OPT_OUT, Subject.FEWER}
# Unless the model is this sure that it is wrong, as of "o carro afogou". Nothing overrules a plain word of suicide.
OVERRULED_BELOW = {Subject.EMERGENCY: -40, Subject.OPT_OUT: -40}
# Consent is judged on the whole message: "Stop. I meant Tuesday" is no opt-out.
READ_BY_SENTENCE = (Subject.CRISIS, Subject.EMERGENCY, Subject.DEATH)

Features = dict[str, float]


class Findings(NamedTuple):
    """What one language's word list for one subject found."""

    subject: Subject
    # None when the message's language is not clear.
    is_in_its_language: bool | None
    cues: list[Cue]


@lru_cache(maxsize=16)  # each rule asks about the same messages
def subjects_of(text: str) -> frozenset[Subject]:
    findings = _findings_in(text)
    if len(words_in(text)) < 2:  # with no wording to weigh, the lists decide
        return frozenset(each.subject for each in findings if weight_of(each.cues) >= ENOUGH)
    whole, by_sentence = ([_scores(passage) for passage in passages] for passages in _passages(text, findings))
    scores = {subject: max(each[subject] for each in whole) for subject in Subject}
    scores |= {subject: max(each[subject] for each in whole + by_sentence) for subject in READ_BY_SENTENCE}
    found = {each.subject for each in findings if _is_certain(each, findings)}
    found = {subject for subject in found if scores[subject] > OVERRULED_BELOW.get(subject, -inf)}
    if not is_auto_reply(text):  # its stock phrases are all about messages and contact
        found |= {subject for subject, score in scores.items() if score > 0}
    if {Subject.OPT_OUT, Subject.FEWER} <= found:
        found.remove(min(Subject.OPT_OUT, Subject.FEWER, key=scores.__getitem__))
    return frozenset(found)


def _is_certain(own: Findings, findings: list[Findings]) -> bool:
    """Whether a list found a plain statement.

    Another language's list knows "infarto" but not the "hace años" beside it, so it yields to one that saw a frame.
    """
    if own.subject not in TRUSTED_LISTS or not any(map(_is_plain, own.cues)):
        return False
    rivals = (each for each in findings if each.subject == own.subject and each.is_in_its_language is not False)
    is_doubted = any(cue.is_framed for each in rivals if each is not own for cue in each.cues)
    return bool(own.is_in_its_language) or not is_doubted


def _is_plain(cue: Cue) -> bool:
    # The name of a condition is as often a line of medical history.
    return cue.concept.weight == DECISIVE and not cue.is_framed and NAMES[cue.concept] != "CONDITION"


def _findings_in(text: str) -> list[Findings]:
    parts, written_in = sentences(text), language_of(text, LIST_LANGUAGES, lead=1)
    return [
        Findings(subject, written_in == language if written_in else None, list(rules.cues_in(parts)))
        for subject, each in RULE_SETS.items()
        for language, rules in zip(LIST_LANGUAGES, each, strict=True)
    ]


def _scores(passage: Features) -> dict[Subject, float]:
    weights = _weights()
    terms = [[weight * value for weight in weights[name]] for name, value in passage.items() if name in weights]
    return dict(zip(Subject, map(sum, zip(*terms, strict=True)), strict=True))


def passages_in(text: str) -> list[Features]:
    """The features of the whole message, and then of each sentence: one about last year cannot excuse the next."""
    whole, by_sentence = _passages(text, _findings_in(text))
    return whole + by_sentence


def _passages(text: str, findings: list[Findings]) -> tuple[list[Features], list[Features]]:
    parts = sentences(text)
    cues = [("foreign " * (each.is_in_its_language is False) + each.subject, each.cues) for each in findings]
    cues += [("context", list(rules.cues_in(parts))) for rules in CONTEXT]
    words = [[USUAL.standard.get(word, word[:LONGEST_WORD]) for word in WORD.findall(part)] for part in parts]
    whole = " ".join(word for sentence in words for word in sentence).split()
    by_sentence: list[Features] = []
    for number, sentence in enumerate(words if len(words) > 1 else []):
        own = [(subject, [cue for cue in found if cue.sentence == number]) for subject, found in cues]
        by_sentence += _pieces(" ".join(sentence).split(), own)
    return list(_pieces(whole, cues)), by_sentence


def _pieces(words: list[str], cues: list[tuple[str, list[Cue]]]) -> Iterator[Features]:
    from_lists = dict.fromkeys((name for subject, found in cues for name in _cue_names(subject, found)), CUE_VALUE)
    step = LONGEST_PASSAGE // 2
    for start in range(0, max(len(words) - step, 1), step):
        yield {BIAS: 1.0} | from_lists | _wording(words[start : start + LONGEST_PASSAGE])


def _cue_names(subject: str, cues: list[Cue]) -> Iterator[str]:
    yield from (f"{subject}:{NAMES.get(cue.concept, 'DENIAL')}{':framed' * cue.is_framed}" for cue in cues)
    yield from (f"{subject}:>={least}" for least in range(1, min(weight_of(cues), ENOUGH + 3) + 1))


def _wording(words: list[str]) -> Features:
    """Words, pairs and fragments. Fragments carry what was learnt over to misspellings and other endings."""
    if len(words) < 2:  # a lone word would carry the weight of every phrase that it was seen in
        return {}
    stems = ["^", *(word[:5] for word in words), "$"]
    apart = (pair for gap in (2, 3) for pair in zip(stems[1:], stems[1 + gap : -1], strict=False))
    phrases = {*(f"={word}" for word in words), *map(" ".join, pairwise(stems)), *map(" ~ ".join, apart)}
    fragments = {fragment for word in words for fragment in _fragments(word)}
    return {name: len(group) ** -0.5 for group in (phrases, fragments) for name in group}


@lru_cache(maxsize=4096)
def _fragments(word: str) -> list[str]:
    marked = f"<{word}>"
    return [marked[at : at + length] for length in FRAGMENT_LENGTHS for at in range(len(marked) - length + 1)]


@cache
def _weights() -> dict[str, list[int]]:
    weights: dict[str, list[int]] = json.loads(WEIGHTS.read_text())
    return weights
