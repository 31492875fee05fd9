"""The Business app's greeting and away message come from the clinic's phone, and are no takeover."""

import pytest

from channels_app.conversations.silence import why_silent
from channels_app.models import Message
from tests.channels_app.providers.lines import MARINA, on
from tests.clock import march
from tests.fakes.carrier import Sent
from tests.fakes.model import call
from tests.helpers import attention, booked

pytestmark = on("codechat", "evolution", "meta")
STRANGERS = [f"55119555501{number}" for number in range(70, 74)]
GREETING = "Olá! Seja bem-vindo à Clínica Aurora. Como podemos ajudar?"
AWAY = "Agradecemos sua mensagem. Não estamos disponíveis no momento."
IN_ITS_OWN_WORDS = "Clínica Aurora 🌅 Seu sorriso em boas mãos!"


def exchange(line, reply, *, by=MARINA, seconds=1, text="oi"):
    """The patient writes, and the clinic's phone answers. Returns what the assistant sends after that."""
    line.deliver(line.text(text, by))
    line.clock.shift(seconds=seconds)
    return line.hear(line.staff_text(reply, by))


def test_every_new_patient_is_answered_with_the_greeting_on(line, owner):
    for phone in STRANGERS:
        assert "Marcar" in exchange(line, GREETING, by=phone)
    assert attention() == []
    assert "Automatic greeting" in owner.read(f"channels_app/chat/{line.chat(STRANGERS[0]).pk}/change/")


def test_a_greeting_in_the_clinics_own_words_reaches_staff_once_and_is_then_known(line):
    assert exchange(line, IN_ITS_OWN_WORDS, by=STRANGERS[0]) == ""
    assert attention() == ["waiting"]
    assert "Marcar" in exchange(line, IN_ITS_OWN_WORDS, by=STRANGERS[1])
    assert "Marcar" in exchange(line, IN_ITS_OWN_WORDS, by=STRANGERS[2], seconds=60)
    line.deliver(line.staff_text(IN_ITS_OWN_WORDS, STRANGERS[3]))
    assert "Marcar" in line.say("oi", by=STRANGERS[3])
    assert attention() == ["waiting"]


def test_the_patient_of_a_short_greeting_reaches_staff_until_it_is_known(line):
    assert [bool(exchange(line, "Olá, já te atendo!", by=phone)) for phone in STRANGERS[:3]] == [False, False, True]
    assert attention() == ["waiting"] * 2


def test_a_request_that_got_only_a_hello_waits_for_staff_until_they_write_again(line):
    assert exchange(line, "Bom dia!", text="oi, quero marcar") == ""
    assert attention() == ["waiting"]
    line.clock.shift(seconds=20)
    line.hear(line.staff_text("Para qual dia?"))
    assert attention() == []


def test_a_hello_for_a_hello_asks_nothing_of_staff_until_the_patient_goes_on(line):
    assert exchange(line, "Bom dia!", text="Oii, bom dia! Td bem?") == ""
    assert attention() == []
    assert line.say("quero marcar") == ""
    assert attention() == ["waiting"]


def test_an_away_message_between_a_yes_and_its_turn_does_not_undo_the_booking(line, model):
    model.will(call("find_times", date_from="2026-03-12", date_to="2026-03-12", time_from="12:00"))
    line.say("tem horário quinta à tarde?")
    assert "Posso marcar" in exchange(line, AWAY, text="pode ser às 15h")
    line.deliver(line.staff_text(AWAY))
    away = Message.objects.latest("pk").provider_id
    line.deliver(line.status(Sent(MARINA, AWAY, away, "", {"biz_opaque_callback_data": ""}), "delivered"))
    assert "está marcado" in exchange(line, AWAY, text="sim")
    assert booked() == [march(12, 15)]


@pytest.mark.parametrize(
    ("reply", "seconds"), [("Oi!", 1), ("Seja bem-vinda! Aqui é a Paula, já vejo isso.", 2), (GREETING, 40)]
)
def test_a_persons_reply_is_a_takeover(line, reply, seconds):
    assert exchange(line, reply, seconds=seconds) == ""
    assert why_silent(line.chat()).reason == "staff"


@pytest.mark.parametrize(
    ("reply", "seconds"), [("Bom dia! Um momento, vou verificar a agenda.", 12), ("Oi, aqui é da recepção", 2)]
)
def test_a_quick_reply_that_staff_send_to_everyone_stays_a_takeover(line, reply, seconds):
    for phone in STRANGERS:
        assert exchange(line, reply, by=phone, seconds=seconds) == ""
    assert not Message.objects.filter(origin="automatic").exists()


def test_a_person_who_writes_after_the_greeting_takes_over(line):
    exchange(line, GREETING)
    assert exchange(line, "Tenho às 15h, pode ser?", text="queria marcar") == ""
    assert why_silent(line.chat()).reason == "staff"
