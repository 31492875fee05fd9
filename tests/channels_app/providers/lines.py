"""A clinic's number on each provider, seen from the phones that write to it. All four answer to the same calls."""

import json
import time
from urllib.parse import urlsplit

import pytest
from django.db import connections

from channels_app.models import Chat, Instance, Template
from tenants.models import Clinic
from tests.fakes import codechat, evolution, meta, wts
from tests.world import PAYLOADS, Browser

NAME = "clinica-aurora"
MARINA = "5511955550101"
OWNER = "5511955550900"


def jid(digits):
    return f"{digits}@s.whatsapp.net"


class Line:
    """A number that was added by the API and connected, with the receptionist on."""

    path_of_api = ""
    settings = {}

    def __init__(self, fake, api, clock, *, name=NAME, connects=True, **settings):
        self.fake, self.api, self.clock, self.name = fake, api, clock, name
        body = {"name": name, "provider": self.key, "base_url": fake.url + self.path_of_api, "api_key": self.api_key}
        made = api.post("instances", {**body, **self.settings, **settings})
        assert made.status_code == 201, made.json()
        self.made = made.json()
        self.path = f"instances/{self.made['id']}"
        if hasattr(fake, "add_instance"):
            fake.add_instance(name, state="open")
        if connects:
            assert api.post(f"{self.path}/connect").json()["state"] == "open"
        api.put(f"{self.path}/agent-hook", {"enabled": True, "target": "builtin"})

    @property
    def instance(self):
        return Instance.objects.get(pk=self.made["id"].removeprefix("inst_"))

    def proof(self, raw):
        return self.made["webhook_headers"]

    def post(self, body, headers=None):
        raw = body if isinstance(body, bytes) else json.dumps(body).encode()
        headers = self.proof(raw) if headers is None else headers
        return Browser().post(urlsplit(self.made["webhook_url"]).path, raw, "application/json", headers=headers)

    def deliver(self, body):
        assert self.post(body).status_code == 200

    def deliver_from_thread(self, body):
        try:
            self.deliver(body)
        finally:
            connections.close_all()

    def sample(self, name):
        return json.loads((PAYLOADS / self.key / f"{name}.json").read_text())

    def deliver_file(self, name):
        self.deliver(self.sample(name))

    def voice(self):
        return self.sample("voice")

    def serve(self, data):
        self.fake.file = data

    def hear(self, body):
        """Deliver, wait, and return all that the clinic sent meanwhile."""
        before = len(self.sent)
        self.deliver(body)
        self.clock.run()
        return "\n".join(self.fake.texts()[before:])

    def say(self, text, by=MARINA):
        return self.hear(self.text(text, by))

    def api_send(self, **body):
        response = self.api.post(f"{self.path}/messages", {"to": MARINA, "type": "text", **body})
        self.clock.run()
        return response

    @property
    def sent(self):
        return self.fake.sent

    def chat(self, digits=MARINA):
        return Chat.objects.get(instance=self.instance, contact__phone=f"+{digits}")

    def approve_reminders(self):
        """Whatever the provider needs for a reminder to go."""

    def file_in(self, sent):
        return sent.body["file"]


class Linked(Line):
    def go_down(self):
        self.fake.instances[self.name].state = "close"

    def come_back(self):
        self.fake.instances[self.name].state = "open"


class CodeChatLine(Linked):
    key, api_key, Fake = "codechat", codechat.GLOBAL_KEY, codechat.FakeCodeChat

    def text(self, text, by=MARINA, **data):
        return codechat.upsert(self.name, jid(by), text, **data)

    def typed(self, kind, body):
        return self.text("", messageType=kind, content=body)

    def image(self, caption):
        return self.text("", messageType="imageMessage", content={"caption": caption, "mediaKey": "AQID"})

    def odd(self):
        return self.text("", messageType="pollCreationMessageV3", content={"name": "?"})

    def staff_text(self, text, to=MARINA):
        return self.text(text, to, keyFromMe=True)

    def echo(self, sent):
        return self.text(sent.text, keyFromMe=True, keyId=sent.id)

    def status(self, sent, status):
        name = {"delivered": "DELIVERY_ACK", "read": "READ", "failed": "ERROR"}[status]
        return {"event": "messages.update", "instance": {"name": self.name}, "data": {"id": sent.id, "status": name}}

    def call(self, status, call_id="CALL1"):
        return {"event": "call.upsert", "data": {"id": call_id, "from": jid(MARINA), "status": status}}

    def serve(self, data):
        self.fake.files[self.voice()["data"]["keyId"]] = data

    def file_in(self, sent):
        return sent.body["attachment"][1]


