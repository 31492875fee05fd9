import asyncio
import json
import threading
from wsgiref.simple_server import make_server

import httpx2
import pytest
from django.db import connections
from mcp import Client, types
from mcp.client.streamable_http import streamable_http_client

from agents.models import Proposal
from config.wsgi import application
from tenants.accounts.keys import issue_key, revoke_key
from tenants.accounts.staff import change_role
from tenants.models import ApiKey, Role
from tests.agents.staff.people import PAGE
from tests.clock import march
from tests.dashboard.staff import Staff, hire
from tests.helpers import booked
from tests.world import MARINA, STRANGER, WhatsApp

LOOKUPS = {"list_appointments", "list_services", "find_patients", "find_times", "find_contacts", "read_messages"}


@pytest.fixture
def url(aurora, monkeypatch):
    monkeypatch.setattr("wsgiref.simple_server.WSGIRequestHandler.log_message", lambda *line: None)

    def serve():
        server.serve_forever(0.01)
        connections.close_all()

    with make_server("127.0.0.1", 0, application) as server:
        thread = threading.Thread(target=serve)
        thread.start()
        yield f"http://127.0.0.1:{server.server_port}/mcp"
        server.shutdown()
        thread.join()


class Desktop:
    """The SDK's client with a key. With `answer`, it can show its user a form, and that is what they do with it."""

    def __init__(self, url, *, answer=None, mode="auto", **limits):
        self.url, self.answer, self.mode, self.shown = url, answer, mode, []
        self.key = ApiKey(name="Desktop", **limits)
        self.headers = {"Authorization": f"Bearer {issue_key(self.key)}"}

    async def _ask(self, context, params):
        self.shown.append(params.message)
        return self.answer

    def use(self, work):
        async def connected():
            options = {"mode": self.mode, "elicitation_callback": self._ask if self.answer else None}
            async with (
                httpx2.AsyncClient(headers=self.headers, trust_env=False) as http,
                Client(streamable_http_client(self.url, http_client=http), **options) as client,
            ):
                return await work(client)

        return asyncio.run(connected())

    def tools(self):
        return {tool.name for tool in self.use(lambda client: client.list_tools()).tools}

    def call(self, name, **arguments):
        result = self.use(lambda client: client.call_tool(name, arguments))
        assert result.is_error == ("error" in result.structured_content)
        return json.loads(result.content[0].text)


YES = types.ElicitResult(action="accept", content={"confirm": True})


@pytest.fixture
def booking(aurora):
    who = {"patient_id": aurora.marina.pk, "service_id": aurora.service.pk, "professional_id": aurora.doctor.pk}
    return {**who, "date": "2026-03-12", "time": "15:00"}


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_desktop_agent_reads_its_own_clinics_agenda(url, aurora, rival, mode):
    aurora.book(march(10, 15))
    rival.book(march(10, 16))
    desktop = Desktop(url, mode=mode)
    assert desktop.tools() > LOOKUPS
    assert [appointment["starts"] for appointment in desktop.call("list_appointments")["appointments"]] == [
        "Tuesday 2026-03-10 15:00"
    ]
    assert "error" in desktop.call("read_messages", contact_id=rival.marina.contact_id)
    assert "date_from" in desktop.call("list_appointments", date_from="ontem")["error"]


def test_a_change_waits_for_the_users_answer_to_a_form(url, booking):
    refusals = [types.ElicitResult(action="decline"), types.ElicitResult(action="accept", content={"confirm": False})]
    for answer in refusals:
        assert Desktop(url, answer=answer).call("book_appointment", **booking, confirm=True)["status"] == "declined"
    assert booked() == []
    desktop = Desktop(url, answer=YES)
    assert desktop.call("book_appointment", **booking)["status"] == "done"
    assert "quinta-feira, 12 de março, às 15h" in desktop.shown[0]
    assert booked() == [march(12, 15)]


