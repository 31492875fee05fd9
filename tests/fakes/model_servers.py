"""What each kind of server refuses, and what it attaches to an answer.

The rules and the error texts follow the servers' docs and public bug reports. None was recorded from a live account.
"""

import json
import re
from itertools import pairwise

STANDARD_FIELDS = {"model", "messages", "tools", "temperature", "reasoning_effort"}
SIGNATURE = {"google": {"thought_signature": "c2FtcGxl"}}
THOUGHT = "The patient seems anxious, so I should look first."


class Refused(Exception):
    def __init__(self, message, status=400):
        self.answer = status, {"error": {"message": message, "type": "invalid_request_error"}}


def refuse_if(condition, message, status=400):
    if condition:
        raise Refused(message, status)


def roles(body):
    return [message["role"] for message in body["messages"]]


def calls_in(body):
    return [call for message in body["messages"] for call in message.get("tool_calls", [])]


def callers(body):
    return [message for message in body["messages"] if message.get("tool_calls")]


def schemas_in(value):
    if isinstance(value, dict) and isinstance(value.get("type"), str | list):
        yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else []:
        yield from schemas_in(inner)


class Server:
    """The rules that all share."""

    def check(self, body):
        refuse_if(None in body.values() or "max_tokens" in body, "Unsupported parameter")
        unanswered = set()
        for message in body["messages"]:
            if message["role"] == "tool":
                refuse_if(message["tool_call_id"] not in unanswered, "A tool result follows no call")
                unanswered.remove(message["tool_call_id"])
                continue
            refuse_if(unanswered, "A tool call has no result")
            unanswered = {call["id"] for call in message.get("tool_calls", [])}
        refuse_if(unanswered, "A tool call has no result")

    def dress(self, message):
        return message


class OpenAI(Server):
    """gpt-5.4 and 5.5."""

    def check(self, body):
        super().check(body)
        assert body["store"] is False
        for function in (tool["function"] for tool in body.get("tools", []) if tool["function"].get("strict")):
            schema = function["parameters"]
            refuse_if(set(schema.get("required", [])) != set(schema["properties"]), "'required' must list every key")
        self.check_effort(body.get("reasoning_effort"))
        self.check_temperature(body, body.get("reasoning_effort"))

    def check_effort(self, effort):
        refuse_if(
            effort not in (None, "none"),
            "Function tools with reasoning_effort are not supported for gpt-5.4 in /v1/chat/completions. "
            "Please use /v1/responses instead.",
        )

    def check_temperature(self, body, effort):
        refuse_if(
            "temperature" in body and effort not in (None, "none"),
            "Unsupported parameter: 'temperature' is not supported with this model.",
        )

    def dress(self, message):
        return {**message, "refusal": None, "annotations": []}


class Gpt56(OpenAI):
    def check_effort(self, effort):
        refuse_if(
            effort != "none",
            "Function tools with reasoning_effort are not supported for gpt-5.6-terra in /v1/chat/completions. "
            "To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
        )


class Gpt6Astra(Gpt56):
    def check_effort(self, effort):
        refuse_if(effort == "none", "Unsupported value: 'reasoning_effort' does not support 'none' with this model.")
        super().check_effort(effort)

    def check_temperature(self, body, effort):
        super().check_temperature(body, "medium")


class Qwen(Server):
    """On vLLM, with the reasoning left in the text."""

    def check(self, body):
        super().check(body)
        refuse_if("system" in roles(body)[1:], "System message must be at the beginning.")

    def dress(self, message):
        return {**message, "content": f"{THOUGHT}\n</think>\n\n{message.get('content') or ''}"}


class Gemini(Server):
    def check(self, body):
        super().check(body)
        assert roles(body).count("system") == 1, "It would keep only the last"
        refuse_if(set(body) - STANDARD_FIELDS, "Invalid JSON payload received. Unknown name: Cannot find field.")
        for schema in schemas_in(body.get("tools", [])):
            refuse_if(isinstance(schema["type"], list), "Proto field is not repeating, cannot start list.")
            refuse_if("enum" in schema and schema["type"] != "string", "enum: only allowed for STRING type")
        refuse_if(
            re.search(r'"(\$ref|\$defs|additionalProperties)"', json.dumps(body.get("tools", []))), "Unknown name"
        )
        for message in callers(body):
            is_signed = message["tool_calls"][0].get("extra_content") == SIGNATURE
            refuse_if(not is_signed, "Function call is missing a thought_signature in functionCall parts.")

    def dress(self, message):
        signed = [{**call, "extra_content": SIGNATURE} for call in message.get("tool_calls", [])]
        return {**message, "tool_calls": signed} if signed else message


