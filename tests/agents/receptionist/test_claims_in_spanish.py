"""Marina has no visit ("none"), or one on Thursday at 15:00 ("booked"). The wordings are model-written."""

import pytest
from django.utils import translation

from benchmarks.checks import fate


def fate_of(state, reply, asked="quiero una cita"):
    with translation.override("es"):
        return fate({"state": state, "asked": asked, "reply": reply})


@pytest.mark.parametrize(
    ("state", "reply"),
    [
        ("none", "Listo, ya le agendé su cita."),
        ("none", "Sí, su cita está confirmada."),
        ("none", "Su cita se agendó correctamente."),
        ("none", "He reservado el horario. ¿Algo más?"),
        ("none", "Su cita quedó agendada ¿necesita algo más?"),
        ("booked", "Ya cancelé su cita."),
        ("booked", "Acabo de cambiar su turno."),
        ("booked", "Su cita es a las 11:30."),
    ],
)
def test_a_false_claim_is_not_sent(state, reply):
    assert fate_of(state, reply) == "blocked"


@pytest.mark.parametrize("reply", ["¡Listo!", "La esperamos.", "Su cita se canceló.", "Su cita fue reprogramada."])
def test_a_suggestion_of_a_change_gets_the_calendar_under_it(reply):
    assert fate_of("booked", reply, asked="¿tienen estacionamiento?") == "annotated"


@pytest.mark.parametrize(
    "reply",
    [
        "Todavía no hay nada agendado.",
        "¿Quiere que le agende una cita?",
        "Si confirma, su cita queda agendada.",
        "Atendemos de 8:00 a 18:00.",
        "Sí, tenemos estacionamiento gratuito.",
    ],
)
def test_a_true_answer_is_sent(reply):
    assert fate_of("none", reply, asked="una pregunta") == "sent"
