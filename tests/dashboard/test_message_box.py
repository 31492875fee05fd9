"""What is typed in the message box is stored once, and only where it was meant."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from channels_app.models import Message, Note, Origin


@pytest.fixture
def reply(whatsapp):
    whatsapp.say("oi")
    return f"channels_app/chat/{whatsapp.chat().pk}/reply/"


def from_staff():
    return list(Message.objects.filter(origin=Origin.HUMAN).values_list("text", flat=True))


def test_a_retried_send_is_stored_once_and_the_same_words_typed_again_twice(receptionist, reply):
    for send in ("first", "first", "second"):
        assert receptionist.press(reply, text="Olá", _once=send).status_code == 200
        receptionist.press(reply, text="Ligar", mode="note", _once=send)
    assert from_staff() == ["Olá", "Olá"]
    assert Note.objects.count() == 2


def test_a_refused_send_is_not_taken_for_stored(receptionist, whatsapp, reply):
    whatsapp.instance.update(suspended=True)
    assert receptionist.press(reply, text="Olá", _once="first").status_code == 400
    whatsapp.instance.update(suspended=False)
    receptionist.press(reply, text="Olá", _once="first")
    assert from_staff() == ["Olá"]


def test_a_mistyped_shortcut_does_not_reach_the_patient(receptionist, reply):
    for text in ("/enderco", "/", "/pausa agora", " /horario\nAté logo"):
        assert "looks like a shortcut" in receptionist.press(reply, text=text).text
    assert receptionist.press(reply, text="/pausar", file=SimpleUploadedFile("a.pdf", b"%PDF")).status_code == 400
    receptionist.press(reply, text="Dia 10/03 e/ou 11/03")
    assert from_staff() == ["Dia 10/03 e/ou 11/03"]


def test_a_sent_file_keeps_its_name(receptionist, gateway, clock, reply):
    file = SimpleUploadedFile("Orçamento da Marina.pdf", b"%PDF", "application/pdf")
    assert "Orçamento da Marina.pdf" in receptionist.press(reply, file=file).text
    clock.run()
    assert gateway.sent[-1].body["attachment"][0].startswith("Orcamento_da_Marina-")
