"""Evolution gives up on a webhook after about 20 minutes. Its history makes that good, and settles a lost send."""

from decimal import Decimal

import pytest

from channels_app.models import Contact, Message
from tests.channels_app.providers.lines import MARINA, jid, on
from tests.clinic_day.people import status_of
from tests.clock import march
from tests.fakes.evolution import row
from tests.helpers import attention
from tests.world import set_policy

pytestmark = on("evolution")


def write_unheard(line, text, at, *, by=MARINA, **data):
    line.fake.stored.append(row(jid(by), text, messageTimestamp=int(at.timestamp()), **data))


def ours():
    return list(Message.objects.exclude(origin="contact").order_by("pk").values_list("origin", "status"))


@pytest.mark.parametrize(("wrote", "reminders"), [("SAIR", 0), ("obrigada", 1)])
def test_an_opt_out_from_early_in_a_long_downtime_stops_the_reminder(aurora, line, clock, wrote, reminders):
    aurora.book(march(12, 15), notify=False)
    write_unheard(line, wrote, march(10, 11))
    clock.come_back_at(march(11, 16))
    assert sum("Lembrete" in text for text in line.fake.texts()) == reminders


def test_a_backlog_of_several_pages_is_stored_once_and_in_order(line, clock):
    line.api.put(f"{line.path}/agent-hook", {"enabled": False})
    for minute in range(55):
        write_unheard(line, f"parte {minute}", march(10, 11, minute))
    clock.come_back_at(march(10, 13))
    line.deliver({**line.text(""), "data": line.fake.stored[54]})
    clock.jump_to(march(10, 13, 5))
    texts = Message.objects.filter(origin="contact").order_by("pk").values_list("text", flat=True)
    assert list(texts) == [f"parte {minute}" for minute in range(55)]


def test_a_stored_message_under_a_lid_belongs_to_the_contact_of_its_phone(line, clock):
    line.say("oi")
    key = {"remoteJid": "100000000000001@lid", "remoteJidAlt": jid(MARINA), "fromMe": False, "id": "3ALID"}
    write_unheard(line, "SAIR", march(10, 11), key=key)
    clock.come_back_at(march(10, 13))
    assert Contact.objects.get(opted_out_at__isnull=False).phone == f"+{MARINA}"


def test_a_reply_that_staff_typed_during_downtime_keeps_the_assistant_silent(line, clock):
    write_unheard(line, "oi", march(10, 11))
    write_unheard(line, "Oi, Marina!", march(10, 11, 5), from_me=True)
    clock.come_back_at(march(10, 11, 30))
    assert ours() == [("human", "sent")]


@pytest.mark.parametrize(("stores_messages", "status"), [(True, "cancelled"), (False, "awaiting_deposit")])
def test_a_deposit_lapses_after_downtime_only_if_there_is_a_history(aurora, line, clock, stores_messages, status):
    set_policy(payment_link="https://pay.example/aurora")
    aurora.service.update(deposit=Decimal(50))
    line.fake.stores_messages = stores_messages
    line.say("oi")
    appointment = aurora.book(march(12, 15))
    clock.run()
    clock.come_back_at(march(10, 13))
    clock.jump_to(march(10, 13, 6))
    assert status_of(appointment) == status


def test_a_send_with_no_answer_and_no_echo_is_settled_by_the_history(line, clock):
    line.fake.faults.append("lose answer")
    line.say("oi")
    line.instance.update(due_at=march(10, 10, 9))  # the regular check would find it too
    clock.jump_to(march(10, 10, 4))
    assert ours() == [("agent", "sent")]
    clock.jump_to(march(10, 10, 10))
    assert ours() == [("agent", "sent")]
    assert Message.objects.get(origin="agent").provider_id == line.sent[0].id
    assert attention() == []


def test_an_earlier_send_of_the_same_words_settles_nothing(line, clock):
    line.api_send(text="Bom dia")
    line.fake.faults.append("lose request")
    line.api_send(text="Bom dia")
    clock.jump_to(march(10, 10, 10))
    assert ours() == [("api", "sent"), ("api", "failed")]


def test_a_send_that_goes_after_we_gave_up_on_it_is_no_takeover(line, clock):
    line.fake.faults.append("lose request")
    line.say("oi")
    clock.jump_to(march(10, 10, 10))
    write_unheard(line, Message.objects.get(status="failed").text, clock.now, from_me=True)
    clock.jump_to(march(10, 10, 12))
    assert ours() == [("agent", "failed"), ("api", "sent")]
