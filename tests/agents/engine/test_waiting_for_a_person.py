"""A patient who waits for a person, after hours or for long, may book meanwhile."""

import pytest

from tenants.attention import open_items, resolve
from tests.clock import march
from tests.fakes.model import call
from tests.helpers import attention, booked, times_in

OFFER = "Enquanto você espera a nossa equipe"


@pytest.fixture
def evening(whatsapp, clock):
    clock.jump_to(march(10, 19))


def offers(whatsapp):
    return sum(OFFER in text for text in whatsapp.sent)


def test_after_hours_the_menu_books_while_the_task_stays_open(whatsapp, evening):
    assert OFFER in whatsapp.say("atendente")
    assert times_in(whatsapp.say("sim"))
    whatsapp.say("1")
    whatsapp.say("sim")
    assert len(booked()) == 1
    assert attention() == ["handoff"]
    assert open_items().get().detail.startswith("atendente\n\nEnquanto isso, a assistente")


def test_the_offer_is_made_once_and_other_words_are_left_for_staff(whatsapp, clock, evening):
    whatsapp.say("atendente")
    assert whatsapp.say("cobraram errado") == ""
    assert whatsapp.say("não quero marcar, quero meu dinheiro") == ""
    clock.jump_to(march(11, 12))
    assert whatsapp.say("alô?") == ""
    assert offers(whatsapp) == 1
    assert "1" in whatsapp.say("quero marcar")


def test_a_no_is_acknowledged_once(whatsapp, evening):
    whatsapp.say("atendente")
    assert whatsapp.say("não, obrigada") == "Tudo bem. A nossa equipe vai responder por aqui."
    assert whatsapp.say("não") == ""
    assert whatsapp.say("sim") == ""


def test_in_desk_hours_the_offer_comes_only_after_a_long_wait(whatsapp, clock):
    assert OFFER not in whatsapp.say("atendente")
    assert whatsapp.say("quero marcar") == ""
    for minutes, count in [(28, 0), (2, 1), (60, 1)]:
        clock.shift(minutes=minutes)
        clock.beat()
        assert offers(whatsapp) == count


def test_after_an_opt_out_the_offer_waits_for_the_patient_to_write(whatsapp, clock):
    whatsapp.say("atendente")
    whatsapp.say("SAIR")
    clock.jump_to(march(10, 12))
    assert offers(whatsapp) == 0
    assert OFFER in whatsapp.say("alguém?")


def test_nothing_is_offered_once_a_person_has_answered(whatsapp, clock):
    whatsapp.say("atendente")
    whatsapp.staff_write("Já vejo isso.")
    clock.jump_to(march(10, 19))
    assert whatsapp.say("quero marcar") == ""
    assert offers(whatsapp) == 0


@pytest.mark.parametrize("pause", ["30m", "0s"])
def test_a_person_who_answers_silences_the_assistant_again(whatsapp, clock, evening, pause):
    whatsapp.set_hook(human_pause=pause)
    whatsapp.say("atendente")
    assert whatsapp.say("sim")
    whatsapp.staff_write("Oi, estou aqui.")
    clock.shift(hours=2)
    assert whatsapp.say("quero marcar") == ""
    assert attention() == ["waiting"]


def test_a_task_closed_while_serving_leaves_no_handoff_behind(whatsapp, clock, evening):
    whatsapp.say("atendente")
    whatsapp.say("sim")
    resolve(open_items())
    whatsapp.staff_write("Seu recibo chegou.")
    clock.shift(hours=2)
    assert whatsapp.say("oi")


def test_asking_for_a_person_again_keeps_the_first_reason_and_brings_no_second_offer(whatsapp, evening):
    whatsapp.write("cobraram errado")
    whatsapp.say("quero falar com gente")
    for text in ("sim", "menu", "menu", "atendente"):
        whatsapp.say(text)
    assert offers(whatsapp) == 1
    assert "cobraram errado" in open_items().get().detail
    assert whatsapp.say("oi") == ""


@pytest.mark.parametrize(
    "said", [["quero me matar"], ["atendente", "quero me matar"], ["atendente", "sim", "quero me matar"]]
)
def test_never_in_a_crisis(whatsapp, clock, evening, said):
    for text in said:
        whatsapp.say(text)
    resolve(open_items())
    sent = whatsapp.sent
    clock.jump_to(march(11, 19))
    whatsapp.say("quero marcar")
    assert whatsapp.sent == sent


def test_never_in_a_chat_that_staff_turned_off(whatsapp, evening):
    whatsapp.say("atendente")
    whatsapp.set_rule(False)
    assert whatsapp.say("sim") == ""


def test_the_booking_that_was_cut_short_is_read_back_again(aurora, whatsapp, model, evening):
    model.will(call("propose_booking", service_id=aurora.service.pk, date="2026-03-12", time="15:00"))
    whatsapp.say("quinta 15h")
    assert "continuar o seu agendamento" in whatsapp.say("atendente")
    assert "15h" in whatsapp.say("sim")
    assert booked() == []
    whatsapp.say("sim")
    assert booked() == [march(12, 15)]


def test_a_model_tells_a_booking_from_words_for_staff(aurora, whatsapp, model, evening):
    whatsapp.say("atendente")
    model.will("Sinto muito!", call("find_times", service_id=aurora.service.pk))
    assert whatsapp.say("é sobre a cobrança") == ""
    assert times_in(whatsapp.say("aproveitando, tem horário essa semana?"))
    assert attention() == ["handoff"]


def test_a_reply_under_way_is_dropped_when_a_person_answers(aurora, whatsapp, model, evening):
    def staff_come(_request):
        whatsapp.post_from_thread(whatsapp.body("Oi, estou aqui.", keyFromMe=True))
        return call("find_times", service_id=aurora.service.pk)

    whatsapp.set_hook(human_pause="0s")
    whatsapp.say("atendente")
    model.will(staff_come)
    assert whatsapp.say("tem horário essa semana?") == ""


def test_in_english(whatsapp, evening):
    whatsapp.say("oi")
    whatsapp.choose("English")
    assert "While you wait for our team" in whatsapp.say("I want to talk to a human")
    assert whatsapp.say("I don't want to book") == ""
    assert "1" in whatsapp.say("I'd like to book")
