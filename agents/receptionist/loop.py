"""The tool loop."""

import json
import secrets
import time
from typing import Any

from django.utils.translation import gettext_lazy as _

from agents.dialogue.wish import Wish
from agents.models import Assistant
from agents.receptionist.arguments import Speaking, ToolError
from agents.receptionist.claims import objection
from agents.receptionist.history import ENDED_THE_TURN, exchange
from agents.receptionist.model import TOO_SLOW, Endpoint, ModelError, ToolCall, complete
from agents.receptionist.prompt import conversation
from agents.receptionist.tools import DECLARATIONS, TOOLS, ListMyVisits, parse_call
from agents.speech import Apologise, Speak
from agents.turn import Outcome, Turn

MAX_ROUNDS = 5
MAX_CALLS_PER_ROUND = 4
REQUEST_TIMEOUT = 30
TURN_DEADLINE = 60
LONGEST_REPLY = 4000
LANGUAGES = {"pt": "pt-br", "en": "en", None: None}


def respond(turn: Turn, assistant: Assistant, endpoint: Endpoint) -> Outcome:
    try:
        return _converse(turn, conversation(turn, assistant), endpoint)
    except ModelError as error:
        return Apologise(error.cause)


def _converse(turn: Turn, messages: list[dict[str, Any]], endpoint: Endpoint) -> Speak:
    deadline = time.monotonic() + TURN_DEADLINE
    steps: list[dict[str, Any]] = []
    was_corrected = False
    for _round in range(MAX_ROUNDS):
        time_left = deadline - time.monotonic()
        if time_left <= 0:
            raise ModelError(TOO_SLOW)
        answer = complete(endpoint, turn.chat, messages, DECLARATIONS, timeout=min(REQUEST_TIMEOUT, time_left))

        for call in (answer.tool_calls or [])[:MAX_CALLS_PER_ROUND]:
            step, ending = _run(turn, call)
            steps.append(step)
            if ending:
                ending.tool_steps = steps
                return ending
            messages += exchange(step)

        text = (answer.content or "").strip()[:LONGEST_REPLY]
        if answer.tool_calls or not text:
            continue
        problem = objection(text, turn.chat.contact)
        if problem is None:
            return Speak(text, tool_steps=steps)
        if was_corrected:
            raise ModelError(_("The model kept saying something that the calendar does not show."))
        was_corrected = True
        messages += [{"role": "assistant", "content": text}, {"role": "system", "content": _correction(turn, problem)}]
    raise ModelError(_("The model did not reach an answer."))


def _run(turn: Turn, call: ToolCall) -> tuple[dict[str, Any], Speak | None]:
    """Run one call. Return its record and, if it ends the turn, what to say."""
    # Our own id and only valid arguments: some servers give no id, and refuse a history with broken JSON.
    name = call.function.name
    step = {"id": f"call_{secrets.token_hex(6)}", "name": name if name in TOOLS else "unknown", "arguments": "{}"}
    try:
        tool = parse_call(name, call.function.arguments_json)
        step["arguments"] = tool.model_dump_json(exclude_none=True)
        result = tool.run(turn)
    except ToolError as error:
        return {**step, "result": json.dumps({"error": str(error)})}, None
    if isinstance(result, Wish) and isinstance(tool, Speaking):
        lead_in = tool.lead_in if tool.lead_in and objection(tool.lead_in, turn.chat.contact) is None else ""
        return {**step, "result": ENDED_THE_TURN}, Speak(lead_in, result, LANGUAGES[tool.language])
    return {**step, "result": json.dumps(result, ensure_ascii=False)}, None


def _correction(turn: Turn, problem: str) -> str:
    visits = json.dumps(ListMyVisits().run(turn), ensure_ascii=False)
    return f"That reply was not sent. {problem} The upcoming visits on this phone are: {visits}. Use a tool, or reword."
