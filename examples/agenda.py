"""A small outside agenda that needs nothing but Python: weekdays, 09:00 to 17:00 on the hour, kept in memory.

AGENDA_SECRET=... AGENDA_ZONE=America/Sao_Paulo PORT=9100 python -m examples.agenda
"""

import json
import os
import time
from datetime import date, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any
from zoneinfo import ZoneInfo

from examples.agent import MAX_BODY_BYTES, is_genuine

ZONE = ZoneInfo(os.environ.get("AGENDA_ZONE", "America/Sao_Paulo"))
Answer = tuple[int, dict[str, Any]]

patients: dict[tuple[str, str | None], str] = {}
# Each visit's professional and start, or None once it is cancelled.
appointments: dict[str, tuple[str, datetime] | None] = {}
answered: dict[str, Answer] = {}


def is_free(professional: str, start: datetime) -> bool:
    local = start.astimezone(ZONE)
    is_open = local.weekday() < 5 and 9 <= local.hour < 17 and local.minute == 0
    return is_open and (professional, start) not in appointments.values()


def find_times(request: dict[str, Any]) -> Answer:
    first, last = date.fromisoformat(request["from"]), date.fromisoformat(request["to"])
    days = [first + timedelta(days=ahead) for ahead in range((last - first).days + 1)]
    starts = [datetime(day.year, day.month, day.day, hour, tzinfo=ZONE) for day in days for hour in range(24)]
    free = [(person, start) for person in request["professionals"] for start in starts if is_free(person, start)]
    return 200, {"times": [{"professional": person, "starts_at": start.isoformat()} for person, start in free]}


def find_or_create_patient(request: dict[str, Any]) -> Answer:
    return 200, {"id": patients.setdefault((request["name"].casefold(), request["phone"]), f"p{len(patients) + 1}")}


def take(appointment: str, request: dict[str, Any]) -> bool:
    wanted = request["professional"], datetime.fromisoformat(request["starts_at"])
    if is_free(*wanted):
        appointments[appointment] = wanted
    return appointments.get(appointment) == wanted


def book(request: dict[str, Any]) -> Answer:
    appointment = f"v{len(appointments) + 1}"
    return (200, {"id": appointment}) if take(appointment, request) else (409, {})


def move(request: dict[str, Any]) -> Answer:
    return (200, {"ok": True}) if take(request["appointment"], request) else (409, {})


def cancel(request: dict[str, Any]) -> Answer:
    appointments[request["appointment"]] = None
    return 200, {"ok": True}


ACTIONS = {action.__name__: action for action in (find_times, find_or_create_patient, book, move, cancel)}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        body = self.rfile.read(min(int(self.headers.get("Content-Length", 0)), MAX_BODY_BYTES))
        if not is_genuine(os.environ["AGENDA_SECRET"], self.headers.get("X-LiteZap-Signature", ""), body, time.time()):
            self.send_error(401)
            return
        # A change that Balcão repeats comes under the same id, and gets its first answer.
        request, call_id = json.loads(body), self.headers["X-LiteZap-Event-Id"]
        status, answer = answered.get(call_id) or ACTIONS[request["action"]](request)
        if not request["action"].startswith("find"):
            answered[call_id] = status, answer
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())


if __name__ == "__main__":
    HTTPServer(("127.0.0.1", int(os.environ.get("PORT", 9100))), Handler).serve_forever()
