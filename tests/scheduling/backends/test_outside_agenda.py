"""Against the example server's own logic, behind a stand-in that checks each signature and can fail on cue."""

import importlib
import os
import re
import socket
import subprocess
import sys
from datetime import timedelta
from time import sleep

import pytest

from examples import agenda as example
from scheduling.backends.remote import RemoteAgenda
from scheduling.backends.systems import base
from scheduling.models import (
    Appointment,
    Connector,
    Patient,
    RemoteWrite,
)
from tenants.attention import open_items
from tests.clinic_day.people import (
    BRUNA,
    free,
    post_appointment,
)
from tests.clock import march
from tests.dashboard.staff import Staff, words
from tests.fakes.model import call, calls
from tests.fakes.receiver import SECRET, FakeReceiver
from tests.fakes.server import HangUp
from tests.helpers import attention, booked, count_queries, error_of, message_of, times_in
from tests.running import ROOT, free_port, wait_for
from tests.world import set_policy


class FakeAgenda(FakeReceiver):
    def __init__(self):
        super().__init__(otherwise=self.answer)
        self.system = importlib.reload(example)
        self.faults = {}

    def answer(self, body):
        call_id, action = self.requests[-1].headers["X-LiteZap-Event-Id"], body["action"]
        answer = self.system.answered[call_id] = self.system.answered.get(call_id) or self.system.ACTIONS[action](body)
        return self.faults.pop(action)() if action in self.faults else answer

    @property
    def starts(self):
        return [appointment[1] for appointment in self.system.appointments.values() if appointment]


@pytest.fixture
def outside(aurora):
    with FakeAgenda() as fake:
        page = Staff(aurora.owner).submit("scheduling/connector/", enabled="on", url=fake.url)
        fake.secret = re.search(r"whsec_[\w-]+", page.text)[0]
        yield fake


def hang_up():
    raise HangUp


def test_a_patient_books_moves_and_cancels_there_and_is_reminded_from_here(outside, whatsapp, clock):
    whatsapp.say("oi", by=BRUNA)
    assert "1. Terça-feira, 10 de março, às 13h" in times_in(whatsapp.say("1", by=BRUNA))
    whatsapp.choose("12 de março, às 9h", by=BRUNA)
    whatsapp.say("Bruna Reis", by=BRUNA)
    assert "está marcado" in whatsapp.say("sim", by=BRUNA)
    assert outside.starts == booked() == [march(12, 9)]
    assert [body["action"] for body in outside.bodies].count("book") == 1
    assert (Patient.objects.filter(name="Bruna Reis").count(), RemoteWrite.objects.count()) == (1, 0)

    clock.jump_to(march(11, 9))
    assert "Lembrete" in whatsapp.sent[-1]
    for text in ("2", "1", "sim"):
        whatsapp.say(text, by=BRUNA)
    assert outside.starts == booked() == [march(11, 12)]
    for text in ("cancelar", "sim"):
        whatsapp.say(text, by=BRUNA)
    assert (outside.starts, booked(), attention()) == ([], [], [])


def test_the_api_and_the_admin_go_through_it_too(aurora, outside):
    owner = Staff(aurora.owner)
    owner.save("scheduling/appointment/add/", patient=aurora.marina.pk, starts_at="2026-03-12T13:00")
    assert free(aurora, 12) == ["09:00", "10:00", "11:00", "12:00", "14:00", "15:00", "16:00"]
    assert error_of(post_appointment(aurora, march(12, 13))) == (409, "conflict")
    appointment = post_appointment(aurora, march(12, 12)).json()
    moved = aurora.api.send(
        "PATCH", f"appointments/{appointment['id']}", {"starts_at": march(12, 9)}, Idempotency_Key="k"
    )
    owner.press(f"scheduling/appointment/{Appointment.objects.earliest('pk').pk}/cancel/")
    assert (moved.status_code, outside.starts, booked(), attention()) == (200, [march(12, 9)], [march(12, 9)], [])
    assert "It answered" in words(owner.press(f"scheduling/connector/{Connector.objects.get().pk}/test/"))


@pytest.mark.parametrize(
    "fault", [lambda: sleep(0.6) or (200, {"id": "v1"}), hang_up, lambda: (500, {}), lambda: (200, {"error": "no"})]
)
def test_with_no_clear_answer_nothing_is_confirmed_and_staff_are_told(outside, whatsapp, monkeypatch, fault):
    for text in ("oi", "1", "1"):
        whatsapp.say(text)
    monkeypatch.setattr(base, "TIMEOUT_SECONDS", 0.5)
    outside.faults["book"] = fault
    answer = whatsapp.say("sim")
    assert "Desculpe" in answer
    assert "está marcado" not in answer
    assert booked() == []
    assert attention() == ["assistant_failed", "check_agenda"]


def test_a_booking_repeated_after_a_lost_answer_is_made_there_once(aurora, outside):
    outside.faults["book"] = hang_up
    assert error_of(post_appointment(aurora, march(12, 9))) == (502, "agenda_unavailable")
    assert "Marina Teles" in open_items().get().about
    assert post_appointment(aurora, march(12, 9)).status_code == 201
    assert (outside.starts, attention()) == ([march(12, 9)], [])


