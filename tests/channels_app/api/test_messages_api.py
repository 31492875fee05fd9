import base64
import itertools

import pytest

from channels_app.models import Message
from tenants.scope import all_clinics
from tests.fakes.codechat import FILE
from tests.fakes.receiver import FakeFiles
from tests.helpers import error_of, message_of, race
from tests.running import wait_for
from tests.world import MARINA, STRANGER

PDF = {"base64": base64.b64encode(b"%PDF").decode(), "file_name": "../../Preparo do exame.pdf"}


def test_a_message_is_accepted_and_its_status_follows_delivery(whatsapp, api, gateway, crm, clock):
    response = whatsapp.api_send("Olá", to="+55 (11) 95555-0101", client_message_id="crm-1")
    expected = {"chat": MARINA, "from_me": True, "source": "api", "type": "text", "text": "Olá", "status": "queued"}
    assert response.status_code == 202
    assert (
        response.json().items()
        >= {**expected, "client_message_id": "crm-1", "timestamp": "2026-03-10T13:02:00Z"}.items()
    )
    clock.run()
    for status in ("DELIVERY_ACK", "PLAYED", "READ"):
        whatsapp.post({"event": "messages.update", "data": {"id": gateway.sent[0].id, "status": status}})
    assert api.get(f"{whatsapp.path}/messages/{response.json()['id']}").json()["status"] == "read"
    assert [event["status"] for event in crm.events("message.status")] == ["sent", "delivered", "played"]
    assert [event["wa_message_id"] for event in crm.events("message.sent")] == [gateway.sent[0].id]


