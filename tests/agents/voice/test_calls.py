import re
from datetime import date

import pytest

from agents.voice import tools
from agents.voice.models import PhoneCall
from channels_app.contacts.consent import opt_out
from scheduling.models import Appointment, Patient, WaitlistEntry
from tenants.attention import open_items
from tenants.models import Clinic
from tests.agents.voice.line import proposal_in
from tests.clinic_day.people import BRUNA, MARINAS_PHONE, OTAVIO, agenda, patient, plan, service
from tests.clock import march
from tests.dashboard.staff import Staff, hire
from tests.helpers import attention, booked, race
from tests.world import set_policy

BRUNAS_PHONE = "+5511955550103"
BRUNA_REIS = {"patient_name": "bruna reis", "birth_date": "1985-02-01"}
MARINA_TELES = {"patient_name": "Marina Teles", "birth_date": "1990-05-17"}


def test_a_call_books_a_second_call_moves_the_visit_and_whatsapp_cancels_it(line, whatsapp, clock):
    first = line.ring(BRUNAS_PHONE)
    first.tool("record_service_intake", patient_name="Bruna Reis", need="dor no joelho", urgency="routine")
    starts_at = re.findall(r"starts_at=(\S+)", first.tool("check_availability", date="2026-03-12", time_from="14:30"))[
        0
    ]
    read_back = first.tool("book_appointment", starts_at=starts_at, **BRUNA_REIS)
    spoken = (
        "Bruna Reis. Consulta com Dra. Helena. Quinta-feira, 12 de março, às duas e meia da tarde. Posso marcar assim?"
    )
    assert (first.last["message"], booked()) == ({"type": "request-complete", "content": spoken}, [])
    assert "está marcado" in first.agree(read_back)
    assert whatsapp.sent == []
    first.end()
    clock.jump_to(march(10, 11))
    assert (["está marcado" in text for text in whatsapp.sent], Appointment.objects.get().source) == ([True], "phone")

    second = line.ring(BRUNAS_PHONE)
    assert "they called about: dor no joelho" in second.tool("list_my_visits", **BRUNA_REIS)
    read_back = second.tool("reschedule_appointment", starts_at="2026-03-13T09:00")
    assert booked() == [march(12, 14, 30)]
    second.agree(read_back)
    second.end()
    clock.run()
    assert (booked(), PhoneCall.objects.values("chat").distinct().count()) == ([march(13, 9)], 1)

    assert "13 de março" in whatsapp.say("cancelar", by=BRUNA)
    whatsapp.say("sim", by=BRUNA)
    assert (booked(), Appointment.objects.count(), attention()) == ([], 1, [])


def test_only_a_later_request_that_names_the_latest_read_back_changes_anything(line):
    call, other = line.ring(), line.ring(BRUNAS_PHONE)
    booking = {"starts_at": march(12, 15), **MARINA_TELES}
    old, guess = call.tools(("book_appointment", booking), ("confirm_change", {"proposal_id": "1"}))
    new = call.tool("book_appointment", **{**booking, "starts_at": march(12, 16)})
    assert "error" in guess
    assert call.agree(old["result"])[:5] == "error"
    assert other.agree(new)[:5] == "error"
    assert booked() == []
    answers = race(*[lambda: call.tools(("confirm_change", {"proposal_id": proposal_in(new)}))[0]["result"]] * 4)
    assert (len(set(answers)), booked()) == (1, [march(12, 16)])


def test_a_time_lost_before_the_yes_gives_other_times_and_no_confirmation(aurora, line, clock):
    call = line.ring()
    read_back = call.tool("book_appointment", starts_at=march(12, 15), **MARINA_TELES)
    clock.shift(minutes=11)
    aurora.book(march(12, 15), patient("Otávio Brandão", OTAVIO))
    assert "ocupado" in call.agree(read_back)
    assert agenda() == [("Otávio", march(12, 15))]


def test_a_faked_number_opens_nothing_and_has_few_tries(aurora, line, clock):
    appointment = aurora.book(march(12, 15))
    refusals = set()
    for attempts in (3, 2):
        call = line.ring()
        assert call.tool("cancel_appointment", appointment_id=appointment.pk).startswith("error: Primeiro preciso")
        for day in range(1, attempts + 1):
            refusals.add(
                call.tool(
                    "list_my_visits", patient_name=["Marina Teles", "Ana Lima"][day % 2], birth_date=f"1990-05-0{day}"
                )
            )
        assert "No more tries" in call.tool("list_my_visits", **MARINA_TELES)
    assert len(refusals) == 1
    clock.shift(hours=25)
    call = line.ring()
    assert "12 de março" in call.tool("list_my_visits", patient_name="marina de souza TELES", birth_date="1990-05-17")
    assert "cancelado" in call.agree(call.tool("cancel_appointment"))


