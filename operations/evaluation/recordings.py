"""Keeping a model's answers, so that a test can play them again."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

from agents.llm import client, tool_loop
from agents.llm.answers import Answer
from operations.evaluation.results import Result
from operations.evaluation.scripts.files import BadFile, Case

# Each has a `content`, or `calls` with a `name` and the `arguments` as JSON text, or both.
Answers = list[dict[str, Any]]


@contextmanager
def listening() -> Iterator[Answers]:
    """Collect the receptionist's answers, which the product does not store."""
    answers: Answers = []

    class Session(client.Session):
        def ask(self, *args: Any, **kwargs: Any) -> Answer:
            answer = super().ask(*args, **kwargs)
            calls = [{"name": call.name, "arguments": call.arguments} for call in answer.calls]
            answers.append({key: value for key, value in (("content", answer.text), ("calls", calls)) if value})
            return answer

    with patch.object(tool_loop, "Session", Session):
        yield answers


def read_recordings(path: Path) -> dict[str, dict[str, Any]]:
    """By conversation. Each line holds its `name`, a conversations `file` of it alone, and the `answers`."""
    try:
        lines = path.read_text(encoding="utf-8").split("\n") if path.exists() else []
        return {each["name"]: each for each in map(json.loads, filter(None, lines))}
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise BadFile(f"{path}: It is not a file of recordings.") from error


def record(path: Path, runs: Iterable[tuple[Case, Result]]) -> None:
    """Add the runs that passed, each in place of any older one of its conversation."""
    kept = read_recordings(path)
    for case, result in runs:
        if result.passed:
            kept[case.name] = {"name": case.name, "file": case.written, "answers": result.answers}
    lines = (json.dumps(kept[name], ensure_ascii=False, default=str) + "\n" for name in sorted(kept))
    path.write_text("".join(lines), encoding="utf-8")
