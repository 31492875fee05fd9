"""Requests and answers of the Responses API, for the models that take tools only through it."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from pydantic import BaseModel

from agents.llm.answers import CUT_SHORT, FILTERED, REFUSED, Answer, Call, Tokens, without_reasoning
from agents.llm.encoding import Declaration
from agents.llm.messages import Message, Part

ROUTE = "/responses"


def body(messages: list[Message], tools: list[Declaration], effort: str) -> dict[str, Any]:
    return {
        "input": [item for message in messages for item in _items(message)],
        "tools": list(map(_flat, tools)),
        # This API keeps a copy unless told not to. The reasoning must then go back in the next request.
        "store": False,
        "include": ["reasoning.encrypted_content"],
        **({"reasoning": {"effort": effort}} if effort else {}),
    }


@cache
def _flat(tool: Declaration) -> Declaration:
    return Declaration(type="function", **tool["function"], strict=False)


def _items(message: Message) -> Iterator[dict[str, Any]]:
    content = message.get("content")
    if "output" in message:
        yield from message["output"]
    elif message["role"] == "tool":
        yield {"type": "function_call_output", "call_id": message["tool_call_id"], "output": content}
    elif content:
        yield {"role": message["role"], "content": content if isinstance(content, str) else list(map(_part, content))}
    for call in message.get("tool_calls", []):
        yield {"type": "function_call", "call_id": call["id"], **call["function"]}


def _part(part: Part) -> Part:
    if "image_url" in part:
        return {"type": "input_image", "image_url": part["image_url"]["url"], "detail": "auto"}
    return {"type": "input_text", "text": part["text"]}


class Content(BaseModel, extra="allow"):
    type: str
    text: str = ""


class Item(BaseModel, extra="allow"):
    type: str
    content: list[Content] | None = None
    # "commentary" marks the model's narration between its steps.
    phase: str | None = None
    call_id: str | None = None
    name: str = ""
    arguments: str = ""


class CacheUsage(BaseModel):
    cached_tokens: Tokens | None = None


class Usage(BaseModel):
    input_tokens: Tokens | None = None
    output_tokens: Tokens | None = None
    input_tokens_details: CacheUsage | None = None


class Incomplete(BaseModel):
    reason: str | None = None


class Response(BaseModel):
    output: list[Item]
    incomplete_details: Incomplete | None = None
    usage: Usage | None = None


def read(content: bytes) -> Answer:
    response = Response.model_validate_json(content)
    usage, incomplete = response.usage or Usage(), response.incomplete_details
    said = [item for item in response.output if item.type == "message" and item.phase != "commentary"]
    parts = [part for item in said for part in item.content or []]
    stopped = incomplete and (FILTERED if incomplete.reason == "content_filter" else CUT_SHORT)
    return Answer(
        text=without_reasoning("".join(part.text for part in parts if part.type == "output_text")),
        calls=[Call.of(each.call_id, each.name, each.arguments) for each in response.output if each.call_id],
        message={"role": "assistant", "output": [item.model_dump(exclude_unset=True) for item in response.output]},
        stopped=stopped or (REFUSED if any(part.type == "refusal" for part in parts) else ""),
        input_tokens=usage.input_tokens or 0,
        cached_tokens=(usage.input_tokens_details or CacheUsage()).cached_tokens or 0,
        output_tokens=usage.output_tokens or 0,
    )
