"""Balcão, and what a clinic would build instead: a LangGraph ReAct agent with PostgresSaver.

Both get the same model, prompt, clinic, scheduling functions and PostgreSQL.
"""

import datetime as dt
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import thread_time
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

from django.conf import settings
from django.db import connection
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.postgres import PostgresSaver
from psycopg.conninfo import make_conninfo
from pydantic import SecretStr

from agents.engine.turns import take_turn
from agents.models import Assistant
from agents.receptionist.prompt import standing_prompt
from agents.receptionist.tools import ListMyVisits
from channels_app.conversations import try_it
from channels_app.models import Chat, ContactAlias, Instance
from channels_app.tasks import send_next
from scheduling.availability.need import Need
from scheduling.backends import agenda_for
from scheduling.booking.appointments import book_appointment, move_appointment
from scheduling.booking.statuses import cancel_appointment
from scheduling.models import Appointment, Patient, Source
from tenants.clinics.hours import instant
from tenants.models import User
from tenants.scope import clinic_scope, current_clinic
from tenants.work.clinic_tasks import clinic_for_a_task


class Side:
    def __init__(self, busy: Any) -> None:
        self.busy, self.tool_seconds = busy, 0.0

    def list_appointments(self, patient: Patient, run: Any = ListMyVisits.run) -> list[dict[str, Any]]:
        started = thread_time()
        appointments = run(None, SimpleNamespace(chat=SimpleNamespace(contact=patient.contact)))
        self.tool_seconds += thread_time() - started
        return appointments

    @contextmanager
    def turn(self, patient: Patient, text: str) -> Iterator[Callable[[], object]]:
        """Yield the part of a turn that is timed."""
        raise NotImplementedError


class Balcao(Side):
    """Balcão on the provider that sends nothing, with no debounce or pacing."""

    @contextmanager
    def turn(self, patient: Patient, text: str) -> Iterator[Callable[[], object]]:
        ContactAlias.objects.get_or_create(contact=patient.contact, value=f"{patient.pk}@tryit")
        try_it.write(User(pk=patient.pk), text)
        chat = Chat.objects.get(contact=patient.contact)
        chat.update(due_at=chat.last_message_at, quiet_at=None)
        clinic: Any = clinic_for_a_task(chat.clinic_id)
        sends: list[tuple[int, ...]] = []
        with (
            clinic_scope(clinic),
            patch.object(ListMyVisits, "run", lambda *_: self.list_appointments(patient)),
            patch.object(send_next, "run", lambda *args: sends.append(args)),
        ):
            yield lambda: take_turn(chat.pk)  # up to the queued reply, which its thread would go on to send
        Instance.objects.update(next_send_at=None, recent_sends=[])
        send_next(*sends[-1])


class Baseline(Side):
    def __init__(self, busy: Any, saver: PostgresSaver) -> None:
        super().__init__(busy)
        model = ChatOpenAI(
            base_url=settings.OPENAI_BASE_URL, api_key=SecretStr("none"), model="stand-in", max_retries=0
        )
        prompt = standing_prompt(Assistant.current())
        self.agent: Any = create_agent(model, self._tools(), system_prompt=prompt, checkpointer=saver)

    @contextmanager
    def turn(self, patient: Patient, text: str) -> Iterator[Callable[[], object]]:
        self.patient, thread = patient, {"configurable": {"thread_id": str(patient.pk)}}
        yield lambda: self.agent.invoke({"messages": [{"role": "user", "content": text}]}, thread)

    def _tools(self) -> list[Callable[..., object]]:
        service, doctors, zone = self.busy.service, self.busy.professionals, current_clinic().zone

        def list_my_visits() -> list[dict[str, Any]]:
            """The upcoming visits of the patients on this phone."""
            with _own_connection():
                return self.list_appointments(self.patient)

        def find_times(date_from: dt.date, date_to: dt.date, time_from: dt.time = dt.time.min) -> list[str]:
            """Free times on these days."""
            with _own_connection():
                slots = agenda_for().find_times(Need.of(service, self.patient), date_from, date_to)
                starts = [slot.starts_at.astimezone(zone) for slot in slots]
            return [f"{start:%Y-%m-%d %H:%M}" for start in starts if start.time() >= time_from][:8]

        def book(date: dt.date, time: dt.time) -> int:
            """Book a visit, once the patient has agreed to it."""
            what: dict[str, Any] = {"patient": self.patient, "professional": doctors[0], "service": service}
            with _own_connection():
                return book_appointment(**what, starts_at=instant(date, time, zone), by=Source.ASSISTANT).pk

        def move(appointment_id: int, date: dt.date, time: dt.time) -> None:
            """Move a visit, once the patient has agreed to it."""
            appointment = Appointment.objects.get(pk=appointment_id, patient=self.patient)
            move_appointment(appointment, starts_at=instant(date, time, zone), by=Source.ASSISTANT)

        def cancel(appointment_id: int) -> None:
            """Cancel a visit, once the patient has agreed to it."""
            cancel_appointment(Appointment.objects.get(pk=appointment_id, patient=self.patient), by=Source.ASSISTANT)

        return [list_my_visits, find_times, book, move, cancel]


@contextmanager
def _own_connection() -> Iterator[None]:
    """LangGraph runs each tool on a new thread, which must give its connection back to the pool."""
    try:
        yield
    finally:
        connection.close()


@contextmanager
def both_sides(busy: Any) -> Iterator[dict[str, Side]]:
    if connection.vendor != "postgresql":
        raise SystemExit("The baseline needs PostgreSQL. Run this under bin/with-servers.")
    place = {name.lower(): connection.settings_dict[name] for name in ("USER", "PASSWORD", "HOST", "PORT")}
    with PostgresSaver.from_conn_string(make_conninfo(dbname=connection.settings_dict["NAME"], **place)) as saver:
        saver.setup()
        yield {"balcao": Balcao(busy), "baseline": Baseline(busy, saver)}
