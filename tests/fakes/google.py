"""Google's consent page, token endpoint and Calendar API, as strict as their documentation."""

import hashlib
import re
import secrets
import threading
from base64 import urlsafe_b64encode
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from itertools import count
from urllib.parse import parse_qsl, unquote, urlencode
from zoneinfo import ZoneInfo

from tests.fakes.server import FakeServer, HangUp

CLIENT_ID, CLIENT_SECRET = "balcao.apps.example", "client-secret"
EMAIL = "recepcao@aurora.example"
SCOPE = "https://www.googleapis.com/auth/calendar."
PAGE_SIZE = 2
# Errors of the project, and not of one calendar, name their reason a second time.
DETAILS = {"rateLimitExceeded": "RATE_LIMIT_EXCEEDED", "accessNotConfigured": "SERVICE_DISABLED"}
ERROR_INFO = "type.googleapis.com/google.rpc.ErrorInfo"


class Refused(Exception):
    def __init__(self, status, reason):
        errors = [{"domain": "global", "reason": reason, "message": reason}]
        self.answer = status, {"error": {"code": status, "message": reason, "errors": errors}}
        if reason in DETAILS:
            self.answer[1]["error"]["details"] = [{"@type": ERROR_INFO, "reason": DETAILS[reason]}]


@dataclass
class Calendar:
    id: str
    name: str
    role: str = "owner"
    zone: str = "America/Sao_Paulo"
    events: dict = field(default_factory=dict)
    # The reason that free/busy gives inside its 200, or "omitted" to leave the calendar out.
    free_busy_error: str = ""

    @property
    def standing(self):
        return sorted((event for event in self.events.values() if event["status"] != "cancelled"), key=self.span)

    @property
    def agenda(self):
        return [(event["summary"], self.span(event)[0]) for event in self.standing]

    def span(self, event):
        return tuple(
            datetime.combine(date.fromisoformat(edge["date"]), time.min, ZoneInfo(self.zone))
            if "date" in edge
            else datetime.fromisoformat(edge["dateTime"])
            for edge in (event["start"], event["end"])
        )


def edges(start, end):
    key = "dateTime" if isinstance(start, datetime) else "date"
    return {"start": {key: start.isoformat()}, "end": {key: end.isoformat()}}


def masked(data, fields):
    """Apply a `fields` mask such as a,b(c,d)."""
    if isinstance(data, list):
        return [masked(item, fields) for item in data]
    parts = re.findall(r"(\w+)(?:\(((?:[^()]|\([^()]*\))*)\))?", fields)
    return {name: masked(data[name], inner) if inner else data[name] for name, inner in parts if name in data}


