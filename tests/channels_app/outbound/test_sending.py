import pytest

from channels_app.conversations.silence import reply_as_staff, why_silent
from channels_app.models import Message
from channels_app.providers.codechat.adapter import CodeChat
from tests.fakes.codechat import error
from tests.helpers import attention
from tests.world import MARINA, STRANGER

OUTAGE = error(500, "Internal server error")


def reply():
    return Message.objects.get(origin="agent")


def status_event(message_id, status):
    return {"event": "messages.update", "data": {"id": message_id, "fromMe": True, "status": status}}


@pytest.fixture
def staff_send(whatsapp, aurora):
    whatsapp.say("oi")
    whatsapp.gateway.sent.clear()
    return lambda text: reply_as_staff(whatsapp.chat(), text, by=aurora.owner)


def test_the_patient_sees_typing_and_then_one_reply(whatsapp, gateway):
    whatsapp.say("oi")
    assert gateway.activity == [("typing", MARINA), ("text", MARINA)]
    assert reply().status == "sent"


def test_replies_keep_their_order_through_retries(staff_send, whatsapp, gateway, clock):
    gateway.faults.extend([OUTAGE, error(429, "Slow down")])
    for text in ("um", "dois", "três"):
        staff_send(text)
    clock.run(minutes=1)
    assert whatsapp.sent == ["um", "dois", "três"]


def test_one_chats_retries_do_not_hold_up_another(whatsapp, gateway, clock):
    gateway.faults.append(OUTAGE)
    whatsapp.write("oi")
    whatsapp.write("oi", by=STRANGER)
    clock.run()
    assert [message.to for message in gateway.sent] == [STRANGER, MARINA]


def test_after_five_attempts_the_message_goes_to_staff(whatsapp, gateway, clock):
    gateway.faults.extend([OUTAGE] * 6)
    whatsapp.write("oi")
    clock.run(minutes=5)
    assert (len(gateway.faults), reply().status, attention()) == (1, "failed", ["send_failed"])


def test_a_phone_that_is_not_on_whatsapp_fails_at_once(whatsapp, gateway):
    gateway.not_on_whatsapp.add(MARINA)
    whatsapp.say("oi")
    assert (reply().status, reply().attempts, reply().error) == ("failed", 1, "Este telefone não tem WhatsApp.")


def test_a_disconnected_number_holds_its_queue_and_spends_no_attempt(whatsapp, gateway, clock):
    gateway.instances["clinica-aurora"].state = "close"
    assert whatsapp.say("oi") == ""
    assert (reply().status, reply().attempts) == ("queued", 0)
    gateway.instances["clinica-aurora"].state = "open"  # and the webhook that says so is lost
    clock.shift(minutes=1)
    clock.beat()
    assert len(whatsapp.sent) == 1


def test_a_reply_that_expires_while_disconnected_goes_to_staff(whatsapp, gateway, clock):
    gateway.instances["clinica-aurora"].state = "close"
    whatsapp.say("oi")
    clock.shift(hours=2)
    clock.beat()
    assert reply().status == "failed"
    assert "send_failed" in attention()


def test_an_expired_token_is_refreshed(whatsapp, gateway):
    gateway.instances["clinica-aurora"].token = "jwt.newer"
    assert "Marcar" in whatsapp.say("oi")


@pytest.mark.parametrize(("fault", "calls"), [("lose answer", 1), ("lose request", 2)])
def test_a_send_with_no_answer_is_settled_by_history_and_arrives_once(staff_send, gateway, clock, fault, calls):
    gateway.faults.append(fault)
    gateway.requests.clear()
    message = staff_send("Olá")
    clock.run()
    message.refresh_from_db()
    assert message.status == "unknown"
    clock.shift(seconds=30)
    clock.beat()
    message.refresh_from_db()
    assert (message.status, gateway.texts()) == ("sent", ["Olá"])
    assert sum("sendText" in request.path for request in gateway.requests) == calls


def test_a_send_that_nothing_can_settle_goes_to_staff_and_is_not_repeated(whatsapp, gateway, clock):
    gateway.faults.append("lose answer")
    whatsapp.say("oi")
    gateway.history.clear()
    clock.shift(seconds=30)
    clock.beat()
    assert (len(gateway.sent), attention()) == (1, ["send_failed"])


def test_an_echo_settles_a_send_with_no_answer(whatsapp, gateway):
    gateway.faults.append("lose answer")
    text = whatsapp.say("oi")
    whatsapp.write(text, keyFromMe=True, keyId=gateway.sent[0].id)
    assert reply().status == "sent"


def test_a_worker_killed_after_sending_does_not_send_twice(whatsapp, gateway, clock, monkeypatch):
    def send_and_die(self, *args):
        send(self, *args)
        raise SystemExit

    send = CodeChat.send
    with monkeypatch.context() as patch:
        patch.setattr(CodeChat, "send", send_and_die)
        with pytest.raises(SystemExit):
            whatsapp.say("oi")
    clock.shift(minutes=3)
    clock.beat()
    assert (len(gateway.sent), reply().status) == (1, "sent")


def test_our_echo_arriving_before_the_send_returns_is_no_takeover(whatsapp, gateway):
    gateway.faults.append(
        lambda sent: whatsapp.post_from_thread(whatsapp.body(sent.text, keyFromMe=True, keyId=sent.id))
    )
    whatsapp.say("oi")
    assert (Message.objects.count(), why_silent(whatsapp.chat())) == (2, None)


def test_a_status_only_moves_forward_even_if_it_beats_the_send_call(whatsapp, gateway):
    gateway.faults.append(lambda sent: whatsapp.post_from_thread(status_event(sent.id, "READ")))
    whatsapp.say("oi")
    for late in ("DELIVERY_ACK", "SERVER_ACK", "ERROR"):
        whatsapp.post(status_event(gateway.sent[0].id, late))
    assert (reply().status, attention()) == ("read", [])


def test_a_failure_reported_later_reaches_staff(whatsapp, gateway):
    whatsapp.say("oi")
    whatsapp.post(status_event(gateway.sent[0].id, "ERROR"))
    assert (reply().status, attention()) == ("failed", ["send_failed"])


def test_a_long_text_is_split_between_words(staff_send, whatsapp, clock):
    text = " ".join(f"palavra{number}" for number in range(900))
    staff_send(text)
    clock.run()
    assert [len(part) <= 4096 for part in whatsapp.sent] == [True] * 3
    assert " ".join(whatsapp.sent) == text


def test_losing_the_broker_loses_nothing(whatsapp, clock):
    whatsapp.write("oi")
    clock.lose_wakeups()
    clock.run()
    assert whatsapp.sent == []
    clock.beat()
    assert len(whatsapp.sent) == 1


def test_a_worker_that_wakes_after_its_lease_sends_nothing(whatsapp, clock, monkeypatch):
    send = CodeChat.send

    def frozen_on_the_way(*arguments):
        monkeypatch.undo()
        clock.shift(minutes=3)
        return send(*arguments)

    monkeypatch.setattr(CodeChat, "send", frozen_on_the_way)
    assert whatsapp.say("oi") == ""
