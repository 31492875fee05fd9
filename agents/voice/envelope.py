"""Reading what Vapi posts. Everything but the type may be missing, null or of another shape."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any

from agents.voice.transcript import Spoken
from channels_app.providers.reading import dig, items, text_at
from common.phones import match_key

# What carriers put in place of a withheld number: these spell ANONYMOUS, RESTRICTED and the like on a keypad.
PLACEHOLDERS = {"+266696687", "+7378742833", "+2562533", "+8656696", "+86282452253"}
MAX_TOOL_CALLS = 20
MAX_TRANSCRIPT = 100_000
MAX_ENTRIES = 2000
MAX_ARGUMENTS = 10_000


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    # The arguments as JSON text, which may be broken.
    arguments: str


class Envelope:
    def __init__(self, body: dict[str, Any]) -> None:
        self.message = message = body.get("message")
        self.type = text_at(message, "type", limit=60)
        self.call_id = text_at(message, "call", "id", limit=100)
        self.number_id = text_at(dig(message, "call", "phoneNumberId") or dig(message, "phoneNumber", "id"), limit=200)
        self.line = text_at(message, "phoneNumber", "number", limit=40)
        self.ended_reason = text_at(message, "endedReason", limit=200)
        self.has_ended = dig(message, "status") == "ended"

    @property
    def caller(self) -> str:
        """The caller's number, or "" if it was withheld or this is a web call."""
        number = text_at(
            dig(self.message, "call", "customer", "number") or dig(self.message, "customer", "number"), limit=40
        )
        return (
            match_key(number[1:]) if re.fullmatch(r"\+[1-9][0-9]{9,14}", number) and number not in PLACEHOLDERS else ""
        )

    def metadata(self, name: str) -> str:
        places = [("assistant",), ("call", "assistantOverrides"), ("call", "assistant"), ("call",)]
        return next(filter(None, (text_at(self.message, *place, "metadata", name, limit=300) for place in places)), "")

    @property
    def tool_calls(self) -> list[ToolCall]:
        """The tool calls in order, once each, although Vapi may describe them in two lists."""
        paired = [(dig(entry, "toolCall"), entry) for entry in items(dig(self.message, "toolWithToolCallList"))]
        calls: dict[str, ToolCall] = {}
        for call, tool in [*((call, None) for call in items(dig(self.message, "toolCallList"))), *paired]:
            if call_id := text_at(call, "id", limit=200):
                calls.setdefault(call_id, _tool_call(call_id, call, tool))
        return list(calls.values())

    @property
    def transcript(self) -> str:
        return text_at(
            dig(self.message, "artifact", "transcript") or dig(self.message, "transcript"), limit=MAX_TRANSCRIPT
        ).strip()

    @property
    def spoken(self) -> list[Spoken]:
        if entries := items(dig(self.message, "artifact", "messages")):
            return [_spoken(entry) for entry in entries[:MAX_ENTRIES]]
        lines = re.findall(r"^(User|AI): (.*)", self.transcript, re.MULTILINE)
        return [Spoken("user" if side == "User" else "bot", words) for side, words in lines]

    @property
    def caller_said(self) -> list[str]:
        return [entry.words for entry in self.spoken if entry.role == "user"]

    @property
    def seconds(self) -> int | None:
        with suppress(ValueError, TypeError, OverflowError):
            start, end = (datetime.fromisoformat(dig(self.message, name)) for name in ("startedAt", "endedAt"))
            return min(max(round((end - start).total_seconds()), 0), 24 * 3600)
        return None

    @property
    def cost(self) -> Decimal | None:
        cost = dig(self.message, "cost")
        return round(Decimal(str(cost)), 4) if type(cost) in (int, float) and 0 <= cost < 10_000 else None


def _spoken(entry: Any) -> Spoken:
    ids = [dig(entry, "toolCallId"), *(dig(call, "id") for call in items(dig(entry, "toolCalls")))]
    role = text_at(entry, "role", limit=40)
    return Spoken(role, text_at(entry, "message", limit=2000), tuple(text_at(each, limit=200) for each in ids if each))


def _tool_call(call_id: str, call: Any, tool: Any) -> ToolCall:
    names = [dig(call, "function", "name"), dig(call, "name"), dig(tool, "function", "name"), dig(tool, "name")]
    places = [("function", "arguments"), ("function", "parameters"), ("arguments",), ("parameters",)]
    given: Any = next((value for place in places if (value := dig(call, *place)) is not None), {})
    arguments = given if isinstance(given, str) else json.dumps(given, ensure_ascii=False)
    return ToolCall(call_id, text_at(next(filter(None, names), ""), limit=80), text_at(arguments, limit=MAX_ARGUMENTS))