class Anthropic(Server):
    def check(self, body):
        super().check(body)
        assert "system" not in roles(body)[1:], "It would move this one to the top"
        refuse_if(roles(body)[-1] == "assistant", "This model does not support assistant message prefill.")
        refuse_if(any(each.get("content") == "" for each in body["messages"]), "text content blocks must be non-empty")


class Mistral(Server):
    def check(self, body):
        super().check(body)
        refuse_if(set(body) - STANDARD_FIELDS, "Extra inputs are not permitted", 422)
        refuse_if(("tool", "user") in pairwise(roles(body)), "Unexpected role 'user' after role 'tool'")
        refuse_if(roles(body)[-1] not in ("user", "tool"), "Expected last role User or Tool")
        for call in calls_in(body):
            refuse_if(not re.fullmatch("[a-zA-Z0-9]{9}", call["id"]), "Tool call id must have a length of 9.")

    def dress(self, message):
        thinking = {"type": "thinking", "thinking": [{"type": "text", "text": THOUGHT}]}
        calls = [{**call, "id": f"abcDEF{at:03}"} for at, call in enumerate(message.get("tool_calls", []))]
        content = [thinking, {"type": "text", "text": message.get("content") or ""}]
        return {**message, "content": content, "tool_calls": calls or None}


class Groq(Server):
    def check(self, body):
        super().check(body)
        refuse_if(set(body) - STANDARD_FIELDS, "property is unsupported")
        for schema in (tool["function"]["parameters"] for tool in body.get("tools", [])):
            refuse_if(schema.get("required") == [], "'required' present but 'properties' is missing")
        self.required = {
            tool["function"]["name"]: set(tool["function"]["parameters"].get("required", []))
            for tool in body.get("tools", [])
        }

    def dress(self, message):
        for function in (call["function"] for call in message.get("tool_calls", [])):
            refuse_if(self.required[function["name"]] - set(json.loads(function["arguments"])), "tool_use_failed")
        return {**message, "reasoning": THOUGHT}


class DeepSeek(Server):
    attachment = {"reasoning_content": THOUGHT}

    def check(self, body):
        super().check(body)
        for message in callers(body):
            is_whole = self.attachment.items() <= message.items()
            refuse_if(not is_whole, "The `reasoning_content` in the thinking mode must be passed back to the API.")

    def dress(self, message):
        return {**message, **self.attachment}


class OpenRouter(DeepSeek):
    attachment = {"reasoning": THOUGHT, "reasoning_details": [{"type": "reasoning.encrypted", "data": "c2FtcGxl"}]}


class Ollama(Server):
    def check(self, body):
        super().check(body)
        for call in calls_in(body):
            refuse_if(not isinstance(json.loads(call["function"]["arguments"]), dict), "invalid tool call arguments")
        refuse_if(body.get("reasoning_effort") not in (None, "none"), '"llama3.2" does not support thinking')

    def dress(self, message):
        return {**message, "reasoning": THOUGHT}


class LlamaCpp(Qwen):
    """With calls that have no id, and an object for their arguments."""

    def dress(self, message):
        functions = (call["function"] for call in message.get("tool_calls", []))
        calls = [{"function": {**function, "arguments": json.loads(function["arguments"])}} for function in functions]
        return {**message, "content": f"<think>{THOUGHT}</think>{message.get('content') or ''}", "tool_calls": calls}


class Strictest(Server):
    """The default: it refuses the shapes that any of the others would."""

    def check(self, body):
        Qwen().check(body)
        Anthropic().check(body)
        Groq().check(body)
        for call in calls_in(body):
            json.loads(call["function"]["arguments"])
        refuse_if(("tool", "user") in pairwise(roles(body)), "Unexpected role 'user' after role 'tool'")
        refuse_if(("user", "user") in pairwise(roles(body)), "Conversation roles must alternate")


SERVERS = [OpenAI, Gpt56, Gpt6Astra, Qwen, Gemini, Anthropic, Mistral, Groq, DeepSeek, OpenRouter, Ollama, LlamaCpp]
