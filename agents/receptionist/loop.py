"""The receptionist's part in the tool loop."""

import json
from functools import partial
from typing import Any

from agents.dialogue.requests import Request
from agents.engine.outcomes import Apologise, SendReply
from agents.engine.state import Outcome, Turn
from agents.llm.answers import without_reasoning
from agents.llm.endpoints import Endpoint
from agents.llm.errors import NoAnswer
from agents.llm.tool_loop import Ending, ToolLoop
from agents.llm.toolbox import Toolbox
from agents.models import Assistant
from agents.receptionist.arguments import Speaking, Tool
from agents.receptionist.claims import objection
from agents.receptionist.history import ENDED_THE_TURN
from agents.receptionist.prompt import conversation
from agents.receptionist.tools import TOOLS, ListMyVisits
from common.formatting import from_markdown
from scheduling.models import HealthPlan, Location, Service
from tenants.clinics.revisions import kept_until_revised

LANGUAGES = {"pt": "pt-br", "en": "en", None: None}


def respond(turn: Turn, assistant: Assistant, endpoints: list[Endpoint]) -> Outcome:
    """Raises EndpointError if no model answers."""
    loop = ToolLoop(conversation(turn, assistant), toolbox(), partial(_run, turn), partial(_correction, turn))
    try:
        said, steps = loop.converse(turn.chat, endpoints)
    except NoAnswer as error:
        return Apologise(error.cause)
    speak = said if isinstance(said, SendReply) else SendReply(said)
    speak.tool_steps = steps
    return speak


def toolbox() -> Toolbox[Tool]:
    return Toolbox(TOOLS.values(), without=frozenset(_unused_arguments()))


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
    lead_in = from_markdown(without_reasoning(tool.lead_in or ""))
    lead_in = "" if objection(lead_in, turn.chat.contact) else lead_in
    return Ending(SendReply(lead_in, result, LANGUAGES[tool.language]), ENDED_THE_TURN)


def _correction(turn: Turn, text: str) -> str | None:
    problem = objection(text, turn.chat.contact)
    if problem is None:
        return None
    upcoming = json.dumps(ListMyVisits().run(turn), ensure_ascii=False)
    return f"That reply was not sent. {problem} Upcoming visits on this phone: {upcoming}. Use a tool, or reword."
