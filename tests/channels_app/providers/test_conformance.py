"""What every WhatsApp provider must do. Each test runs on all four."""

import base64

import pytest

from agents.models import MediaSettings
from channels_app.conversations.silence import why_silent
from channels_app.models import Media, Message
from channels_app.providers.base import ProviderError
from channels_app.providers.registry import provider_for
from common.http import AnswerTooLarge
from scheduling.models import Appointment
from tests.channels_app.providers.lines import LINES, MARINA
from tests.clock import march
from tests.fakes.carrier import FILE
from tests.fakes.model import call
from tests.fakes.speech import FakeSpeech
from tests.files import voice_note
from tests.helpers import attention, booked, error_of

PDF = b"%PDF-1.4 a preparation sheet"


def ours():
    return list(Message.objects.exclude(origin="contact").order_by("pk").values_list("origin", "status"))


def test_a_patient_books_in_three_messages_is_reminded_and_confirms(line, model, clock):
    line.approve_reminders()
    model.will(call("find_times", date_from="2026-03-12", date_to="2026-03-12", time_from="12:00"))
    assert ". 15h\n" in line.say("tem horário quinta à tarde?")
    assert "Posso marcar" in line.say("pode ser às 15h")
    assert booked() == []
    assert "está marcado" in line.say("sim")
    assert booked() == [march(12, 15)]

    for moment in (march(11, 15), march(11, 16)):
        clock.jump_to(moment)
    (reminder,) = line.sent[3:]
    assert all(words in reminder.text for words in ("Marina", "Lembrete", "Clínica Aurora", "12 de março, às 15h"))
    line.say("1")
    assert Appointment.objects.get().status == "confirmed"
    assert {message.to.partition("@")[0] for message in line.sent} == {MARINA}
    assert attention() == []


@pytest.mark.parametrize("key", LINES)
def test_the_minimal_body_is_enough(open_line, key, monkeypatch):
    monkeypatch.setattr(LINES[key], "settings", {})
    assert "Marcar" in open_line(key, connects=False).say("oi")


def test_a_repeated_webhook_is_answered_once(line):
    body = line.text("oi")
    assert line.hear(body)
    assert line.hear(body) == ""
    assert Message.objects.count() == 2


def test_a_wrong_address_is_refused(line):
    line.made["webhook_url"] += "x"
    assert error_of(line.post(line.text("oi"))) == (403, "forbidden")
    assert not Message.objects.exists()


def test_bad_json_is_named_and_an_unknown_event_is_acknowledged(line):
    assert error_of(line.post(b'{"event": ')) == (400, "validation_failed")
    assert error_of(line.post(b" " * 2**22 + b"{}")) == (413, "body_too_large")
    for body in ({}, {"event": [], "eventType": {}, "entry": [1, {"changes": [None, {"value": 2}]}], "content": 3}):
        assert line.post(body).status_code == 200


def test_an_unknown_kind_of_message_reaches_staff_and_not_the_model(line, model):
    assert line.hear(line.odd())
    assert (Message.objects.earliest("pk").kind, model.requests, attention()) == ("unknown", [], ["attachment"])


def test_an_echo_that_overtakes_the_answer_is_no_takeover_and_no_second_message(line):
    line.fake.faults.append(lambda sent: line.deliver_from_thread(line.echo(sent)))
    line.say("oi")
    line.hear(line.echo(line.sent[0]))
    assert (ours(), why_silent(line.chat())) == ([("agent", "sent")], None)
    assert Message.objects.get(origin="agent").provider_id == line.sent[0].id


def test_staff_who_answer_outside_the_admin_silence_the_assistant(line):
    line.deliver(line.text("oi"))
    assert line.hear(line.staff_text("Oi, aqui é a Paula.")) == ""
    assert (ours(), why_silent(line.chat()).reason) == ([("human", "sent")], "staff")


