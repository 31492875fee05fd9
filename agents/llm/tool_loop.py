"""The tool loop, which the receptionist and the staff assistant share."""

import json
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django.utils.translation import gettext_lazy as _

from agents.llm.client import TOO_SLOW, Endpoint, ModelError, ToolCall, metered
from agents.llm.toolbox import AnyTool, Toolbox
from agents.receptionist.arguments import ToolError
from agents.receptionist.history import exchange
from channels_app.models import Chat

MAX_ROUNDS = 5
MAX_CALLS_PER_ROUND = 4
REQUEST_TIMEOUT = 30
TURN_DEADLINE = 60
LONGEST_REPLY = 4000

Result = TypeVar("Result")
Step = dict[str, Any]


@dataclass(frozen=True)
class Ending(Generic[Result]):
    """What a tool gives to end the turn. `note` is what the history shows as its result."""

    result: Result
    note: str


def converse(
    chat: Chat,
    endpoint: Endpoint,
    messages: list[dict[str, Any]],
    toolbox: Toolbox[AnyTool],
    *,
    run: Callable[[AnyTool], Ending[Result] | list[Any] | dict[str, Any]],
    correction: Callable[[str], str | None],
) -> tuple[Result | str, list[Step]]:
    """Ask the model and run its tools, until a tool ends the turn or the model's text needs no `correction`."""
    deadline = time.monotonic() + TURN_DEADLINE
    steps: list[Step] = []
    was_corrected = False
    with metered(endpoint, chat) as ask:
        for _round in range(MAX_ROUNDS):
            time_left = deadline - time.monotonic()
            if time_left <= 0:
                raise ModelError(TOO_SLOW)
            answer = ask(messages, toolbox.declarations, timeout=min(REQUEST_TIMEOUT, time_left))

            for call in (answer.tool_calls or [])[:MAX_CALLS_PER_ROUND]:
                step, ending = _step(call, toolbox, run)
                steps.append(step)
                if ending:
                    return ending.result, steps
                messages += exchange(step)

            text = (answer.content or "").strip()[:LONGEST_REPLY]
            if answer.tool_calls or not text:
                continue
            problem = correction(text)
            if problem is None:
                return text, steps
            if was_corrected:
                raise ModelError(_("The model kept saying something that the calendar does not show."))
            was_corrected = True
            messages += [{"role": "assistant", "content": text}, {"role": "system", "content": problem}]
    raise ModelError(_("The model did not reach an answer."))


def _step(call: ToolCall, toolbox: Toolbox[AnyTool], run: Callable[[AnyTool], Any]) -> tuple[Step, Ending[Any] | None]:
    """Run one call. Return its record and, if it ends the turn, how."""
    # Record our own id and only valid arguments: some servers give no id, and refuse a history with broken JSON.
    name = call.function.name if call.function.name in toolbox.by_name else "unknown"
    step = {"id": f"call_{secrets.token_hex(6)}", "name": name, "arguments": "{}"}
    try:
        tool = toolbox.parse(name, call.function.arguments_json)
        step["arguments"] = tool.model_dump_json(exclude_none=True)
        result = run(tool)
    except ToolError as error:
        return {**step, "result": json.dumps({"error": str(error)})}, None
    if isinstance(result, Ending):
        return {**step, "result": result.note}, result
    return {**step, "result": json.dumps(result, ensure_ascii=False)}, None
