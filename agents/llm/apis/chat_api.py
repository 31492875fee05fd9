"""Requests and answers of the Chat Completions API. Reading is lenient: servers leave out or reshape much."""

from typing import Any

from pydantic import BaseModel, Field

from agents.llm.answers import CUT_SHORT, FILTERED, REFUSED, Answer, Call, Tokens, without_reasoning
from agents.llm.encoding import Declaration
from agents.llm.endpoints import CHAT_ROUTE
from agents.llm.messages import Message

ROUTE = CHAT_ROUTE
STOPPED = {"length": CUT_SHORT, "model_length": CUT_SHORT, "content_filter": FILTERED, "refusal": REFUSED}


def body(messages: list[Message], tools: list[Declaration], effort: str) -> dict[str, Any]:
    optional = {"tools": tools, "reasoning_effort": effort}  # servers refuse an empty list of tools
    return {"messages": messages, **{name: value for name, value in optional.items() if value}}


class Function(BaseModel):
    name: str = ""
    arguments: Any = None


class ToolCall(BaseModel, extra="allow"):
    id: str | None = None
    function: Function


class AssistantMessage(BaseModel, extra="allow"):
    content: str | list[dict[str, Any]] | None = None
    refusal: str | None = None
    tool_calls: list[ToolCall] | None = None

    @property
    def text(self) -> str:
        if not isinstance(self.content, list):
            return self.content or ""
        spoken = (part for part in self.content if part.get("type") == "text" and not part.get("thought"))
        return "".join(str(part.get("text") or "") for part in spoken)


class Choice(BaseModel):
    message: AssistantMessage = AssistantMessage()
    finish_reason: str | None = None


class CacheUsage(BaseModel):
    cached_tokens: Tokens | None = None


class Usage(BaseModel):
    prompt_tokens: Tokens | None = None
    completion_tokens: Tokens | None = None
    prompt_tokens_details: CacheUsage | None = None


class Completion(BaseModel):
    choices: list[Choice] = Field(min_length=1)
    usage: Usage | None = None


def read(content: bytes) -> Answer:
    completion = Completion.model_validate_json(content)
    choice, usage = completion.choices[0], completion.usage or Usage()
    reply, given = choice.message, choice.message.tool_calls or []
    calls = [Call.of(each.id, each.function.name, each.function.arguments) for each in given]
    tool_calls = [_to_send_back(call, each) for call, each in zip(calls, given, strict=True)]
    return Answer(
        text=without_reasoning(reply.text),
        calls=calls,
        message=_filled({**(reply.model_extra or {}), "content": reply.content, "tool_calls": tool_calls})
        | {"role": "assistant"},
        stopped=REFUSED if reply.refusal else STOPPED.get((choice.finish_reason or "").partition(":")[0], ""),
        input_tokens=usage.prompt_tokens or 0,
        cached_tokens=(usage.prompt_tokens_details or CacheUsage()).cached_tokens or 0,
        output_tokens=usage.completion_tokens or 0,
    )


def _to_send_back(call: Call, given: ToolCall) -> dict[str, Any]:
    function = {"name": call.name or "unknown", "arguments": call.arguments_to_send_back}
    return {**_filled(given.model_extra or {}), "id": call.id, "type": "function", "function": function}


def _filled(fields: dict[str, Any]) -> dict[str, Any]:
    """Servers refuse some of the nulls and empty lists that they themselves send."""
    return {name: value for name, value in fields.items() if value not in (None, [])}
