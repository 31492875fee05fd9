"""The regular checks ask no more than they need to."""

import pytest
from django.utils import timezone

from channels_app.instances import rounds
from channels_app.models import Gateway, Instance
from tenants.scope import all_clinics
from tests.fakes.codechat import GLOBAL_KEY
from tests.world import WhatsApp


def asked(gateway, route):
    return sum(route in request.path for request in gateway.requests)


def test_a_number_that_has_just_received_is_not_asked_whether_it_is_connected(whatsapp, gateway, clock):
    clock.shift(seconds=40)
    whatsapp.say("oi")
    gateway.requests.clear()
    clock.shift(seconds=5)
    clock.beat()
    assert (asked(gateway, "fetchInstance"), asked(gateway, "findMessages")) == (0, 1)
    clock.shift(minutes=1)
    clock.beat()
    assert asked(gateway, "fetchInstance") == 1


@pytest.fixture
def crowded(whatsapp, rival, gateway, clock, monkeypatch):
    """Two numbers on a shared gateway that checks each every 10 minutes. Aurora's turn is next."""
    monkeypatch.setattr(rounds, "CHECKS_IN_A_ROUND", 0.2)
    rounds._numbers_on.cache_clear()
    other = WhatsApp(rival.clinic, gateway, clock, "clinica-boreal")
    with all_clinics():
        Instance.objects.update(gateway=Gateway.objects.create(name="Shared", base_url=gateway.url, api_key=GLOBAL_KEY))
    clock.shift(minutes=1)
    clock.beat()
    yield other
    rounds._numbers_on.cache_clear()


def take_auroras_turn(whatsapp, clock):
    clock.shift(minutes=1)
    whatsapp.instance.update(due_at=timezone.now())
    clock.beat()
    clock.beat()


def test_on_a_crowded_gateway_the_numbers_take_turns(crowded, whatsapp, gateway, clock):
    gateway.requests.clear()
    take_auroras_turn(whatsapp, clock)
    assert asked(gateway, "boreal") == 0
    clock.shift(minutes=9)
    clock.beat()
    assert asked(gateway, "boreal") == 2


def test_a_webhook_that_one_number_missed_has_the_others_checked_at_once(crowded, whatsapp, gateway, clock):
    gateway.history.append(whatsapp.body("oi")["data"])
    gateway.requests.clear()
    take_auroras_turn(whatsapp, clock)
    assert asked(gateway, "findMessages/clinica-boreal") == 1


def test_a_gateway_that_fails_one_number_is_asked_about_the_others_at_once(crowded, whatsapp, gateway, clock):
    gateway.handle = lambda _request: (502, b"Bad Gateway")
    take_auroras_turn(whatsapp, clock)
    with all_clinics():
        assert set(Instance.objects.values_list("state", flat=True)) == {"closed"}
