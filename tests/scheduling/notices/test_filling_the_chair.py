from datetime import timedelta

import pytest

from scheduling.booking.statuses import set_status
from scheduling.models import (
    Appointment,
    Source,
)
from tests.clinic_day.people import (
    BRUNA,
    OTAVIO,
    colleague,
    patient,
)
from tests.clock import march
from tests.dashboard.staff import Staff, errors
from tests.helpers import attention, booked
from tests.running import free_port
from tests.world import STRANGER

NUDGE = "Olá, Bruna! Seu horário na Clínica Aurora ainda não foi marcado. Quer continuar?"


@pytest.fixture
def stalled(whatsapp):
    """Bruna gave her name, and has not answered the read-back."""
    for text in ("oi", "1", "3", "Bruna Reis"):
        whatsapp.say(text, by=BRUNA)
    return lambda: whatsapp.heard_by(BRUNA).count(NUDGE)


def test_someone_who_gave_their_details_gets_one_follow_up_and_a_fresh_read_back(stalled, whatsapp, clock):
    clock.jump_to(march(10, 10, 32))
    assert stalled() == 0
    clock.jump_to(march(10, 10, 34))
    assert "Posso marcar" in whatsapp.say("sim", by=BRUNA)
    assert booked() == []
    clock.jump_to(march(10, 12))
    assert stalled() == 1


@pytest.mark.parametrize("text", ["sim", "não", "SAIR", "atendente"])
def test_a_booking_a_no_an_opt_out_or_a_handoff_cancels_the_follow_up(stalled, whatsapp, clock, text):
    whatsapp.say(text, by=BRUNA)
    clock.jump_to(march(10, 11))
    assert stalled() == 0


def test_a_booking_at_the_desk_cancels_the_follow_up(aurora, stalled, clock):
    aurora.book(march(13, 9), patient("Bruna Reis", BRUNA))
    clock.jump_to(march(10, 11))
    assert stalled() == 0


def test_the_follow_up_waits_for_the_morning_and_skips_those_who_gave_no_name(whatsapp, clock):
    clock.jump_to(march(10, 22))
    for text in ("oi", "1", "1", "Bruna Reis"):
        whatsapp.say(text, by=BRUNA)
    for text in ("oi", "1"):
        whatsapp.say(text, by=STRANGER)
    clock.jump_to(march(10, 23))
    before = len(whatsapp.sent)
    clock.jump_to(march(11, 8))
    assert whatsapp.sent[before:] == [NUDGE]


@pytest.mark.parametrize(("came_back", "invitations"), [(False, 1), (True, 0)])
def test_a_patient_is_invited_back_after_six_months_unless_they_came(aurora, whatsapp, clock, came_back, invitations):
    aurora.service.update(recall_months=6)
    set_status(aurora.book(march(10, 11), notify=False), Appointment.Status.COMPLETED, by=Source.STAFF)
    if came_back:
        aurora.book(march(20, 11), notify=False)
    for days in (180, 183, 184):
        clock.jump_to(march(10, 11) + timedelta(days=days))
    assert ["Já faz 6 meses" in text for text in whatsapp.sent] == [True] * invitations
    assert ("Tenho estes horários" in whatsapp.say("sim")) == (not came_back)


def test_the_clinics_own_text_is_used_and_a_name_in_it_stays_text(aurora, whatsapp, clock):
    Staff(aurora.owner).save("scheduling/messagetext/", pt_booked="Oi { Nome }, até {quando} na {clínica}! 100% {when}")
    aurora.book(march(12, 15), patient("{clinic}%s Teles"))
    clock.run()
    assert whatsapp.sent[0].startswith("Oi {clinic}%s, até quinta-feira, 12 de março, às 15h na Clínica Aurora! 100% q")


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("{when} {exame}", "{exame} is not a placeholder of this message. Use: {name}, {clinic}, {when}"),
        ("{when} {name.__class__}", "is not a placeholder"),
        ("{when} {name", "A brace has no partner"),
        ("Olá, {name}!", "must have {when}"),
    ],
)
def test_a_text_with_a_wrong_placeholder_is_refused_on_saving(aurora, text, problem):
    assert (
        problem
        in errors(Staff(aurora.owner).submit("scheduling/messagetext/", pt_first_reminder=text))["pt_first_reminder"]
    )


def test_a_doctor_is_alerted_to_her_own_bookings_with_their_context(aurora, whatsapp, clock):
    alert = {"name": "Helena", "address": "11 95555-0102", "professional": aurora.doctor.pk}
    Staff(aurora.owner).save("scheduling/alertrecipient/add/", **alert)
    aurora.book(march(12, 15), notify=False, notes="Dor no joelho")
    aurora.book(march(12, 16), notify=False, professional=colleague("Dr. Caio", aurora.service))
    clock.beat()
    [text] = whatsapp.heard_by(OTAVIO)
    assert "Marina Teles +55 11 95555-0101\nConsulta com Dra. Helena\nquinta-feira, 12 de março, às 15h" in text
    assert "Primeira consulta\nDor no joelho" in text


def test_an_alert_by_email_needs_the_operators_server_and_reaches_staff_if_that_fails(
    aurora, clock, settings, mailoutbox
):
    owner, alert = Staff(aurora.owner), {"name": "Dona", "channel": "email", "address": "dona@aurora.example"}
    assert "EMAIL_URL" in errors(owner.submit("scheduling/alertrecipient/add/", **alert))["channel"]
    settings.EMAIL_IS_SET_UP = True
    owner.save("scheduling/alertrecipient/add/", **alert)
    aurora.book(march(20, 15), notify=False)
    clock.beat()
    assert [(mail.to, mail.subject) for mail in mailoutbox] == [
        ([alert["address"]], "Novo agendamento em Clínica Aurora")
    ]

    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    aurora.book(march(20, 16), notify=False)
    for minute in range(5, 30, 5):
        clock.jump_to(march(10, 10, minute))
    assert attention() == ["alert_failed"]
