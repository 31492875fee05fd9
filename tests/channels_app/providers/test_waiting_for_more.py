"""The patient's pause, where a provider has its own ways."""

from datetime import timedelta

from django.db import connections
from django.utils import timezone

from channels_app.models import Message, Origin
from tests.channels_app.providers.lines import on


@on("meta")
def test_a_welcome_waits_for_the_pause_too(line, api, model, clock):
    api.put(f"{line.path}/settings", {"welcome_message": "Bem-vinda!"})
    leaves_at = []

    def while_the_sender_is_free(_request):
        leaves_at.append(Message._base_manager.get(text="Bem-vinda!").due_at)
        connections.close_all()  # this is the fake model's thread
        return "Temos, sim."

    model.will(while_the_sender_is_free)
    started = timezone.now()
    assert "Temos, sim." in line.say("tem estacionamento?", by="5511955550199")
    assert leaves_at[0] - started >= timedelta(seconds=2.5)


@on("meta")
def test_a_message_whose_text_is_late_prolongs_the_pause_like_any_other(line, model, clock):
    def while_she_types(_request):
        clock.shift(seconds=1)
        line.deliver_from_thread(line.message("unsupported", {}, id="wamid.2", errors=[{"code": 131060}]))
        return "Temos, sim."

    model.will(while_she_types, "Temos, sim.")
    line.deliver(line.message("text", {"body": "tem estacionamento?"}, id="wamid.1"))
    clock.run(seconds=4)
    assert (Message.objects.filter(origin=Origin.CONTACT).count(), len(line.sent)) == (2, 0)
