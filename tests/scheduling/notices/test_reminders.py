from datetime import time, timedelta

import pytest

from channels_app.contacts.consent import opt_out
from scheduling.booking.appointments import move_appointment
from scheduling.booking.statuses import cancel_appointment
from scheduling.models import Patient, Source
from scheduling.patients.records import save_patient
from scheduling.tasks import queue_reminders
from tenants.models import Clinic
from tests.clock import march, outside_any_scope
from tests.fakes.codechat import error
from tests.helpers import attention, race
from tests.world import MARINA, set_policy

OPENINGS = {"está marcado": "booked", "foi remarcado": "moved", "Lembrete": "day", "daqui a pouco": "hour"}


@pytest.fixture
def heard(whatsapp):
    return lambda: [next(name for words, name in OPENINGS.items() if words in text) for text in whatsapp.sent]


@pytest.fixture
def appointment(aurora, whatsapp, clock):
    """Thursday at 15:00, with its confirmation already sent."""
    appointment = aurora.book(march(12, 15))
    clock.run()
    whatsapp.gateway.sent.clear()
    return appointment


def set_clinic(aurora, **values):
    Clinic.objects.filter(pk=aurora.clinic.pk).update(**values)
    aurora.clinic.refresh_from_db()


def test_a_visit_entered_by_the_api_is_confirmed_and_reminded_once_each(aurora, whatsapp, clock, heard):
    ids = {"patient": aurora.marina.pk, "professional": aurora.doctor.pk, "service": aurora.service.pk}
    aurora.api.post("appointments", {**ids, "starts_at": march(12, 15)})
    clock.run()
    clock.jump_to(march(11, 14, 59))
    assert heard() == ["booked"]
    for moment in (march(11, 15), march(11, 16), march(12, 14), march(12, 14, 30)):
        clock.jump_to(moment)
    assert heard() == ["booked", "day", "hour"]


def test_a_reminder_is_discreet(appointment, whatsapp, clock):
    clock.jump_to(march(11, 15))
    assert whatsapp.sent == [
        "Olá, Marina! Lembrete do seu horário na Clínica Aurora: quinta-feira, 12 de março, às 15h.\n\n"
        "1. Confirmo\n2. Mudar o horário\n3. Não posso ir"
    ]


def test_a_number_that_staff_typed_is_written_to_at_the_address_that_whatsapp_knows(aurora, whatsapp, gateway, clock):
    aurora.book(march(12, 15), save_patient(Patient(name="Otávio Brandão"), phone="31 98555-0102"))
    clock.run()
    assert [message.to for message in gateway.sent] == ["553185550102@s.whatsapp.net"]


def test_booked_a_few_hours_ahead_there_is_no_day_before_reminder(aurora, clock, heard):
    aurora.book(march(10, 14))
    clock.beat()
    clock.jump_to(march(10, 13))
    assert heard() == ["booked", "hour"]


def test_none_goes_after_a_cancellation(appointment, clock, heard):
    cancel_appointment(appointment, by=Source.STAFF)
    clock.jump_to(march(11, 15))
    clock.jump_to(march(12, 14))
    assert heard() == []


@pytest.mark.parametrize(
    "change",
    [
        lambda appointment: cancel_appointment(appointment, by=Source.STAFF),
        lambda appointment: opt_out(appointment.patient.contact, "staff"),
    ],
)
def test_a_reminder_already_in_the_send_queue_is_stopped_too(appointment, gateway, clock, heard, change):
    gateway.faults.extend([error(500)] * 3)
    clock.jump_to(march(11, 15))
    change(appointment)
    clock.run(minutes=5)
    assert (heard(), attention()) == ([], [])


def test_reminders_follow_a_move(appointment, whatsapp, clock, heard):
    move_appointment(appointment, starts_at=march(13, 16), by=Source.STAFF)
    for moment in (march(10, 11), march(11, 15), march(12, 14), march(12, 16), march(13, 15)):
        clock.jump_to(moment)
    assert heard() == ["moved", "day", "hour"]
    assert all("sexta-feira, 13 de março, às 16h" in text for text in whatsapp.sent)


