import pytest

from channels_app.models import Message
from tests.channels_app.providers.lines import MARINA, on
from tests.clock import march


@on("codechat", "evolution", "meta")
def test_a_missed_call_gets_the_clinics_notice_once(line, clock):
    line.say("oi")
    line.api.put(f"{line.path}/settings", {"missed_call_text": "Escreva, por favor."})
    assert line.hear(line.call("offer")) == ""  # it is still ringing
    assert line.hear(line.call("timeout")) == "Escreva, por favor."
    for body in (
        line.call("terminate"),
        line.call("offer"),
        line.call("offer", "second"),
        line.call("reject", "second"),
    ):
        line.deliver(body)
    clock.jump_to(march(10, 10, 30))
    assert (len(line.sent), Message.objects.latest("pk").origin) == (2, "automatic")


@on("codechat", "evolution", "meta")
def test_a_call_that_staff_take_gets_none(line, clock):
    for status in ("offer", "accept", "terminate"):
        line.deliver(line.call(status))
    clock.jump_to(march(10, 10, 30))
    assert not Message.objects.exists()


@on("evolution")
@pytest.mark.parametrize(
    ("what", "values"), [("settings", {"answers_missed_calls": False}), ("agent-hook", {"ignore": [MARINA]})]
)
def test_no_notice_when_it_is_off_or_the_caller_is_ignored(line, clock, what, values):
    assert line.api.put(f"{line.path}/{what}", values).status_code == 200
    line.deliver(line.call("offer"))
    clock.jump_to(march(10, 10, 30))
    assert line.sent == []
