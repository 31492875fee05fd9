"""Fits the weights of `channels_app.safety.classifier`. Run it after changing the phrases or the word lists."""

import json
import random
import re
from collections import defaultdict
from operator import mul

from benchmarks.checks import WORDINGS
from benchmarks.safety import PHRASES, labels_of, read_phrases
from channels_app.safety.auto_replies import is_auto_reply, own_words
from channels_app.safety.classifier import BIAS, WEIGHTS, Features, passages_in
from channels_app.safety.consent_rules import is_stop_keyword
from channels_app.safety.subjects import Subject

Example = tuple[Features, set[str]]

ROUNDS, COST = 8, 1.0
# Added to each score: a miss costs more than a false alarm.
LEANING = {Subject.CRISIS: 0.08, Subject.EMERGENCY: 0.08, Subject.OPT_OUT: 0.05, Subject.FEWER: 0, Subject.DEATH: 0}
LEAST_WEIGHT = 0.035
# One in so many answers to a read-back is taken as an ordinary message, and so is each that speaks of writing.
ANSWERS_STEP = 5
LOOKS_ALIKE = re.compile(r"mensa|msg|avis|mand|text|messag|remind|lembr|escr|tira|take me|tonight", re.IGNORECASE)
PAIRED_STEP = 3


def examples_in(row: dict[str, str]) -> list[Example]:
    if is_stop_keyword(row["text"]):  # it counts only as the whole message, which no weight can say
        return []
    passages = passages_in(own_words(row["text"]))
    # No part of an ordinary message may fire. Of any other, it is not known which part should.
    return [(passage, labels_of(row)) for passage in (passages if row["label"] == "none" else passages[:1])]


def fit(examples: list[Example]) -> dict[str, list[int]]:
    """In hundredths, the mean of two fits: with the word lists' findings and without.

    The lists were written from these same phrases. A fit that always saw them would trust them too far, and learn
    nothing of the wordings that they miss.
    """
    wording = [({name: value for name, value in each.items() if ":" not in name}, labels) for each, labels in examples]
    weights: dict[str, list[float]] = defaultdict(lambda: [0.0] * len(Subject))
    for column, subject in enumerate(Subject):
        weights[BIAS][column] = LEANING[subject]
        for view in (examples, wording):
            for name, weight in _separate(view, subject).items():
                weights[name][column] += weight / 2
    kept = (name for name in sorted(weights) if max(map(abs, weights[name])) >= LEAST_WEIGHT)
    return {name: [round(100 * weight) for weight in weights[name]] for name in kept}


def _separate(examples: list[Example], subject: Subject) -> dict[str, float]:
    """A linear support vector machine with squared hinge loss, by dual coordinate descent."""
    weights: dict[str, float] = defaultdict(float)
    pulls, ridge = [0.0] * len(examples), 1 / (2 * COST)
    order = list(range(len(examples)))
    for round_number in range(ROUNDS):
        random.Random(round_number).shuffle(order)
        for at in order:
            features, labels = examples[at]
            sign, values = 1 if subject in labels else -1, features.values()
            slope = sign * sum(map(mul, map(weights.__getitem__, features), values)) - 1 + ridge * pulls[at]
            if slope < 0 or pulls[at]:
                step = max(-slope / (sum(map(mul, values, values)) + ridge), -pulls[at])
                pulls[at] += step
                for name, value in features.items():
                    weights[name] += step * sign * value
    return weights


def _among_other_words(rows: list[dict[str, str]]) -> list[dict[str, str]]:
    """Some phrases again, beside an ordinary one: talk of a booking must not excuse what is said with it."""
    ordinary = defaultdict(list)
    for row in rows:
        if row["label"] == "none" and not is_auto_reply(row["text"]) and not _has_a_sign(row["text"]):
            ordinary[row["language"]].append(row["text"])
    chance = random.Random(0)
    some = [row for row in rows[::PAIRED_STEP] if not is_stop_keyword(row["text"])]
    pairs = (chance.sample([row["text"], chance.choice(ordinary[row["language"]])], 2) for row in some)
    paired = [{**row, "text": ", ".join(pair)} for row, pair in zip(some, pairs, strict=True)]
    # People also type a phrase in pieces, and few whole phrases are that short.
    endings = (" ".join(text.split()[-2:]) for texts in ordinary.values() for text in texts[::PAIRED_STEP])
    return paired + [{"label": "none", "text": text} for text in endings if not _has_a_sign(text)]


def _has_a_sign(text: str) -> bool:
    return any(":>=2" in name or name.endswith(":framed") for passage in passages_in(text) for name in passage)


def known_phrases() -> list[dict[str, str]]:
    rows = [row for path in sorted(PHRASES.glob("development*.tsv")) for row in read_phrases(path)]
    answers = [row for path in sorted((WORDINGS / "answers").glob("development*.tsv")) for row in read_phrases(path)]
    ordinary = [
        row["text"] for at, row in enumerate(answers) if at % ANSWERS_STEP == 0 or LOOKS_ALIKE.search(row["text"])
    ]
    return rows + _among_other_words(rows) + [{"label": "none", "text": text} for text in ordinary]


if __name__ == "__main__":
    fitted = fit([example for row in known_phrases() for example in examples_in(row)])
    WEIGHTS.write_text(json.dumps(fitted, separators=(",", ":")) + "\n")