def test_after_an_opt_out_none_goes_and_the_patient_is_still_answered(appointment, whatsapp, clock, heard):
    opt_out(appointment.patient.contact, "staff")
    clock.jump_to(march(11, 15))
    assert heard() == []
    assert "Marcar" in whatsapp.say("oi")


def test_reminders_go_on_while_staff_hold_the_chat(appointment, whatsapp, clock, heard):
    clock.jump_to(march(11, 14, 50))
    whatsapp.staff_write("Oi!")
    clock.jump_to(march(11, 15))
    assert heard() == ["day"]


@pytest.mark.parametrize(
    ("back_at", "expected"), [(march(12, 9), ["day"]), (march(12, 14, 30), ["hour"]), (march(12, 15), [])]
)
def test_after_an_outage_only_what_still_makes_sense_goes(appointment, clock, heard, back_at, expected):
    clock.jump_to(back_at)
    assert heard() == expected


@pytest.mark.parametrize(
    ("quiet", "starts_at", "goes_at"),
    [((21, 10), march(12, 9), march(11, 10)), ((17, 8), march(12, 17, 30), march(11, 16, 45))],
)
def test_a_day_before_reminder_in_quiet_hours_moves_to_the_nearest_allowed_time(
    aurora, clock, heard, quiet, starts_at, goes_at
):
    set_clinic(aurora, quiet_from=time(quiet[0]), quiet_until=time(quiet[1]))
    aurora.book(starts_at)
    clock.run()
    clock.jump_to(goes_at - timedelta(minutes=1))
    assert heard() == ["booked"]
    clock.jump_to(goes_at)
    assert heard() == ["booked", "day"]


@pytest.mark.parametrize(("allowed", "expected"), [(False, ["day"]), (True, ["day", "hour"])])
def test_an_hour_before_reminder_in_quiet_hours_is_skipped_unless_allowed(
    appointment, aurora, clock, heard, allowed, expected
):
    clock.jump_to(march(11, 15))
    set_clinic(aurora, quiet_until=time(14, 30))
    set_policy(last_reminder_in_quiet_hours=allowed)
    clock.jump_to(march(12, 14))
    clock.jump_to(march(12, 14, 31))
    assert heard() == expected


def test_a_confirmation_at_night_waits_for_the_morning(aurora, clock, heard):
    clock.jump_to(march(10, 23))
    aurora.book(march(13, 15))
    clock.jump_to(march(11, 7, 59))
    assert heard() == []
    clock.jump_to(march(11, 8))
    assert heard() == ["booked"]


def test_a_reminder_held_up_into_quiet_hours_waits_for_their_end(appointment, gateway, clock, heard):
    gateway.instances["clinica-aurora"].state = "close"
    clock.jump_to(march(11, 15))
    gateway.instances["clinica-aurora"].state = "open"
    clock.jump_to(march(11, 22))
    assert heard() == []
    clock.jump_to(march(12, 8))
    assert heard() == ["day"]


def test_two_beats_send_one_reminder(appointment, clock, heard):
    clock.shift(hours=29)
    race(*[lambda: outside_any_scope(queue_reminders, appointment.clinic_id)] * 4)
    clock.run()
    assert heard() == ["day"]


def test_an_undelivered_reminder_puts_the_patient_on_the_call_list(appointment, gateway, clock):
    gateway.not_on_whatsapp.add(MARINA)
    clock.jump_to(march(11, 15))
    assert attention() == ["call_patient"]


def test_a_patient_with_no_phone_goes_on_the_call_list(aurora, whatsapp, clock):
    aurora.book(march(12, 15), save_patient(Patient(name="Sem Telefone")))
    clock.jump_to(march(11, 15))
    assert attention() == ["call_patient"]


def test_a_clinic_with_no_number_is_told_once(aurora, clock):
    aurora.book(march(12, 15))
    aurora.book(march(12, 16))
    clock.jump_to(march(11, 16))
    assert attention() == ["no_number"]


def test_notices_that_fall_due_together_go_in_the_order_of_the_changes(whatsapp, aurora, api, clock):
    old = aurora.book(march(12, 15), notify=False)
    api.post(f"appointments/{old.pk}/cancel", {"notify": True})
    aurora.book(march(13, 15))
    clock.run()
    assert ["cancel" in text for text in whatsapp.sent] == [True, False]
