"""Each provider's own pace."""

from datetime import timedelta

import pytest
from django.utils import timezone

from channels_app.models import Message, Origin
from tests.channels_app.providers.lines import on
from tests.clock import march
from tests.helpers import message_of
from tests.world import set_policy


def seconds_to_the_last_reply(line, patients):
    started = timezone.now()
    for serial in range(patients):
        line.deliver(line.text("oi", f"55119555502{serial:02}"))
    line.clock.run(minutes=2)
    assert len(line.sent) == patients
    return (Message.objects.filter(origin=Origin.AGENT).latest("sent_at").sent_at - started).total_seconds()


@on("meta", "wts")
def test_an_official_route_answers_everyone_at_once(line):
    assert seconds_to_the_last_reply(line, 5) < 3


@on("codechat", "evolution")
def test_a_linked_device_keeps_its_slow_pace(line):
    assert seconds_to_the_last_reply(line, 5) > 2.5 + 4 * 3


@pytest.mark.parametrize(("line", "most"), [("meta", 4800), ("wts", 200), ("evolution", 60)], indirect=["line"])
def test_the_safe_limit_is_the_providers(line, api, most):
    path = f"{line.path}/settings"
    assert api.put(path, {"max_per_minute": most}).json()["max_per_minute"] == most
    assert f"Above {most} needs unsafe pacing" in message_of(api.put(path, {"max_per_minute": most + 1}))


@pytest.mark.parametrize(("line", "bubbles"), [("codechat", 1), ("meta", 2)], indirect=["line"])
def test_on_a_linked_device_the_welcome_opens_the_first_reply(line, api, bubbles):
    api.put(f"{line.path}/settings", {"welcome_message": "Bem-vinda!"})
    heard = line.say("oi", by="5511955550177")
    assert heard.startswith("Bem-vinda!")
    assert "1. " in heard
    assert len(line.sent) == bubbles
    assert line.chat("5511955550177").message_count == 1 + bubbles


def test_a_reminder_does_not_take_the_send_that_a_reply_is_about_to_need(whatsapp, aurora, clock):
    set_policy(first_reminder_hours=24)
    aurora.book(march(12, 15), notify=False)
    clock.traveller.move_to(march(11, 15) + timedelta(seconds=1))
    whatsapp.write("oi", by="5511955550177@s.whatsapp.net")
    clock.beat()
    assert ["Lembrete" in text for text in whatsapp.sent] == [False, True]
