"""Testing an endpoint as a turn uses it: a tool call, then an answer from the tool's result."""

import secrets
import time
from dataclasses import dataclass

from django.utils.translation import gettext as _

from agents.llm import messages
from agents.llm.client import Session
from agents.llm.endpoints import CHAT_ROUTE, Endpoint
from agents.llm.errors import EndpointError, ModelError, NoAnswer
from agents.llm.toolbox import Tool, declaration
from agents.models import Trouble

DEADLINE = 45
LONGEST_PAUSE = 2


class GetRoom(Tool):
    """The number of the room in which a professional works today."""

    name = "get_room"
    professional: str


@dataclass(frozen=True)
class CheckResult:
    model: str
    works: bool
    # Whether the endpoint answered at all, however badly.
    answers: bool
    text: str


def check(endpoint: Endpoint) -> CheckResult:
    started = time.monotonic()
    session = Session(endpoint, None, deadline=started + DEADLINE, longest_pause=LONGEST_PAUSE)
    try:
        with session:
            _two_rounds(session)
    except ModelError as error:
        works, text = False, str(error.cause)
    else:
        works = True
        text = _("It called a tool and answered from its result, in %(seconds)s s.") % {
            "seconds": round(time.monotonic() - started) or 1
        }
    if endpoint.account.address.rstrip("/").endswith(CHAT_ROUTE):
        text += " " + _("The address should end before /chat/completions, so that part was left out.")
    return CheckResult(endpoint.model, works, bool(session.used), text)


def _two_rounds(session: Session) -> None:
    tools, room = [declaration(GetRoom)], str(100 + secrets.randbelow(900))
    asked = messages.conversation(
        f"You are a clinic's receptionist. Use your tools, and never guess. {messages.NOTES_EXPLAINED}",
        [messages.user("In which room is Dr. Lima today?")],
        "Call get_room, then give the number in digits.",
    )
    first = session.ask(asked, tools)
    if not any(call.name == GetRoom.name for call in first.calls):
        raise EndpointError(Trouble.NO_TOOLS)
    results = [messages.tool_result(call.id, f'{{"room": {room}}}') for call in first.calls]
    if room not in session.ask([*asked, first.message, *results], tools).text:
        raise NoAnswer(_("The model called the tool, but did not answer from its result."))
