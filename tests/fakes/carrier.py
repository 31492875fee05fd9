"""What the stand-ins for Evolution, Meta and WTS Chat have in common."""

from collections import deque
from dataclasses import dataclass

from tests.fakes.server import FakeServer, HangUp

FILE = b"the bytes of a received file"


@dataclass
class Sent:
    to: str
    text: str
    id: str
    route: str
    body: dict


class Carrier(FakeServer):
    """`faults` scripts the next sends: an answer to give, "lose answer", "lose request" or a function to run."""

    def __init__(self):
        super().__init__()
        self.sent = []
        self.activity = []
        self.faults = deque()
        self.file = FILE

    def texts(self):
        return [message.text for message in self.sent]

    def carry(self, sent, answer):
        fault = self.faults.popleft() if self.faults else None
        if fault == "lose request":
            raise HangUp
        if isinstance(fault, tuple):
            return fault
        self.sent.append(sent)
        if fault == "lose answer":
            raise HangUp
        if callable(fault):
            fault(sent)
        return answer
