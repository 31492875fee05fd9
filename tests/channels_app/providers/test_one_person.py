"""One person is one contact, however WhatsApp spells their address."""

import pytest

from channels_app.conversations.silence import why_silent
from channels_app.models import Chat, Contact
from scheduling.models import Patient
from tests.channels_app.providers.lines import MARINA, jid, on
from tests.fakes import evolution

LID = "100000000000101@lid"


def by_lid(line, text):
    """A message of the patient's, as Evolution 2.3.7 stores and announces it."""
    row = evolution.row(LID, text)
    row["key"].update(remoteJidAlt=jid(MARINA), addressingMode="lid")
    return line.fake.receive(line.name, row)


def staff_reply(line):
    return evolution.event(line.name, "messages.upsert", evolution.row(LID, "Já te respondo", from_me=True))


@on("evolution")
def test_a_staff_reply_that_shows_only_the_lid_silences_the_assistant(line):
    line.deliver(by_lid(line, "oi"))
    assert line.hear(staff_reply(line)) == ""
    assert why_silent(Chat.objects.get()).reason == "staff"


@on("evolution")
@pytest.mark.parametrize("receipt_comes_first", [True, False])
def test_a_receipt_links_the_lid_where_the_gateway_stores_no_messages(line, receipt_comes_first):
    line.say("oi")
    receipt = line.status(line.sent[0], "delivered")
    receipt["data"]["remoteJid"] = LID
    for body in [receipt, staff_reply(line)][:: 1 if receipt_comes_first else -1]:
        line.deliver(body)
    assert why_silent(Chat.objects.get()).reason == "staff"


@on("codechat", "evolution")
def test_a_call_from_a_lid_is_the_patient_whose_phone_it_carries(line):
    call = line.call("offer")
    call["data"].update({"from": LID, "chatId": LID, "callerPn": jid(MARINA)})
    line.deliver(call)
    assert Chat.objects.get().contact.phone == f"+{MARINA}"


@on("evolution", "meta")
@pytest.mark.parametrize("writes_first", [False, True])
@pytest.mark.parametrize(
    ("typed", "on_whatsapp"),
    [
        ("+54 11 5555-0143", "5491155550143"),
        ("+54 9 11 5555-0143", "541155550143"),
        ("+52 55 5555 0143", "5215555550143"),
        ("+52 1 55 5555 0143", "525555550143"),
    ],
)
def test_two_spellings_of_a_mobile_are_one_contact(line, api, typed, on_whatsapp, writes_first):
    before = Contact.objects.count()
    steps = [lambda: api.post("patients", {"name": "Sol Vera", "phone": typed}), lambda: line.say("oi", on_whatsapp)]
    for step in steps[:: -1 if writes_first else 1]:
        step()
    assert Contact.objects.count() == before + 1
    assert Chat.objects.get().contact == Patient.objects.get(name="Sol Vera").contact
    assert line.sent[0].to.partition("@")[0] == on_whatsapp
