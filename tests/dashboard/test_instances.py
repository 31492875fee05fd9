from datetime import timedelta

import pytest

from channels_app.instances.records import instances
from channels_app.models import AgentHook, Gateway
from tests.dashboard.staff import errors, secret_in, words
from tests.fakes.codechat import GLOBAL_KEY
from tests.fakes.receiver import FakeReceiver
from tests.helpers import error_of
from tests.world import STRANGER

ADD = "channels_app/instance/add/"


def page_of(number, page="change"):
    return f"channels_app/instance/{number.pk}/{page}/"


@pytest.fixture
def shared(operator, gateway):
    operator.save("channels_app/gateway/add/", name="Shared", base_url=gateway.url, api_key=GLOBAL_KEY)
    return Gateway.objects.get()


def test_a_number_goes_from_added_to_connected(owner, gateway):
    assert "Show the QR code" in words(owner.save(ADD, name="aurora", base_url=gateway.url, api_key=GLOBAL_KEY))
    number = instances().get()
    assert (number.hook.enabled, number.hook.target, number.business_mode) == (True, "builtin", True)

    assert "data:image/svg+xml" in owner.press(page_of(number, "connection")).text
    assert gateway.instances["aurora"].webhook["url"] == number.webhook_url

    gateway.instances["aurora"].state = "open"
    scanned = owner.press(page_of(number, "live"))
    assert "This number is ready" in words(scanned)
    assert "data:image" not in scanned.text


def test_a_wrong_key_is_explained(owner, gateway):
    owner.save(ADD, name="aurora", base_url=gateway.url, api_key="wrong")
    assert "The gateway refused its key." in words(owner.press(page_of(instances().get(), "connection")))


def test_a_gateway_that_stops_while_pairing_is_explained(owner, gateway):
    owner.save(ADD, name="aurora", base_url=gateway.url, api_key=GLOBAL_KEY)
    owner.press(page_of(instances().get(), "connection"))
    gateway.stop()
    assert "could not be reached" in words(owner.press(page_of(instances().get(), "live")))


def test_a_private_address_is_refused_on_its_field(owner, gateway, settings):
    settings.PRIVATE_HOSTS_ALLOWED = []
    assert "private network" in errors(owner.submit(ADD, name="aurora", base_url=gateway.url, api_key="k"))["base_url"]


def test_settings_change_without_losing_the_key_or_the_connection(owner, whatsapp):
    owner.save(page_of(whatsapp.instance), welcome_message="Olá!", human_pause=5, enabled="")
    number = instances().get()
    assert (number.api_key, number.state, number.welcome_message) == (GLOBAL_KEY, "open", "Olá!")
    assert AgentHook.objects.values_list("enabled", "human_pause").get() == (False, timedelta(minutes=5))
    owner.save(page_of(number), enabled="on")
    assert whatsapp.say("oi")


def test_a_stored_key_never_follows_a_new_address(owner, whatsapp):
    page = page_of(whatsapp.instance)
    assert "enter the key again" in errors(owner.submit(page, base_url="https://new.invalid"))["api_key"]
    owner.save(page, base_url="https://new.invalid", api_key="new-key")
    assert instances().values_list("api_key", "token").get() == ("new-key", "")


def test_a_clinic_uses_a_shared_gateway_without_seeing_its_address(owner, shared, gateway):
    owner.save(ADD, name="aurora", gateway=shared.pk)
    number = instances().get()
    assert "data:image" in owner.press(page_of(number, "connection")).text
    assert gateway.url not in owner.get(page_of(number)).text
    owner.save(page_of(number), debounce_ms=1000)
    assert instances().values_list("base_url", "state").get() == (gateway.url, "connecting")


def test_a_shared_gateway_keeps_its_key_only_at_its_address(operator, shared):
    page = f"channels_app/gateway/{shared.pk}/change/"
    operator.save(page, name="Renamed")
    assert set(errors(operator.submit(page, base_url="https://new.invalid"))) == {"api_key"}
    assert Gateway.objects.values_list("name", "api_key").get() == ("Renamed", GLOBAL_KEY)


def test_a_gateway_address_that_is_taken_or_malformed_is_refused(operator, shared):
    for address in (f"{shared.base_url}/", "http://host.invalid:port"):
        page = operator.submit("channels_app/gateway/add/", name="Other", base_url=address, api_key="k")
        assert set(errors(page)) == {"base_url"}


def test_a_gateway_is_removed_only_once_no_number_uses_it(operator, owner, shared):
    owner.save(ADD, name="aurora", gateway=shared.pk)
    assert "still have numbers" in words(operator.press(f"channels_app/gateway/{shared.pk}/remove/"))
    owner.press(page_of(instances().get(), "remove"))
    operator.press(f"channels_app/gateway/{shared.pk}/remove/")
    assert not Gateway.objects.exists()


def test_a_number_with_conversations_cannot_be_removed(owner, whatsapp):
    whatsapp.say("oi")
    assert "has conversations" in words(owner.press(page_of(whatsapp.instance, "remove")))
    assert instances().exists()


def test_an_outside_agent_is_set_up_and_its_secret_is_shown_once_and_replaced(owner, whatsapp):
    page = page_of(whatsapp.instance)
    assert set(errors(owner.submit(page, target="url"))) == {"url"}
    with FakeReceiver(otherwise={"reply": "Olá!"}) as agent:
        agent.secret = first = secret_in(owner.submit(page, target="url", url=agent.url, context_messages=0))
        assert (whatsapp.say("oi"), agent.bodies[0]["context"]) == ("Olá!", [])
        assert first not in owner.save(page, timeout=5).text + owner.get(page).text
        agent.secret = secret_in(owner.press(page_of(whatsapp.instance, "new-secret")))
        assert agent.secret != first
        assert whatsapp.say("oi") == "Olá!"


