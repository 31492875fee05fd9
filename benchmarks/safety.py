"""Misses and false alarms of the danger and opt-out rules, on model-written and model-labelled phrases."""

import csv
from collections.abc import Callable
from pathlib import Path
from typing import Any

from channels_app.safety.consent_rules import asks_to_stop
from channels_app.safety.danger_rules import danger_in

PHRASES = Path(__file__).parent / "phrases"
RULES: dict[str, tuple[Callable[[str], object], set[str]]] = {
    "danger": (danger_in, {"crisis", "emergency"}),
    "opt_out": (asks_to_stop, {"opt_out"}),
}


def score(path: Path, rule_name: str) -> dict[str, Any]:
    rule, labels = RULES[rule_name]
    with path.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    positives = [row["text"] for row in rows if row["label"] in labels]
    negatives = [row["text"] for row in rows if row["label"] not in labels]
    return {
        "positives": len(positives),
        "negatives": len(negatives),
        "missed": [text for text in positives if not rule(text)],
        "false_alarms": [text for text in negatives if rule(text)],
    }


def run() -> dict[str, Any]:
    return {path.stem: {name: score(path, name) for name in RULES} for path in sorted(PHRASES.glob("*.tsv"))}