def test_verifying_one_patient_does_not_open_the_others_on_that_phone(aurora, line):
    sons = aurora.book(march(12, 15), patient("Pedro Teles", birth_date=date(2015, 1, 1)))
    call = line.ring()
    assert "Pedro" not in call.tool("list_my_visits", **MARINA_TELES)
    assert call.tool("reschedule_appointment", appointment_id=sons.pk, starts_at=march(13, 9)).startswith("error")


def test_booking_under_a_name_on_file_shows_and_changes_nothing_of_that_record(aurora, line):
    aurora.marina.update(birth_date=None, health_plan=plan("Plano Secreto"))
    aurora.book(march(13, 9), payer=None)
    aurora.api.post("waitlist", {"patient": aurora.marina.pk, "service": aurora.service.pk, "weekdays": [3]})
    call = line.ring()
    said = [call.tool("check_availability"), call.tool("book_appointment", starts_at=march(12, 15), **MARINA_TELES)]
    said += [
        call.agree(said[-1]),
        call.tool("join_waitlist", **MARINA_TELES, weekdays=[0]),
        call.tool("list_my_visits", **MARINA_TELES),
    ]
    assert not re.search("Secreto|13 de março", " ".join(said))
    assert "Posso anotar um recado" in said[-1]
    assert Patient.objects.get().birth_date is None
    assert len(booked()) == 2
    line.ring(BRUNAS_PHONE).tool("join_waitlist", **BRUNA_REIS, weekdays=[1])
    places = WaitlistEntry.objects.order_by("pk").values_list("patient__name", "weekdays")
    assert list(places) == [("Marina Teles", [3]), ("Bruna Reis", [1])]


def test_calling_again_after_the_yes_is_told_of_the_visit_and_does_not_duplicate_it(line, whatsapp, clock):
    booking = {"starts_at": march(12, 15), **BRUNA_REIS}
    first = line.ring(BRUNAS_PHONE)
    first.agree(first.tool("book_appointment", **booking))
    first.end("worker-shutdown")
    clock.run()
    assert "já está marcado" in line.ring(BRUNAS_PHONE).tool("book_appointment", **booking)
    assert (booked(), len(whatsapp.sent)) == ([march(12, 15)], 1)


def test_a_call_that_drops_before_the_yes_books_nothing_and_is_taken_up_by_one_message(line, whatsapp, clock):
    call = line.ring(BRUNAS_PHONE)
    call.tool("book_appointment", starts_at=march(12, 15), **BRUNA_REIS)
    call.send("status-update", status="ended", endedReason="pipeline-error-openai-llm-failed")
    for minute in (5, 40):
        clock.jump_to(march(10, 10, minute))
    assert (booked(), ["Não conseguimos concluir" in text for text in whatsapp.sent]) == ([], [True])
    whatsapp.say("sim", by=BRUNA)
    assert "Bruna Reis" in whatsapp.say("1", by=BRUNA)


def test_a_text_back_waits_for_the_morning_and_becomes_a_call_back_after_an_opt_out(aurora, line, whatsapp, clock):
    opt_out(aurora.marina.contact, "staff")
    clock.jump_to(march(10, 23))
    for caller in (MARINAS_PHONE, BRUNAS_PHONE, BRUNAS_PHONE):
        line.ring(caller).end(said=())
    clock.run()
    assert (whatsapp.sent, attention()) == ([], ["missed_call"])
    clock.jump_to(march(11, 8))
    assert [sent.to for sent in whatsapp.gateway.sent] == [BRUNA]


def test_a_hidden_caller_is_asked_for_a_number_and_reminded_there(line, whatsapp, clock):
    call, booking = line.ring("anonymous"), {"starts_at": march(12, 15), **BRUNA_REIS}
    assert "Em qual número" in call.tool("book_appointment", **booking)
    assert "Inclua o DDD" in call.tool("book_appointment", **booking, callback_number="5555")
    call.agree(call.tool("book_appointment", **booking, callback_number="11 9 5555 0103"))
    clock.run()
    assert [sent.to for sent in whatsapp.gateway.sent] == [BRUNA]


def test_intake_suggests_the_service_keeps_the_presets_answers_and_arms_the_follow_up(aurora, line, whatsapp, clock):
    repair = service("Conserto de vazamento", aurora.doctor, intake="Qual é o endereço?")
    call, booking = line.ring(BRUNAS_PHONE), {"starts_at": march(12, 15), **BRUNA_REIS}
    assert f"Consulta [service_id={aurora.service.pk}]; Conserto de vazamento" in call.tool("check_availability")
    assert f"service_id={repair.pk}" in call.tool(
        "record_service_intake", patient_name="Bruna Reis", need="a pia está vazando, um vazamento"
    )
    call.end()
    clock.jump_to(march(10, 10, 33))
    assert ["ainda não foi marcado" in text for text in whatsapp.sent] == [True]
    assert call.tool("book_appointment", **booking).startswith("Qual é o endereço? [Ask this")
    call.tool("record_service_intake", answer_qual_e_o_endereco="Rua A, 10")
    call.agree(call.tool("book_appointment", **booking))
    assert Appointment.objects.get().notes == "Qual é o endereço? Rua A, 10"


