"""The receptionist's part in the tool loop."""

import json
from functools import partial
from typing import Any

from agents.dialogue.requests import Request
from agents.engine.outcomes import Apologise, SendReply
from agents.engine.state import Outcome, Turn
from agents.knowledge.search import drawn_on
from agents.llm.answers import without_reasoning
from agents.llm.errors import NoAnswer
from agents.llm.lineup import Lineup
from agents.llm.tool_loop import Ending, ToolLoop
from agents.reader.agreement import acceptance
from agents.receptionist.arguments import Speaking, Tool
from agents.receptionist.claims import Claims
from agents.receptionist.facts import as_it_stands, claims_for
from agents.receptionist.history import ENDED_THE_TURN
from agents.receptionist.lookups import NOTHING_MORE, LookUp, Shown, has_more_to_look_up
from agents.receptionist.offered_tools import toolbox
from agents.receptionist.prompt import conversation
from agents.receptionist.tools import ListMyVisits
from channels_app.contacts.language import LEAD_TO_CHANGE
from common.formatting import from_markdown
from common.language_guess import language_of
from common.languages import code_for
from common.text import paragraphs
from tenants.scope import current_clinic

Call = tuple[Speaking, Request]


def respond(turn: Turn, lineup: Lineup) -> Outcome:
    """Raises EndpointError if no model answers."""
    messages, shown = conversation(turn, lineup.assistant)
    claims = claims_for(turn, lineup.assistant, shown)
    tools = toolbox().plus(LookUp) if has_more_to_look_up() else toolbox()
    loop = ToolLoop(messages, tools, partial(_run, turn, shown), partial(_correction, turn, claims))
    try:
        said, steps = loop.converse(turn.chat, lineup)
    except NoAnswer as error:
        return Apologise(error.cause)
    reply = SendReply(said) if isinstance(said, str) else _reply_to(said, turn, claims)
    offered = current_clinic().offered_languages
    if reply.language not in offered:
        reply.language = language_of(reply.text, offered, lead=LEAD_TO_CHANGE)
    reply.tool_steps, reply.sources = steps, drawn_on(reply.text, shown.passages)
    reply.is_the_models = True
    if claims.may_mislead(reply.text, is_the_whole_reply=not reply.requests):
        reply.reminder_of_the_facts = partial(as_it_stands, turn.chat.contact)
    return reply


def _run(turn: Turn, shown: Shown, tool: Tool) -> Ending[Call] | list[Any]:
    if isinstance(tool, LookUp):
        return shown.look_up(tool.query) or [NOTHING_MORE]
    result = tool.run(turn)
    if not isinstance(result, Request):
        return result
    assert isinstance(tool, Speaking)
    return Ending((tool, result), ENDED_THE_TURN)


def _reply_to(calls: list[Call], turn: Turn, claims: Claims) -> SendReply:
    requests = list(dict.fromkeys(request for _tool, request in calls if request.goal != "accept"))
    if any(request.goal == "accept" for _tool, request in calls):
        requests.insert(0, acceptance.checked(turn, requests))
    lead_ins = dict.fromkeys(from_markdown(without_reasoning(tool.lead_in or "")) for tool, _request in calls)
    text = claims.without_false_sentences(paragraphs(*lead_ins))
    if requests[0].goal == "ask_again" and "?" not in turn.text:
        text = ""  # it answers no question, and would only cheer a yes that was not taken
    return SendReply(text, requests, next((code_for(tool.language) for tool, _request in calls if tool.language), None))


def _correction(turn: Turn, claims: Claims, text: str) -> str | None:
    problem = claims.objection(text)
    if problem is None:
        return None
    upcoming = json.dumps(ListMyVisits().run(turn), ensure_ascii=False)
    return f"That reply was not sent. {problem} Upcoming visits on this phone: {upcoming}. Use a tool, or reword."
