import pytest
from django.db import connection

from channels_app.instances.records import save_gateway
from channels_app.models import Gateway, Instance
from tests.clock import march
from tests.fakes.codechat import GLOBAL_KEY, upsert
from tests.helpers import attention, error_of, message_of
from tests.world import MARINA


def add(api, gateway, name="clinica-aurora", **overrides):
    body = {"name": name, "provider": "codechat", "base_url": gateway.url, "api_key": GLOBAL_KEY, **overrides}
    return api.post("instances", body)


@pytest.fixture
def shared(gateway, clock):
    row = Gateway(name="Shared", base_url=gateway.url, api_key=GLOBAL_KEY)
    save_gateway(row)
    return row


def test_connecting_creates_the_instance_registers_the_webhook_and_gives_a_qr_code(api, gateway):
    made = add(api, gateway).json()
    assert gateway.requests == []
    assert api.post(f"instances/{made['id']}/connect").json() == {"state": "connecting", "qr_code": "2@pairing-code"}
    webhook = gateway.instances["clinica-aurora"].webhook
    assert (webhook["url"], made["webhook_headers"]) == (made["webhook_url"], {})
    assert webhook["events"]["messagesSet"] is False


def test_an_instance_that_exists_is_recovered(api, gateway):
    existing = gateway.add_instance("clinica-aurora", state="open")
    assert api.post(f"instances/{add(api, gateway).json()['id']}/connect").json()["state"] == "open"
    assert Instance.objects.get().token == existing.token


def test_an_instance_made_by_api_starts_with_the_hook_off(api, gateway, client, clock):
    gateway.add_instance("clinica-aurora", state="open")
    made = add(api, gateway).json()

    def patient_writes():
        body = upsert("clinica-aurora", MARINA, "oi")
        client.post(made["webhook_url"], body, "application/json")
        clock.run()

    patient_writes()
    assert (gateway.sent, attention()) == ([], ["no_responder"])
    hook = api.put(f"instances/{made['id']}/agent-hook", {"enabled": True, "target": "builtin"}).json()
    assert (hook["enabled"], hook["target"], hook["configured"]) == (True, "builtin", True)
    patient_writes()
    assert len(gateway.sent) == 1


def test_a_wrong_gateway_key_is_named(api, gateway):
    response = api.post(f"instances/{add(api, gateway, api_key='wrong').json()['id']}/connect")
    assert (response.status_code, message_of(response)) == (502, "The gateway refused its key.")


def test_one_gateway_instance_belongs_to_one_clinic(api, rival, gateway):
    assert add(rival.api, gateway).status_code == 201
    assert error_of(add(api, gateway, base_url=gateway.url.upper() + "/")) == (409, "conflict")


def test_on_a_shared_gateway_a_clinic_recovers_only_what_it_created(api, gateway, shared):
    gateway.add_instance("someone-elses", state="open")
    theirs = api.post("instances", {"name": "someone-elses", "gateway": shared.pk}).json()
    assert "taken on the shared gateway" in message_of(api.post(f"instances/{theirs['id']}/connect"))
    assert gateway.instances["someone-elses"].webhook is None

    ours = api.post("instances", {"name": "ours", "gateway": shared.pk}).json()
    assert ours["base_url"] == ""
    for _ in range(2):
        assert api.post(f"instances/{ours['id']}/connect").status_code == 200


def test_the_operators_key_never_sends_for_an_instance_that_the_clinic_does_not_own(aurora, gateway, shared, clock):
    gateway.add_instance("someone-elses", state="open")
    aurora.api.post("instances", {"name": "someone-elses", "gateway": shared.pk})
    aurora.book(march(12, 15))
    clock.run(minutes=2)
    assert gateway.requests == []


def test_a_private_gateway_address_needs_the_operators_leave(api, gateway, settings):
    settings.PRIVATE_HOSTS_ALLOWED = []
    assert "PRIVATE_HOSTS_ALLOWED" in message_of(add(api, gateway))


def test_secrets_are_encrypted_at_rest_and_never_shown(whatsapp, api):
    with connection.cursor() as cursor:
        cursor.execute("SELECT * FROM channels_app_instance")
        stored = str(cursor.fetchall())
    shown = api.get("instances").content.decode()
    assert "clinica-aurora" in stored
    assert "clinica-aurora" in shown
    for secret in (GLOBAL_KEY, whatsapp.instance.token, whatsapp.instance.webhook_secret):
        assert secret not in stored + shown


def test_settings_change_only_the_fields_sent(whatsapp, api):
    path = f"instances/inst_{whatsapp.instance.pk}/settings"
    api.put(path, {"welcome_message": "Bem-vindo!"})
    settings = api.put(path, {"debounce_ms": 0}).json()
    assert (settings["welcome_message"], settings["debounce_ms"], settings["business_mode"]) == ("Bem-vindo!", 0, True)
    assert message_of(api.put(path, {"debounce_ms": -1})).startswith("debounce_ms:")
    assert message_of(api.put(path, {"debounce": 1})) == "debounce: Unknown field."
