from datetime import timedelta

import pytest

from channels_app.instances import numbers
from channels_app.models import AgentHook, Gateway
from tests.admin.staff import errors, words
from tests.fakes.codechat import GLOBAL_KEY

ADD = "channels_app/instance/add/"


def page_of(number, page="change"):
    return f"channels_app/instance/{number.pk}/{page}/"


@pytest.fixture
def shared(operator, gateway):
    operator.save("channels_app/gateway/add/", name="Shared", base_url=gateway.url, api_key=GLOBAL_KEY)
    return Gateway.objects.get()


def test_a_number_goes_from_added_to_connected(owner, gateway):
    assert "Show the QR code" in words(owner.save(ADD, name="aurora", base_url=gateway.url, api_key=GLOBAL_KEY))
    number = numbers().get()
    assert (number.hook.enabled, number.hook.target, number.business_mode) == (True, "builtin", True)

    assert "data:image/svg+xml" in owner.press(page_of(number, "connection")).text
    assert gateway.instances["aurora"].webhook["url"] == number.webhook_url

    gateway.instances["aurora"].state = "open"
    scanned = owner.press(page_of(number, "live"))
    assert "This number is ready" in words(scanned)
    assert "data:image" not in scanned.text


def test_a_wrong_key_is_explained(owner, gateway):
    owner.save(ADD, name="aurora", base_url=gateway.url, api_key="wrong")
    assert "The gateway refused its key." in words(owner.press(page_of(numbers().get(), "connection")))


def test_a_gateway_that_stops_while_pairing_is_explained(owner, gateway):
    owner.save(ADD, name="aurora", base_url=gateway.url, api_key=GLOBAL_KEY)
    owner.press(page_of(numbers().get(), "connection"))
    gateway.stop()
    assert "could not be reached" in words(owner.press(page_of(numbers().get(), "live")))


def test_a_private_address_is_refused_on_its_field(owner, gateway, settings):
    settings.PRIVATE_HOSTS_ALLOWED = []
    assert "private network" in errors(owner.submit(ADD, name="aurora", base_url=gateway.url, api_key="k"))["base_url"]


def test_settings_change_without_losing_the_key_or_the_connection(owner, whatsapp):
    owner.save(page_of(whatsapp.instance), welcome_message="Olá!", human_pause=5, enabled="")
    number = numbers().get()
    assert (number.api_key, number.state, number.welcome_message) == (GLOBAL_KEY, "open", "Olá!")
    assert AgentHook.objects.values_list("enabled", "human_pause").get() == (False, timedelta(minutes=5))
    owner.save(page_of(number), enabled="on")
    assert whatsapp.say("oi")


def test_a_stored_key_never_follows_a_new_address(owner, whatsapp):
    page = page_of(whatsapp.instance)
    assert "enter the key again" in errors(owner.submit(page, base_url="https://new.invalid"))["api_key"]
    owner.save(page, base_url="https://new.invalid", api_key="new-key")
    assert numbers().values_list("api_key", "token").get() == ("new-key", "")


def test_a_clinic_uses_a_shared_gateway_without_seeing_its_address(owner, shared, gateway):
    owner.save(ADD, name="aurora", gateway=shared.pk)
    number = numbers().get()
    assert "data:image" in owner.press(page_of(number, "connection")).text
    assert gateway.url not in owner.get(page_of(number)).text
    owner.save(page_of(number), debounce_ms=1000)
    assert numbers().values_list("base_url", "state").get() == (gateway.url, "connecting")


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
    owner.press(page_of(numbers().get(), "remove"))
    operator.press(f"channels_app/gateway/{shared.pk}/remove/")
    assert not Gateway.objects.exists()


def test_a_number_with_conversations_cannot_be_removed(owner, whatsapp):
    whatsapp.say("oi")
    assert "has conversations" in words(owner.press(page_of(whatsapp.instance, "remove")))
    assert numbers().exists()
