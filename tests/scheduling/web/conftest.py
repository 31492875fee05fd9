import pytest
from django.core.cache import cache

from tests.channels_app.providers.test_sms import Sms
from tests.fakes.twilio import FakeTwilio
from tests.scheduling.web.visitor import Visitor


@pytest.fixture
def visitor(api):
    """Turns the page on. Each call is a new visitor to it."""
    cache.clear()
    url = api.put("booking-page", {"enabled": True}).json()["url"]
    return lambda query="", **options: Visitor(url + query, **options)


@pytest.fixture
def sms(aurora, clock):
    with FakeTwilio() as fake:
        yield Sms(fake, aurora.api, clock)
