"""Calls that take a turn: a corrected number, a redial, a visit that changes meanwhile."""

from datetime import date

from scheduling.booking.statuses import cancel_appointment
from scheduling.models import Appointment
from tenants.models import Clinic
from tests.agents.voice.test_calls import BRUNA_REIS, BRUNAS_PHONE, MARINA_TELES
from tests.clinic_day.people import BRUNA, OTAVIO, patient, service
from tests.clock import march
from tests.helpers import attention, booked


def test_a_visit_cancelled_before_the_yes_does_not_open_the_others_on_that_phone(aurora, line):
    aurora.book(march(13, 9), patient("Pedro Teles", birth_date=date(2015, 1, 1)))
    hers, call = aurora.book(march(12, 15)), line.ring()
    call.tool("list_my_visits", **MARINA_TELES)
    read_back = call.tool("cancel_appointment")
    cancel_appointment(hers, by="staff")
    assert "Pedro" not in call.agree(read_back)
    assert booked() == [march(13, 9)]


def test_hours_of_fasting_are_not_spoken_as_a_time_of_day(aurora, line):
    aurora.service.update(preparation="Jejum de 12h. Água até 2h antes.")
    call = line.ring()
    said = call.agree(call.tool("book_appointment", starts_at=march(12, 15), **MARINA_TELES))
    assert "às três da tarde" in said
    assert "Jejum de 12h. Água até 2h antes." in said


def test_someone_who_rang_about_a_visit_is_not_told_that_it_is_not_booked(aurora, line, whatsapp, clock):
    aurora.book(march(20, 15), notify=False)
    call = line.ring()
    call.tool("record_service_intake", patient_name="Marina Teles", need="saber o horário")
    call.tool("list_my_visits", **MARINA_TELES)
    call.end()
    clock.jump_to(march(10, 10, 40))
    assert whatsapp.sent == []


def test_a_corrected_number_keeps_the_time_and_the_misheard_one_hears_nothing(line, whatsapp, clock):
    call, booking = line.ring("anonymous"), {"starts_at": march(12, 15), **BRUNA_REIS}
    call.tool("book_appointment", **booking, callback_number="11 95555 0102")
    call.agree(call.tool("book_appointment", **booking, callback_number="11 95555 0103"))
    clock.jump_to(march(10, 10, 40))
    assert [sent.to for sent in whatsapp.gateway.sent] == [BRUNA]


def test_a_patient_who_gives_a_second_number_can_still_move_her_visit(aurora, line, whatsapp, clock):
    aurora.book(march(12, 15), notify=False)
    call = line.ring()
    call.tool("record_service_intake", patient_name="Marina Teles", callback_number="11 95555 0102")
    assert "12 de março" in call.tool("list_my_visits", **MARINA_TELES)
    call.agree(call.tool("reschedule_appointment", starts_at=march(13, 9)))
    clock.jump_to(march(10, 10, 40))
    assert (booked(), whatsapp.heard_by(OTAVIO)) == ([march(13, 9)], [])


def test_changing_the_callback_number_buys_no_more_tries(line):
    for serial in range(5):
        wrong = {**MARINA_TELES, "birth_date": "1990-01-01", "callback_number": f"11 95555 020{serial}"}
        line.ring().tool("list_my_visits", **wrong)
    assert "No more tries" in line.ring().tool("list_my_visits", **MARINA_TELES, callback_number="11 95555 0209")


def test_a_late_report_of_a_dropped_call_sends_nothing_to_someone_who_rang_again(line, whatsapp, clock):
    dropped, again = line.ring(BRUNAS_PHONE), line.ring(BRUNAS_PHONE)
    again.agree(again.tool("book_appointment", starts_at=march(12, 15), **BRUNA_REIS))
    dropped.end("worker-shutdown")
    clock.run()
    assert ["está marcado" in text for text in whatsapp.sent] == [True]


def test_a_hidden_caller_who_finds_no_free_time_is_passed_to_staff(aurora, line):
    aurora.doctor.hours.all().delete()
    call = line.ring("anonymous")
    assert "Em qual número" in call.tool("check_availability")
    call.tool("record_service_intake", callback_number="11 95555 0103")
    assert not (call.tool("check_availability").startswith("error"))
    assert set(attention()) == {"handoff"}


def test_the_alert_about_a_hidden_caller_in_danger_has_their_name_and_number(aurora, line, whatsapp, clock):
    Clinic.objects.filter(pk=aurora.clinic.pk).update(owner_phone="+5511955550102")
    told = {"patient_name": "Bruna Reis", "need": "dor no peito e o braço formigando"}
    for number in ("11 95555 0103", "5555"):
        assert "192" in line.ring("anonymous").tool("record_service_intake", **told, callback_number=number)
    clock.run()
    first, second = whatsapp.heard_by(OTAVIO)
    assert "Bruna Reis · +55 11 95555-0103" in first
    assert "Bruna Reis · +55 11 95555-0103" not in second


def test_adding_to_the_intake_keeps_the_service_that_was_chosen(aurora, line):
    exam, call = service("Ultrassom", aurora.doctor), line.ring(BRUNAS_PHONE)
    call.tool("record_service_intake", need="o exame que pediram na consulta", service_id=exam.pk)
    call.tool("record_service_intake", patient_name="Bruna Reis")
    call.agree(call.tool("book_appointment", starts_at=march(12, 15), private=None, **BRUNA_REIS))
    assert Appointment.objects.get().service == exam


def test_with_no_number_to_text_from_nobody_hears_that_the_team_was_alerted(line):
    call = line.ring()
    said = [call.tool("record_service_intake", need="quebrei o dente", urgency="urgent")]
    said += [call.tool("raise_alarm", kind=kind) for kind in ("crisis", "emergency")]
    assert ["avisei" in words for words in said] == [False] * 3
    assert "188" in said[1]
    assert sorted(attention()) == ["crisis", "emergency", "urgent_call"]


def test_a_cancellation_by_phone_is_confirmed_in_writing(aurora, line, whatsapp, clock):
    aurora.book(march(12, 15), notify=False)
    call = line.ring()
    call.tool("list_my_visits", **MARINA_TELES)
    call.agree(call.tool("cancel_appointment"))
    clock.run()
    [text] = whatsapp.sent
    assert "Como você pediu" in text
    assert "12 de março" in text
