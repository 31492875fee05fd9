"""An OpenAI-compatible endpoint that plays a script, and refuses what OpenAI would refuse."""

import json
from collections import deque

from tests.fakes.server import FakeServer

KEY = "operator-key-for-tests"


def call(name, **arguments):
    return raw_call(name, json.dumps(arguments))


def raw_call(name, arguments):
    function = {"name": name, "arguments": arguments}
    return {"content": None, "tool_calls": [{"id": "call_1", "type": "function", "function": function}]}


class FakeModel(FakeServer):
    """A line of the script is a text, a `call`, a raw `(status, body)`, or a function of the request that gives one."""

    def __init__(self, key=KEY):
        super().__init__()
        self.key = key
        self.script = deque()

    def will(self, *lines):
        self.script.extend(lines)

    @property
    def prompts(self):
        return [request.json["messages"] for request in self.requests]

    def handle(self, request):
        assert (request.method, request.path) == ("POST", "/v1/chat/completions")
        if request.headers["Authorization"] != (f"Bearer {self.key}" if self.key else None):
            return 401, {"error": {"message": "Incorrect API key", "code": "invalid_api_key"}}
        body = request.json
        _check(body)
        assert self.script, "The model was called more often than the test expected"
        line = self.script.popleft()
        line = line(body) if callable(line) else line
        if isinstance(line, tuple):
            return line
        message = {"role": "assistant", **({"content": line} if isinstance(line, str) else line)}
        usage = {"prompt_tokens": 1200, "completion_tokens": 30, "prompt_tokens_details": {"cached_tokens": 1024}}
        finish = "tool_calls" if message.get("tool_calls") else "stop"
        return 200, {"choices": [{"index": 0, "message": message, "finish_reason": finish}], "usage": usage}


def _check(body):
    assert body["store"] is False
    assert None not in body.values()
    assert "max_tokens" not in body
    for tool in body["tools"]:
        schema = tool["function"]["parameters"]
        assert tool["function"]["strict"] is True
        assert schema["additionalProperties"] is False
        assert set(schema.get("required", [])) == set(schema["properties"])
    unanswered = set()
    for message in body["messages"]:
        if message["role"] == "tool":
            unanswered.remove(message["tool_call_id"])
            continue
        assert not unanswered, "A tool call has no result"
        for made in message.get("tool_calls", []):
            json.loads(made["function"]["arguments"])
            unanswered.add(made["id"])