def test_a_booking_made_there_just_as_staff_took_the_chat_reaches_staff(outside, whatsapp, clock):
    def take_over():
        whatsapp.post_from_thread(whatsapp.body("Oi, é a Paula", keyFromMe=True))
        return 200, {"id": "v1"}

    for text in ("oi", "1", "1"):
        whatsapp.say(text)
    outside.faults["book"] = take_over
    assert (whatsapp.say("sim"), booked()) == ("", [])
    clock.jump_to(march(10, 10, 10))
    assert "check_agenda" in attention()


@pytest.fixture
def two_read_back(outside, whatsapp, model):
    days = ("2026-03-12", "2026-03-13")
    model.will(calls(*(call("propose_booking", date=day, time="09:00") for day in days)))
    assert "Posso fazer assim?" in whatsapp.say("quinta e sexta às 9")


def test_two_changes_are_both_made_there_on_one_yes(outside, whatsapp, two_read_back):
    whatsapp.say("sim")
    assert outside.starts == booked() == [march(12, 9), march(13, 9)]


def test_of_two_changes_neither_is_made_there_when_one_time_has_gone(outside, whatsapp, two_read_back):
    is_free = outside.system.is_free
    outside.system.is_free = lambda person, start: start != march(13, 9) and is_free(person, start)
    assert "acabou de ser ocupado" in whatsapp.say("sim")
    assert outside.starts == booked() == []


def test_a_change_that_was_made_there_stands_when_the_next_is_refused_a_moment_later(outside, whatsapp, two_read_back):
    is_free = outside.system.is_free
    outside.system.is_free = lambda person, start: not outside.starts and is_free(person, start)
    assert "está marcado" in whatsapp.say("sim")
    assert outside.starts == booked() == [march(12, 9)]
    assert RemoteWrite.objects.count() == 0


def test_when_it_is_down_no_times_are_invented(outside, whatsapp):
    whatsapp.say("oi")
    outside.faults["find_times"] = hang_up
    assert "Desculpe" in whatsapp.say("1")
    assert attention() == ["assistant_failed"]


def test_a_visit_booked_there_is_copied_here_without_a_call_back(aurora, rival, outside):
    assert [post_appointment(aurora, march(12, 19), remote_id="v9").status_code for _ in range(2)] == [201, 409]
    assert (outside.requests, post_appointment(rival, march(12, 9), remote_id="v9").status_code) == ([], 400)


def test_the_example_server_runs_and_checks_the_signature(aurora, clock):
    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    port = free_port()
    clock.traveller.move_to(float(subprocess.check_output([sys.executable, "-c", "import time; print(time.time())"])))
    query = {"service": aurora.service.pk, "from": clock.now.date(), "to": clock.now.date() + timedelta(days=7)}
    connector = Connector.objects.create(enabled=True, url=f"http://127.0.0.1:{port}/", secret="another-secret")
    environment = {**os.environ, "AGENDA_SECRET": SECRET, "PORT": str(port)}
    with subprocess.Popen([sys.executable, "-m", "examples.agenda"], env=environment, cwd=ROOT) as server:
        try:
            wait_for(is_listening)
            assert "HTTP 401" in message_of(aurora.api.get("availability", **query))
            connector.update(secret=SECRET)
            last = aurora.api.get("availability", **query).json()["results"][-1]
            assert post_appointment(aurora, last["starts_at"]).json()["remote_id"] == "v1"
        finally:
            server.terminate()


def post_series(example, starts_at, weeks):
    usual = {"patient": example.marina.pk, "professional": example.doctor.pk, "service": example.service.pk}
    return example.api.post("appointments/series", {**usual, "starts_at": starts_at, "weeks": weeks}).json()


def test_a_series_costs_calls_and_queries_in_step_with_its_weeks(aurora, outside, monkeypatch):
    set_policy(horizon_days=400)
    tries, book = [], RemoteAgenda.book
    monkeypatch.setattr(RemoteAgenda, "book", lambda *arguments: tries.append(1) or book(*arguments))
    with count_queries() as booking:
        first = post_series(aurora, march(12, 9), 52)["appointments"][0]
    assert (len(outside.starts), len(outside.requests), len(tries)) == (52, 53, 106)
    with count_queries() as cancelling:
        aurora.api.post(f"appointments/{first['id']}/cancel", {"following": True})
    assert (outside.starts, booked(), len(outside.requests)) == ([], [], 53 + 52)
    assert len(booking) < 40 * 52
    assert len(cancelling) < 30 * 52


def test_a_series_keeps_the_weeks_that_were_booked_and_stops_at_an_unclear_answer(aurora, outside):
    def is_free(person, start):
        outside.faults.update({"book": hang_up} if start == march(26, 9) else {})
        return start != march(19, 9)

    outside.system.is_free = is_free
    series = post_series(aurora, march(12, 9), 6)
    assert (booked(), len(series["failed"]), len(outside.requests)) == ([march(12, 9)], 5, 1 + 3)
    assert attention() == ["check_agenda"] * 2
