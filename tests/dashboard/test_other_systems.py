from tenants.admin.events.event_names import EVENT_NAMES
from tenants.events.emitting import EMITTED
from tenants.models import Delivery, Webhook
from tests.clock import march
from tests.dashboard.staff import errors, secret_in
from tests.fakes.receiver import Crm
from tests.helpers import attention, error_of
from tests.world import Api

ADD = "tenants/webhook/add/"


def page_of(row, page):
    return f"tenants/{row._meta.model_name}/{row.pk}/{page}/"


def test_a_webhook_is_added_paused_given_a_new_secret_and_removed(owner, aurora, clock):
    assert set(errors(owner.submit(ADD, url="crm", events="*"))) == {"url"}
    assert set(EMITTED) <= set(EVENT_NAMES)
    with Crm(clock) as crm:
        first = secret_in(owner.submit(ADD, url=crm.url, events="appointment.created"))
        webhook = Webhook.objects.get()
        owner.press(page_of(webhook, "pause"))
        aurora.book(march(12, 15))
        assert crm.events("appointment.created") == []
        crm.secret = secret_in(owner.press(page_of(webhook, "new-secret")))
        owner.press(page_of(webhook, "resume"))
        assert len(crm.events("appointment.created")) == 1
        assert crm.secret != first
    owner.press(page_of(webhook, "remove"))
    assert not Webhook.objects.exists()


def test_saving_a_webhook_keeps_the_patterns_that_the_api_stored(owner, api, crm):
    api.patch(f"webhooks/{crm.id}", {"events": ["message.*"]})
    owner.save(page_of(Webhook.objects.get(), "change"))
    assert Webhook.objects.get().events == ["message.*"]


def test_events_that_failed_in_an_outage_are_sent_again_one_or_all_at_once(owner, aurora, crm, clock):
    crm.otherwise = (500, b"")
    for hour in (14, 15, 16):
        aurora.book(march(20, hour))
    clock.run(seconds=0.5)
    clock.jump_to(march(11, 11))
    assert owner.read("tenants/delivery/", show="failed").count("HTTP 500") == 3

    crm.otherwise = (204, b"")
    owner.press(page_of(Delivery.objects.first(), "replay"))
    clock.run()
    assert "Waiting: 0 · Failed: 2" in owner.read("tenants/webhook/")
    owner.press(page_of(Webhook.objects.get(), "replay"))
    clock.run()
    assert [delivery.status for delivery in Delivery.objects.all()] == ["delivered"] * 3
    assert "webhook_failed" not in attention()


def test_a_webhook_that_only_fails_says_so_and_has_an_item_until_an_event_arrives(owner, aurora, api, crm, clock):
    crm.otherwise = (500, b"")
    aurora.book(march(20, 14))
    clock.run()
    assert "Not receiving events" in owner.read("tenants/webhook/")
    assert api.get(f"webhooks/{crm.id}").json()["last_error"] == "HTTP 500"
    assert "webhook_failed" not in attention()
    clock.jump_to(march(10, 10, 20))
    assert "webhook_failed" in attention()

    clock.jump_to(march(11, 11))
    owner.press(page_of(Webhook.objects.get(), "replay"))
    clock.run()
    assert "webhook_failed" in attention()
    crm.otherwise = (204, b"")
    owner.press(page_of(Delivery.objects.get(), "replay"))
    clock.run()
    assert "Receiving events" in owner.read("tenants/webhook/")
    assert "webhook_failed" not in attention()


def test_a_key_is_confined_to_reading_one_number(owner, whatsapp):
    made = owner.submit("tenants/apikey/add/", name="Painel", can_write="", only_instance=whatsapp.instance.pk)
    panel = Api(secret_in(made))
    assert panel.get(f"{whatsapp.path}/chats").status_code == 200
    assert error_of(panel.get("patients")) == error_of(panel.put(f"{whatsapp.path}/settings", {})) == (403, "forbidden")
    assert "Only reads clinica-aurora" in owner.read("tenants/apikey/")
    assert set(errors(owner.submit("tenants/apikey/add/", name="Outro", only_instance=0))) == {"only_instance"}


def test_the_call_log_says_what_came_of_each_turn(owner, whatsapp, agent):
    agent.will((503, b""), {"reply": "Tenho sexta.", "actions": [{"type": "pause", "minutes": 5}]})
    for text in ("oi", "tem vaga?", "alô"):
        whatsapp.say(text)
    log = owner.read("agents/agentcall/")
    assert "Failed The outside agent answered with an error HTTP 503" in log
    assert "Paused Paused by the outside agent" in log
    answered = owner.read(f"agents/agentcall/{whatsapp.calls()[1]['id'].removeprefix('agc_')}/change/")
    assert [part for part in ("tem vaga?", "Tenho sexta.", "Paused itself") if part not in answered] == []
