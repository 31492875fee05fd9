import base64
from urllib.parse import urlsplit

import pytest

from channels_app.conversations.silence import why_silent
from channels_app.instances.records import instances
from channels_app.models import Contact, Message, Template
from tests.channels_app.providers.lines import MARINA, WtsLine
from tests.clock import march
from tests.dashboard.staff import words
from tests.fakes import wts
from tests.helpers import attention


@pytest.fixture
def line(open_line):
    return open_line("wts")


def test_connecting_in_the_admin_subscribes_once_and_checks_the_department(owner):
    with wts.FakeWts() as fake:
        fields = {
            "base_url": fake.url,
            "api_key": wts.TOKEN,
            "department_id": "Vendas",
            "phone_number_id": "11 3000-0100",
        }
        owner.save("channels_app/instance/add/?provider=wts", name="wts", **fields)
        number = instances().get()
        page = f"channels_app/instance/{number.pk}"
        assert "Financeiro, Recepção" in words(owner.press(f"{page}/connection/"))
        owner.save(f"{page}/change/", department_id="recepcao")
        assert "This number is ready" in words(owner.press(f"{page}/connection/"))
        assert ([each["url"] for each in fake.subscriptions], number.phone_number_id) == (
            [number.webhook_url],
            wts.CHANNEL,
        )


@pytest.mark.parametrize(("setting", "department"), [("", wts.FRONT_DESK), ("financeiro", wts.BILLING)])
@pytest.mark.parametrize("text", ["quero falar com um atendente", "não aguento mais, queria sumir de vez"])
def test_a_handoff_transfers_the_session_once_and_lasts_until_staff_close_it(open_line, setting, department, text):
    line = open_line("wts", department_id=setting)
    assert line.say(text)
    assert ("CVV" in line.say(text)) == ("sumir" in text)  # only a crisis gets a reminder
    assert line.fake.transfers == [(line.fake.session_of(MARINA)["id"], department)]
    assert text in line.fake.notes[0]
    assert why_silent(line.chat()).reason == "handoff"

    line.fake.session_of(MARINA)["status"] = "COMPLETED"
    assert ("Marcar" in line.say("oi")) == ("atendente" in text)  # a crisis stays with staff


@pytest.mark.parametrize(("outage", "transfers"), [(2, 1), (9, 0)])
def test_a_transfer_is_tried_again_and_in_the_end_reaches_staff(line, clock, outage, transfers):
    line.fake.failing.add("transfer")
    line.say("quero falar com um atendente")
    for minute in range(1, 5):
        if minute == outage:
            line.fake.failing.clear()
        clock.shift(minutes=1)
        clock.beat()
    assert (len(line.fake.transfers), "transfer_failed" in attention()) == (transfers, not transfers)


def test_a_returning_patient_is_one_contact_and_is_answered_in_the_new_session(line):
    line.say("oi")
    line.fake.session_of(MARINA)["status"] = "COMPLETED"
    line.api_send(text="Seu exame está pronto")
    line.say("oi")
    assert [sent.route for sent in line.sent] == ["session", "text", "session"]
    assert line.sent[2].body["session"] == line.fake.session_of(MARINA)["id"] != line.sent[0].body["session"]
    assert Contact.objects.count() == 1


def test_other_channels_are_left_to_the_clinics_staff(open_line):
    line = open_line("wts", phone_number_id=wts.CHANNEL)
    line.fake.session_of(MARINA, channelType="INSTAGRAM")
    line.say("oi")
    line.hear(line.text("oi", by="5511955550177", details={"from": "+5511955550177", "to": "+551130000199"}))
    assert not Message.objects.exists()


def test_a_message_whose_sender_cannot_be_looked_up_is_answered_and_joined_later(line, aurora):
    line.fake.failing.add("/v2/session")
    assert line.hear(line.text("oi", details={"from": f"+{MARINA}", "to": None}))
    assert Message.objects.first().chat.contact.phone == ""
    line.fake.failing.clear()
    line.hear(line.text("oi", details=None))
    assert (Contact.objects.get(), line.chat().messages.count()) == (aurora.marina.contact, 4)


