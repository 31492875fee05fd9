"""An OpenAI-compatible endpoint that plays a script, and refuses what its kind of `server` would."""

import json
import re
from collections import deque
from itertools import count, pairwise

from tests.fakes.model_servers import THOUGHT, Refused, Strictest, refuse_if
from tests.fakes.server import FakeServer

KEY = "operator-key-for-tests"
_ids = count(1)


def call(name, **arguments):
    return raw_call(name, json.dumps(arguments))


def calls(*lines):
    """Several calls in one answer."""
    return {"content": None, "tool_calls": [made for line in lines for made in line["tool_calls"]]}


def raw_call(name, arguments):
    function = {"name": name, "arguments": arguments}
    return {"content": None, "tool_calls": [{"id": f"call_{next(_ids)}", "type": "function", "function": function}]}


PASSES_THE_CHECK = [
    call("get_room", professional="Lima"),
    lambda body: f"Room {body['messages'][-1]['content'][-4:-1]}.",
]


class FakeModel(FakeServer):
    """A line of the script is a text, a `call`, a raw `(status, body)`, or a function of the request that gives one."""

    def __init__(self, key=KEY):
        super().__init__()
        self.key = key
        self.script = deque()
        self.server = Strictest()
        self.refusals = []

    def will(self, *lines):
        self.script.extend(lines)

    @property
    def prompts(self):
        return [request.json["messages"] for request in self.requests]

    def handle(self, request):
        if request.headers["Authorization"] != (f"Bearer {self.key}" if self.key else None):
            given = request.headers.get("Authorization", "").removeprefix("Bearer ")
            return 401, {"error": {"message": f"Incorrect API key provided: {given}", "code": "invalid_api_key"}}
        routes = {"/v1/chat/completions": self._chat, "/v1/responses": self._responses}
        if request.path not in routes:
            return 404, b"404 page not found"
        try:
            return routes[request.path](request.json)
        except Refused as refusal:
            if isinstance(self.server, Strictest):
                raise
            self.refusals.append(refusal.answer)
            return refusal.answer

    def _next_line(self, body):
        assert self.script, "The model was called more often than the test expected"
        line = self.script.popleft()
        line = line(body) if callable(line) else line
        return {"content": line} if isinstance(line, str) else line

    def _chat(self, body):
        self.server.check(body)
        line = self._next_line(body)
        if isinstance(line, tuple):
            return line
        message = self.server.dress({"role": "assistant", **line})
        usage = {"prompt_tokens": 1200, "completion_tokens": 30, "prompt_tokens_details": {"cached_tokens": 1024}}
        finish = message.pop("finish_reason", "tool_calls" if message.get("tool_calls") else "stop")
        return 200, {"choices": [{"index": 0, "message": message, "finish_reason": finish}], "usage": usage}

    def _responses(self, body):
        """The request is checked against the SDK's own types, and the answer is built from them."""
        from openai.types.responses import ResponseOutputItem, response_create_params
        from pydantic import TypeAdapter

        assert set(body) <= set(response_create_params.ResponseCreateParamsNonStreaming.__annotations__)
        TypeAdapter(list[response_create_params.ToolParam]).validate_python(body.get("tools", []))
        TypeAdapter(response_create_params.ResponseInputParam).validate_python(body["input"])
        assert body["store"] is False
        self.server.check_temperature(body, body.get("reasoning", {}).get("effort"))
        for before, item in pairwise(body["input"]):
            is_bare = item.get("type") == "function_call" and "encrypted_content" not in before and "name" not in before
            refuse_if(is_bare, "Item of type 'function_call' was provided without its required 'reasoning' item.")
        line = self._next_line(body)
        if isinstance(line, tuple):
            return line
        summary = [{"type": "summary_text", "text": THOUGHT}]
        output = [{"type": "reasoning", "id": "rs_1", "summary": summary, "encrypted_content": "c2FtcGxl"}]
        for made in line.get("tool_calls", []):
            output.append({"type": "function_call", "call_id": made["id"], **made["function"]})
        if line.get("content"):
            content = [{"type": "output_text", "text": line["content"], "annotations": []}]
            output.append(
                {"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": content}
            )
        TypeAdapter(list[ResponseOutputItem]).validate_python(output)
        usage = {"input_tokens": 1200, "output_tokens": 30, "input_tokens_details": {"cached_tokens": 1024}}
        return 200, {"output": output, "usage": usage}


def between_notes(content):
    return re.split(r"<system_note>.*?</system_note>", content, flags=re.DOTALL)


def _user_texts(messages):
    for content in (message["content"] for message in messages if message["role"] == "user"):
        yield from [content] if isinstance(content, str) else [part["text"] for part in content if "text" in part]


def patient_said(messages):
    """The lines of a request that are the patient's own."""
    lines = (line for text in _user_texts(messages) for piece in between_notes(text) for line in piece.splitlines())
    return list(filter(None, lines))


def notes_in(messages):
    """What the system tells the model in a request. In a turn's first round, the last is the situation."""
    return re.findall(r"<system_note>(.*?)</system_note>", "".join(_user_texts(messages)), flags=re.DOTALL)
