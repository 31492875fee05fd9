"""A number that goes down, and the messages that come while we are."""

import pytest

from channels_app.conversations.silence import why_silent
from channels_app.models import Message
from tests.channels_app.providers.lines import OWNER, jid, on, set_clinic
from tests.clock import march
from tests.helpers import attention

pytestmark = on("codechat")


def missed(line, body):
    """A message that the gateway stores, and whose one webhook is lost."""
    line.fake.history.append(body["data"])


def test_the_owner_is_told_once_by_email_and_by_another_number(line, open_line, aurora, clock, settings, mailoutbox):
    settings.EMAIL_IS_SET_UP, other = True, open_line("evolution")
    set_clinic(aurora, owner_phone=f"+{OWNER}", owner_email="dona@example.com")
    line.go_down()
    clock.jump_to(march(10, 10, 4))
    assert (line.instance.state, attention(), mailoutbox) == ("closed", [], [])
    for minute in (7, 9, 30):
        clock.jump_to(march(10, 10, minute))
    assert [(mail.to, "clinica-aurora está desconectado" in mail.subject) for mail in mailoutbox] == [
        (["dona@example.com"], True)
    ]
    assert [(sent.to, "/connection/" in sent.text) for sent in other.sent] == [(jid(OWNER), True)]
    assert attention() == ["disconnected"]


def test_a_link_that_mends_itself_alerts_nobody(line, clock):
    for state in ("close", "connecting", "open"):
        line.hear({"event": "connection.update", "data": {"state": state, "statusReason": 428}})
    clock.jump_to(march(10, 10, 30))
    assert (attention(), line.instance.down_since) == ([], None)


def test_a_gateway_that_has_stopped_is_a_disconnected_number(line, clock):
    line.fake.stop()
    for minute in (4, 7):
        clock.jump_to(march(10, 10, minute))
    assert attention() == ["disconnected"]
    assert "CodeChat" in line.instance.problem


def test_what_came_while_we_were_down_is_answered_once_and_in_order(line, clock):
    line.say("oi")
    clock.shift(minutes=20)
    missed(line, line.text("1"))
    for count in range(60):
        clock.shift(seconds=1)
        missed(line, line.text(f"parte {count}", by="5511955550177"))
    missed(line, line.text("Já respondo", by="5511955550177", keyFromMe=True))
    for _ in range(2):
        clock.shift(minutes=2)
        clock.beat()
    assert [sent.to for sent in line.sent] == [jid("5511955550101")] * 2
    assert "10 de março" in line.sent[1].text
    theirs = line.chat("5511955550177")
    assert [message.text for message in theirs.messages.order_by("pk")] == [
        *(f"parte {n}" for n in range(60)),
        "Já respondo",
    ]
    assert why_silent(theirs).reason == "staff"


@pytest.mark.parametrize("pairs_again", [False, True])
def test_what_the_phone_syncs_on_pairing_is_history(line, clock, pairs_again):
    if pairs_again:
        line.deliver_file("connection_logged_out")
        clock.shift(hours=1)
    missed(line, line.text("quero marcar", at=march(10, 10 + pairs_again)))
    clock.shift(minutes=2)
    clock.beat()
    assert (line.sent, Message.objects.get().origin) == ([], "history")


@pytest.mark.parametrize("checks_first", [True, False])
def test_an_erased_conversation_does_not_come_back_from_the_gateways_history(line, clock, owner, checks_first):
    clock.shift(minutes=1)
    body = line.text("oi", by="5511955550177")
    line.fake.history.append(body["data"])
    line.hear(body)
    if checks_first:
        clock.shift(minutes=2)
        clock.beat()
    owner.press(f"privacy/contactrecord/{line.chat('5511955550177').contact_id}/erase/", confirmed="1")
    for _ in range(2):
        clock.shift(minutes=2)
        clock.beat()
    assert (Message.objects.count(), len(line.sent)) == (0, 1)
