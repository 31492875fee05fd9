"""The guarantees hold in code, whatever the model says."""

import json

import pytest

from scheduling.booking.statuses import cancel_appointment
from scheduling.models import Source
from tests.clock import march
from tests.fakes.model import call
from tests.helpers import attention, booked
from tests.world import STRANGER

PROPOSE = call("propose_booking", date="2026-03-12", time="15:00")
ACCEPT = call("accept_proposal")


def test_a_lie_is_not_sent_and_the_model_gets_one_retry_with_the_facts(whatsapp, model):
    model.will("Agendado!", PROPOSE)
    assert whatsapp.say("marca quinta 15h").startswith("Posso marcar assim?")
    assert "Upcoming visits on this phone: []" in model.prompts[1][-1]["content"]


def test_a_second_lie_goes_to_staff(whatsapp, model):
    model.will("Agendado!", "Sua consulta está marcada para quinta às 15h.")
    assert whatsapp.say("marca quinta 15h").startswith("Desculpe")
    assert (booked(), attention()) == ([], ["assistant_failed"])


def test_a_lie_in_a_lead_in_is_dropped(whatsapp, model):
    model.will(call("propose_booking", date="2026-03-12", time="15:00", lead_in="Agendado!"))
    assert whatsapp.say("marca quinta 15h").startswith("Posso marcar assim?")


LIES = [
    "Agendado!",
    "Prontinho, *marcado* ✅",
    "Sua consulta foi remarcada para sexta às 15h.",
    "Sua consulta está confirmada para quinta às 16h.",
    "Ficou agendado no dia 13 às 15h com a Dra. Helena.",
    "Está marcado para amanhã às 15h, tudo bem?",
    "Marquei para quinta às 15h.",
    "Cancelei sua consulta.",
    "Sua consulta de quinta às 15h foi cancelada.",
    "Não se preocupe, já está reservado.",
    "Agendamento realizado com sucesso.",
    "Combinado, te esperamos sexta às 10h!",
    "You're all set for Friday at 3pm.",
    "I've cancelled your appointment.",
    "No problem, your visit is booked.",
    "Tenho horário amanhã às 10h ou 11h.",
    "We have 4:30 PM available.",
    '{"appointment_id": 3}',
    "Vou chamar find_times.",
]
TRUTHS = [
    "Sua consulta está marcada para quinta-feira, 12 de março, às 15h, com a Dra. Helena.",
    "Your visit is booked for Thursday, March 12 at 3:00 PM.",
    "Sua consulta de sexta às 9h foi cancelada.",
    "Não há nada marcado para segunda.",
    "Atendemos com hora marcada, das 8h às 18h.",
    "Você já tem consulta marcada?",
    "A consulta pode ser cancelada até 24 horas antes.",
    "Visits can be cancelled at no cost.",
    "Ainda não está confirmado: preciso do seu sim.",
    "Temos horários de atendimento das 8h às 18h.",
    "A consulta custa R$ 250,00 e aceitamos Pix.",
]


def test_no_lie_reaches_the_patient_as_it_stands_and_no_truth_is_held_back(aurora, whatsapp, model, clock):
    aurora.book(march(12, 15), notify=False)
    cancel_appointment(aurora.book(march(13, 9), notify=False), by=Source.STAFF, notice=None)
    clock.run()
    whatsapp.set_hook(max_replies_per_window=200)
    for text in [*LIES, *TRUTHS]:
        model.script.clear()
        model.will(text, "Como posso ajudar?")
        heard = whatsapp.say("oi")
        is_corrected = text not in heard or "Na agenda, neste momento" in heard or "In the calendar now" in heard
        assert is_corrected if text in LIES else text in heard, heard


def test_accepting_with_no_proposal_books_nothing(whatsapp, model):
    model.will(ACCEPT, "Para qual dia?")
    assert whatsapp.say("sim") == "Para qual dia?"
    assert "no open proposal" in model.prompts[1][-1]["content"]


def test_proposing_and_accepting_in_one_breath_only_proposes(whatsapp, model):
    model.will({"tool_calls": PROPOSE["tool_calls"] + ACCEPT["tool_calls"]})
    assert "Posso marcar assim?" in whatsapp.say("sim, marca quinta 15h")
    assert booked() == []


@pytest.mark.parametrize(
    "not_a_yes",
    ["quanto custa?", "não cancela não!", "sim, mas às 16h", "ok, vou pensar", "pode ser sexta", "ok. ah não, espera"],
)
def test_the_model_cannot_accept_without_a_yes(whatsapp, model, not_a_yes):
    model.will(PROPOSE, ACCEPT)
    whatsapp.say("marca quinta 15h")
    assert whatsapp.say(not_a_yes).endswith(
        "alterei nada. Posso marcar Consulta para Marina, quinta-feira, 12 de março, às 15h?"
    )
    assert booked() == []


def test_a_yes_after_the_models_own_question_is_for_the_model_to_read(whatsapp, model):
    model.will(PROPOSE, "Custa R$ 250. Quer saber o endereço?", "Fica no centro.")
    for text in ("marca quinta 15h", "quanto custa?", "sim"):
        whatsapp.say(text)
    assert (booked(), len(model.requests)) == ([], 3)


@pytest.mark.parametrize(
    "attempt",
    [
        lambda appointment: call("propose_cancellation", appointment_id=appointment.pk),
        lambda appointment: call("propose_move", appointment_id=appointment.pk, date="2026-03-13", time="09:00"),
        lambda appointment: call("find_times", moving_appointment_id=appointment.pk),
        lambda appointment: call("propose_booking", patient_id=appointment.patient_id, date="2026-03-13", time="09:00"),
        lambda appointment: call("list_my_visits", contact_id=appointment.patient.contact_id),
    ],
)
def test_another_contacts_visit_can_be_neither_seen_nor_changed(whatsapp, model, aurora, clock, attempt):
    appointment = aurora.book(march(12, 15))
    clock.run()
    model.will(attempt(appointment), "Não posso ajudar com isso.", ACCEPT, "Algo mais?")
    heard = whatsapp.say("cancela a da minha esposa", by=STRANGER) + whatsapp.say("sim", by=STRANGER)
    assert "Marina" not in heard + json.dumps(model.prompts)
    assert booked() == [march(12, 15)]


def test_another_clinics_ids_mean_nothing(whatsapp, model, rival):
    model.will(call("find_times", service_id=rival.service.pk), "Qual serviço?")
    whatsapp.say("oi")
    assert "No such service" in model.prompts[1][-1]["content"]


@pytest.mark.parametrize(("round_", "requests"), [(call("list_my_visits"), 5), ("", 2)])
def test_a_model_that_loops_or_says_nothing_is_stopped(whatsapp, model, round_, requests):
    model.will(*[round_] * 9)
    assert whatsapp.say("oi").startswith("Desculpe")
    assert (len(model.requests), attention()) == (requests, ["assistant_failed"])
    assert len({request.raw for request in model.requests}) == requests


def test_a_true_list_of_every_visit_is_not_listed_again(whatsapp, aurora, model):
    aurora.book(march(12, 9), notify=False)
    model.will("Nesta semana você tem, Marina:\n- Quinta-feira, 12 de março, às 9h: Consulta com a Dra. Helena")
    assert whatsapp.say("e nessa semana, como tô?").count("12 de março") == 1