class EvolutionLine(Linked):
    key, api_key, Fake = "evolution", evolution.GLOBAL_KEY, evolution.FakeEvolution

    def text(self, text, by=MARINA, **data):
        return evolution.event(self.name, "messages.upsert", evolution.row(jid(by), text, **data))

    def typed(self, kind, body):
        return self.text("", messageType=kind, message={kind: body})

    def image(self, caption):
        content = {"imageMessage": {"caption": caption, "mediaKey": {"0": 1}}}
        return self.text("", messageType="imageMessage", message=content)

    def odd(self):
        return self.text("", messageType="pollCreationMessageV3", message={"pollCreationMessageV3": {"name": "?"}})

    def staff_text(self, text, to=MARINA):
        return self.text(text, to, from_me=True)

    def echo(self, sent):
        return {**self.text(sent.text, from_me=True, id=sent.id), "event": "send.message"}

    def status(self, sent, status):
        name = {"delivered": "DELIVERY_ACK", "read": "READ", "failed": "ERROR"}[status]
        return evolution.event(self.name, "messages.update", {"keyId": sent.id, "status": name, "messageId": "row-1"})

    def call(self, status, call_id="CALL1"):
        return evolution.event(self.name, "call", {"id": call_id, "from": jid(MARINA), "status": status})


class Hosted(Line):
    def go_down(self):
        self.fake.token = "another"

    def come_back(self):
        self.fake.token = self.api_key
        self.api.post(f"{self.path}/connect")


class MetaLine(Hosted):
    key, api_key, Fake = "meta", meta.TOKEN, meta.FakeMeta
    path_of_api = "/v25.0"
    settings = {"phone_number_id": meta.NUMBER_ID, "app_secret": meta.APP_SECRET}

    def proof(self, raw):
        return meta.signature(raw)

    def deliver(self, body):
        self.fake.hear(body)
        super().deliver(body)

    def message(self, kind, content, by=MARINA, **more):
        return meta.envelope(meta.change(messages=[meta.message(by, kind, content, **more)]))

    def text(self, text, by=MARINA):
        return self.message("text", {"body": text}, by)

    def image(self, caption):
        return self.message("image", {"id": "400000000000006", "caption": caption})

    def odd(self):
        return self.message("order", {"catalog_id": "1"})

    def staff_text(self, text, to=MARINA):
        echo = meta.message("5511955550100", "text", {"body": text}, to=to)
        return meta.envelope(meta.change("smb_message_echoes", message_echoes=[echo]))

    def echo(self, sent):
        return self.status(sent, "sent")

    def status(self, sent, status, **more):
        report = {"id": sent.id, "status": status, "biz_opaque_callback_data": sent.body["biz_opaque_callback_data"]}
        return meta.envelope(meta.change(statuses=[{**report, **more}]))

    def call(self, status, call_id="wacid.1"):
        call = {"id": call_id, "from": MARINA, "direction": "USER_INITIATED", "timestamp": str(int(time.time()))}
        call.update(event="connect" if status == "offer" else "terminate", duration=30 * (status == "accept"))
        return meta.envelope(meta.change("calls", calls=[call]))

    def approve(self, purpose, text, *facts, buttons=0, language="pt_BR"):
        self.fake.templates[purpose, language] = (text, buttons)
        values = {"name": purpose, "language": language, "parameters": [["", fact] for fact in facts]}
        Template.objects.create(instance=self.instance, purpose=purpose, buttons=buttons, **values)

    def approve_reminders(self):
        self.approve("first_reminder", "Olá, {{1}}! Lembrete: {{2}}, {{3}}.", "name", "clinic", "when", buttons=3)


class WtsLine(Hosted):
    key, api_key, Fake = "wts", wts.TOKEN, wts.FakeWts

    def text(self, text, by=MARINA, **content):
        return self.fake.event(by, text, **content)

    def image(self, caption):
        return self.text(caption, type="IMAGE", details={"file": {"publicUrl": f"{self.fake.url}/cdn/1.jpg"}})

    def voice(self):
        return self.text(None, type="AUDIO", details={"file": {"publicUrl": f"{self.fake.url}/cdn/1.ogg"}})

    def odd(self):
        return self.text(None, type="LIST")

    def staff_text(self, text):
        return self.text(text, event_type="MESSAGE_SENT", userId="7", origin="DEFAULT")

    def echo(self, sent):
        return self.text(sent.text, event_type="MESSAGE_SENT", id=sent.id)

    def status(self, sent, status):
        return self.text(sent.text, event_type="MESSAGE_UPDATED", id=sent.id, status=status.upper())

    def file_in(self, sent):
        return b"".join(Browser().get(urlsplit(sent.body["fileUrl"]).path).streaming_content)


LINES = {line.key: line for line in (CodeChatLine, EvolutionLine, MetaLine, WtsLine)}


def on(*keys):
    return pytest.mark.parametrize("line", keys, indirect=True)


def set_clinic(aurora, **values):
    Clinic.objects.filter(pk=aurora.clinic.pk).update(**values)
    aurora.clinic.refresh_from_db()
