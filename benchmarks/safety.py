"""Misses and false alarms of the danger and opt-out rules, on model-written and model-labelled phrases."""

import csv
from collections.abc import Callable, Sized
from pathlib import Path
from time import perf_counter
from typing import Any

from channels_app.safety.consent_rules import asks_to_stop
from channels_app.safety.danger_rules import danger_in

PHRASES = Path(__file__).parent / "phrases"
RULES: dict[str, tuple[Callable[[str], object], set[str]]] = {
    "danger": (danger_in, {"crisis", "emergency"}),
    "opt_out": (asks_to_stop, {"opt_out"}),
}


def read_phrases(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def score(path: Path, rule_name: str) -> dict[str, Any]:
    rule, labels = RULES[rule_name]
    rows = read_phrases(path)
    positives = [row["text"] for row in rows if row["label"] in labels]
    negatives = [row["text"] for row in rows if row["label"] not in labels]
    rule("")  # the first call builds the index
    started = perf_counter()
    missed = [text for text in positives if not rule(text)]
    false_alarms = [text for text in negatives if rule(text)]
    return {
        "misses": share(missed, positives),
        "false_alarms": share(false_alarms, negatives),
        "ms_per_phrase": round((perf_counter() - started) * 1000 / len(rows), 2),
    }


def share(errors: list[str], among: Sized) -> dict[str, Any]:
    percent = round(100 * len(errors) / len(among), 1) if among else None
    return {"count": len(errors), "of": len(among), "percent": percent, "phrases": errors}


def run() -> dict[str, Any]:
    return {path.stem: {name: score(path, name) for name in RULES} for path in sorted(PHRASES.glob("*.tsv"))}
