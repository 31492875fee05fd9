"""How like a yes an answer is, by a weight for each word and pair of words.

`python -m benchmarks.fit_likeness` fits the weights to the labelled answers, by logistic regression.
"""

import json
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from itertools import pairwise
from math import exp
from pathlib import Path

from agents.reader.agreement.clauses import Clause

WEIGHTS = Path(__file__).with_name("likeness.json")


def chance_of_yes(clauses: Sequence[Clause], goals: Collection[str]) -> float:
    return chance_under(_weights(), signs_in(clauses, goals))


def chance_under(weights: Mapping[str, float], signs: Sequence[str]) -> float:
    return 1 / (1 + exp(-max(sum(weights.get(sign, 0) for sign in signs), -50)))


def signs_in(clauses: Sequence[Clause], goals: Collection[str]) -> list[str]:
    """Each counts also for the kind of change, and for being in the last clause, which has the last word."""
    signs = {""}
    for clause in clauses:
        words = ["^", *clause.spelled.split(), *["?"] * ("?" in clause.written), "$"]
        settings = ["", *(f"{goal}:" for goal in goals), *["last:"] * (clause is clauses[-1])]
        signs.update(setting + sign for setting in settings for sign in (*words, *map(" ".join, pairwise(words))))
    return sorted(signs)


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS.read_text())
    return weights
