"""A yes is a yes, and a no never is."""

import pytest

from tests.clock import march
from tests.fakes.model import call
from tests.helpers import booked

PROPOSE, ACCEPT = call("propose_booking", date="2026-03-12", time="15:00"), call("accept_proposal")


@pytest.fixture
def read_back(whatsapp, model):
    model.will(PROPOSE)
    whatsapp.say("marca quinta 15h")
    return whatsapp.gateway.sent[-1]


def test_with_a_model_a_read_back_is_a_question_and_its_number_still_works(whatsapp, read_back):
    assert "1." not in read_back.text
    whatsapp.say("1")
    assert booked() == [march(12, 15)]


@pytest.mark.parametrize(
    "yes", ["pd ser", "sim querida", "sim, até quinta", "demoro, manda bala", "pode ser, nao tem problema"]
)
def test_a_yes_that_the_model_heard_is_taken(whatsapp, model, read_back, yes):
    model.will(ACCEPT)
    assert "está marcado" in whatsapp.say(yes)


def test_a_plain_yes_after_a_side_question_needs_no_model(whatsapp, model, read_back):
    model.will("Aceitamos Pix.")
    assert whatsapp.say("aceita pix?").startswith("Aceitamos Pix.\n\nFalta só você confirmar. Posso marcar")
    whatsapp.say("sim")
    assert (booked(), len(model.requests)) == ([march(12, 15)], 2)


def test_a_proposal_outlives_the_models_own_question(whatsapp, model, read_back):
    model.will("Aceitamos Pix. Mais alguma dúvida?", ACCEPT)
    assert "Ainda falta: marcar Consulta" in whatsapp.say("aceita pix?")
    assert "está marcado" in whatsapp.say("pode marcar então")


def test_a_thumbs_up_on_the_read_back_is_a_yes_even_after_a_side_question(whatsapp, model, read_back):
    model.will("Aceitamos Pix.")
    whatsapp.say("aceita pix?")
    assert "está marcado" in whatsapp.react("👍", read_back)


def test_a_thumbs_up_on_a_replaced_read_back_books_nothing(whatsapp, model, read_back):
    model.will(call("propose_booking", date="2026-03-13", time="15:00"))
    whatsapp.say("melhor sexta")
    whatsapp.react("👍", read_back)
    assert booked() == []


def test_a_yes_to_what_staff_wrote_is_not_taken_for_the_proposal(whatsapp, model, read_back, clock):
    whatsapp.staff_write("Você já fez o exame?")
    clock.shift(hours=1)
    model.will(ACCEPT)
    assert "ainda não alterei nada" in whatsapp.say("sim")
    assert booked() == []


def test_no_message_is_sent_twice_running(whatsapp, model, read_back):
    model.will(ACCEPT, ACCEPT, ACCEPT, PROPOSE, PROPOSE)
    for text in ("vou ver", "vou ver", "vou ver", "quinta 15h", "quinta 15h"):
        whatsapp.say(text)
    assert all(earlier != later for earlier, later in zip(whatsapp.sent, whatsapp.sent[1:], strict=False))
    assert booked() == []


def test_a_cancellation_needs_a_word_of_agreement(aurora, whatsapp, model):
    aurora.book(march(12, 15), notify=False)
    model.will(call("propose_cancellation"), ACCEPT, ACCEPT)
    whatsapp.say("acho que não vou conseguir ir")
    whatsapp.say("puxa vida")
    assert booked() == [march(12, 15)]
    whatsapp.say("pode sim, não vou conseguir mesmo")
    assert booked() == []


def test_a_claim_with_a_request_still_open_is_put_right_under_the_models_words(whatsapp, model, read_back):
    model.will("Prontinho! Ficou pra quinta às 15h.")
    assert "Falta só você confirmar" in whatsapp.say("hmm")
    assert booked() == []
