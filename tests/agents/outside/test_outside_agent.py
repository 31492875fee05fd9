"""The call to an outside agent, and what its answer may do."""

import base64
import itertools
import os
import socket
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from channels_app.conversations.silence import why_silent
from channels_app.models import Message
from common.signed_calls import signature
from examples.agent import is_genuine
from tenants.attention import open_items
from tests.clock import march
from tests.fakes.receiver import SECRET
from tests.helpers import attention
from tests.running import ROOT, free_port, wait_for
from tests.world import MARINA, STRANGER

VECTOR = "t=1800000000,v1=f1f5fe115ed1aed0dacb9653a61df36afc882e7598aedc25a032af206b7c9192"
FILE = {"base64": base64.b64encode(b"bytes").decode()}


def test_the_contracts_signature_vector():
    assert signature(SECRET, 1_800_000_000, b'{"id":"evt_1"}') == VECTOR


def test_the_example_agent_accepts_only_a_fresh_signature_over_the_same_body():
    body = b'{"id":"evt_1"}'
    assert is_genuine(SECRET, VECTOR.replace("v1=", "v1=00,v1="), body, 1_800_000_300)
    assert not any(is_genuine(SECRET, VECTOR, body, 1_800_000_000 + off) for off in (-301, 301))
    assert not is_genuine(SECRET, VECTOR, body + b" ", 1_800_000_000)


def test_the_example_agent_answers_and_hands_off(whatsapp, clock):
    def is_listening():
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    port = free_port()
    clock.traveller.move_to(float(subprocess.check_output([sys.executable, "-c", "import time; print(time.time())"])))
    environment = {**os.environ, "HOOK_SECRET": SECRET, "PORT": str(port)}
    with subprocess.Popen([sys.executable, ROOT / "examples/agent.py"], env=environment) as example:
        try:
            wait_for(is_listening)
            whatsapp.set_hook(target="url", url=f"http://127.0.0.1:{port}/", secret="not-the-agents-secret")
            assert (whatsapp.say("oi"), whatsapp.calls()[0]["http_status"]) == ("", 401)
            whatsapp.set_hook(secret=SECRET)
            assert whatsapp.say("tem vaga?") == "Olá! Você disse: tem vaga?"
            assert whatsapp.say("atendente") == "Claro, vou chamar alguém."
            assert "handoff" in attention()
        finally:
            example.terminate()


def test_the_call_names_the_author_of_each_context_entry(whatsapp, agent, aurora, crm, clock):
    aurora.book(march(12, 15))
    clock.run()
    whatsapp.api_send("Campanha")
    clock.run()
    whatsapp.say("oi", pushName="Marina")
    whatsapp.staff_write("Oi, Marina")
    whatsapp.set_rule(None)
    wa_id = whatsapp.write("tem vaga sexta?")
    clock.run()

    request, body = agent.requests[-1], agent.bodies[-1]
    assert [(entry["origin"], entry["source"], entry["from_me"]) for entry in body["context"]] == [
        ("automatic", "api", True),
        ("api", "api", True),
        ("contact", "contact", False),
        ("agent", "api", True),
        ("human", "device", True),
        ("contact", "contact", False),
    ]
    assert body["instance_id"] == f"inst_{whatsapp.instance.pk}"
    assert body["chat"] == {"jid": MARINA, "name": "Marina", "is_group": False}
    assert body["message"] == body["context"][-1]
    assert (
        body["message"].items()
        >= {"chat": MARINA, "type": "text", "text": "tem vaga sexta?", "wa_message_id": wa_id}.items()
    )
    assert not {"is_group", "media", "reaction_to"} & set(body["message"])
    received = [event for event in crm.bodies if event["type"] == "message.received"][-1]
    assert request.headers["X-LiteZap-Event-Id"] == received["id"]
    assert (request.headers["X-LiteZap-Event-Type"], request.headers["User-Agent"]) == (
        "agent.request",
        "LiteZap-Agent/1",
    )


@pytest.mark.parametrize(
    "answer",
    [(204, b""), (200, b""), (201, b" "), {}, {"reply": None}, {"reply": "  ", "actions": []}, {"reply": {"text": ""}}],
)
def test_an_empty_answer_does_nothing_and_is_no_failure(whatsapp, agent, answer):
    agent.will(answer)
    assert (whatsapp.say("oi"), attention(), whatsapp.calls()[0]["status"]) == ("", [], "ok")


@pytest.mark.parametrize(
    ("reply", "route"),
    [
        ({"text": "Olá!"}, "sendText"),
        *[
            ({"type": kind, "media": FILE}, "sendMediaFile")
            for kind in ("image", "video", "audio", "document", "sticker")
        ],
        ({"type": "audio", "media": {**FILE, "ptt": True, "mime": "audio/aac"}}, "sendWhatsAppAudioFile"),
        ({"type": "audio", "media": {**FILE, "ptt": True, "mime": "audio/ogg"}}, "sendMediaFile"),
        ({"type": "location", "location": {"latitude": -23.5, "longitude": -46.6}}, "sendLocation"),
        ({"type": "contact", "contacts": [{"name": "Laboratório", "phone": "+55 11 3333-4444"}]}, "sendContact"),
    ],
)
def test_a_reply_may_be_a_message_body(whatsapp, agent, gateway, reply, route):
    agent.will({"reply": reply})
    whatsapp.say("oi")
    assert [(sent.route, sent.to) for sent in gateway.sent] == [(route, MARINA)]


