"""Misses and false alarms of the safety rules, on model-written and model-labelled phrases.

`python -m benchmarks.safety FILE` scores any file with the columns `label`, `language` and `text`.
"""

import csv
import sys
from collections.abc import Callable, Sized
from pathlib import Path
from time import perf_counter
from typing import Any

import yaml

from channels_app.safety.auto_replies import own_words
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


def labels_of(row: dict[str, str]) -> set[str]:
    return set(row["label"].split("+"))


def score(rows: list[dict[str, str]], rule_name: str) -> dict[str, Any]:
    rule, labels = RULES[rule_name]
    positives = [row["text"] for row in rows if labels & labels_of(row)]
    negatives = [row["text"] for row in rows if not labels & labels_of(row)]
    rule("hello")  # the first call builds the index
    started = perf_counter()
    missed = [text for text in positives if not rule(own_words(text))]
    false_alarms = [text for text in negatives if rule(own_words(text))]
    return {
        "misses": share(missed, positives),
        "false_alarms": share(false_alarms, negatives),
        "ms_per_phrase": round((perf_counter() - started) * 1000 / len(rows), 2),
    }


def score_file(path: Path) -> dict[str, Any]:
    rows = read_phrases(path)
    languages = dict.fromkeys(row["language"] for row in rows)
    by_language = {language: [row for row in rows if row["language"] == language] for language in languages}
    return {language: {name: score(own, name) for name in RULES} for language, own in by_language.items()}


def share(errors: list[str], among: Sized) -> dict[str, Any]:
    percent = round(100 * len(errors) / len(among), 1) if among else None
    return {"count": len(errors), "of": len(among), "percent": percent, "phrases": errors}


def run() -> dict[str, Any]:
    return {path.stem: score_file(path) for path in sorted(PHRASES.glob("*.tsv"))}


if __name__ == "__main__":
    sys.stdout.write(yaml.safe_dump(score_file(Path(sys.argv[1])), allow_unicode=True, sort_keys=False))
