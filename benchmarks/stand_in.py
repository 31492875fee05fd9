"""A scripted model, in a process of its own so that its CPU counts for neither side."""

import json
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from multiprocessing import get_context
from typing import Any

from tests.fakes.model import patient_said

ASKS_FOR_APPOINTMENTS = "o que eu tenho marcado aí mesmo?"


def call(name: str, **arguments: object) -> dict[str, Any]:
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"content": None, "tool_calls": [{"id": f"call_{time.time_ns()}", "type": "function", "function": function}]}


def completion(message: dict[str, Any]) -> dict[str, Any]:
    choice = {"index": 0, "message": {"role": "assistant", **message}, "finish_reason": "stop"}
    return {"choices": [choice], "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}}


def _answer(messages: list[dict[str, Any]], wanted: dict[str, Any]) -> dict[str, Any]:
    if messages[-1]["role"] == "tool":
        return {"content": "Aqui está. Posso ajudar em mais alguma coisa?"}
    said = patient_said(messages)
    days = re.findall(r"\d{4}-\d\d-\d\d", " ".join(said))
    if said[-1] == ASKS_FOR_APPOINTMENTS:
        return call("list_my_visits")
    if said[-1] == "sim":
        return call("book", date=days[-1], time="15:00")
    if days[-1] in said[-1]:
        return call("find_times", date_from=days[-1], date_to=days[-1], time_from="12:00", **wanted)
    return {"content": "Posso marcar com a Dra. 0 nesse dia, às 15h?"}


@contextmanager
def stand_in_model(seconds: float = 0) -> Iterator[str]:
    """Yield the model's address. A GET there returns the requests since the last GET.

    A PUT gives more arguments for `find_times`, such as the service, which it passes wherever the tool takes them.
    """
    bodies: list[Any] = []
    wanted: dict[str, Any] = {}

    class Handler(BaseHTTPRequestHandler):
        protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

        def do_POST(self) -> None:
            bodies.append(body := self.read())
            time.sleep(seconds)
            taken = {name: value for name, value in wanted.items() if f'"{name}"' in json.dumps(body["tools"])}
            self.reply(completion(_answer(body["messages"], taken)))

        def do_PUT(self) -> None:
            wanted.update(self.read())
            self.reply({})

        def read(self) -> Any:
            return json.loads(self.rfile.read(int(self.headers["Content-Length"])))

        def do_GET(self) -> None:
            self.reply(bodies)
            bodies.clear()

        def reply(self, data: object) -> None:
            body = json.dumps(data).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *args: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        process = get_context("fork").Process(target=server.serve_forever, daemon=True)
        process.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            process.terminate()
