"""A clinic to test with, and the people and programs around it."""

import json
from dataclasses import dataclass
from datetime import time
from pathlib import Path

from django.db import connections
from django.test import Client

from channels_app.instances.connection import connect
from channels_app.instances.hooks import turn_on_receptionist
from channels_app.instances.records import save_instance
from channels_app.models import Chat, Instance
from scheduling.booking.appointments import book_appointment
from scheduling.catalog.policy import save_policy
from scheduling.catalog.records import save_professional, save_service
from scheduling.models import Patient, Policy, Professional, Service, Source, WorkingHours
from scheduling.patients.records import save_patient
from tenants.api.fields import assign
from tenants.clinics.records import create_clinic, set_opening_hours
from tenants.models import Clinic, OpeningHours, User
from tenants.scope import clinic_scope
from tests.clock import outside_any_scope
from tests.fakes.codechat import GLOBAL_KEY, upsert
from tests.helpers import times_in

PAYLOADS = Path(__file__).parent / "payloads"
MARINA = "5511955550101@s.whatsapp.net"
STRANGER = "5511955550177@s.whatsapp.net"


class Browser(Client):
    def request(self, **request):
        return outside_any_scope(super().request, **request)


class Api:
    """A CRM with a clinic's key."""

    def __init__(self, key):
        self.client = Browser(headers={"Authorization": f"Bearer {key}"})

    def get(self, path, **query):
        return self.client.get(f"/v1/{path}", query)

    def send(self, method, path, body=None, **headers):
        data = "" if body is None else json.dumps(body, default=lambda moment: moment.isoformat())
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        return self.client.generic(method, f"/v1/{path}", data, "application/json", headers=headers)

    def post(self, path, body=None, **headers):
        return self.send("POST", path, body, **headers)

    def put(self, path, body):
        return self.send("PUT", path, body)

    def patch(self, path, body):
        return self.send("PATCH", path, body)

    def delete(self, path):
        return self.send("DELETE", path)


@dataclass
class ExampleClinic:
    """One doctor, 09:00-12:00 and 14:00-18:00 on weekdays; one 30-minute service; one patient, Marina."""

    clinic: Clinic
    owner: User
    password: str
    api: Api
    service: Service
    doctor: Professional
    marina: Patient

    def book(self, starts_at, patient=None, by=Source.STAFF, **options):
        usual = {"professional": self.doctor, "service": self.service}
        with clinic_scope(self.clinic):
            return book_appointment(patient=patient or self.marina, starts_at=starts_at, by=by, **{**usual, **options})


def set_policy(**values):
    return save_policy(assign(Policy.objects.first() or Policy(), values))


def weekday_hours(**extras):
    shifts = [(time(9), time(12)), (time(14), time(18))]
    return [WorkingHours(weekday=day, start=start, end=end, **extras) for day in range(5) for start, end in shifts]


def make_clinic(name, *, timezone="America/Sao_Paulo", language="pt-BR"):
    made = create_clinic(name, timezone=timezone, language=language)
    with clinic_scope(made.clinic):
        set_opening_hours([OpeningHours(weekday=day, start=time(8), end=time(18)) for day in range(5)])
        service = save_service(Service(name="Consulta", duration_minutes=30))
        doctor = save_professional(Professional(name="Dra. Helena"), services=[service])
        WorkingHours.objects.bulk_create(weekday_hours(professional=doctor))  # `set_hours` would slow every test
        marina = save_patient(Patient(name="Marina Teles"), phone="+5511955550101")
    owner = User.objects.get(username=made.username)
    return ExampleClinic(made.clinic, owner, made.password, Api(made.api_key), service, doctor, marina)


class WhatsApp:
    """A connected number with the receptionist on, seen from the phones that write to it."""

    def __init__(self, clinic, gateway, clock, name, api=None):
        self.gateway, self.clock, self.api = gateway, clock, api
        gateway.add_instance(name, state="open")
        with clinic_scope(clinic):
            self.instance = save_instance(Instance(name=name, base_url=gateway.url, api_key=GLOBAL_KEY))
            turn_on_receptionist(self.instance)
            connect(self.instance)

    @property
    def path(self):
        return f"instances/inst_{self.instance.pk}"

    def _configure(self, what, values):
        response = self.api.put(f"{self.path}/{what}", values)
        assert response.status_code == 200, response.json()
        return response.json()

    def set_hook(self, **values):
        return self._configure("agent-hook", values)

    def set_settings(self, **values):
        return self._configure("settings", values)

    def set_rule(self, enabled, jid=MARINA):
        return self._configure(f"chats/{jid}/agent", {"enabled": enabled})

    def api_send(self, text=None, *, to=MARINA, query="", **body):
        body = {"to": to, "type": "text", "text": text, **body}
        return self.api.post(f"{self.path}/messages{query}", body)

    def calls(self):
        """The call log, oldest first."""
        return self.api.get(f"{self.path}/agent-hook/calls").json()["calls"][::-1]

    def post(self, body):
        return Browser().post(self.instance.webhook_url, body, "application/json", headers={"Host": "127.0.0.1"})

    def post_from_thread(self, body):
        """For a fake server's thread, which must not keep a database connection."""
        try:
            assert self.post(body).status_code == 200
        finally:
            connections.close_all()

    def post_file(self, name):
        return self.post((PAYLOADS / "codechat" / name).read_text())

    def body(self, text, *, by=MARINA, **data):
        return upsert(self.instance.name, by, text, **data)

    def write(self, text, **data):
        """Deliver a patient's message, with no time passing. Return its id."""
        body = self.body(text, **data)
        assert self.post(body).status_code == 200
        return body["data"]["keyId"]

    def staff_write(self, text, *, to=MARINA):
        return self.write(text, by=to, keyFromMe=True)

    def say(self, text, **data):
        """Write, wait, and return all that the clinic sent meanwhile."""
        before = len(self.gateway.sent)
        self.write(text, **data)
        self.clock.run()
        return "\n".join(self.gateway.texts()[before:])

    @property
    def sent(self):
        return self.gateway.texts()

    def chat(self, address=MARINA):
        return Chat.objects.get(instance=self.instance, address=address)

    def react(self, emoji, to):
        """React to a message that the clinic sent, wait, and return all that it sent meanwhile."""
        content = {"key": {"remoteJid": MARINA, "fromMe": True, "id": to.id}, "text": emoji}
        return self.say("", messageType="reactionMessage", content=content)

    def choose(self, words, **data):
        """Answer with the number of the option that has these words, in the last list that this phone got."""
        texts = [sent.text for sent in self.gateway.sent if sent.to == data.get("by", MARINA) and "\n1. " in sent.text]
        lines = [*times_in(texts[-1]), *texts[-1].splitlines()]
        line = next((line for line in lines if line[:1].isdigit() and words in line), None)
        assert line, texts[-1]
        return self.say(line.partition(".")[0], **data)

    def heard_by(self, address):
        return [sent.text for sent in self.gateway.sent if sent.to == address]
