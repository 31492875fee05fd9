"""WTS Chat, as far as its reference and integrators' notes describe it."""

import re
import uuid
from datetime import UTC, datetime

from tests.fakes.carrier import Carrier, Sent

TOKEN = "wts-permanent-token"
CHANNEL = "+551130000100"
FRONT_DESK, BILLING = str(uuid.UUID(int=1)), str(uuid.UUID(int=2))


def error(status, key):
    return status, {"error": True, "httpStatusCode": status, "key": key, "text": "Error"}


def as_listed(subscription):
    return {**subscription, "events": [{"event": name, "description": ""} for name in subscription["events"]]}


class FakeWts(Carrier):
    def __init__(self):
        super().__init__()
        self.token = TOKEN
        self.subscriptions, self.transfers, self.notes = [], [], []
        self.sessions, self.templates = {}, {}
        self.departments = [
            {"id": BILLING, "name": "Financeiro", "isDefault": False},
            {"id": FRONT_DESK, "name": "Recepção", "isDefault": True},
        ]
        # Parts of paths that answer 503.
        self.failing = set()

    def session_of(self, digits, **values):
        """The contact's open session, or a new one."""
        for session in self.sessions.values():
            if session["digits"] == digits and session["status"] != "COMPLETED":
                return session
        contact = {"name": "Perfil", "phonenumber": f"+{digits[:2]}|{digits[2:]}"}
        session = {"id": str(uuid.uuid4()), "digits": digits, "status": "PENDING", "channelType": "CLOUDAPI_WHATSAPP"}
        return self.sessions.setdefault(session["id"], {**session, "contactDetails": contact, **values})

    def handle(self, request):
        if request.path.startswith("/cdn/"):
            assert "Authorization" not in request.headers
            return 200, self.file
        if request.headers["Authorization"] != f"Bearer {self.token}":
            return error(401, "ERROR_UNAUTHORIZED")
        if any(part in request.path for part in self.failing):
            return error(503, "ERROR")
        match request.method, request.path[1:].split("/"):
            case "GET", ["core", "v1", "webhook", "subscription"]:
                return 200, self.subscriptions
            case "POST", ["core", "v1", "webhook", "subscription"]:
                assert set(request.json) == {"name", "url", "enabled", "events"}
                self.subscriptions.append({"id": str(uuid.uuid4()), **as_listed(request.json)})
                return 200, self.subscriptions[-1]
            case "PUT", ["core", "v1", "webhook", "subscription", subscription_id]:
                (subscription,) = (each for each in self.subscriptions if each["id"] == subscription_id)
                assert set(request.json["fields"]) <= {"Name", "Url", "Events", "Enabled"}
                given = as_listed(request.json)
                subscription.update({name.lower(): given[name.lower()] for name in request.json["fields"]})
                return 200, subscription
            case "GET", ["core", "v2", "department"]:
                return 200, self.departments
            case "POST", ["chat", "v1", "send", "text" | "template" as route]:
                assert re.fullmatch(r"\+\d+", request.json["to"])
                return self._send(route, request.json["to"][1:], request.json)
            case method, ["chat", version, "session", session_id, *action] if session_id in self.sessions:
                return self._in_session((method, version, *action), self.sessions[session_id], request)
            case _, ["chat", _, "session", *_]:
                return error(404, "ENTITY_NOT_FOUND")
        raise AssertionError(f"Unsupported {request.method} {request.path}")

    def _in_session(self, call, session, request):
        match call:
            case "GET", "v2":
                assert "includeDetails" in request.query
                return 200, {key: value for key, value in session.items() if key != "digits"}
            case "POST", "v1", "message" if session["status"] == "COMPLETED":
                return error(400, "FORM_ERROR")
            case "POST", "v1", "message":
                return self._send("session", session["digits"], {**request.json, "session": session["id"]})
            case "PUT", "v1", "transfer":
                assert (request.json["type"], request.json["options"]) == ("DEPARTMENT", {"stopBotInExecution": True})
                assert request.json["newDepartmentId"] in [department["id"] for department in self.departments]
                self.transfers.append((session["id"], request.json["newDepartmentId"]))
                return 200, {}
            case "POST", "v1", "note":
                self.notes.append(request.json["text"])
                return 200, {}
        raise AssertionError(f"Unsupported {call}")

    def _send(self, route, digits, body):
        if route == "template":
            text = self.templates[body["templateId"]].format(**body["parameters"])
        else:
            text = body.get("text") or body["fileUrl"]
        sent = Sent(digits, text, str(uuid.uuid4()), route, body)
        return self.carry(sent, (200, {"id": sent.id, "sessionId": self.session_of(digits)["id"], "status": "QUEUED"}))

    def event(self, digits, text, event_type="MESSAGE_RECEIVED", **content):
        now, ends = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.1234567Z"), [f"+{digits}", CHANNEL]
        is_received = event_type == "MESSAGE_RECEIVED"
        usual = {
            **{"id": str(uuid.uuid4()), "sessionId": self.session_of(digits)["id"], "type": "TEXT", "text": text},
            **{"direction": "FROM_HUB" if is_received else "TO_HUB", "origin": "GATEWAY", "status": "DELIVERED"},
            **{"timestamp": now, "userId": None, "senderId": None, "refId": None},
            "details": dict(zip(("from", "to"), ends if is_received else ends[::-1], strict=True)),
        }
        return {"eventType": event_type, "date": now, "changeMetadata": None, "content": {**usual, **content}}