class FakeGoogle(FakeServer):
    def __init__(self):
        super().__init__()
        self.calendars, self.codes, self.refresh_tokens, self.access_tokens = {}, {}, set(), {}
        self.answers, self.failures, self.serial = [], [], count(1)
        self.oldest_sync_token = 0
        # What the person does on the consent page.
        self.consents, self.unticked = True, ""
        self.is_down = self.stalls = False
        self.closing = threading.Event()
        # Runs once, after the next write is applied and before it is answered.
        self.after_write = None
        self.primary = self.add_calendar(EMAIL, id=EMAIL)

    def stop(self):
        self.closing.set()
        super().stop()

    # What people do in Google

    def add_calendar(self, name, *, id=None, **details):
        calendar = Calendar(id or f"c#{next(self.serial)}@group.calendar.example", name, **details)
        self.calendars[calendar.id] = calendar
        return calendar

    def add_event(self, calendar, start, end, summary="Almoço com Zebedeu", **details):
        event = {"id": f"theirs{next(self.serial)}", "status": "confirmed", "summary": summary}
        calendar.events[event["id"]] = event
        return self.edit(event, **edges(start, end), **details)

    def edit(self, event, **changes):
        event.update(changes, sequence=next(self.serial))
        return event

    def move(self, event, start, minutes=30):
        self.edit(event, **edges(start, start + timedelta(minutes=minutes)))

    def delete(self, event):
        self.edit(event, status="cancelled")

    def revoke(self):
        self.refresh_tokens.clear()
        self.access_tokens.clear()

    # What goes wrong

    def fail(self, status, reason, *, times=1):
        self.failures += [Refused(status, reason)] * times

    def lose_next_answer(self):
        def hang_up():
            raise HangUp

        self.after_write = hang_up

    def expire_sync_tokens(self):
        self.oldest_sync_token = next(self.serial)

    # The wire

    def handle(self, request):
        if self.stalls:
            self.closing.wait(30)
            raise HangUp
        if self.is_down:
            return Refused(503, "backendError").answer
        form = dict(parse_qsl(request.raw.decode()))
        match request.method, request.path:
            case "GET", "/o/oauth2/v2/auth":
                return self._consent(request.query)
            case "POST", "/token":
                return self._token(form)
            case "POST", "/revoke":
                if form["token"] not in self.refresh_tokens:
                    return 400, {"error": "invalid_token"}
                self.revoke()
                return 200, {}
        try:
            body = self._api(request)
        except Refused as refused:
            return refused.answer
        if self.after_write and request.method != "GET" and "/events" in request.path:
            action, self.after_write = self.after_write, None
            action()
        if body is None:
            return 204, b""
        self.answers.append(masked(body, request.query["fields"]) if "fields" in request.query else body)
        return 200, self.answers[-1]

    def _consent(self, query):
        assert (query["client_id"], query["response_type"]) == (CLIENT_ID, "code")
        assert query["code_challenge_method"] == "S256"
        code = secrets.token_hex()
        self.codes[code] = query
        answer = {"code": code} if self.consents else {"error": "access_denied"}
        return 302, b"", {"Location": f"{query['redirect_uri']}?{urlencode({**answer, 'state': query['state']})}"}

    def _token(self, form):
        if (form["client_id"], form["client_secret"]) != (CLIENT_ID, CLIENT_SECRET):
            return 401, {"error": "invalid_client"}
        grant = {"access_token": f"access-{secrets.token_hex()}", "expires_in": 3599, "token_type": "Bearer"}
        if form["grant_type"] == "authorization_code":
            asked = self.codes.pop(form["code"], {})
            challenge = urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).decode().rstrip("=")
            if (asked.get("code_challenge"), asked.get("redirect_uri")) != (challenge, form["redirect_uri"]):
                return 400, {"error": "invalid_grant"}
            self.scopes = set(asked["scope"].split()) - {SCOPE + self.unticked}
            if asked.get("access_type") == "offline" and "consent" in asked.get("prompt", ""):
                grant["refresh_token"] = f"refresh-{secrets.token_hex()}"
                self.refresh_tokens.add(grant["refresh_token"])
        elif form["refresh_token"] not in self.refresh_tokens:
            return 400, {"error": "invalid_grant", "error_description": "Token has been expired or revoked."}
        self.access_tokens[grant["access_token"]] = datetime.now(UTC) + timedelta(hours=1)
        return 200, {**grant, "scope": " ".join(self.scopes)}

    def _api(self, request):
        expiry = self.access_tokens.get(request.headers.get("Authorization", "").removeprefix("Bearer "))
        if expiry is None or expiry < datetime.now(UTC):
            raise Refused(401, "authError")
        if self.failures:
            raise self.failures.pop(0)
        match request.method, [unquote(part) for part in request.path.removeprefix("/calendar/v3/").split("/")]:
            case "GET", ["users", "me", "calendarList"]:
                self._needs("calendarlist.readonly")
                entries = [
                    {"id": each.id, "summary": each.name, "accessRole": each.role}
                    | ({"primary": True} if each is self.primary else {})
                    for each in self.calendars.values()
                ]
                return self._page(entries, request.query)
            case "POST", ["calendars"]:
                self._needs("app.created")
                return {"id": self.add_calendar(request.json["summary"], zone=request.json["timeZone"]).id}
            case "POST", ["freeBusy"]:
                self._needs("events.freebusy")
                return self._free_busy(request.json)
            case method, ["calendars", calendar_id, "events", *event_id]:
                self._needs("events")
                assert calendar_id != "primary"
                calendar = self.calendars.get(calendar_id)
                if calendar is None:
                    raise Refused(404, "notFound")
                if method != "GET" and calendar.role not in ("writer", "writerWithoutPrivateAccess", "owner"):
                    raise Refused(403, "requiredAccessLevel")
                if event_id:
                    return self._event(calendar, event_id[0], request)
                return self._list(calendar, request.query) if method == "GET" else self._insert(calendar, request.json)
        raise AssertionError(f"Google has no {request.method} {request.path}")

    def _needs(self, scope):
        if SCOPE + scope not in self.scopes:
            raise Refused(403, "insufficientPermissions")

    def _page(self, items, query, **on_last_page):
        """Pages are short, and the first of several is empty."""
        if len(items) > PAGE_SIZE and "pageToken" not in query:
            return {"items": [], "nextPageToken": "0"}
        end = int(query.get("pageToken", 0)) + PAGE_SIZE
        more = {"nextPageToken": str(end)} if end < len(items) else on_last_page
        return {"items": items[end - PAGE_SIZE : end], **more}

    def _free_busy(self, query):
        start, end = (datetime.fromisoformat(query[name]) for name in ("timeMin", "timeMax"))
        if end - start > timedelta(days=90):
            raise Refused(400, "timeRangeTooLong")
        answer = {}
        for item in query["items"]:
            calendar = self.calendars.get(item["id"])
            if reason := calendar.free_busy_error if calendar else "notFound":
                if reason != "omitted":
                    answer[item["id"]] = {"errors": [{"domain": "global", "reason": reason}], "busy": []}
                continue
            spans = [calendar.span(each) for each in calendar.standing if each.get("transparency") != "transparent"]
            clipped = [(max(first, start), min(last, end)) for first, last in spans if first < end and last > start]
            answer[item["id"]] = {"busy": [{"start": a.isoformat(), "end": b.isoformat()} for a, b in clipped]}
        return {"calendars": answer}

    def _list(self, calendar, query):
        if "syncToken" in query:
            assert not {"timeMin", "timeMax", "orderBy", "updatedMin"} & set(query)
            if int(query["syncToken"]) < self.oldest_sync_token:
                raise Refused(410, "fullSyncRequired")
            changed = [event for event in calendar.events.values() if event["sequence"] > int(query["syncToken"])]
            items = [self._shown(event) for event in changed]
        else:
            items = calendar.standing
            if "timeMin" in query:
                start, end = (datetime.fromisoformat(query[name]) for name in ("timeMin", "timeMax"))
                items = [event for event in items if calendar.span(event)[1] > start and calendar.span(event)[0] < end]
        return {"timeZone": calendar.zone, **self._page(items, query, nextSyncToken=str(next(self.serial)))}

    def _shown(self, event):
        return {"id": event["id"], "status": "cancelled"} if event["status"] == "cancelled" else event

    def _insert(self, calendar, body):
        assert re.fullmatch(r"[a-v0-9]{5,1024}", body["id"])
        assert not {"attendees", "iCalUID"} & set(body)
        if body["id"] in calendar.events:
            raise Refused(409, "duplicate")
        start, end = calendar.span(body)
        assert start.tzinfo
        assert start < end
        calendar.events[body["id"]] = self.edit({"status": "confirmed", **body})
        return calendar.events[body["id"]]

    def _event(self, calendar, event_id, request):
        event = calendar.events.get(event_id)
        if event is None:
            raise Refused(404, "notFound")
        if request.method == "DELETE":
            if event["status"] == "cancelled":
                raise Refused(410, "deleted")
            return self.delete(event)
        if request.method == "PATCH" and event["status"] != "cancelled":
            changes = request.json
            assert ("start" in changes) == ("end" in changes)
            for edge in {"start", "end"} & set(changes):
                changes[edge] = {key: value for key, value in {**event[edge], **changes[edge]}.items() if value}
                if {"date", "dateTime"} <= set(changes[edge]):
                    raise Refused(400, "invalid")
            self.edit(event, **changes)
        return self._shown(event)
