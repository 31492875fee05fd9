"""What a CRM needs to keep its own copy of contacts and messages right."""

from tenants.accounts.keys import issue_key
from tenants.models import ApiKey
from tests.fakes.receiver import Crm
from tests.helpers import error_of
from tests.world import MARINA, Api


def test_updated_since_finds_an_old_message_that_changed(whatsapp, api, clock):
    whatsapp.post_file("text.json")
    clock.run()
    since = clock.now.isoformat()
    whatsapp.post_file("edit.json")
    changed = api.get(f"{whatsapp.path}/chats/{MARINA}/messages", updated_since=since).json()["results"]
    assert [message["origin"] for message in changed] == ["contact"]


def test_a_contact_is_patched_one_field_at_a_time(api, aurora):
    path = f"contacts/{aurora.marina.contact_id}"
    api.patch(path, {"name": "Marina"})
    assert {"name": "Marina", "language": "en"}.items() <= api.patch(path, {"language": "en"}).json().items()
    assert error_of(api.patch(path, {"access": "rejected"})) == (400, "validation_failed")


def test_the_consent_history_is_newest_first(whatsapp, api, aurora):
    path = f"contacts/{aurora.marina.contact_id}"
    whatsapp.say("PARAR")
    api.post(f"{path}/opt-in")
    history = api.get(f"{path}/consent").json()["results"]
    assert [(change["granted"], change["source"]) for change in history] == [(True, "api"), (False, "message")]


def test_a_system_that_holds_one_numbers_key_hears_of_an_opt_out_there(whatsapp, clock):
    api = Api(issue_key(ApiKey(name="Campanhas", only_instance=whatsapp.instance.pk)))
    with Crm(clock) as crm:
        api.post("webhooks", {"url": crm.url, "events": ["contact.*"], "secret": crm.secret})
        whatsapp.say("PARAR")
        assert [event["phone"] for event in crm.events("contact.opted_out")] == ["+5511955550101"]
