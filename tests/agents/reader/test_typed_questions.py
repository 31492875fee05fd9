"""Questions and small talk in plain words, with no model."""

from decimal import Decimal

import pytest

from agents.reader.vocabulary.lookup import VOCABULARIES
from scheduling.catalog.records import save_rate, save_service
from scheduling.models import HealthPlan, Rate
from tenants.attention import open_items
from tenants.clinics.records import save_faq_entry
from tenants.models import FaqEntry
from tests.clock import march
from tests.helpers import attention

GREETING = "Sou a assistente virtual da Clínica Aurora."


@pytest.fixture
def filled_in(aurora):
    aurora.clinic.address = "Rua do Sol, 12"
    aurora.clinic.save()
    aurora.service.price, aurora.service.preparation = Decimal(250), "Jejum de 8 horas."
    save_service(aurora.service)
    save_rate(Rate(professional=aurora.doctor, plan=HealthPlan.objects.create(name="Unimed")))
    save_faq_entry(FaqEntry(question="Tem estacionamento?", answer="Sim, no subsolo."))


@pytest.mark.parametrize(
    ("asked", "told"),
    [
        ("qto ta a consulta", "Consulta: R$\xa0250,00"),
        ("vcs aceitam unimed?", "Aceitamos Unimed com Dra. Helena"),
        ("atende amil?", "Unimed"),
        ("onde fica a clinica", "Rua do Sol, 12"),
        ("abre sabado?", "Sexta-feira: 8h–18h"),
        ("precisa de jejum?", "Jejum de 8 horas."),
        ("tem onde parar o carro?", "Sim, no subsolo."),
        ("what time do you close?", "Our hours"),
        ("hola, ¿cuánto cuesta la consulta?", "250"),
    ],
)
def test_a_question_is_answered_from_the_clinics_data_with_no_menu(whatsapp, filled_in, asked, told):
    answer = whatsapp.say(asked)
    assert told in answer
    assert "\n1. " not in answer
    assert attention() == []


def test_the_price_is_the_one_that_a_booking_would_charge(whatsapp, aurora, filled_in):
    save_rate(Rate(professional=aurora.doctor, price=Decimal(220)))
    assert "Consulta: R$\xa0220,00" in whatsapp.say("qual o valor?")


def test_a_common_question_is_known_as_soon_as_it_is_saved(whatsapp, filled_in):
    whatsapp.say("tem estacionamento?")
    save_faq_entry(FaqEntry(question="Posso levar acompanhante?", answer="Um por paciente."))
    assert whatsapp.say("da pra levar um acompanhante?") == "Um por paciente."


def test_a_question_that_is_only_like_a_common_one_is_offered_as_an_option(whatsapp):
    save_faq_entry(FaqEntry(question="Posso levar acompanhante?", answer="Um por paciente."))
    assert "1. Posso levar acompanhante?" in whatsapp.say("pode ir acompanhante?")
    assert whatsapp.say("1") == "Um por paciente."


@pytest.mark.parametrize("asked", ["meu resultado saiu?", "qual o endereço?", "o atendimento foi pessimo"])
def test_what_only_staff_can_answer_is_left_for_them_and_booking_goes_on(whatsapp, asked):
    assert "nossa equipe" in whatsapp.say(asked)
    assert open_items().get(kind="question").detail == asked
    assert "Posso marcar assim?" in whatsapp.say("quero marcar quinta 10h")


def test_they_are_told_their_visits(whatsapp, aurora):
    aurora.book(march(12, 9))
    assert "quinta-feira, 12 de março, às 9h" in whatsapp.say("esqueci o horario da minha consulta")
    assert "quinta-feira, 12 de março, às 9h" in whatsapp.say("o que eu tenho marcado?")
    assert "jueves 12 de marzo" in whatsapp.say("hola, ¿qué tengo agendado para esta semana?")


def test_it_greets_once_and_answers_thanks_with_no_menu(whatsapp, filled_in, clock):
    assert GREETING in whatsapp.say("oi")
    assert GREETING not in whatsapp.say("onde fica?")
    assert whatsapp.say("obrigada!") == "De nada!"
    clock.shift(hours=13)
    assert GREETING in whatsapp.say("bom dia")


@pytest.mark.parametrize("language", VOCABULARIES)
def test_every_language_has_the_same_names_and_keys(language):
    def outline(vocabulary):
        names = {name: words for name, words in vars(vocabulary).items() if name.isupper() and name[0] != "_"}
        keyed = {f"{name}.{key}" for name in ("SYNONYMS", "TOPICS", "SPANS", "YES_TO") for key in names[name]}
        return (set(names) | keyed) - {"AS_PORTUGUESE"}

    assert outline(VOCABULARIES[language]) == outline(VOCABULARIES["en"])
