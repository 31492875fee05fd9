"""The receptionist's part in the tool loop."""

import json
from functools import partial
from typing import Any

from agents.dialogue.requests import Request
from agents.engine.outcomes import Apologise, SendReply
from agents.engine.state import Outcome, Turn
from agents.llm.client import Endpoint, ModelError
from agents.llm.tool_loop import Ending, converse
from agents.llm.toolbox import Toolbox
from agents.models import Assistant
from agents.receptionist.arguments import Speaking, Tool
from agents.receptionist.claims import objection
from agents.receptionist.history import ENDED_THE_TURN
from agents.receptionist.prompt import conversation
from agents.receptionist.tools import TOOLS, ListMyVisits
from scheduling.models import HealthPlan, Location, Service
from tenants.clinics.revisions import kept_until_revised

LANGUAGES = {"pt": "pt-br", "en": "en", None: None}


def respond(turn: Turn, assistant: Assistant, endpoint: Endpoint) -> Outcome:
    messages = conversation(turn, assistant)
    try:
        said, steps = converse(
            turn.chat, endpoint, messages, toolbox(), run=partial(_run, turn), correction=partial(_correction, turn)
        )
    except ModelError as error:
        return Apologise(error.cause)
    speak = said if isinstance(said, SendReply) else SendReply(said)
    speak.tool_steps = steps
    return speak


def toolbox() -> Toolbox[Tool]:
    return Toolbox(TOOLS.items(), without=frozenset(_unused_arguments()))


@kept_until_revised
def _unused_arguments() -> list[str]:
    """The tool arguments that mean nothing at this clinic. They are left out, as each costs tokens on every request."""
    needs = {
        ("health_plan_id", "private"): HealthPlan.objects.filter(active=True),
        ("location_id",): Location.objects.all(),
        ("weekly",): Service.objects.filter(active=True, is_weekly=True),
    }
    return [name for names, rows in needs.items() if not rows.exists() for name in names]


def _run(turn: Turn, tool: Tool) -> Ending[SendReply] | list[dict[str, Any]]:
    result = tool.run(turn)
    if not isinstance(result, Request):
        return result
    assert isinstance(tool, Speaking)
    lead_in = tool.lead_in if tool.lead_in and objection(tool.lead_in, turn.chat.contact) is None else ""
    return Ending(SendReply(lead_in, result, LANGUAGES[tool.language]), ENDED_THE_TURN)


def _correction(turn: Turn, text: str) -> str | None:
    problem = objection(text, turn.chat.contact)
    if problem is None:
        return None
    upcoming = json.dumps(ListMyVisits().run(turn), ensure_ascii=False)
    return f"That reply was not sent. {problem} Upcoming visits on this phone: {upcoming}. Use a tool, or reword."
