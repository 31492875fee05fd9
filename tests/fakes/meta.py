"""Meta's Cloud API (Graph v25.0): its token, its limits, its templates and its 24-hour window."""

import hashlib
import hmac
import re
import secrets
import time

from tests.fakes.carrier import Carrier, Sent

TOKEN, APP_SECRET = "meta-access-token", "meta-app-secret"
NUMBER_ID, ACCOUNT_ID = "200000000000001", "300000000000001"
DAY = 24 * 3600


def error(code, status=400):
    return status, {"error": {"code": code, "message": "To 5511955550101", "type": "OAuthException"}}


class FakeMeta(Carrier):
    def __init__(self):
        super().__init__()
        self.token, self.status = TOKEN, "CONNECTED"
        self.is_subscribed, self.subscription = False, None
        self.is_on_biz_app, self.syncs = False, []
        self.uploads = {}
        self.last_heard = {}
        # By name and language: the approved text, and how many quick replies it has.
        self.templates = {}
        # Listed as they are, after the approved ones.
        self.other_templates = []

    def hear(self, body):
        """A body is on its way to the webhook, which opens the window of whoever wrote in it."""
        for change in (change for entry in body["entry"] for change in entry["changes"]):
            for message in change["value"].get("messages", []):
                self.last_heard[message.get("from") or message["from_user_id"]] = int(message["timestamp"])

    def handle(self, request):
        if request.headers["Authorization"] != f"Bearer {self.token}":
            return error(190, 401)
        if request.path.startswith("/lookaside/"):
            return 200, self.file
        version, node, *edge = request.path[1:].split("/")
        assert version == "v25.0"
        match request.method, node.startswith("2"), edge:
            case "GET", True, []:
                field = request.query["fields"]
                known = {"status": self.status, "is_on_biz_app": self.is_on_biz_app}
                return 200, {field: {**known, "display_phone_number": "+55 11 95555-0100"}[field], "id": node}
            case "GET", False, []:
                return 200, {"url": f"{self.url}/lookaside/{node}", "mime_type": "x/y", "file_size": len(self.file)}
            case "GET", False, ["message_templates"]:
                return 200, self._template_page(int(request.query.get("after", 0)))
            case "POST", False, ["subscribed_apps"]:
                if request.raw and not self.is_subscribed:
                    return error(100)
                self.is_subscribed, self.subscription = True, request.json if request.raw else None
                return 200, {"success": True}
            case "POST", True, ["smb_app_data"]:
                assert request.json["messaging_product"] == "whatsapp"
                if not self.is_on_biz_app or request.json["sync_type"] in self.syncs:
                    return error(100)
                self.syncs.append(request.json["sync_type"])
                return 200, {"messaging_product": "whatsapp", "request_id": "1"}
            case "POST", True, ["media"]:
                assert request.form["messaging_product"] == "whatsapp"
                assert "/" in request.form["type"]
                self.uploads[media_id := str(5 * 10**14 + len(self.uploads))] = request.form["file"][1]
                return 200, {"id": media_id}
            case "POST", True, ["messages"]:
                return self._message(request.json)
        raise AssertionError(f"Unsupported {request.method} {request.path}")

    def _message(self, body):
        assert body["messaging_product"] == "whatsapp"
        if body.get("status") == "read":
            assert body["message_id"].startswith("wamid.")
            self.activity.append(("typing" if "typing_indicator" in body else "read", body["message_id"]))
            return 200, {"success": True}
        assert ("to" in body) != ("recipient" in body)
        to, kind = body.get("to") or body["recipient"], body["type"]
        assert re.fullmatch(r"\+\d+" if "to" in body else r"[A-Z]{2}\.\w+", to)
        to = to.removeprefix("+")
        if kind != "template" and time.time() - self.last_heard.get(to, 0) > DAY:
            return error(131047)
        text = getattr(self, f"_{kind}", self._file)(body[kind])
        if isinstance(text, tuple):
            return text
        body = {**body, "file": self.uploads.get(body[kind].get("id")) if kind != "contacts" else None}
        sent = Sent(to, text, f"wamid.{secrets.token_hex(12)}", kind, body)
        return self.carry(sent, (200, {"contacts": [{"input": to, "wa_id": to}], "messages": [{"id": sent.id}]}))

    def _text(self, text):
        assert 0 < len(text["body"]) <= 4096
        return text["body"]

    def _reaction(self, reaction):
        assert reaction["message_id"].startswith("wamid.")
        return reaction["emoji"] or "(removed)"

    def _location(self, place):
        return f"{place['latitude']},{place['longitude']}"

    def _contacts(self, cards):
        return ", ".join(card["name"]["formatted_name"] for card in cards)

    def _file(self, media):
        assert media["id"] in self.uploads
        return media.get("caption") or media.get("filename") or "(file)"

    def _interactive(self, interactive):
        options, is_list = options_of(interactive), interactive["type"] == "list"
        assert 0 < len(interactive["body"]["text"]) <= 1024
        assert 0 < len(options) == len({option["id"] for option in options}) <= (10 if is_list else 3)
        assert all(0 < len(option["title"]) <= (24 if is_list else 20) for option in options)
        assert all(len(option.get("description", "")) <= 72 for option in options)
        assert not is_list or 0 < len(interactive["action"]["button"]) <= 20
        return interactive["body"]["text"]

    def _template_page(self, place):
        """One template to a page, so that a client must follow the cursor."""
        approved = [
            {"name": name, "language": code, "status": "APPROVED", "components": [{"type": "BODY", "text": text}]}
            for (name, code), (text, _buttons) in self.templates.items()
        ]
        listed = [*approved, *self.other_templates]
        more = {"next": self.url} if place + 1 < len(listed) else {}
        return {"data": listed[place : place + 1], "paging": {"cursors": {"after": str(place + 1)}, **more}}

    def _template(self, template):
        approved = self.templates.get((template["name"], template["language"]["code"]))
        if approved is None:
            return error(132001, 404)
        text, buttons = approved
        given = [each for part in template["components"] if part["type"] == "body" for each in part["parameters"]]
        values = {each.get("parameter_name", str(place)): each["text"] for place, each in enumerate(given, 1)}
        replies = [part["index"] for part in template["components"] if part["type"] == "button"]
        if set(values) != set(re.findall(r"{{(\w+)}}", text)) or len(replies) > buttons:
            return error(132000)
        if not all(value and not re.search(r"[\n\t]| {5}", value) for value in values.values()):
            return error(132012)
        return re.sub(r"{{(\w+)}}", lambda match: values[match[1]], text)


def options_of(interactive):
    action = interactive["action"]
    if interactive["type"] == "list":
        return [row for section in action["sections"] for row in section["rows"]]
    return [button["reply"] for button in action["buttons"]]


def change(field="messages", number_id=NUMBER_ID, **value):
    metadata = {"display_phone_number": "5511955550100", "phone_number_id": number_id}
    return {"field": field, "value": {"messaging_product": "whatsapp", "metadata": metadata, **value}}


def envelope(*changes):
    return {"object": "whatsapp_business_account", "entry": [{"id": ACCOUNT_ID, "changes": [each]} for each in changes]}


def message(digits, kind, content, **more):
    stamp = {"id": f"wamid.{secrets.token_hex(12)}", "timestamp": str(int(time.time()))}
    return {**stamp, "from": digits, "type": kind, kind: content, **more}


def signature(raw, secret=APP_SECRET):
    return {"X-Hub-Signature-256": "sha256=" + hmac.new(secret.encode(), raw, hashlib.sha256).hexdigest()}
