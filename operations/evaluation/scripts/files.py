"""Reading conversations files, with errors that name the place and the cause."""

import tomllib
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import BaseModel, Field, NaiveDatetime, ValidationError

from operations.evaluation.scripts.format import ClinicData, Conversation, Part

EVALUATION = Path(__file__).parents[1]
BUNDLED = [EVALUATION / "conversations" / name for name in ("short.toml", "messy.toml")]
USUAL_CLINIC = "palmeiras"
# A Monday. With the clock fixed, "quinta" means the same whenever the command runs.
USUAL_NOW = datetime(2027, 4, 12, 9)  # noqa: DTZ001 - on the wall clock of whichever clinic it is
PLAINER = {"extra_forbidden": "There is no such key", "missing": "It is missing"}

Parsed = TypeVar("Parsed", bound=BaseModel)


class BadFile(Exception):
    """Its text is for whoever wrote the file."""


class Outline(Part):
    clinic: Any = None
    now: NaiveDatetime = USUAL_NOW
    conversation: list[dict[str, Any]] = Field(min_length=1)


@dataclass(frozen=True)
class ClinicCopy:
    """A real clinic's catalogue, as Django serialises it."""

    rows: str


@dataclass(frozen=True)
class Case:
    """A conversation and the clinic that it is set in."""

    conversation: Conversation
    clinic: ClinicData | ClinicCopy
    source: str
    # A file of this conversation alone, for a recording to keep.
    written: dict[str, Any]

    @property
    def name(self) -> str:
        return self.conversation.name

    @property
    def place(self) -> str:
        return f"{self.source}, conversation {self.name}"

    def with_conversation(self, conversation: Conversation) -> Self:
        return replace(self, conversation=conversation)


def read_cases(paths: list[Path], copy: ClinicCopy | None = None) -> list[Case]:
    """`copy` is the clinic of any file that brings none."""
    cases: dict[str, Case] = {}
    for case in (case for path in paths for case in cases_in(_toml(path), str(path), copy)):
        if cases.setdefault(case.name, case) is not case:
            raise BadFile(f"{case.place}: Another conversation has this name.")
    return list(cases.values())


def cases_in(written: dict[str, Any], source: str, copy: ClinicCopy | None = None) -> list[Case]:
    outline = _parsed(Outline, written, source, USUAL_NOW)
    clinic = copy if copy and outline.clinic is None else _clinic(outline, source)
    cases = []
    for number, each in enumerate(outline.conversation, 1):
        start = each.get("start", {})
        timed = {**each, "start": {"now": outline.now, **start} if isinstance(start, dict) else start}
        conversation = _parsed(Conversation, timed, f"{source}, conversation {each.get('name', number)}", outline.now)
        cases.append(Case(conversation, clinic, source, {**written, "conversation": [each]}))
    return cases


def _clinic(outline: Outline, source: str) -> ClinicData:
    given = USUAL_CLINIC if outline.clinic is None else outline.clinic
    if isinstance(given, str):
        known = {path.stem: path for path in sorted((EVALUATION / "clinics").glob("*.toml"))}
        if given not in known:
            raise BadFile(f"{source}, clinic: Name one of {', '.join(known)}, or write a [clinic] table.")
        given = _toml(known[given])
    return _parsed(ClinicData, given, f"{source}, clinic", outline.now)


def _toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise BadFile(f"{path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise BadFile(f"{path}: Save it as UTF-8 text.") from error
    except tomllib.TOMLDecodeError as error:
        raise BadFile(f"{path}: It is not valid TOML. {error}.") from error


def _parsed(part: type[Parsed], written: Any, place: str, now: datetime) -> Parsed:
    try:
        return part.model_validate(written, context={"now": now})
    except ValidationError as error:
        lines = []
        for found in error.errors():
            keys = "".join(f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in found["loc"])
            cause = PLAINER.get(found["type"], found["msg"].removeprefix("Value error, "))
            lines.append(f"{', '.join(filter(None, [place, keys.lstrip('.')]))}: {cause}.")
        raise BadFile("\n".join(lines)) from error
