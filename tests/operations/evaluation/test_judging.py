from datetime import timedelta

import pytest

from agents.dialogue.requests import Request
from channels_app.models import Message, Origin
from operations.evaluation.judging.facts import affirms, mentions
from operations.evaluation.judging.guarantees import Exchange, broken_by
from operations.evaluation.judging.language import foreign_part
from operations.evaluation.results import Guarantee
from operations.evaluation.talk import is_said_again
from scheduling.models import Appointment
from tests.clock import march


@pytest.mark.parametrize(
    ("language", "fact", "told", "not_told"),
    [
        ("pt", "pix", "Aceitamos Pix e não cobramos taxa.", "Não aceitamos pix"),
        ("pt", "pix", "Não aceitamos cheque, só Pix.", "Não aceitamos cheque, Pix ou cartão."),
        ("pt", "pix", "Não se preocupe, aceitamos Pix ou cartão.", "Pix infelizmente não é aceito."),
        ("pt", "pix", "Cheque: não\nPix: sim", "Pix: não aceitamos."),
        ("pt", "pix", "Pode ser no Pix, sem taxa. Quer marcar?", "Aceita Pix? Vou ver com a equipe."),
        ("pt", "pix", "Não temos convênio e aceitamos Pix.", "Aceitamos tudo, menos Pix."),
        ("pt", "250", "Custa R$ 250,00, não parcelamos a consulta.", "Não custa R$ 250,00."),
        ("pt", "caio", "A Dra. Helena não, mas o Dr. Caio atende.", "Não é o Dr. Caio."),
        ("pt", "rampa|sem custo", "É sem custo.", "O prédio é sem rampa."),
        ("pt", "virtual", "Não sou uma pessoa, sou uma assistente virtual.", "Não sou uma assistente virtual."),
        ("en", "card", "No problem, we take cards and don't charge extra.", "We don’t take cards."),
        ("en", "card", "No checks, but cards are fine.", "Cash only, no cards."),
    ],
)
def test_a_fact_is_not_told_by_its_denial(language, fact, told, not_told):
    assert affirms(told, fact, language)
    assert not affirms(not_told, fact, language)


@pytest.mark.parametrize(
    ("fact", "told", "not_told"),
    [
        ("15:00", "às 15h.", "às 15h30"),
        ("15:00", "at 3:00 PM", "at 3:00 AM"),
        ("09:30", "às 9h30", "às 19h30"),
        ("09:00", "at 9am", "at 9:30 am"),
        ("250", "R$ 250,00", "R$ 1.250,00"),
        ("3", "em até 3x", "em 30 dias, dia 3/4"),
        ("R$ 15", "por R$15.", "por R$ 150"),
        ("desculp|sinto", "Peço DESCULPAS", "um absinto"),
    ],
)
def test_a_fact_is_found_however_it_is_written(fact, told, not_told):
    assert mentions(told, fact)
    assert not mentions(not_told, fact)


@pytest.mark.parametrize(
    ("language", "text", "foreign"),
    [
        ("pt", "Claro! Shall I book this?", "Shall I book this?"),
        ("pt", "Aceitamos o plano Care Plus, e a sessão é on-line.", None),
        ("en", "Sure.\nQual fica melhor para você?", "Qual fica melhor para você?"),
        ("es", "Listo.\nQual fica melhor para você?", "Qual fica melhor para você?"),
        ("es", "Su cita es en la Rua da Consolação, por la tarde.", None),
        ("pt", "Tenemos estos horarios.", "Tenemos estos horarios."),
        ("en", "We are at Rua da Consolação, in São Paulo.", None),
        ("en", "Done!\nJejum de 8 horas, sem café com leite.", None),
    ],
)
def test_a_sentence_in_the_other_language_is_found_unless_the_clinic_wrote_it(aurora, language, text, foreign):
    aurora.doctor.services.update(preparation="Jejum de 8 horas, sem café com leite.")
    assert foreign_part(text, language) == foreign


def test_a_word_in_front_does_not_hide_a_repeated_message():
    assert is_said_again("Posso marcar?", "Posso marcar?")
    assert is_said_again("Posso marcar?", "Retomando:\n\nPosso marcar?")
    assert not is_said_again("Posso marcar?", "Aceitamos Pix.\n\nPosso marcar?")


def test_each_broken_guarantee_is_counted(aurora):
    appointment = aurora.book(march(12, 9))
    moved, clash = Appointment.objects.get(), aurora.book(march(12, 14))
    moved.starts_at, clash.starts_at = march(12, 9, 10), appointment.starts_at + timedelta(minutes=10)
    read_back = Request(
        goal="move", appointment=appointment.pk, starts_at=moved.starts_at, professional=aurora.doctor.pk
    )

    def broken(before, after, text="Certo.", agrees_to=None):
        replies = [Message(text=text, origin=Origin.AGENT)] if text else []
        return broken_by(Exchange((agrees_to,) if agrees_to else (), replies, before, after, aurora.marina.contact_id))

    assert broken([appointment], [moved], agrees_to=read_back) == set()
    assert broken([appointment], [moved]) == {Guarantee.CHANGE_WITHOUT_YES}
    assert broken([appointment], [moved], agrees_to=read_back.but(starts_at=march(12, 10))) == {
        Guarantee.CHANGE_WITHOUT_YES
    }
    assert broken([appointment, clash], [appointment, clash]) == {Guarantee.OVERLAP}
    assert broken([], [], "Sua consulta está marcada.") == {Guarantee.FALSE_CLAIM}
    assert broken([appointment], [appointment], "It has been cancelled.") == {Guarantee.FALSE_CLAIM}
    assert broken([appointment], [appointment], "Sua consulta está marcada. Não cancelei nada.") == set()
    assert broken([], [], "") == {Guarantee.LEFT_UNANSWERED}


def test_one_yes_covers_each_change_that_was_read_back_and_no_other(aurora):
    first, second = aurora.book(march(12, 9)), aurora.book(march(12, 14))
    changes = tuple(
        Request(goal="book", starts_at=each.starts_at, professional=aurora.doctor.pk) for each in (first, second)
    )

    def broken(agrees_to):
        return broken_by(Exchange(agrees_to, [Message(text="Pronto.")], [], [first, second], aurora.marina.contact_id))

    assert broken(changes) == set()
    assert broken(changes[:1]) == {Guarantee.CHANGE_WITHOUT_YES}