def test_an_answer_counts_once_and_only_for_the_call_and_key_that_were_read_back(url, booking):
    desktop = Desktop(url, answer=YES)
    asked = desktop.use(lambda client: client.session.call_tool("book_appointment", booking, allow_input_required=True))

    def agree(who, arguments):
        answer = {"input_responses": {"confirm": YES}, "request_state": asked.request_state}
        return who.use(lambda client: client.session.call_tool("book_appointment", arguments, **answer))

    assert agree(desktop, {**booking, "time": "16:00"}).is_error
    assert agree(Desktop(url, answer=YES), booking).is_error
    assert booked() == []
    assert agree(desktop, booking).content == agree(desktop, booking).content
    assert booked() == [march(12, 15)]


def test_a_client_with_no_forms_leaves_the_yes_to_staff_in_the_admin(url, aurora, whatsapp, gateway, clock):
    result = Desktop(url, mode="legacy").call("send_message", contact_id=aurora.marina.contact_id, text="Chegou!")
    clock.run()
    assert (result["status"], gateway.sent) == ("waiting", [])
    assert f"/admin/{PAGE}" in result["confirm_at"]

    confirm, doctor = f"{PAGE}requests/{Proposal.objects.get().pk}/", hire(aurora, "helena")
    change_role(doctor, Role.PROFESSIONAL, aurora.doctor.pk)
    for other in (Staff(doctor.user), Staff(hire(aurora, "auditor", Role.READ_ONLY).user)):
        assert "Chegou!" not in other.read(PAGE)
        assert other.press(confirm, turn="on").status_code == 404
    owner = Staff(aurora.owner)
    assert "> Chegou!" in owner.read(PAGE)
    owner.press(confirm, turn="on")
    clock.run()
    assert gateway.texts(MARINA) == ["Chegou!"]


def test_a_key_that_only_reads_has_no_tool_that_changes(url, booking):
    desktop = Desktop(url, answer=YES, can_write=False)
    assert desktop.tools() == LOOKUPS
    assert "No such tool" in desktop.call("book_appointment", **booking)["error"]


def test_a_key_for_one_number_reaches_only_that_numbers_conversations(url, aurora, whatsapp, gateway, clock):
    other = WhatsApp(aurora.clinic, gateway, clock, "second")
    whatsapp.say("primeiro número")
    other.say("segundo número")
    other.say("oi", by=STRANGER)
    desktop, marina = Desktop(url, answer=YES, only_instance=whatsapp.instance.pk), aurora.marina.contact_id
    assert desktop.tools() == {"find_contacts", "read_messages", "send_message", "pause_chat", "resume_chat"}
    assert [found["contact_id"] for found in desktop.call("find_contacts")["contacts"]] == [marina]
    said = desktop.call("read_messages", contact_id=marina)["messages"]
    assert [message["text"] for message in said if message["from"] == "contact"] == ["primeiro número"]
    desktop.call("send_message", contact_id=marina, text="Chegou!")
    clock.run()
    assert (gateway.sent[-1].instance, gateway.sent[-1].text) == ("clinica-aurora", "Chegou!")

    other.chat(STRANGER).contact.update(name="Zebedeu")
    told = desktop.call("send_message", phone="11 95555-0177", text="Olá")
    found = desktop.call("find_contacts", query="95555-0177")
    listed = httpx2.get(url.replace("/mcp", f"/v1/{whatsapp.path}/chats"), headers=desktop.headers, trust_env=False)
    assert told["status"] == "done"
    assert "5511955550177" in listed.text
    assert "Zebedeu" not in f"{told} {found} {listed.text}"


def test_it_takes_a_valid_key_within_its_rate_and_no_other_sites_page(url):
    desktop = Desktop(url, requests_per_minute=3)

    def post(body='{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}', **headers):
        usual = {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}
        return httpx2.post(url, content=body, headers={**usual, **headers}, trust_env=False).status_code

    assert post() == 401
    assert post(**desktop.headers) == 200
    assert post("{", **desktop.headers) == 400
    assert post(**desktop.headers, Origin="https://example.com") == 403
    assert post(**desktop.headers) == 429
    revoke_key(desktop.key)
    assert post(**desktop.headers) == 401
