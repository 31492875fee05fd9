"""A small outside agent that needs nothing but Python. It checks the signature, and then answers.

HOOK_SECRET=... PORT=9000 python examples/agent.py
"""

import hmac
import json
import os
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

TOLERANCE_SECONDS = 300
MAX_BODY_BYTES = 8 * 1024 * 1024


def is_genuine(secret: str, header: str, body: bytes, now: float) -> bool:
    """The header is `t=<unix seconds>,v1=<hex>`, and may hold several `v1`."""
    fields = [field.strip().partition("=") for field in header.split(",")]
    timestamp = next((value for name, _, value in fields if name == "t"), "")
    if not timestamp.isdecimal() or abs(now - int(timestamp[:12])) > TOLERANCE_SECONDS:
        return False
    expected = hmac.digest(secret.encode(), timestamp.encode() + b"." + body, "sha256").hex().encode()
    return any(hmac.compare_digest(value.encode(), expected) for name, _, value in fields if name == "v1")


def answer(request: dict[str, Any]) -> dict[str, Any]:
    text = request["message"].get("text", "")
    if "atendente" in text.lower():
        return {"reply": "Claro, vou chamar alguém.", "actions": [{"type": "handoff", "note": text}]}
    # Only `agent` entries are this agent's own words. `automatic` and `api` ones are background.
    has_spoken = any(entry["origin"] == "agent" for entry in request["context"])
    return {"reply": f"{'' if has_spoken else 'Olá! '}Você disse: {text}", "actions": [{"type": "mark_read"}]}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        body = self.rfile.read(min(int(self.headers.get("Content-Length", 0)), MAX_BODY_BYTES))
        if not is_genuine(os.environ["HOOK_SECRET"], self.headers.get("X-LiteZap-Signature", ""), body, time.time()):
            self.send_error(401)
            return
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(answer(json.loads(body))).encode())


if __name__ == "__main__":
    ThreadingHTTPServer(("127.0.0.1", int(os.environ.get("PORT", 9000))), Handler).serve_forever()
