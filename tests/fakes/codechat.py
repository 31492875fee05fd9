"""CodeChat 1.3.7, as strict as the real one about credentials, methods and bodies."""

import re
import secrets
import time
from collections import deque
from dataclasses import dataclass, field

from ulid import ULID

from tests.fakes.server import FakeServer, HangUp

GLOBAL_KEY = "global-key-for-tests"
FILE = b"the bytes of a received file"
OWNER = "5511955550100@s.whatsapp.net"


def error(status, *messages):
    return status, {"status": status, "error": "Error", "message": list(messages)}


@dataclass
class FakeInstance:
    name: str
    description: str | None = None
    token: str = field(default_factory=lambda: f"jwt.{secrets.token_hex(8)}")
    state: str = "close"
    webhook: dict | None = None

    def row(self):
        return {"id": 7, "name": self.name, "description": self.description, "Auth": {"token": self.token}}


@dataclass
class Sent:
    instance: str
    to: str
    text: str
    id: str
    at: float
    route: str
    body: dict


class FakeCodeChat(FakeServer):
    """`faults` scripts the next sends: an answer to give, "lose answer", "lose request" or a function to run."""

    def __init__(self):
        super().__init__()
        self.instances = {}
        self.sent = []
        self.activity = []
        self.history = []
        self.faults = deque()
        self.files = {}
        self.download_faults = deque()
        self.not_on_whatsapp = set()

    def add_instance(self, name, **values):
        self.instances[name] = FakeInstance(name, **values)
        return self.instances[name]

    def texts(self, to=None):
        return [message.text for message in self.sent if to in (None, message.to)]

    def handle(self, request):
        has_global_key = request.headers["apikey"] == GLOBAL_KEY
        if request.path in ("/instance/create", "/instance/fetchInstances"):
            return self._manage(request) if has_global_key else error(401, "Unauthorized")
        route, _, name = request.path[1:].rpartition("/")
        handler = self.ROUTES.get((request.method, route))
        if handler is None:
            return error(404, f"Cannot {request.method} {request.path}")
        instance = self.instances.get(name)
        if instance is None:
            return error(400, f'The "{name}" instance does not exist or is not connected')
        if not has_global_key and request.headers["Authorization"] != f"Bearer {instance.token}":
            return error(401, "Unauthorized")
        return handler(self, instance, request)

    def _manage(self, request):
        if (request.method, request.path) == ("POST", "/instance/create"):
            name = request.json["instanceName"]
            if name in self.instances:
                return error(403, f'This name "{name}" is already in use.')
            return 201, self.add_instance(name, description=request.json.get("description")).row()
        assert request.method == "GET"
        instance = self.instances.get(request.query["instanceName"])  # with no filter it would list every tenant
        return (200, [instance.row()]) if instance else error(400, "Instance not found")

    def _refresh_token(self, instance, request):
        assert request.json["oldToken"]
        instance.token = f"jwt.{secrets.token_hex(8)}"
        return 201, {"token": instance.token}

    def _connect(self, instance, request):
        if instance.state == "open":
            return error(400, "Instance already connected")
        instance.state = "connecting"
        return 200, {"count": 1, "code": "2@pairing-code", "base64": "data:image/png;base64,AAAA"}

    def _fetch(self, instance, request):
        connection = {"state": instance.state, "statusReason": 200}
        return 200, {**instance.row(), "ownerJid": OWNER, "Whatsapp": {"connection": connection}}

    def _set_webhook(self, instance, request):
        if "events" not in request.json or len(request.json["url"]) > 500:
            return error(400, {"property": "events", "message": "invalid"})
        instance.webhook = request.json
        return 201, request.json

    def _look_up(self, instance, request):
        found = []
        for number in request.json["numbers"]:
            if re.fullmatch(r"55[3-9]\d9[7-9]\d{7}", number):
                number = number[:4] + number[5:]
            elif re.fullmatch(r"(?!55)\d{13}", number):
                number = "undefined"
            jid = number if "@" in number else f"{number}@s.whatsapp.net"
            found.append({"exists": instance.state == "open" and jid not in self.not_on_whatsapp, "jid": jid})
        return 200, found

    def _presence(self, instance, request):
        assert request.json["presence"] == "composing"
        self.activity.append(("typing", request.json["number"]))
        return 200, {"message": "success"}

    def _send_text(self, instance, request):
        body = request.json
        return self._send(instance, request, body, (body.get("textMessage") or {}).get("text"))

    def _send_location(self, instance, request):
        place = request.json["locationMessage"]
        return self._send(instance, request, request.json, f"{place['latitude']},{place['longitude']}")

    def _send_contact(self, instance, request):
        cards = request.json["contactMessage"]
        assert all(card["wuid"].isdigit() and len(card["phoneNumber"]) >= 10 for card in cards)
        return self._send(instance, request, request.json, ", ".join(card["fullName"] for card in cards))

    def _send_reaction(self, instance, request):
        reaction = request.json["reactionMessage"]
        assert set(reaction["key"]) == {"id", "remoteJid", "fromMe"}
        if not re.search(r"[^\w\s]", reaction["reaction"]):
            return error(400, '"reaction" must be an emoji')
        body = {**reaction, "number": reaction["key"]["remoteJid"]}
        return self._send(instance, request, body, reaction["reaction"])

    def _send_file(self, instance, request):
        body = request.form
        name, _data = body["attachment"]
        assert re.fullmatch(r"[\w-]+\.\w+", name), "The gateway writes this name to its disk"
        assert "AudioFile" not in request.path or name.endswith(".aac"), "This route labels any file as AAC"
        assert "AudioFile" in request.path or body["mediatype"] in ("image", "document", "video", "audio", "sticker")
        return self._send(instance, request, body, body.get("caption", name))

    def _mark_read(self, instance, request):
        assert request.json["ids"] == request.json["messageId"] != []
        self.activity.append(("read", request.json["ids"]))
        return 200, {"message": "Read messages", "read": "success"}

    def _media(self, instance, request):
        assert request.query == {"binary": "true"}
        if "mediaKey" not in request.json["content"]:  # stricter than the gateway, which opens a few wrappers
            return error(400, "The message is not of the media type")
        if self.download_faults:
            return self.download_faults.popleft()
        return 200, self.files.get(request.json["keyId"], FILE)

    def _send(self, instance, request, body, text):
        number = body.get("number", "")
        if not re.fullmatch(r"\d[\d-]*@(s\.whatsapp\.net|lid|g\.us)", number) or not text:
            return error(400, {"property": "number", "message": "invalid"})
        if instance.state != "open" or number in self.not_on_whatsapp:
            return error(400, {"exists": False, "jid": number})
        fault = self.faults.popleft() if self.faults else None
        if fault == "lose request":
            raise HangUp
        if isinstance(fault, tuple):
            return fault
        message_id = body.get("options", {}).get("messageId") or str(ULID())
        sent = Sent(instance.name, number, text, message_id, time.time(), request.path.split("/")[2], body)
        row = {"keyId": sent.id, "keyFromMe": True, "keyRemoteJid": number, "content": {"text": text}}
        row.update(messageType="extendedTextMessage", messageTimestamp=int(sent.at))
        self.sent.append(sent)
        self.history.append(row)
        self.activity.append(("text", number))
        if fault == "lose answer":
            raise HangUp
        if callable(fault):
            fault(sent)
        return 201, row

    def _find_messages(self, instance, request):
        where, size, page = request.json.get("where", {}), request.json["offset"], request.json["page"]
        rows = [row for row in reversed(self.history) if where.items() <= row.items()]
        records = [
            {key: value for key, value in row.items() if key != "keyLid"} for row in rows[(page - 1) * size :][:size]
        ]
        found = {"total": len(rows), "pages": -(-len(rows) // size), "currentPage": page, "records": records}
        return 200, {"messages": found}

    ROUTES = {
        ("PUT", "instance/refreshToken"): _refresh_token,
        ("GET", "instance/connect"): _connect,
        ("GET", "instance/fetchInstance"): _fetch,
        ("PUT", "webhook/set"): _set_webhook,
        ("POST", "chat/whatsappNumbers"): _look_up,
        ("PATCH", "chat/updatePresence"): _presence,
        ("POST", "message/sendText"): _send_text,
        ("POST", "message/sendLocation"): _send_location,
        ("POST", "message/sendContact"): _send_contact,
        ("POST", "message/sendReaction"): _send_reaction,
        ("POST", "message/sendMediaFile"): _send_file,
        ("POST", "message/sendWhatsAppAudioFile"): _send_file,
        ("PATCH", "chat/readMessages"): _mark_read,
        ("POST", "chat/mediaData"): _media,
        ("POST", "chat/findMessages"): _find_messages,
    }


def upsert(instance_name, jid, text, *, quoting=None, at=None, **data):
    """The webhook body for a text message; `data` overrides its fields."""
    content = {"text": text, **({"contextInfo": {"stanzaId": quoting}} if quoting else {})}
    return {
        "event": "messages.upsert",
        "instance": {"id": 7, "name": instance_name, "ownerJid": OWNER},
        "data": {
            "keyId": f"3A{secrets.token_hex(9).upper()}",
            "keyFromMe": False,
            "keyLid" if jid.endswith("@lid") else "keyRemoteJid": jid,
            "messageType": "extendedTextMessage" if quoting else "conversation",
            "content": content,
            "messageTimestamp": int(at.timestamp() if at else time.time()),
            "isGroup": jid.endswith("@g.us"),
            "info": {"type": "notify"},
            **data,
        },
    }
