"""Real turns with a scripted model, keeping each request that it is sent."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from itertools import count
from typing import Any, NamedTuple
from unittest.mock import patch

from django.utils import timezone

from agents.engine.turns import take_turn
from agents.llm.answers import Answer, Call
from agents.llm.client import Session
from agents.voice import lookups
from agents.voice.assistant import build_assistant
from agents.voice.models import PhoneCall
from benchmarks.stand_in import call
from channels_app.conversations import try_it
from channels_app.models import Chat, Instance, Message, Status
from channels_app.tasks import send_next
from scheduling.models import HealthPlan, Service
from tenants.models import User

_users = count(1)


class Sent(NamedTuple):
    messages: list[dict[str, Any]]
    tools: list[dict[str, Any]]


class Model:
    def __init__(self) -> None:
        self.script: list[Any] = []
        self.requests: list[Sent] = []

    def ask(self, messages: list[dict[str, Any]], tools: list[dict[str, Any]]) -> Answer:
        self.requests.append(Sent(list(messages), tools))
        line = self.script.pop(0)
        if isinstance(line, str):
            return Answer(text=line, calls=[], message={"role": "assistant", "content": line})
        calls = [Call(id=each["id"], **each["function"]) for each in line["tool_calls"]]
        return Answer(text="", calls=calls, message={"role": "assistant", **line})

    def new_chat(self) -> "Patient":
        return Patient(self, User(pk=next(_users)))


class Patient(NamedTuple):
    model: Model
    user: User

    def say(self, text: str, *script: Any) -> list[Sent]:
        self.model.script, self.model.requests = list(script), []
        try_it.write(self.user, text)
        chat: Any = try_it.chat_of(self.user)
        Chat.objects.filter(pk=chat.pk).update(due_at=timezone.now(), quiet_at=None)
        take_turn(chat.pk)
        Message.objects.filter(chat=chat, status=Status.QUEUED).update(status=Status.SENT, sent_at=timezone.now())
        return self.model.requests

    def last_reply(self) -> Message:
        return Message.objects.filter(chat=try_it.chat_of(self.user)).latest("pk")


@contextmanager
def scripted_model() -> Iterator[Model]:
    model = Model()
    with patch.object(Session, "ask", model.ask), patch.object(send_next, "run", lambda *args: None):
        yield model


def typical_conversation(patient: Patient) -> list[Sent]:
    """Nine messages: questions, a booking, and more questions, of which one takes a second round."""
    today = timezone.localdate()
    day = str(today + timedelta(days=14 - today.weekday()))
    scan, plan = Service.objects.get(name="Ultrassom de abdome total"), HealthPlan.objects.get(name="Unimed")
    wanted = {"service_id": scan.pk, "health_plan_id": plan.pk}
    turns: list[tuple[Any, ...]] = [
        ("Bom dia! Vocês fazem ultrassom? Aceitam Unimed?", "Bom dia! Fazemos, sim. Qual ultrassom você precisa?"),
        ("abdome total, quanto fica no particular?", "No particular sai por R$ 220,00, e atendemos Unimed nele."),
        ("vou pela Unimed. tem com a Dra. Helena daqui a duas semanas?", call("find_times", **wanted, date_from=day)),
        ("segunda às 8h", call("propose_booking", **wanted, date=day, time="08:00", patient_name="Marina Souza")),
        ("precisa de autorização do convênio? e tem estacionamento?", "Não precisa. No Centro há um conveniado."),
        ("pode marcar então, por favor", call("accept_proposal")),
        ("e ressonância do joelho e tomografia de crânio, o Bradesco cobre? é pro meu pai", "Cobre os dois."),
        ("ele tem marcapasso e é cadeirante", call("look_up", query="marca-passo tomografia"), "Só a tomografia."),
        ("em quantos dias sai o resultado? posso ver pela internet?", "Em três dias úteis, e pode ver no portal."),
    ]
    return [request for text, *script in turns for request in patient.say(text, *script)]


def on_the_phone() -> Sent:
    """The phone assistant's request after three look-ups, with the words said between them."""
    model = build_assistant(Instance(pk=1, provider="vapi"))["model"]
    messages = list(model["messages"])
    for query in ("ultrassom de abdome total Unimed", "estacionamento no Centro", "prazo do laudo de tomografia"):
        asked = call("look_up", query=query)
        result = {"role": "tool", "content": json.dumps(lookups.look_up(PhoneCall(), query).result, ensure_ascii=False)}
        messages += [{"role": "user", "content": f"Eu queria saber sobre {query}, por favor."}, asked, result]
    return Sent(messages, model["tools"])
