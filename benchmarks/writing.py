"""What `bin/bench wide` times besides reading: a patient's messages, and a CRM's changes."""

from collections.abc import Callable, Iterator
from datetime import timedelta
from typing import Any

from django.test import Client, override_settings
from django.utils import timezone

from agents.models import Assistant, Question
from benchmarks.live.outside import OWN_ADDRESS, Number, Outside
from channels_app.models import AgentHook, Chat, ConnectionState, Gateway, Instance, Message, Status
from scheduling.models import Service
from tenants.scope import clinic_scope

Timings = Iterator[tuple[str, float]]
# Each is a conversation of its own. The first group is read with no model.
IN_BASIC_MODE = [
    ["quero marcar consulta na quinta de tarde", "1", "não"],
    ["o que eu tenho marcado?"],
    ["quanto custa um ultrassom de abdome?"],
    ["vocês têm estacionamento?"],
    ["I would like to book an appointment next Monday morning"],
    ["quiero una cita para el jueves por la tarde"],
]
WITH_A_MODEL = [["vocês atendem aos sábados?"], ["preciso de jejum para o ultrassom de abdome total pela Unimed?"]]


def connect(chat: Chat, outside: Outside) -> None:
    """Have the receptionist answer this chat at once, through the stand-ins and with no key of the clinic's own."""
    at_once = {"debounce_ms": 0, "adapts_debounce": False, "typing_simulation": False}
    connected = {"base_url": outside.url, "token": "token", "own_address": OWN_ADDRESS, "state": ConnectionState.OPEN}
    gateway = Gateway.objects.create(name="Stand-in", base_url=outside.url, api_key="key")
    chat.instance.update(gateway=gateway, **connected, **at_once)
    chat.update(address=f"{chat.contact.phone[1:]}@s.whatsapp.net")
    AgentHook.objects.create(instance=chat.instance, enabled=True, target=AgentHook.Target.BUILTIN)
    Assistant.objects.update(api_key="")


def converse(chat: Chat, outside: Outside, post: Callable[..., float], pause: Callable[[], None]) -> Timings:
    """From each message's webhook to its sent reply."""
    number, model = Number.of(chat.instance), {"OPENAI_BASE_URL": f"{outside.url}/v1", "OPENAI_API_KEY": "1"}
    none = dict.fromkeys(model, "")
    with clinic_scope(chat.clinic):  # the calls' alerts would be sent first
        Message.objects.filter(due_at__isnull=False).update(due_at=None, status=Status.CANCELLED)
    for mode, scripts, changed in [("basic mode", IN_BASIC_MODE, none), ("a model", WITH_A_MODEL, model)]:
        for script in scripts:
            pause()
            with clinic_scope(chat.clinic):
                Question.objects.filter(chat=chat).delete()
                chat.silences.all().delete()
            for text in script:
                with override_settings(**changed):
                    spent = post(number, "messages.upsert", outside.written(number, chat.address, text))
                with clinic_scope(chat.clinic):
                    assert chat.messages.latest("pk").status == Status.SENT, text
                    Instance.objects.update(next_send_at=None, recent_sends=[])
                yield f"chat, {mode}: {text}", spent


def book_move_and_cancel(client: Client, service: Service, serial: int, clock: Callable[[], float]) -> Timings:
    """A new patient's visit, through the API."""
    timings = []

    def send(label: str, method: str, path: str, body: dict[str, Any]) -> Any:
        started, response = clock(), getattr(client, method)(f"/v1/{path}", body, "application/json")
        timings.append((f"API: {label}", (clock() - started) * 1000))
        assert response.status_code < 300, response.content
        return response.json()

    day = timezone.localdate() + timedelta(days=3)
    free = client.get(f"/v1/availability?service={service.pk}&from={day}&to={day + timedelta(days=7)}")
    first, *_between, last = free.json()["results"]
    patient = send("add a patient", "post", "patients", {"name": "Clara Nunes", "phone": f"+55319{serial:08}"})
    what = {"patient": patient["id"], "service": service.pk}
    visit = send("book", "post", "appointments", what | {key: first[key] for key in ("professional", "starts_at")})
    path = f"appointments/{visit['id']}"
    send("move", "patch", path, {key: last[key] for key in ("professional", "starts_at")})
    send("cancel", "post", f"{path}/cancel", {})
    return iter(timings)
