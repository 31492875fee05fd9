"""Fits the weights of `agents.reader.agreement.likeness` to the development answers. Run it after adding to them."""

import json
import random
from collections import Counter

from agents.reader.agreement.clauses import clauses_of
from agents.reader.agreement.likeness import WEIGHTS, chance_under, signs_in
from benchmarks.checks import WORDINGS
from benchmarks.safety import read_phrases

ROUNDS, FIRST_STEP = 12, 0.08
# A sign seen less often, or weighing less, says nothing of a new answer.
LEAST_SIGHTINGS, LEAST_WEIGHT = 3, 0.03


def fit(rows: list[dict[str, str]]) -> dict[str, float]:
    examples = [
        (
            signs_in(
                clauses_of(row["text"].replace(" / ", "\n"), row.get("language", ""), is_to_a_cancellation=False),
                [row["goal"]],
            ),
            row["label"] == "yes",
        )
        for row in rows
    ]
    sightings = Counter(sign for signs, _is_yes in examples for sign in signs)
    weights = {sign: 0.0 for sign, count in sightings.items() if count >= LEAST_SIGHTINGS}
    for round_number in range(1, ROUNDS + 1):
        random.Random(round_number).shuffle(examples)
        for signs, is_yes in examples:
            step = (is_yes - chance_under(weights, signs)) * FIRST_STEP / round_number**0.5
            weights.update({sign: weights[sign] + step for sign in signs if sign in weights})
    return {sign: round(weight, 2) for sign, weight in sorted(weights.items()) if abs(weight) >= LEAST_WEIGHT}


if __name__ == "__main__":
    known = [row for path in sorted((WORDINGS / "answers").glob("development*.tsv")) for row in read_phrases(path)]
    WEIGHTS.write_text(json.dumps(fit(known)) + "\n")
