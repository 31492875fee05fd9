"""Choosing and testing a model on the Receptionist page, and seeing its failure in Try it."""

import pytest

from agents.models import Assistant
from tests.dashboard.staff import errors, words
from tests.fakes.model import PASSES_THE_CHECK, FakeModel
from tests.helpers import attention

PAGE = "agents/assistant/"


@pytest.fixture
def own(model):
    with FakeModel(key="clinic-key") as fake:
        fake.settings = {"base_url": f"{fake.url}/v1", "api_key": "clinic-key", "model": "local"}
        yield fake


def press_test(owner, **typed):
    return words(owner.post(f"{PAGE}test/", {**owner.form(PAGE), **typed}))


def test_the_test_makes_two_rounds_with_what_was_typed_and_saves_nothing(owner, own):
    own.will(*PASSES_THE_CHECK)
    assert "Fine local : It called a tool and answered from its result" in press_test(owner, **own.settings)
    assert [message["role"] for message in own.prompts[-1]] == ["system", "user", "assistant", "tool"]
    assert not Assistant.current().has_own_model


@pytest.mark.parametrize(
    ("typed", "script", "cause"),
    [
        ({"api_key": "a-wrong-key"}, [], "refused the key. (HTTP 401: Incorrect API key provided: …)"),
        ({}, [(404, {"error": {"message": "model 'local' not found"}})], "no model of this name"),
        ({"base_url": "{url}"}, [], "no model's API at this address"),
        ({"base_url": "http://localhost:11434/v1"}, [], "PRIVATE_HOSTS_ALLOWED"),
        ({"base_url": "https://YOUR-RESOURCE.openai.azure.com/openai/v1"}, [], "name of your Azure resource"),
        ({"base_url": "{url}/v1/chat/completions/"}, PASSES_THE_CHECK, "should end before /chat/completions"),
        ({}, [(400, {"error": {"message": "gemma3:4b does not support tools"}})], "does not call tools"),
        ({}, ["In room 4, I think."], "does not call tools"),
        ({}, [PASSES_THE_CHECK[0], "I do not know."], "did not answer from its result"),
        ({"temperature": "9"}, [], "Temperature: "),
    ],
)
def test_the_test_names_the_cause(owner, own, typed, script, cause):
    own.will(*script)
    typed = {name: value.format(url=own.url) for name, value in typed.items()}
    assert cause in press_test(owner, **{**own.settings, **typed})
    assert attention() == []


def test_the_test_says_when_nothing_listens(owner, own):
    own.stop()
    assert "could not be reached" in press_test(owner, **own.settings)


def test_a_stored_key_is_not_sent_to_a_newly_typed_address(owner, own, model):
    second = {f"fallback_{name}": value for name, value in own.settings.items()}
    owner.save(PAGE, **own.settings, **second)
    assert "clinic-key" not in owner.get(PAGE).text
    for field in ("base_url", "fallback_base_url"):
        assert "enter the key again" in press_test(owner, **{field: f"{model.url}/v1"})
        assert "enter the key again" in errors(owner.submit(PAGE, **{field: model.url}))[field[:-8] + "api_key"]
    assert model.requests == []
    own.will(*PASSES_THE_CHECK, *PASSES_THE_CHECK)
    assert press_test(owner).count("Fine") == 2


def test_a_receptionist_may_not_test(receptionist, owner, own):
    form = {**owner.form(PAGE), **own.settings}
    del form["csrfmiddlewaretoken"]
    assert receptionist.press(f"{PAGE}test/", **form).status_code == 403


def test_the_page_shows_the_provider_of_the_stored_address(owner):
    owner.save(PAGE, base_url="https://aurora.openai.azure.com/openai/v1/", api_key="k")
    assert owner.form(PAGE)["provider"] == ["https://YOUR-RESOURCE.openai.azure.com/openai/v1"]


def test_choosing_no_provider_goes_back_to_the_operators_model(owner, own, whatsapp, model):
    owner.save(PAGE, **own.settings, temperature="0.2")
    owner.save(PAGE, provider="", base_url="")
    model.will("Olá!")
    assert whatsapp.say("oi") == "Olá!"


def test_the_second_model_can_go_back_to_the_first_ones_provider(owner, own):
    owner.save(PAGE, **own.settings, fallback_model="second", fallback_base_url=own.url, fallback_api_key="its-own")
    owner.save(PAGE, fallback_provider="", fallback_base_url="")
    assert not Assistant.current().has_own_fallback
    assert Assistant.current().fallback_model == "second"


def test_a_page_from_before_the_model_was_set_does_not_remove_its_key(owner, own):
    stale = owner.form(PAGE)
    owner.save(PAGE, **own.settings)
    assert "Saved." in words(owner.post(PAGE, stale))
    assert Assistant.current().api_key == "clinic-key"


@pytest.mark.parametrize("prefix", ["", "fallback_"])
def test_another_servers_key_is_not_taken_for_openais_when_its_address_is_missing(owner, prefix):
    typed = {f"{prefix}provider": "another", f"{prefix}api_key": "theirs", f"{prefix}model": "local"}
    assert errors(owner.submit(PAGE, **typed)) == {f"{prefix}base_url": "Enter the server's address."}


def try_it(owner, clock, text):
    owner.press("try-it/", text=text)
    clock.run()
    return owner.read("try-it/live/")


def test_try_it_shows_the_cause_and_works_as_soon_as_the_setting_is_fixed(owner, own, clock):
    owner.save(PAGE, **{**own.settings, "api_key": "wrong"})
    assert "local: The provider refused the key." in try_it(owner, clock, "oi")
    assert "local: The provider refused the key." in owner.read(PAGE)
    owner.save(PAGE, api_key="clinic-key")
    assert attention() == []
    own.will("Olá de novo!")
    page = try_it(owner, clock, "oi")
    assert "Olá de novo!" in page
    assert "refused" not in page


def test_a_test_that_passes_ends_the_outage_and_the_page_says_so(owner, own, clock):
    owner.save(PAGE, **own.settings)
    own.will((402, {}), *PASSES_THE_CHECK)
    assert "no credit left" in try_it(owner, clock, "oi")
    assert "The AI model local answers" in press_test(owner)
    assert attention() == []


def test_try_it_works_again_after_an_apology_once_the_settings_are_saved(owner, own, clock):
    owner.save(PAGE, **own.settings)
    own.will({"content": "Olá, em", "finish_reason": "length"}, "Olá de novo!")
    assert "cortada" in try_it(owner, clock, "oi")
    owner.save(PAGE, model="larger")
    assert "Olá de novo!" in try_it(owner, clock, "oi")