@pytest.fixture
def owner_hears(aurora, whatsapp, clock):
    Clinic.objects.filter(pk=aurora.clinic.pk).update(owner_phone="+5511955550102")
    clock.jump_to(march(10, 23))
    return lambda: clock.run() or whatsapp.heard_by(OTAVIO)


def test_urgent_intake_alerts_the_owner_at_once_even_at_night(line, owner_hears):
    call = line.ring()
    for _repeat in range(2):
        said = call.tool("record_service_intake", need="quebrei o dente", urgency="urgent", callback_number="9555")
        assert "avisei" in said
    assert (["Urgente" in text for text in owner_hears()], attention()) == ([True], ["urgent_call"])


def test_an_emergency_gets_the_approved_words_whether_or_not_the_model_noticed(line, owner_hears, whatsapp):
    noticed, unnoticed = line.ring(), line.ring(BRUNAS_PHONE)
    noticed.tool("record_service_intake", patient_name="Marina Teles", need="dor no peito e o braço formigando")
    assert "192" in noticed.last["message"]["content"]
    unnoticed.end("silence-timed-out", said=["não aguento mais, queria sumir de vez"])
    assert (len(owner_hears()), len(whatsapp.sent), attention()) == (2, 2, ["crisis", "emergency"])


def test_a_deposit_is_asked_for_by_message_and_can_be_sent_again(aurora, line, whatsapp, clock):
    set_policy(payment_link="https://pay.example/a")
    aurora.service.update(deposit=50)
    call = line.ring()
    held = call.agree(call.tool("book_appointment", starts_at=march(12, 15), **MARINA_TELES))
    assert "http" not in held
    assert "está marcado" not in held
    assert "segurando" in held
    for _again in range(3):
        clock.run()
        call.tool("send_deposit_link")
    first, second = whatsapp.sent
    assert "https://pay.example/a" in first
    assert "https://pay.example/a" in second


def test_a_message_reaches_staff_and_the_calls_page_shows_each_step(aurora, line):
    call = line.ring()
    call.tool("take_message", caller_name="Marina", message="<b>Preciso</b> da receita")
    call.tool("order_pizza")
    call.end()
    receptionist = Staff(hire(aurora, "paula").user)
    page = receptionist.read(f"tenants/attentionitem/{open_items().get().pk}/change/")
    assert 'take_message {"caller_name": "Marina", "message": "<b>Preciso</b> da receita"} Passei o seu recado' in page
    assert "order_pizza" in page
    assert "Open in Vapi" in page
    assert "Phone call" in receptionist.read(f"channels_app/chat/{PhoneCall.objects.get().chat_id}/change/")


def test_a_bad_argument_or_a_crash_is_one_speakable_error_and_the_other_calls_go_on(line, monkeypatch):
    monkeypatch.setattr(tools.TakeMessage, "run", lambda *_: 1 / 0)
    results = line.ring().tools(
        ("book_appointment", {"patient_name": "Marina Teles"}),
        ("book_appointment", {**MARINA_TELES, "starts_at": "9999-12-31T23:59:59-12:00"}),
        ("check_availability", {"date": "amanhã"}),
        ("check_availability", [1]),
        ("take_message", {"message": "Oi"}),
        ("check_availability", {"date": "", "service_id": None}),
    )
    assert ["error" in result for result in results] == [True] * 5 + [False]
    assert results[0]["error"] == "Desculpe, não entendi tudo. [Missing or invalid: starts_at.]"
    assert "division" not in results[4]["error"]
    assert attention() == ["assistant_failed"]


@pytest.mark.parametrize(
    "message", [None, {"type": "tool-calls", "call": {"id": "c"}, "toolCallList": [7]}, {"type": "status-update"}]
)
def test_a_body_with_no_call_that_we_can_read_is_logged_and_shown(line, caplog, message):
    assert line.post({"message": message}).status_code == 200
    assert "no call that we can read" in caplog.text
    assert attention() == ["unreadable_call"]


def test_a_call_is_in_the_patients_timeline_and_its_chat_takes_only_notes(aurora, line):
    line.ring().end()
    call, receptionist = PhoneCall.objects.get(), Staff(hire(aurora, "paula").user)
    aurora.marina.update(contact=call.chat.contact)
    timeline = receptionist.get(f"scheduling/patient/{aurora.marina.pk}/change/", show="call").text
    assert f"agents/phonecall/{call.pk}/change/" in timeline
    chat = receptionist.get(f"channels_app/chat/{call.chat_id}/change/").text
    assert 'value="note"' in chat
    assert 'value="reply"' not in chat