def test_a_status_only_moves_forward(line):
    line.say("oi")
    for status in ("read", "delivered", "failed"):
        line.deliver(line.status(line.sent[0], status))
    assert (ours(), attention()) == ([("agent", "read")], [])


def test_a_late_failure_reaches_staff_and_is_not_sent_again(line):
    line.say("oi")
    assert line.hear(line.status(line.sent[0], "failed")) == ""
    assert (ours(), attention()) == ([("agent", "failed")], ["send_failed"])


def test_an_outage_is_waited_out(line, clock):
    line.fake.faults.extend([(503, {}), (429, {})])
    line.say("oi")
    clock.run(minutes=1)
    assert (len(line.sent), ours()) == (1, [("agent", "sent")])


def test_a_send_whose_answer_is_lost_is_settled_by_its_echo(line, clock):
    line.fake.faults.append("lose answer")
    line.say("oi")
    assert ours() == [("agent", "unknown")]
    line.deliver(line.echo(line.sent[0]))
    clock.jump_to(march(10, 10, 10))
    assert (len(line.sent), ours(), attention()) == (1, [("agent", "sent")], [])


def test_a_send_that_nothing_settles_goes_to_staff_and_is_never_repeated_blindly(line, clock):
    line.fake.faults.append("lose request")
    line.say("oi")
    clock.jump_to(march(10, 10, 10))
    assert (line.sent, attention()) == ([], ["send_failed"])


def test_a_disconnected_number_holds_its_queue_and_shows_on_the_first_page(line, clock, owner):
    line.go_down()
    assert line.say("oi") == ""
    clock.jump_to(march(10, 10, 10))
    assert (ours(), attention()) == ([("agent", "queued")], ["disconnected"])
    assert "clinica-aurora has been disconnected since" in owner.read()
    line.come_back()
    clock.jump_to(march(10, 10, 11))
    assert (len(line.sent), attention()) == (1, [])
    assert "disconnected" not in owner.read()


def test_a_received_file_is_downloaded_within_its_limit(line):
    line.deliver(line.image("Minha carteirinha"))
    media = Media.objects.get(message__kind="image", message__text="Minha carteirinha")
    provider = provider_for(line.instance)
    assert provider.download(media.locator, 1000) == FILE
    with pytest.raises(ProviderError) as refused:
        provider.download(media.locator, 10)
    assert isinstance(refused.value.__cause__, AnswerTooLarge)


def test_a_voice_note_is_downloaded_transcribed_and_answered(line):
    line.serve(voice_note(seconds=8))
    with FakeSpeech() as speech:
        MediaSettings.objects.create(transcriber="whisper_cpp", base_url=speech.url)
        speech.will("Quero falar com um atendente.")
        assert "nossa equipe" in line.hear(line.voice())
    assert Message.objects.get(kind="audio").text == "Quero falar com um atendente."


def test_a_file_is_sent_with_its_caption(line):
    line.say("oi")
    media = {"base64": base64.b64encode(PDF).decode(), "file_name": "../preparo.pdf"}
    assert line.api_send(type="document", media=media, caption="Seu preparo").status_code == 202
    assert (line.sent[-1].text, line.file_in(line.sent[-1])) == ("Seu preparo", PDF)


def test_it_sends_what_it_declares_and_refuses_the_rest_at_once(line):
    line.say("oi")
    bodies = {
        "reaction": {"reaction": {"message_id": Message.objects.earliest("pk").provider_id, "emoji": "👍"}},
        "location": {"location": {"latitude": -23.5, "longitude": -46.6}},
        "contact": {"contacts": [{"name": "Dra. Helena", "phone": "+5511955550104"}]},
        "poll": {"poll": {"name": "Quando?", "options": ["Hoje", "Amanhã"]}},
    }
    for kind, body in bodies.items():
        before, can = len(line.sent), kind in provider_for(line.instance).sendable
        assert line.api_send(type=kind, **body).status_code == (202 if can else 400)
        assert len(line.sent) - before == can