@pytest.mark.parametrize(
    ("body", "code", "cause"),
    [
        ({"to": "123"}, "invalid_number", "to:"),
        ({"to": "status@broadcast"}, "invalid_number", "to:"),
        ({"text": " "}, "validation_failed", "text:"),
        ({"text": "é" * 40_000}, "validation_failed", "64 KB"),
        ({"type": "hologram"}, "validation_failed", "type:"),
        ({"type": "poll", "poll": {"name": "?", "options": ["a", "b"]}}, "validation_failed", "CodeChat cannot send"),
        ({"type": "ptv", "media": PDF}, "validation_failed", "CodeChat cannot send"),
        ({"type": "pin"}, "validation_failed", "CodeChat cannot send"),
        ({"type": "image", "media": {**PDF, "url": "https://files.example/a"}}, "validation_failed", "exactly one"),
        ({"type": "image", "media": {"base64": "é!"}}, "validation_failed", "not base64"),
        ({"type": "image", "media": {"url": "http://127.0.0.2/a"}}, "validation_failed", "private network"),
        ({"type": "contact", "contacts": []}, "validation_failed", "contacts:"),
        ({"expires_after": "30s"}, "validation_failed", "expires_after:"),
        ({"delay_ms": 15_001}, "validation_failed", "delay_ms:"),
        ({"reply_to": "msg_999999"}, "validation_failed", "not in this chat"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_message_that_cannot_be_sent_gets_a_clear_400(whatsapp, body, code, cause):
    response = whatsapp.api_send(**{"text": "Olá", **body})
    assert error_of(response) == (400, code)
    assert cause in message_of(response)
    assert not Message.objects.exists()


def test_a_repeated_client_message_id_sends_nothing_more(whatsapp, clock):
    answers = race(*[lambda: whatsapp.api_send("Olá", to=STRANGER, client_message_id="crm-1")] * 6)
    assert {(answer.status_code, answer.json()["id"]) for answer in answers} == {
        (202, f"msg_{Message.objects.get().pk}")
    }
    assert error_of(whatsapp.api_send("Outro", to=STRANGER, client_message_id="crm-1")) == (409, "conflict")
    assert error_of(whatsapp.api_send("Olá", client_message_id="crm-1")) == (409, "conflict")
    clock.run()
    assert whatsapp.sent == ["Olá"]


def test_waiting_gives_200_once_sent_the_error_if_failed_and_202_if_neither(whatsapp, gateway, clock):
    gateway.not_on_whatsapp.add(STRANGER)

    def work():
        with all_clinics():
            queue = Message.objects.filter(due_at__isnull=False)
            wait_for(queue.exists)
            wait_for(lambda: clock.run() or not queue.exists())

    def send_and_wait(to):
        return race(lambda: whatsapp.api_send("Olá", to=to, query="?wait=true"), work)[0]

    sent = send_and_wait(MARINA)
    assert (sent.status_code, sent.json()["status"]) == (200, "sent")
    assert error_of(send_and_wait(STRANGER)) == (400, "invalid_number")
    assert whatsapp.api_send("Olá", query="?wait=true&timeout=200ms").status_code == 202


def test_a_quote_and_a_reaction_name_the_message_by_either_id(whatsapp, api, gateway, clock):
    whatsapp.set_hook(enabled=False)
    wa_id = whatsapp.write("tem vaga?")
    whatsapp.api_send("Tem sim", reply_to=f"msg_{Message.objects.get().pk}")
    whatsapp.api_send(type="reaction", reaction={"message_id": wa_id, "emoji": "👍"})
    clock.run()
    quote, reaction = (sent.body for sent in gateway.sent)
    assert (quote["options"]["quotedMessage"]["keyId"], reaction["key"]["id"], reaction["reaction"]) == (
        wa_id,
        wa_id,
        "👍",
    )


def test_a_file_is_uploaded_under_a_safe_name_and_its_early_echo_is_no_second_message(whatsapp, gateway, clock):
    def echo(sent):
        body = whatsapp.body("", keyFromMe=True, keyId=sent.id, messageType="documentMessage")
        whatsapp.post_from_thread(body)

    gateway.faults.append(echo)
    whatsapp.api_send(type="document", media=PDF, caption="O preparo")
    clock.run()
    name, data = gateway.sent[0].body["attachment"]
    assert (name[:17], name[-4:], data, gateway.sent[0].text) == ("Preparo_do_exame-", ".pdf", b"%PDF", "O preparo")
    assert list(Message.objects.values_list("provider_id", "status")) == [(gateway.sent[0].id, "sent")]


def test_a_file_given_by_url_is_fetched_by_us_within_its_limit(whatsapp, gateway, clock):
    def send(*answer):
        with FakeFiles(*answer) as files:
            return whatsapp.api_send(type="sticker", media={"url": f"{files.url}/ok.webp"})

    assert error_of(send(200, itertools.repeat(b"x" * 2**19, 3))) == (413, "media_too_large")
    assert error_of(send(302, b"", {"Location": "/elsewhere"})) == (422, "media_fetch_failed")
    assert send(200, b"RIFF").status_code == 202
    clock.run()
    assert gateway.sent[0].body["attachment"][1] == b"RIFF"


def test_a_file_in_base64_may_be_larger_than_other_bodies(whatsapp):
    def send(megabytes):
        return whatsapp.api_send(type="document", media={"base64": "AAAA" * (megabytes * 2**18)})

    assert send(3).status_code == 202
    assert error_of(send(25)) == (413, "media_too_large")


def test_a_received_file_is_fetched_once_through_the_gateway(whatsapp, api, agent, gateway, clock):
    whatsapp.post_file("document_with_caption.json")
    clock.run()
    media = agent.bodies[0]["message"]["media"]
    assert (media["kind"], media["file_name"], media["mime"], media["size"]) == (
        "document",
        "pedido.pdf",
        "application/pdf",
        len(FILE),
    )
    for _ in range(2):
        response = api.get(media["url"].removeprefix("/v1/"))
        assert (response.getvalue(), response["Content-Disposition"]) == (FILE, 'attachment; filename="pedido.pdf"')
    assert sum("mediaData" in request.path for request in gateway.requests) == 1


def test_a_view_once_file_is_not_kept(whatsapp, api, agent):
    whatsapp.say("", messageType="viewOnceMessageV2", content={"message": {"imageMessage": {"mediaKey": "a2V5"}}})
    assert error_of(api.get(agent.bodies[0]["message"]["media"]["url"][4:])) == (410, "media_unavailable")


def test_the_inbox_lists_chats_and_messages_newest_first_and_marks_them_read(whatsapp, api, gateway, clock):
    whatsapp.set_hook(enabled=False)
    for row, text in enumerate(("um", "dois", "três"), 1):
        whatsapp.say(text, id=row, pushName="Marina")
    whatsapp.say("oi", by=STRANGER)

    first = api.get(f"{whatsapp.path}/chats", limit=1).json()
    (hers,) = api.get(f"{whatsapp.path}/chats", cursor=first["next_cursor"]).json()["results"]
    assert (first["results"][0]["jid"], hers["jid"], hers["name"], hers["unread_count"]) == (
        STRANGER,
        MARINA,
        "Marina",
        3,
    )
    page = api.get(f"{whatsapp.path}/chats/5511955550101/messages", limit=2).json()
    rest = api.get(f"{whatsapp.path}/chats/5511955550101/messages", cursor=page["next_cursor"]).json()
    assert [message["text"] for message in page["results"] + rest["results"]] == ["três", "dois", "um"]

    assert api.post(f"{whatsapp.path}/chats/{MARINA}/read").json()["unread_count"] == 0
    clock.run()
    assert gateway.activity == [("read", [3, 2, 1])]
    assert error_of(api.get(f"{whatsapp.path}/chats/5511955550133/messages")) == (404, "not_found")
