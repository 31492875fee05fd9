import pytest
from django.urls import reverse

from tenants.attention import open_items, resolve
from tests.clock import march
from tests.dashboard.staff import Staff
from tests.helpers import attention, booked
from tests.world import STRANGER

NEWS = "Minha mãe faleceu semana passada"


def press(aurora, button):
    path = reverse(f"admin:scheduling_patient_{button}", args=[aurora.marina.pk])
    assert Staff(aurora.owner).press(path.removeprefix("/admin/")).status_code == 200


@pytest.mark.parametrize(
    ("news", "answer"),
    [
        (NEWS, "Sinto muito"),
        ("My mother passed away last week", "I am very sorry"),
        ("Mi mamá falleció el lunes", "Lamento mucho"),
    ],
)
def test_news_of_a_death_reaches_staff_and_holds_the_last_reminder(whatsapp, reminded, clock, news, answer):
    assert whatsapp.say(news).startswith(answer)
    assert open_items().get(kind="death").detail == news
    clock.jump_to(march(12, 14, 30))
    assert len(whatsapp.sent) == 2
    assert booked() == [march(12, 15)]


@pytest.mark.parametrize("text", ["meu celular morreu", "meu cachorro morreu, posso remarcar?", "morri de rir"])
def test_a_look_alike_holds_nothing(whatsapp, reminded, text):
    whatsapp.say(text)
    assert "death" not in attention()


def test_it_is_heard_in_a_chat_that_staff_hold_with_no_answer(whatsapp):
    whatsapp.staff_write("Oi!")
    assert whatsapp.say(NEWS) == ""
    assert "death" in attention()


def test_it_reaches_staff_from_a_phone_with_no_patient(whatsapp):
    assert "lembrete" not in whatsapp.say(NEWS, by=STRANGER)
    assert attention() == ["death"]


def test_with_an_opt_out_both_are_obeyed(whatsapp):
    whatsapp.say("Ela faleceu, parem de mandar mensagens")
    assert attention() == ["death"]
    assert whatsapp.chat().contact.opted_out_at


def test_resuming_sends_the_reminder_that_waited_once(whatsapp, aurora, clock):
    aurora.book(march(12, 15), notify=False)
    whatsapp.say(NEWS)
    clock.jump_to(march(11, 16))
    for _ in range(2):
        press(aurora, "resume_notices")
        clock.run()
    assert ["Lembrete" in text for text in whatsapp.sent] == [False, True]
    assert attention() == []


def test_marking_as_deceased_frees_the_time_in_silence(whatsapp, aurora, reminded, clock):
    whatsapp.say(NEWS)
    press(aurora, "mark_deceased")
    clock.jump_to(march(13, 12))
    assert booked() == []
    assert len(whatsapp.sent) == 2
    assert attention() == []


def test_staff_are_asked_again_if_they_close_the_item_with_no_decision(whatsapp, aurora, clock):
    aurora.book(march(12, 15), notify=False)
    whatsapp.say(NEWS)
    resolve(open_items())
    clock.jump_to(march(11, 16))
    assert attention() == ["death"]
    assert len(whatsapp.sent) == 1
