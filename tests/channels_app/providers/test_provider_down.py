"""A provider that hangs, resets or refuses: the number shows as down, and its queue waits."""

from contextlib import suppress

import pytest

from channels_app.models import Message
from channels_app.providers.base import TryLater
from channels_app.providers.codechat.adapter import CodeChat
from common import http
from tests.channels_app.providers.lines import on
from tests.clock import march
from tests.helpers import attention

OUTAGES = {
    "hangs": "hang",
    "resets": "reset",
    "refuses its key": (401, {"message": ["Unauthorized"]}),
    "is behind a proxy that says 502": (502, b"<html>Bad Gateway</html>"),
    "was replaced by another site": (200, b"<html>Welcome</html>"),
}
OTHER = "5511955550177"


@pytest.fixture(autouse=True)
def _short_timeouts(monkeypatch, request):
    if "hangs" in request.node.name:
        time_left = http._time_left
        monkeypatch.setattr(http, "_time_left", lambda: min(time_left(), 0.3))


def replies():
    return list(Message.objects.filter(origin="agent").order_by("pk").values_list("status", flat=True))


@on("codechat", "evolution")
@pytest.mark.parametrize("outage", OUTAGES)
def test_the_regular_check_finds_the_gateway_down_and_replies_wait_for_it(line, clock, outage):
    line.fake.outage = OUTAGES[outage]
    clock.jump_to(march(10, 10, 4))
    assert line.instance.is_down
    assert line.instance.problem
    line.say("oi")
    clock.jump_to(march(10, 10, 20))
    assert replies() == ["queued"]
    assert attention() == ["disconnected"]

    line.fake.outage = None
    clock.jump_to(march(10, 10, 22))
    assert line.instance.state == "open"
    assert replies() == ["sent"]
    assert attention() == []


def test_a_send_that_finds_the_provider_down_spends_no_attempt(line, clock):
    line.deliver(line.text("oi"))
    line.fake.outage = (503, {})
    clock.run(minutes=5)
    assert line.instance.state == "closed"
    assert Message.objects.get(origin="agent").attempts == 0
    line.fake.outage = None
    clock.jump_to(march(10, 10, 9))
    assert replies() == ["sent"]


def test_only_the_first_send_is_left_in_doubt_when_the_provider_hangs(line, clock):
    line.deliver(line.text("oi"))
    line.deliver(line.text("oi", by=OTHER))
    line.fake.outage = "hang"
    clock.run()
    assert line.instance.state == "closed"
    assert sorted(replies()) == ["queued", "unknown"]


@on("codechat")
def test_a_send_lost_in_an_outage_is_checked_and_sent_once_the_gateway_is_back(line, clock):
    line.say("oi")
    line.fake.outage = "reset"
    line.say("1")
    for minute in range(4, 20, 2):
        clock.jump_to(march(10, 10, minute))
    line.fake.outage = None
    clock.jump_to(march(10, 10, 21))
    assert replies() == ["sent", "sent"]
    assert len(line.sent) == 2


@on("evolution")
def test_a_gateway_that_wants_its_licence_activated_says_so(line, owner):
    line.fake.outage = (503, {"error": "service not activated", "code": "LICENSE_REQUIRED"})
    line.say("oi")
    assert replies() == ["queued"]
    assert line.instance.state == "blocked"
    page = owner.read(f"channels_app/instance/{line.instance.pk}/connection/")
    assert line.instance.problem in page
    assert "QR code" not in page


@on("codechat")
@pytest.mark.parametrize("error", [TryLater("Busy"), RuntimeError("A bug")], ids=["refused", "crashed"])
def test_a_send_whose_check_keeps_raising_reaches_staff_and_frees_its_chat(line, clock, monkeypatch, error):
    def sent_as(*_):
        raise error

    monkeypatch.setattr(CodeChat, "sent_as", sent_as)
    line.fake.faults.append("lose request")
    line.say("oi")
    line.say("1")
    for minute in range(6, 30, 3):
        with suppress(type(error)):
            clock.jump_to(march(10, 10, minute))
    assert replies() == ["failed", "sent"]
    assert attention() == ["send_failed"]
