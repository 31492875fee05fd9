"""Evolution API 2.3.7, as strict as the real one about credentials, methods and bodies."""

import base64
import re
import secrets
import time
from dataclasses import dataclass

from tests.fakes.carrier import Carrier, Sent

GLOBAL_KEY = "evolution-global-key"
OWNER = "5511955550100@s.whatsapp.net"
KNOWN_EVENTS = {
    *("MESSAGES_UPSERT", "SEND_MESSAGE", "MESSAGES_UPDATE", "MESSAGES_EDITED", "MESSAGES_DELETE", "MESSAGES_SET"),
    *("CONNECTION_UPDATE", "QRCODE_UPDATED", "CALL"),
}
LISTED = ("key", "pushName", "messageType", "message", "messageTimestamp", "contextInfo")


def error(status, *messages):
    return status, {"status": status, "error": "Error", "response": {"message": list(messages)}}


@dataclass
class FakeInstance:
    name: str
    token: str
    state: str = "close"
    webhook: dict | None = None


class FakeEvolution(Carrier):
    def __init__(self):
        super().__init__()
        self.instances = {}
        self.not_on_whatsapp = set()
        self.stored = []
        self.stores_messages = True

    def add_instance(self, name, token=None, **values):
        self.instances[name] = FakeInstance(name, token or secrets.token_hex(8), **values)
        return self.instances[name]

    def handle(self, request):
        key = request.headers["apikey"]
        if (request.method, request.path) == ("POST", "/instance/create"):
            return self._create(request.json) if key == GLOBAL_KEY else error(401, "Unauthorized")
        route, _, name = request.path[1:].rpartition("/")
        handler, instance = self.ROUTES.get((request.method, route)), self.instances.get(name)
        assert handler, f"Cannot {request.method} {request.path}"
        if instance is None:
            return error(404, f'The "{name}" instance does not exist')
        if key not in (GLOBAL_KEY, instance.token):
            return error(401, "Unauthorized")
        return handler(self, instance, request.json if request.raw else None)

    def _create(self, body):
        assert body["integration"] == "WHATSAPP-BAILEYS"
        if body["instanceName"] in self.instances:
            return error(403, "This name is already in use.")
        instance = self.add_instance(body["instanceName"], body.get("token"))
        return 201, {"instance": {"instanceName": instance.name, "status": "close"}, "hash": instance.token}

    def _state(self, instance, body):
        return 200, {"instance": {"instanceName": instance.name, "state": instance.state}}

    def _connect(self, instance, body):
        if instance.state == "open":
            return self._state(instance, body)
        instance.state = "connecting"
        return 200, {"count": 1, "code": "2@pairing-code", "base64": "data:image/png;base64,AAAA", "pairingCode": None}

    def _set_webhook(self, instance, body):
        webhook = instance.webhook = body["webhook"]
        assert webhook["enabled"] is True
        assert webhook["byEvents"] is False
        assert webhook["base64"] is False
        assert set() < set(webhook["events"]) <= KNOWN_EVENTS  # an empty list would mean all
        return 201, webhook

    def _look_up(self, instance, body):
        digits = [re.sub(r"^(55[3-9]\d)9([7-9]\d{7})$", r"\1\2", number) for number in body["numbers"]]
        jids = [f"{number}@s.whatsapp.net" for number in digits]
        return 200, [{"exists": jid not in self.not_on_whatsapp, "jid": jid} for jid in jids]

    def receive(self, instance_name, data):
        """Store a message, and return its webhook, in which the phone has overwritten the LID."""
        self.stored.append(data)
        key = {**data["key"], "remoteJid": data["key"].get("remoteJidAlt") or data["key"]["remoteJid"]}
        return event(instance_name, "messages.upsert", {**data, "key": key})

    def _find_messages(self, instance, body):
        """`offset` is the size of a page. Rows come newest first, and none says that the API sent it."""
        assert set(body) <= {"where", "offset", "page"}
        key, size, page = body.get("where", {}).get("key", {}), body.get("offset", 50), body.get("page", 1)
        assert set(body.get("where", {})) <= {"key"}
        found = [data for data in self.stored if self.stores_messages and key.items() <= data["key"].items()]
        found = sorted(found, key=lambda data: data["messageTimestamp"])[::-1]
        records = [{name: data.get(name) for name in LISTED} for data in found[size * (page - 1) :][:size]]
        pages = {"total": len(found), "pages": -(-len(found) // size), "currentPage": page}
        return 200, {"messages": {**pages, "records": records}}

    def _presence(self, instance, body):
        assert (body["presence"], type(body["delay"])) == ("composing", int)
        self.activity.append(("typing", body["number"]))
        return 201, {"presence": "composing"}

    def _mark_read(self, instance, body):
        assert all(set(key) == {"id", "remoteJid", "fromMe"} for key in body["readMessages"])
        self.activity.append(("read", [key["id"] for key in body["readMessages"]]))
        return 201, {"read": "success"}

    def _download(self, instance, body):
        if not (
            body["message"]["key"]["id"] and any("mediaKey" in part for part in body["message"]["message"].values())
        ):
            return error(400, "The message is not of the media type")
        return 201, {"base64": base64.b64encode(self.file).decode(), "mimetype": "application/octet-stream"}

    def _send_text(self, instance, body):
        assert body["linkPreview"] is False, "The gateway would open the text's links"
        return self._send(instance, "sendText", body, body["number"], body["text"])

    def _send_media(self, instance, body):
        assert body["mediatype"] in ("image", "document", "video", "audio")
        assert body["mimetype"]
        body = {**body, "file": base64.b64decode(body["media"], validate=True)}
        return self._send(instance, "sendMedia", body, body["number"], body["caption"] or body["fileName"])

    def _send_reaction(self, instance, body):
        assert set(body["key"]) == {"id", "remoteJid", "fromMe"}
        return self._send(instance, "sendReaction", body, body["key"]["remoteJid"], body["reaction"] or "(removed)")

    def _send(self, instance, route, body, jid, text):
        assert re.fullmatch(r"\d[\d-]*@(s\.whatsapp\.net|lid|g\.us)", jid)
        assert text
        if instance.state != "open":
            return error(500, "Error: Connection Closed")
        if jid in self.not_on_whatsapp:
            return error(400, {"exists": False, "jid": jid, "number": jid})
        sent = Sent(jid, text, f"3EB0{secrets.token_hex(9).upper()}", route, body)
        data = row(jid, text, id=sent.id, from_me=True, **_content_of(route, body))
        try:
            return self.carry(sent, (201, data))
        finally:
            if sent in self.sent:
                self.stored.append(data)

    ROUTES = {
        ("GET", "instance/connect"): _connect,
        ("GET", "instance/connectionState"): _state,
        ("POST", "webhook/set"): _set_webhook,
        ("POST", "chat/whatsappNumbers"): _look_up,
        ("POST", "chat/findMessages"): _find_messages,
        ("POST", "chat/sendPresence"): _presence,
        ("POST", "chat/markMessageAsRead"): _mark_read,
        ("POST", "chat/getBase64FromMediaMessage"): _download,
        ("POST", "message/sendText"): _send_text,
        ("POST", "message/sendMedia"): _send_media,
        ("POST", "message/sendReaction"): _send_reaction,
    }


def _content_of(route, body):
    if route == "sendText":
        return {}
    if route == "sendReaction":
        kind, content = "reactionMessage", {"key": body["key"], "text": body["reaction"]}
    else:
        kind, content = f"{body['mediatype']}Message", {"caption": body["caption"], "mediaKey": {"0": 1}}
    return {"messageType": kind, "message": {kind: content}}


def row(jid, text, *, id=None, from_me=False, **data):
    return {
        "key": {"remoteJid": jid, "fromMe": from_me, "id": id or f"3A{secrets.token_hex(9).upper()}"},
        "message": {"conversation": text},
        "messageType": "conversation",
        "messageTimestamp": int(time.time()),
        **data,
    }


def event(instance_name, name, data):
    return {"event": name, "instance": instance_name, "data": data, "sender": OWNER, "apikey": "fake-instance-token"}
