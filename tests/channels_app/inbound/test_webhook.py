import json

import pytest
from django.db import OperationalError, connection

from channels_app.conversations.silence import why_silent
from channels_app.models import Chat, Contact, Message
from tests.helpers import attention, error_of, race
from tests.world import MARINA, STRANGER, WhatsApp

LID = "100000000000101@lid"


def test_a_wrong_secret_is_refused_and_changes_nothing(whatsapp, client, caplog):
    for url in (whatsapp.instance.webhook_url[:-1] + "é", "/webhooks/99999999999999999999/x"):
        assert client.post(url, whatsapp.body("oi"), "application/json").status_code == 403
    assert not Message.objects.exists()


def test_a_body_for_another_instance_is_refused(whatsapp, rival, gateway, clock):
    theirs = WhatsApp(rival.clinic, gateway, clock, "clinica-boreal")
    assert error_of(whatsapp.post(theirs.body("oi"))) == (403, "forbidden")
    assert not Message.objects.exists()


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ('{"event": ', 400, "not valid JSON"),
        (b"\xff\xfe\xfa", 400, "not valid JSON"),
        ('{"a": NaN}', 400, "not valid JSON"),
        (b"", 400, "empty"),
        ("[1]", 400, "JSON object"),
        ('{"a":' * 100 + "1" + "}" * 100, 400, "nested deeper"),
        ("[" * 200_000, 400, "nested deeper"),
        (json.dumps({"a": "x" * 2**20}), 413, "larger than"),
    ],
    ids=lambda value: str(value)[:14],
)
def test_a_malformed_or_oversized_body_gets_an_error_that_names_the_cause(whatsapp, body, status, cause):
    response = whatsapp.post(body)
    assert response.status_code == status
    assert cause in response.json()["error"]["message"]


@pytest.mark.parametrize("body", [{}, {"event": "labels.edit", "data": 1}, {"event": ["x"], "instance": None}])
def test_an_unknown_event_is_acknowledged(whatsapp, body):
    assert whatsapp.post(body).status_code == 200


def test_a_failed_commit_is_not_acknowledged(whatsapp):
    def disk_full(execute, sql, *rest):
        if sql.startswith('INSERT INTO "channels_app_message"'):
            raise OperationalError("disk full")
        return execute(sql, *rest)

    with connection.execute_wrapper(disk_full):
        assert error_of(whatsapp.post(whatsapp.body("oi"))) == (500, "internal")
    assert not Chat.objects.exists()


def test_characters_that_a_database_cannot_hold_do_not_lose_the_message(whatsapp):
    assert "Marcar" in whatsapp.say("o\0i \ud83d", by=STRANGER, pushName="Zé\0 \ud83d")
    assert Message.objects.earliest("pk").text == "oi ?"


def test_copies_that_arrive_together_make_one_contact_and_one_answer(whatsapp, clock):
    bodies = [whatsapp.body("oi", by=STRANGER), whatsapp.body("bom dia", by=STRANGER)] * 4
    assert set(race(*[lambda body=body: whatsapp.post(body).status_code for body in bodies])) == {200}
    clock.run()
    assert Message.objects.filter(origin="contact").count() == 2
    assert (Chat.objects.count(), len(whatsapp.sent)) == (1, 1)


def test_a_contact_first_seen_by_lid_joins_the_patient_once_the_phone_shows(whatsapp, aurora):
    whatsapp.say("oi")
    whatsapp.staff_write("Olá", to=LID)
    whatsapp.write("sou eu", by=LID)
    whatsapp.write("de novo", keyLid=LID)
    assert Contact.objects.get() == aurora.marina.contact
    assert Chat.objects.get().messages.count() == 5
    assert why_silent(whatsapp.chat()).reason == "staff"


def test_a_lid_that_shows_up_with_another_phone_inherits_nothing(whatsapp, aurora):
    whatsapp.say("oi", keyLid=LID)
    whatsapp.say("oi", by=STRANGER, keyLid=LID)
    assert not whatsapp.chat(STRANGER).contact.patients.exists()


def test_a_device_suffix_is_the_same_contact(whatsapp, gateway):
    whatsapp.say("oi", by=MARINA.replace("@", ":12@"))
    assert [message.to for message in gateway.sent] == [MARINA]


def test_nobody_edits_a_message_that_is_not_theirs(whatsapp, gateway):
    hers = whatsapp.write("oi")
    whatsapp.clock.run()
    whatsapp.write("oi", by=STRANGER)
    for author, target in ((STRANGER, hers), (MARINA, gateway.sent[0].id)):
        edit = {"key": {"id": target}, "type": "MESSAGE_EDIT", "editedMessage": {"conversation": "forged"}}
        whatsapp.write("", by=author, messageType="protocolMessage", content=edit)
    assert not Message.objects.filter(text="forged").exists()


def test_a_message_to_a_number_with_no_responder_reaches_staff(whatsapp):
    whatsapp.instance.hook.update(enabled=False)
    assert whatsapp.say("oi") == ""
    assert attention() == ["no_responder"]
