"""An outside agent or a CRM's webhook address. It checks the signature as the contract tells receivers to."""

import hashlib
import hmac
import time
from collections import deque

from tests.fakes.server import FakeServer

SECRET = "example-secret-for-tests"


class FakeReceiver(FakeServer):
    """A line of the script is a JSON body, a raw `(status, body)`, or a function of the request that gives one."""

    def __init__(self, otherwise=(204, b"")):
        super().__init__()
        self.secret, self.otherwise = SECRET, otherwise
        self.script = deque()

    def will(self, *lines):
        self.script.extend(lines)

    @property
    def bodies(self):
        return [request.json for request in self.requests]

    def handle(self, request):
        fields = dict(field.split("=") for field in request.headers["X-LiteZap-Signature"].split(","))
        signed = f"{fields['t']}.".encode() + request.raw
        assert fields["v1"] == hmac.new(self.secret.encode(), signed, hashlib.sha256).hexdigest()
        assert abs(time.time() - int(fields["t"])) <= 300
        assert (request.method, request.headers["Content-Type"]) == ("POST", "application/json")
        line = self.script.popleft() if self.script else self.otherwise
        line = line(request.json) if callable(line) else line
        return line if isinstance(line, tuple) else (200, line)


class FakeFiles(FakeServer):
    """Serves the same answer at every path."""

    def __init__(self, *answer):
        super().__init__()
        self.answer = answer

    def handle(self, request):
        return self.answer


class Crm(FakeReceiver):
    def __init__(self, clock):
        super().__init__()
        self.clock = clock

    def events(self, event_type):
        """The `data` of each such event delivered so far."""
        self.clock.run(seconds=1)
        return [body["data"] for body in self.bodies if body["type"] == event_type]
