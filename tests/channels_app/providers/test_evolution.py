import pytest

from channels_app.conversations.silence import why_silent
from channels_app.instances.records import instances, save_gateway
from channels_app.models import Gateway, Message
from tests.channels_app.providers.lines import jid
from tests.dashboard.staff import words
from tests.fakes import evolution
from tests.helpers import attention, error_of, message_of


@pytest.fixture
def line(open_line):
    return open_line("evolution")


@pytest.fixture
def fake():
    with evolution.FakeEvolution() as fake:
        yield fake


def test_a_number_goes_from_added_to_connected_with_the_licence_notice(owner, fake):
    add = "channels_app/instance/add/?provider=evolution"
    assert "uses Evolution API" in words(
        owner.save(add, name="aurora", base_url=fake.url, api_key=evolution.GLOBAL_KEY)
    )
    number = instances().get()
    assert "data:image/svg+xml" in owner.press(f"channels_app/instance/{number.pk}/connection/").text
    webhook = fake.instances["aurora"].webhook
    assert (webhook["url"], webhook["headers"]) == (number.webhook_url, {"X-Webhook-Secret": number.webhook_token})
    fake.instances["aurora"].state = "open"
    assert "This number is ready" in words(owner.press(f"channels_app/instance/{number.pk}/live/"))
    assert "uses Evolution API" in owner.read(f"channels_app/instance/{number.pk}/change/")


def test_the_address_alone_is_not_enough_and_the_body_must_name_this_instance(line):
    for headers in ({}, {"X-Webhook-Secret": line.made["webhook_url"].rpartition("/")[2]}):
        assert error_of(line.post(line.text("oi"), headers)) == (403, "forbidden")
    assert error_of(line.post({**line.text("oi"), "instance": "another"})) == (403, "forbidden")
    assert not Message.objects.exists()


def test_on_a_shared_gateway_a_clinic_recovers_only_what_it_created(api, fake, clock):
    shared = Gateway(name="Shared", provider="evolution", base_url=fake.url, api_key=evolution.GLOBAL_KEY)
    save_gateway(shared)
    fake.add_instance("someone-elses", state="open")
    theirs = api.post("instances", {"name": "someone-elses", "gateway": shared.pk}).json()["id"]
    assert "taken on the shared gateway" in message_of(api.post(f"instances/{theirs}/connect"))
    api.post(f"instances/{theirs}/messages", {"to": "5511955550101", "type": "text", "text": "Olá"})
    clock.run()
    assert (fake.instances["someone-elses"].webhook, fake.sent) == (None, [])

    for _ in range(2):
        ours = api.post("instances", {"name": "ours", "gateway": shared.pk}).json()["id"]
        assert api.post(f"instances/{ours}/connect").json()["qr_code"]
        instances().filter(name="ours").delete()


def test_a_wrong_key_is_named(open_line):
    line = open_line("evolution", connects=False, api_key="wrong")
    assert message_of(line.api.post(f"{line.path}/connect")) == "The gateway refused its key."


def test_a_version_that_echoes_our_send_as_an_upsert_is_no_takeover(line):
    line.fake.faults.append(lambda sent: line.deliver_from_thread({**line.echo(sent), "event": "messages.upsert"}))
    line.say("oi")
    assert (Message.objects.count(), why_silent(line.chat())) == (2, None)


def test_an_edit_with_no_sender_cannot_change_what_we_sent(line):
    line.say("oi")
    edit = {"key": {"id": line.sent[0].id}, "type": "MESSAGE_EDIT", "editedMessage": {"conversation": "forged"}}
    line.deliver(evolution.event(line.name, "messages.edited", edit))
    assert not Message.objects.filter(text="forged").exists()


def test_a_typed_phone_is_looked_up(line):
    line.fake.not_on_whatsapp.add(jid("5511955550177"))
    for phone in ("5531985550102", "5511955550177"):
        line.api_send(to=phone, text="Olá")
    assert ([sent.to for sent in line.sent], attention()) == ([jid("553185550102")], ["send_failed"])