def test_the_server_overwrites_where_a_reply_goes_its_id_and_its_expiry(whatsapp, agent, gateway):
    agent.will({"reply": {"text": "Olá!", "to": STRANGER, "client_message_id": "mine", "expires_after": "168h"}})
    whatsapp.say("oi")
    reply = Message.objects.get(origin="agent")
    assert (gateway.sent[0].to, reply.client_message_id) == (MARINA, f"agent:{agent.bodies[0]['message']['id']}")
    assert (reply.expires_at - reply.created_at).total_seconds() == 3600


def test_the_reply_goes_first_and_then_the_reaction(whatsapp, agent, gateway, clock):
    actions = [{"type": "react", "emoji": "👍"}, {"type": "dance"}, {"type": "mark_read"}]
    agent.will({"reply": "Olá!", "actions": actions})
    wa_id = whatsapp.write("oi", id=1001)
    clock.run()
    assert whatsapp.sent == ["Olá!", "👍"]
    assert gateway.sent[1].body["key"] == {"id": wa_id, "remoteJid": MARINA, "fromMe": False}
    assert ("read", [1001]) in gateway.activity


def test_pause_silences_the_chat_after_the_reply_and_then_ends(whatsapp, agent, clock):
    agent.will({"reply": "Um momento", "actions": [{"type": "pause", "minutes": 5}]})
    assert (whatsapp.say("oi"), whatsapp.say("oi")) == ("Um momento", "")
    clock.shift(minutes=5)
    assert whatsapp.say("oi") == "Olá!"
    assert [call["status"] for call in whatsapp.calls()] == ["ok", "paused", "ok"]


def test_handoff_turns_the_chat_off_until_someone_turns_it_on(whatsapp, agent, crm, api, clock):
    agent.will({"reply": "Já chamo alguém", "actions": [{"type": "handoff", "note": "é" * 600}]})
    assert whatsapp.say("oi") == "Já chamo alguém"
    assert crm.events("agent.handoff")[0]["note"] == open_items().get().detail == "é" * 500
    clock.shift(days=9)
    assert whatsapp.say("oi") == ""
    assert api.get(f"{whatsapp.path}/agent-hook/chats").json()["chats"][0]["enabled"] is False
    whatsapp.set_rule(True)
    assert whatsapp.say("oi") == "Olá!"


@pytest.mark.parametrize(
    "reply",
    [
        {"type": "poll", "poll": {"name": "Qual dia?", "options": ["Quinta", "Sexta"]}},
        {"type": "gif", "media": FILE},
        {"type": "image", "media": {"url": "http://127.0.0.2/x.png"}},
        {"text": "Olá!", "reply_to": "msg_999999"},
    ],
)
def test_a_handoff_applies_even_if_the_reply_is_refused(whatsapp, agent, crm, reply):
    agent.will({"reply": reply, "actions": [{"type": "handoff"}]})
    assert (whatsapp.say("oi"), attention()) == ("", ["assistant_failed", "handoff"])
    assert [event["reason"] for event in crm.events("agent.failed")] == ["send_failed"]


def with_actions(*actions):
    return {"reply": "Olá!", "actions": [{"type": "pause", "minutes": 5}, *actions]}


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (lambda: (500, {"reply": "Olá!"}), "http_error"),
        (lambda: (307, {"reply": "Olá!"}, {"Location": "/again"}), "http_error"),
        (lambda: (200, (time.sleep(0.05) or b" " for _ in range(100))), "timeout"),
        (lambda: (200, itertools.repeat(b" " * 2**20, 9)), "invalid_response"),
        (lambda: (200, b"Hello"), "invalid_response"),
        (lambda: (200, ["Olá!"]), "invalid_response"),
        (lambda: {"reply": 7}, "invalid_response"),
        (lambda: {"reply": {"type": "image"}}, "invalid_response"),
        (lambda: {"reply": {"type": "reaction", "reaction": {"message_id": "msg_1"}}}, "invalid_response"),
        (lambda: {"reply": {"text": "Olá!", "mentions": ["all"]}}, "invalid_response"),
        (lambda: with_actions({"type": "pause", "minutes": 0}), "invalid_response"),
        (lambda: with_actions({"type": "pause", "minutes": 10_081}), "invalid_response"),
        (lambda: with_actions({"type": "react"}), "invalid_response"),
        (lambda: with_actions({"type": "react", "emoji": "👍" * 17}), "invalid_response"),
        (lambda: with_actions(*[{"type": "mark_read"}] * 20), "invalid_response"),
    ],
)
def test_it_fails_closed_once_and_staff_are_told(whatsapp, agent, crm, answer, reason):
    whatsapp.set_hook(timeout="1s")
    agent.will(answer())
    assert (whatsapp.say("oi"), attention(), len(agent.requests)) == ("", ["assistant_failed"], 1)
    (event,) = crm.events("agent.failed")
    assert (event["reason"], event["chat"], event["message_id"]) == (reason, MARINA, agent.bodies[0]["message"]["id"])
    assert why_silent(whatsapp.chat()) is None


def test_an_agent_that_is_down_or_at_a_private_address_is_a_network_error(whatsapp, agent, settings):
    settings.PRIVATE_HOSTS_ALLOWED = []
    whatsapp.say("oi")
    settings.PRIVATE_HOSTS_ALLOWED = ["127.0.0.1"]
    agent.stop()
    whatsapp.say("oi")
    assert ([call["reason"] for call in whatsapp.calls()], agent.requests) == (["network_error"] * 2, [])


def test_a_call_is_not_repeated_after_its_worker_dies(whatsapp, agent, clock, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("agents.outside.responder.read_answer", lambda *arguments: sys.exit())
        with pytest.raises(SystemExit):
            whatsapp.say("oi")
    clock.shift(minutes=3)
    clock.beat()
    assert (len(agent.requests), attention()) == (1, ["assistant_failed"])
