from tenants.accounts.keys import issue_key
from tenants.models import ApiKey
from tests.clock import march
from tests.helpers import api_calls, error_of
from tests.world import Api, WhatsApp


def key(**scope):
    return Api(issue_key(ApiKey(name="Test", **scope)))


def test_a_read_only_key_changes_nothing_on_any_route(aurora):
    reader = key(can_write=False)
    assert reader.get("patients").status_code == 200
    for method, path, _ in api_calls(lambda resource: 1):
        assert (reader.send(method, path, {}).status_code == 403) == (method != "GET"), (method, path)


def test_a_key_for_one_instance_reaches_nothing_else(whatsapp, aurora, gateway, clock):
    other = WhatsApp(aurora.clinic, gateway, clock, "outro")
    narrow = key(only_instance=whatsapp.instance.pk)
    assert narrow.get(f"{whatsapp.path}/agent-hook").status_code == 200
    assert [row["name"] for row in narrow.get("instances").json()["results"]] == ["clinica-aurora"]
    assert error_of(narrow.put(f"{whatsapp.path}/settings", {"unsafe_pacing": True})) == (403, "forbidden")
    for method, path, _ in api_calls(lambda resource: f"inst_{other.instance.pk}"):
        if not path.startswith("webhooks") and (method, path) != ("GET", "instances"):
            assert error_of(narrow.send(method, path, {})) == (403, "forbidden"), (method, path)


def test_its_webhooks_hear_only_of_its_own_instance(whatsapp, aurora, crm, gateway, clock):
    other = WhatsApp(aurora.clinic, gateway, clock, "outro")
    narrow = key(only_instance=whatsapp.instance.pk)
    assert narrow.delete(f"webhooks/{crm.id}").status_code == 404
    aurora.api.delete(f"webhooks/{crm.id}")
    narrow.post("webhooks", {"url": crm.url, "events": ["message.received", "appointment.*"], "secret": crm.secret})
    aurora.book(march(12, 9))
    other.say("para o outro")
    whatsapp.say("para este")
    assert [body["data"]["text"] for body in crm.bodies] == ["para este"]


def test_each_key_has_its_own_rate_limit(aurora, api, clock):
    slow = key(requests_per_minute=2)
    *allowed, refused = [slow.get("patients") for _ in range(3)]
    assert [response.status_code for response in allowed] == [200, 200]
    assert (error_of(refused), refused.json()["error"]["retryable"], refused["Retry-After"]) == (
        (429, "rate_limited"),
        True,
        "60",
    )
    assert api.get("patients").status_code == 200
    clock.shift(minutes=1)
    assert slow.get("patients").status_code == 200


def test_the_scheme_may_be_in_any_case(aurora, client):
    secret = issue_key(ApiKey(name="Test"))
    assert client.get("/v1/patients", headers={"Authorization": f"bEaReR {secret}"}).status_code == 200
