"""The tool loop, which the receptionist and the staff assistant share."""

import json
import time
from collections.abc import Callable, Container
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django.utils.translation import gettext_lazy as _

from agents.llm import outages
from agents.llm.answers import Call
from agents.llm.client import Session
from agents.llm.endpoints import Endpoint
from agents.llm.errors import EndpointError, NoAnswer
from agents.llm.lineup import Lineup
from agents.llm.messages import Message, assistant, note, tool_result
from agents.llm.toolbox import AnyTool, Toolbox, ToolError
from channels_app.models import Chat
from common.formatting import from_markdown

MAX_ROUNDS = 5
MAX_CALLS_PER_ROUND = 8
TURN_DEADLINE = 60
# With another model to fall back on, a patient does not wait long for this one.
LONGEST_PAUSE_BEFORE_FALLBACK = 2
LONGEST_REPLY = 4000
NOT_DONE = "Not done, because another call failed. Make this call again, with the others."
UNUSABLE = "Your answer was empty or too long to send. Reply briefly, or use a tool."

Result = TypeVar("Result")
Step = dict[str, Any]


@dataclass(frozen=True)
class Ending(Generic[Result]):
    """What a tool gives to end the turn. `note` is recorded as its result."""

    result: Result
    note: str


@dataclass(frozen=True)
class ToolLoop(Generic[AnyTool, Result]):
    """Asks the model and runs its tools, until tools end the turn or the model's text needs no `correction`."""

    messages: list[Message]
    toolbox: Toolbox[AnyTool]
    run: Callable[[AnyTool], Ending[Result] | list[Any] | dict[str, Any]]
    correction: Callable[[str], str | None]

    def converse(self, chat: Chat, lineup: Lineup) -> tuple[list[Result] | str, list[Step]]:
        """Try each endpoint in turn. Tools only read, so the next model can start afresh."""
        deadline, endpoints, known = time.monotonic() + TURN_DEADLINE, lineup.endpoints, lineup.outages
        paused = {key: outage for key, outage in known.items() if outage.is_paused}
        # Someone on the admin's own pages is trying the model, and wants to see how it is now.
        awake = [each for each in endpoints if each.fingerprint not in paused or chat.instance.traits.is_simulated]
        errors = [outages.cause_of(paused[each.fingerprint]) for each in endpoints if each not in awake]
        for endpoint in awake:
            if errors and time.monotonic() >= deadline:
                break
            longest_pause = TURN_DEADLINE if endpoint is awake[-1] else LONGEST_PAUSE_BEFORE_FALLBACK
            try:
                with Session(endpoint, chat, deadline=deadline, longest_pause=longest_pause) as session:
                    ended = self._rounds(session)
            except EndpointError as error:
                outages.note_failure(endpoint, error)
                errors.append(error)
            except NoAnswer:
                self._note_answered(endpoint, known)
                raise
            else:
                self._note_answered(endpoint, known)
                return ended
        raise errors[0]

    @staticmethod
    def _note_answered(endpoint: Endpoint, failing: Container[str]) -> None:
        if endpoint.fingerprint in failing:
            outages.note_recovery(endpoint)

    def _rounds(self, session: Session) -> tuple[list[Result] | str, list[Step]]:
        messages, was_corrected = list(self.messages), False
        steps: list[Step] = []
        for _round in range(MAX_ROUNDS):
            answer = session.ask(messages, self.toolbox.declarations)
            if answer.calls:
                ran = [self._step(call, place) for place, call in enumerate(answer.calls)]
                endings = [result for _step, result in ran if isinstance(result, Ending)]
                must_try_again = any(isinstance(result, ToolError) and not result.may_pass for _step, result in ran)
                if endings and not must_try_again:
                    return [ending.result for ending in endings], [*steps, *(step for step, _result in ran)]
                messages.append(answer.message)
                for call, (step, result) in zip(answer.calls, ran, strict=True):
                    messages.append(tool_result(call.id, NOT_DONE if isinstance(result, Ending) else step["result"]))
                steps += [step for step, result in ran[:MAX_CALLS_PER_ROUND] if not isinstance(result, Ending)]
                continue
            text = from_markdown(answer.text) if len(answer.text) <= LONGEST_REPLY else ""
            problem = self.correction(text) if text else UNUSABLE
            if problem is None:
                return text, steps
            if was_corrected:
                is_false = _("The model kept saying something that the calendar does not show.")
                raise NoAnswer(is_false if text else _("The model did not reach an answer."))
            was_corrected = True
            messages += [answer.message if text else assistant("…"), note(problem)]
        raise NoAnswer(_("The model did not reach an answer."))

    def _step(self, call: Call, place: int) -> tuple[Step, Ending[Result] | ToolError | None]:
        """Run one call. Return its record, which holds only valid arguments, and its ending or its error."""
        step = {"name": call.name if call.name in self.toolbox.by_name else "unknown", "arguments": "{}"}
        try:
            if place >= MAX_CALLS_PER_ROUND:
                raise ToolError("Too many calls at once.")
            tool = self.toolbox.parse(call.name, call.arguments)
            step["arguments"] = tool.model_dump_json(exclude_defaults=True)
            result = self.run(tool)
        except ToolError as error:
            return {**step, "result": json.dumps({"error": str(error)})}, error
        if isinstance(result, Ending):
            return {**step, "result": result.note}, result
        return {**step, "result": json.dumps(result, ensure_ascii=False)}, None