def test_turning_answers_back_on_keeps_the_outside_agent(owner, whatsapp, agent):
    whatsapp.set_hook(enabled=False)
    owner.save(page_of(whatsapp.instance), enabled="on")
    assert whatsapp.say("oi") == "Olá!"


def test_a_number_made_by_api_gets_the_receptionist_only_when_it_is_turned_on(owner, whatsapp, api):
    api.delete(f"{whatsapp.path}/agent-hook")
    owner.save(page_of(whatsapp.instance), human_pause=5)
    assert AgentHook.objects.values_list("target", "enabled").get() == ("url", False)
    owner.save(page_of(whatsapp.instance), enabled="on")
    assert "Marcar" in whatsapp.say("oi")


def test_the_page_sets_what_the_api_reads(owner, whatsapp, api):
    hook = {"context_messages": 5, "groups_enabled": True, "pause_on_api_send": True, "max_replies_per_window": 4}
    pace = {"min_interval_ms": 1500, "jitter_ms": 0, "max_per_minute": 30, "timezone": "America/Manaus"}
    others = {"timeout": 90, "reply_window": 1.5, "ignore": "(11) 95555-0177\r\n123456789012345@lid", "ramp_days": 7}
    owner.save(page_of(whatsapp.instance), **hook, **pace, **others, window_start="", window_end="")
    hook.update(timeout="1m30s", reply_window="1m30s", ignore=[STRANGER, "123456789012345@lid"])
    assert hook.items() <= api.get(f"{whatsapp.path}/agent-hook").json().items()
    settings = api.get(f"{whatsapp.path}/settings").json()
    assert pace.items() <= settings.items()
    assert (settings["send_window"], settings["ramp"]["days"]) == ({"start": "", "end": ""}, 7)


def test_a_bad_setting_is_refused_on_its_field_and_nothing_is_saved(owner, whatsapp):
    page = page_of(whatsapp.instance)
    form = {**owner.form(page), "welcome_message": "Olá!"}
    malformed = {"timeout": 121, "human_pause": "nan", "context_messages": 101, "ignore": "123"}
    for bad in (malformed, {"min_interval_ms": 10}, {"window_end": "07:00"}, {"url": "ftp://agent.invalid"}):
        assert set(errors(owner.post(page, {**form, **bad}))) == set(bad)
    assert instances().get().welcome_message == ""


def test_saving_an_old_page_keeps_what_changed_since_it_was_opened(owner, whatsapp):
    form = owner.form(page_of(whatsapp.instance))
    whatsapp.set_settings(business_mode=False)
    whatsapp.set_hook(enabled=False, ignore=[STRANGER])
    owner.post(page_of(whatsapp.instance), {**form, "debounce_ms": 100, "human_pause": 5})
    stored = instances().values_list("debounce_ms", "business_mode", "hook__enabled", "hook__ignore").get()
    assert stored == (100, False, False, [STRANGER])


def test_a_new_wait_leaves_its_switch_as_the_page_showed_it(owner, whatsapp):
    owner.save(page_of(whatsapp.instance), debounce_ms=4000)
    assert instances().values_list("debounce_ms", "adapts_debounce").get() == (4000, True)
    owner.save(page_of(whatsapp.instance), debounce_ms=3000, adapts_debounce=[])
    assert instances().values_list("debounce_ms", "adapts_debounce").get() == (3000, False)


def test_only_the_operator_suspends_a_number_or_lifts_that(owner, operator, whatsapp):
    page = page_of(whatsapp.instance)
    operator.save(page, suspended="on")
    owner.save(page, suspended="")
    assert "suspended sending from clinica-aurora" in owner.read()
    assert error_of(whatsapp.api_send("Olá")) == (403, "sending_suspended")
    operator.save(page, suspended="")
    assert whatsapp.say("oi")


def test_the_operator_suspends_all_sending_and_the_queue_waits(operator, whatsapp, clock):
    whatsapp.api_send("Olá")
    assert "Saved." in words(operator.submit("tenants/install/", sending_suspended="on"))
    clock.run()
    assert "suspended all sending" in operator.read()
    assert whatsapp.sent == []
    operator.save("tenants/install/", sending_suspended="")
    clock.shift(minutes=1)
    clock.beat()
    assert whatsapp.sent == ["Olá"]


def test_a_window_that_quiet_hours_would_never_let_open_is_refused_from_either_side(owner, whatsapp, aurora):
    night = {"start": "21:30", "end": "23:00"}
    assert "would never open" in whatsapp.api.put(f"{whatsapp.path}/settings", {"send_window": night}).text
    page = page_of(whatsapp.instance)
    assert "(21:00 to 08:00)" in errors(owner.submit(page, window_start="05:00", window_end="08:00"))["window_end"]
    whatsapp.set_settings(send_window={"start": "19:00", "end": "23:00"})
    assert set(errors(owner.submit(page, timezone="America/Los_Angeles"))) == {"window_end"}
    clinic_page = owner.submit(f"tenants/clinic/{aurora.clinic.pk}/change/", quiet_from="18:30")
    assert "sending window of clinica-aurora" in errors(clinic_page)["quiet_from"]
