"""What was said in a call, as Vapi reports it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

SIDES = ("user", "bot", "assistant")


@dataclass(frozen=True)
class Spoken:
    """One entry: something that a side said, a tool call, or its result."""

    role: str
    words: str = ""
    tool_call_ids: tuple[str, ...] = ()


def turns_in(spoken: Sequence[Spoken]) -> list[tuple[bool, str]]:
    """Whether each is the caller's, and its words. Vapi cuts a turn into several entries at each pause."""
    sides = groupby((entry for entry in spoken if entry.role in SIDES), key=lambda entry: entry.role == "user")
    return [(is_callers, "\n".join(entry.words for entry in entries)) for is_callers, entries in sides]