def test_the_platforms_own_messages_are_no_takeover(line):
    line.say("oi")
    line.hear(line.text("Fora do horário", event_type="MESSAGE_SENT", origin="OFFICE_HOURS", userId="7"))
    line.hear(line.text("Transferido", event_type="MESSAGE_SENT", type="TRANSITION", userId="7"))
    assert (Message.objects.latest("pk").origin, why_silent(line.chat())) == ("automatic", None)


def test_a_chatbots_webhook_step_is_answered(line):
    last = {"id": "m1", "createdAt": "2026-03-10T13:02:00Z", "type": "TEXT", "text": "tudo bem?"}
    body = {"sessionId": line.fake.session_of(MARINA)["id"], "contact": {"phonenumber": "+55|11955550101"}}
    assert line.hear({**body, "lastMessage": last, "lastMessagesAggregated": {"text": "oi\ntudo bem?"}})
    photo, exam = ({"publicUrl": f"{line.fake.url}/{name}"} for name in ("a.jpg", "b.pdf"))
    ending_in_text = {"lastMessage": {**last, "id": "m2"}, "lastMessagesAggregated": {"files": [photo]}}
    ending_in_file = {
        "lastMessage": {**last, "id": "m3", "type": "DOCUMENT", "text": "", "file": exam},
        "lastMessagesAggregated": {"files": [exam]},
    }
    for burst in (ending_in_text, ending_in_text, ending_in_file):
        line.deliver({**body, **burst})
    heard = line.chat().messages.filter(origin="contact").order_by("pk").values_list("kind", "text")
    assert list(heard) == [("text", "oi\ntudo bem?"), ("image", ""), ("text", "tudo bem?"), ("document", "")]


def test_a_notice_opens_the_conversation_with_its_template(line, aurora, clock):
    line.fake.templates["tpl-1"] = "{NOME}: marcada para {when}"
    parameters = [["NOME", "name"], ["when", "when"]]
    Template.objects.create(instance=line.instance, purpose="booked", name="tpl-1", parameters=parameters)
    line.fake.faults.append(lambda sent: line.deliver_from_thread(line.echo(sent)))
    aurora.book(march(12, 15))
    clock.run()
    assert line.fake.texts() == ["Marina: marcada para quinta-feira, 12 de março, às 15h"]
    assert Message.objects.get().origin == "automatic"


def test_the_link_to_a_sent_file_cannot_be_guessed_and_lapses(line, client, clock):
    line.say("oi")
    line.api_send(type="document", media={"base64": base64.b64encode(b"%PDF-").decode(), "file_name": "a.pdf"})
    link = urlsplit(line.sent[-1].body["fileUrl"]).path
    assert (client.get(link).status_code, client.get(link.replace("/a.pdf", "x/a.pdf")).status_code) == (200, 404)
    clock.shift(minutes=61)
    assert client.get(link).status_code == 404


def test_of_two_channels_in_one_account_only_the_one_written_to_answers(open_line, aurora, clock):
    line = open_line("wts", phone_number_id=wts.CHANNEL)
    other = WtsLine(line.fake, aurora.api, clock, name="outra", phone_number_id="+551130000199")
    event = line.text("oi")
    for subscriber in (line, other):
        subscriber.deliver(event)
    clock.run()
    assert (len(line.sent), other.instance.chats.count()) == (1, 0)


@pytest.mark.parametrize("change", [{"enabled": False}, {"events": [{"event": "MESSAGE_SENT"}]}])
def test_a_subscription_that_tells_us_nothing_is_no_connection_until_it_is_mended(line, clock, change):
    line.fake.subscriptions[0].update(change)
    clock.shift(minutes=11)
    clock.beat()
    assert line.instance.state == "closed"
    line.api.post(f"{line.path}/connect")
    clock.shift(minutes=11)
    clock.beat()
    assert line.instance.state == "open"
    assert len(line.fake.subscriptions) == 1
