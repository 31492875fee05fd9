import io
import re
from zipfile import ZipFile

import pytest

from agents.models import Assistant
from channels_app.contacts.access import reject
from channels_app.contacts.consent import opt_out
from channels_app.models import ConsentSource, Contact, Instance, Message
from operations.backups.set_aside import set_aside_all
from privacy.erasure.identity import Identity
from privacy.erasure.people import erase
from privacy.export import export_patient
from scheduling.models import Appointment, Patient, WebBooking
from scheduling.patients.collecting import choose_details
from scheduling.web import limits
from tenants.models import AttentionItem, Clinic
from tests.agents.voice.line import Line
from tests.channels_app.providers.lines import on
from tests.clinic_day.people import BRUNA, MARINAS_PHONE, OTAVIO, free, propose
from tests.clock import march, outside_any_scope
from tests.dashboard.staff import Staff, hire, words
from tests.fakes.codechat import OWNER
from tests.helpers import attention, booked, race
from tests.running import wait_for
from tests.scheduling.backends.test_outside_agenda import hang_up
from tests.scheduling.backends.test_outside_agenda import outside as outside
from tests.world import MARINA

THURSDAY = march(12, 15)


def test_nothing_is_sent_or_recorded_until_the_code_comes_and_a_repeat_changes_nothing(aurora, visitor, whatsapp):
    form = visitor().pick(THURSDAY)
    url, fields = form.url, {**form.fields, "name": "Bruna Reis", "phone": "11 95555-0103"}
    bruna, code = form.post(url, **fields), form.whatsapp_text
    assert form.post(url, **fields).whatsapp_text == code  # a second click
    whatsapp.clock.run()
    assert (whatsapp.sent, Contact.objects.count(), "15:00" in free(aurora, 12)) == ([], 1, False)

    before = bruna.browser.get(f"{bruna.url}/state").text
    assert "marcado para quinta-feira, 12 de março, às 15h" in whatsapp.say(code, by=BRUNA)
    assert bruna.browser.get(f"{bruna.url}/state").text != before
    assert "Seu horário está marcado" in bruna.open().text
    assert "Já recebemos" in whatsapp.say(code, by=BRUNA)
    assert whatsapp.say(code, by=BRUNA) == ""
    assert "não vale mais" in whatsapp.say(code, by=OTAVIO)
    assert "Seu horário está marcado" in form.post(url, **fields).text
    assert (booked(), attention(), len(whatsapp.heard_by(BRUNA))) == ([THURSDAY], [], 2)


def test_before_the_proof_a_known_patient_gets_the_same_page_as_a_stranger(aurora, visitor, whatsapp):
    aurora.marina.update(seen_before=True, cpf="52998224725")
    aurora.book(march(13, 9), notify=False)

    def seen(name, phone):
        someone = visitor().ask_for(THURSDAY, name, phone)
        text = re.sub(rf"WEB-\w+|{name}|\+55 11 95555-\d+", "", someone.text)
        someone.post(do="give_up")
        return text

    assert seen("Marina Teles", MARINAS_PHONE) == seen("Bruna Reis", "+5511955550103")


def test_a_code_from_another_phone_books_nothing_and_the_phone_can_be_corrected(visitor, whatsapp):
    otavio = visitor().ask_for(THURSDAY, "Otávio Brandão", MARINAS_PHONE)
    code = otavio.whatsapp_text
    assert "é de outro telefone" in whatsapp.say(code, by=OTAVIO)
    assert (booked(), "veio de outro telefone" in otavio.open().text) == ([], True)
    otavio.post(do="edit").send(phone="11 95555-0102")
    assert "não vale mais" in whatsapp.say(code)
    whatsapp.say(otavio.whatsapp_text, by=OTAVIO)
    assert (Appointment.objects.get().patient.name, Patient.objects.get(contact__phone=MARINAS_PHONE).name) == (
        "Otávio Brandão",
        "Marina Teles",
    )


def test_a_late_code_books_only_a_time_that_is_still_free(aurora, visitor, whatsapp, clock):
    codes = [visitor().ask_for(march(12, hour)).whatsapp_text for hour in (14, 15, 16)]
    clock.shift(minutes=11)
    aurora.book(march(12, 14), notify=False)
    assert "Não conseguimos marcar" in whatsapp.say(codes[0], by=BRUNA)
    assert "marcado" in whatsapp.say(codes[1], by=BRUNA)
    clock.shift(hours=1)
    assert "não vale mais" in whatsapp.say(codes[2], by=BRUNA)
    assert booked() == [march(12, 14), THURSDAY]


def test_a_lost_wake_up_is_swept_and_a_question_beside_the_code_is_still_answered(visitor, whatsapp, agent, clock):
    whatsapp.write(visitor().ask_for(THURSDAY).whatsapp_text, by=BRUNA)
    clock.come_back()
    assert (booked(), agent.requests) == ([THURSDAY], [])
    said = whatsapp.say(visitor().ask_for(march(12, 16)).whatsapp_text + " Tem estacionamento?", by=BRUNA)
    assert (len(booked()), len(agent.requests), "Olá!" in said) == (2, 1, True)


def test_a_booking_that_a_backup_caught_half_made_goes_to_staff(visitor, whatsapp, clock):
    whatsapp.write(visitor().ask_for(THURSDAY).whatsapp_text, by=BRUNA)
    set_aside_all()
    clock.come_back()
    assert (booked(), "booking_request" in attention()) == ([], True)


def test_where_whatsapp_hides_the_phone_the_typed_one_is_not_used(aurora, visitor, whatsapp):
    whatsapp.say(visitor().ask_for(THURSDAY, "Marina Teles", MARINAS_PHONE).whatsapp_text, by="204719283746501@lid")
    patient = Appointment.objects.get().patient
    assert (patient == aurora.marina, patient.phone) == (False, "")


def test_a_code_counts_in_a_chat_that_staff_have_taken_and_only_the_notice_goes(visitor, whatsapp):
    whatsapp.staff_write("Oi, Bruna!", to=BRUNA)
    code = visitor().ask_for(THURSDAY).whatsapp_text
    assert "marcado" in whatsapp.say(code, by=BRUNA)
    assert (whatsapp.say(code, by=BRUNA), booked(), attention()) == ("", [THURSDAY], [])


def test_an_opted_out_phone_is_answered_and_stays_opted_out_and_a_blocked_one_books_nothing(aurora, visitor, whatsapp):
    contact = aurora.marina.contact
    opt_out(contact, ConsentSource.STAFF)
    assert "está marcado" in whatsapp.say(visitor().ask_for(THURSDAY, "Marina Teles", MARINAS_PHONE).whatsapp_text)
    assert (Appointment.objects.get().patient, len(whatsapp.sent)) == (aurora.marina, 1)
    assert Contact.objects.get().opted_out_at

    reject(contact)
    marina = visitor().ask_for(march(12, 16), "Marina Teles", MARINAS_PHONE)
    assert whatsapp.say(marina.whatsapp_text) == ""
    assert ("Nada foi marcado" in marina.open().text, booked(), "16:00" in free(aurora, 12)) == (True, [THURSDAY], True)


@pytest.mark.parametrize("how", ["turned off", "suspended"])
def test_a_page_that_closes_midway_books_nothing(aurora, api, visitor, whatsapp, how):
    bruna = visitor().ask_for(THURSDAY)
    code = bruna.whatsapp_text
    if how == "suspended":
        Clinic.objects.filter(pk=aurora.clinic.pk).update(suspended=True)
    else:
        api.put("booking-page", {"enabled": False})
        assert "15:00" in free(aurora, 12)
    whatsapp.say(code, by=BRUNA)
    assert (booked(), bruna.open().status) == ([], 404)


@on("meta")
def test_meta_is_asked_for_the_numbers_phone_when_the_page_is_saved(api, visitor, line):
    assert api.get("booking-page").json()["proofs"] == []  # it was connected after the page was turned on
    assert api.put("booking-page", {"enabled": True}).json()["proofs"] == ["whatsapp"]
    marina = visitor().ask_for(THURSDAY, "Marina Teles", MARINAS_PHONE)
    assert "wa.me/5511955550100?" in marina.response.text
    line.say(marina.whatsapp_text)
    assert booked() == [THURSDAY]


def test_a_phone_that_is_none_of_the_clinics_numbers_gets_no_codes(api, visitor, whatsapp):
    api.put("booking-page", {"whatsapp_phone": "11 3000-0199"})
    assert f"wa.me/{OWNER.partition('@')[0]}?" in visitor().ask_for(THURSDAY).response.text


def texted_code(sms):
    sms.clock.run()
    return re.search(r"\d{6}", sms.fake.texts()[-1])[0]


def test_by_sms_we_send_the_code_which_only_that_phone_sees(aurora, visitor, sms, crm):
    bruna = visitor().ask_for(THURSDAY)
    code = texted_code(sms)
    shown = [
        bruna.response.text,
        str([each.body for each in crm.requests]),
        Staff(aurora.owner).get("channels_app/chat/").text,
    ]
    assert not any(code in each for each in shown)
    sms.say(WebBooking.objects.get().code, From="+5511955550103")  # an SMS sender can be faked
    assert (bruna.send(code="000000" if code != "000000" else "1").status, booked()) == (400, [])
    assert bruna.post(do="text").status == 200
    assert bruna.post(do="text").status == 429
    assert "Seu horário está marcado" in bruna.post(do="check", code=f" {code[:3]} {code[3:]}").text
    sms.clock.run()
    assert "/visit/" in sms.fake.texts()[-1]


def test_whoever_has_no_whatsapp_is_told_and_reminded_by_sms(aurora, visitor, whatsapp, sms, clock):
    visitor().ask_for(THURSDAY).post(do="text").post(do="check", code=texted_code(sms))
    clock.run()
    clock.jump_to(march(11, 15))
    assert (["/visit/" in text for text in sms.fake.texts()], whatsapp.sent) == ([False, True, True], [])

    whatsapp.say("oi")
    marina = visitor().ask_for(march(13, 9), "Marina Teles", MARINAS_PHONE).post(do="text")
    marina.post(do="check", code=texted_code(sms))
    clock.run()
    assert "/visit/" in whatsapp.heard_by(MARINA)[-1]


def test_a_code_that_a_stranger_had_texted_does_not_take_the_answer_to_a_reminder(aurora, visitor, sms, clock):
    visit = aurora.book(THURSDAY, notify=False)
    clock.jump_to(march(11, 15))
    visitor().ask_for(march(13, 9), "Bruna Reis", MARINAS_PHONE)
    assert texted_code(sms)
    sms.say("1")
    assert Appointment.objects.get(pk=visit.pk).status == "confirmed"


def test_five_wrong_codes_end_the_booking(aurora, visitor, sms):
    bruna = visitor().ask_for(THURSDAY)
    code = texted_code(sms)
    for _ in range(limits.WRONG_CODES):
        bruna.post(do="check", code="x")
    assert "vezes demais" in bruna.post(do="check", code=code).text
    assert (booked(), "15:00" in free(aurora, 12)) == ([], True)


def test_no_text_goes_to_an_opted_out_or_foreign_phone_or_past_the_limits(aurora, api, visitor, sms, clock):
    opt_out(aurora.marina.contact, ConsentSource.STAFF)
    assert "Enviamos um código" in visitor().ask_for(march(11, 9), "Marina Teles", MARINAS_PHONE).text
    assert "recebeu seu pedido" in visitor().ask_for(march(11, 10), phone="+447400123456").text
    bruna = visitor().ask_for(THURSDAY)
    for _ in range(6):
        clock.run(seconds=31)
        bruna.post(do="text")
    assert (bruna.status, len(sms.fake.sent)) == (429, 5)
    api.put("booking-page", {"texts_per_day": 6})
    assert visitor().ask_for(march(13, 9), phone="11955550104").status == 429
    assert ("09:00" in free(aurora, 13), len(sms.fake.sent)) == (True, 5)


def test_strangers_cannot_hold_more_than_a_few_times_and_patients_still_book(aurora, visitor, whatsapp):
    hours = [(day, hour) for day in (11, 12, 13) for hour in (9, 10, 11, 14)]
    statuses = [
        visitor(address="8.8.4.4").ask_for(march(*at), phone=f"119555502{n:02}").status for n, at in enumerate(hours)
    ]
    assert statuses == [200] * 10 + [429] * 2
    assert len(free(aurora, 12)) == 14 - limits.HOLDS_IN_A_DAY
    bruna = visitor(address="8.8.8.8").ask_for(THURSDAY)
    assert "não está reservado" in bruna.text
    assert "marcado" in whatsapp.say(bruna.whatsapp_text, by=BRUNA)


def test_with_no_number_staff_approve_or_decline(aurora, visitor, clock):
    bruna, other = visitor().ask_for(march(10, 14)), visitor().ask_for(THURSDAY, "Otávio Brandão", "11955550102")
    assert ("recebeu seu pedido" in bruna.text, attention(), Patient.objects.count()) == (
        True,
        ["booking_request"] * 2,
        1,
    )
    clock.shift(hours=3)  # inside the minimum notice
    assert "15:00" not in free(aurora, 12)

    paula, (first, second) = Staff(hire(aurora, "paula").user), WebBooking.objects.order_by("pk")
    item = f"tenants/attentionitem/{AttentionItem.objects.earliest('pk').pk}/"
    assert "+55 11 95555-0103" in paula.read(f"{item}change/")
    assert "approve or decline" in words(paula.press(f"{item}resolve/"))
    paula.press(f"scheduling/webbooking/{first.pk}/approve/")
    assert "already been decided" in words(paula.press(f"scheduling/webbooking/{first.pk}/decline/"))
    paula.press(f"scheduling/webbooking/{second.pk}/decline/")
    assert (booked(), "booking_request" in attention(), "15:00" in free(aurora, 12)) == ([march(10, 14)], False, True)
    assert ("está marcado" in bruna.open().text, "não pôde confirmar" in other.open().text) == (True, True)


def test_staff_read_a_requests_answers_in_words(aurora, visitor):
    choose_details(private=["birth_date", "sex"])
    visitor().ask_for(THURSDAY, birth_date="1990-05-04", sex="female")
    page = Staff(aurora.owner).read(f"scheduling/webbooking/{WebBooking.objects.get().pk}/change/")
    assert ("1990" in page, "1990-05-04" in page, "Sex: Female" in page) == (True, False, True)


def test_a_visitor_whose_only_number_goes_down_can_ask_staff_instead(visitor, whatsapp):
    bruna = visitor().ask_for(THURSDAY)
    assert "Confirme seu telefone" in bruna.post(do="request").text
    Instance.objects.update(state="closed")
    assert "Enviar como pedido" in bruna.open().text
    assert ("recebeu seu pedido" in bruna.post(do="request").text, attention()) == (True, ["booking_request"])


def test_a_phone_past_the_limit_of_future_visits_goes_to_staff(aurora, visitor, whatsapp):
    Assistant.objects.update_or_create(defaults={"max_future_visits": 1})
    whatsapp.say(visitor().ask_for(THURSDAY).whatsapp_text, by=BRUNA)
    assert "recebeu o pedido" in whatsapp.say(visitor().ask_for(march(13, 9)).whatsapp_text, by=BRUNA)
    assert (booked(), attention()) == ([THURSDAY], ["booking_request"])

    for hour in (10, 11, 14):
        answer = whatsapp.say(visitor().ask_for(march(13, hour)).whatsapp_text, by=BRUNA)
    assert ("Não conseguimos marcar" in answer, attention()) == (True, ["booking_request"] * 3)
    assert [time in free(aurora, 13) for time in ("11:00", "14:00")] == [False, True]


def test_the_code_is_answered_in_its_chat_though_notices_go_another_way(aurora, visitor, whatsapp):
    aurora.marina.contact.update(preferred_channel="call")
    assert "está marcado" in whatsapp.say(visitor().ask_for(THURSDAY, "Marina Teles", MARINAS_PHONE).whatsapp_text)


def test_an_outside_agenda_is_booked_there_and_an_unclear_answer_goes_to_staff(aurora, visitor, whatsapp, outside):
    whatsapp.say(visitor().ask_for(march(12, 9)).whatsapp_text, by=BRUNA)
    assert (len(outside.starts), bool(Appointment.objects.get().remote_id)) == (1, True)
    bruna, outside.faults["book"] = visitor().ask_for(march(13, 9)), hang_up
    assert "ainda não está marcado" in whatsapp.say(bruna.whatsapp_text, by=BRUNA)
    assert attention() == ["booking_request", "check_agenda"]
    Staff(aurora.owner).press(f"scheduling/webbooking/{WebBooking.objects.latest('pk').pk}/approve/")
    assert (len(outside.starts), len(booked()), attention()) == (2, 2, [])
    outside.faults["find_times"] = hang_up
    assert "não está respondendo" in (later := visitor()).text
    assert later.follow("Verificar de novo").times


def test_visitors_cannot_flood_an_outside_agenda(visitor, outside, monkeypatch):
    monkeypatch.setattr(limits, "SEARCHES_OF_AN_OUTSIDE_AGENDA", 2)
    assert [visitor().status for _ in range(2)] == [200, 200]
    asked = len(outside.requests)
    assert (visitor().status, len(outside.requests)) == (429, asked)


def test_visitors_do_not_pile_up_behind_an_agenda_that_hangs(aurora, visitor, outside, monkeypatch):
    monkeypatch.setattr(limits, "SEARCHES_AT_ONCE", 1)
    outside.outage = "hang"

    def second():
        wait_for(lambda: outside.requests)
        try:
            return visitor().status
        finally:
            outside.outage = None

    assert race(lambda: visitor().status, second) == [502, 429]
    assert visitor().times


def test_a_page_a_chat_and_a_call_that_race_for_one_time_give_one_visit(aurora, visitor, whatsapp, sms, model, clock):
    """Each has let its hold lapse, so all three reach the booking itself."""
    bruna = visitor().ask_for(THURSDAY).post(do="text")
    code = texted_code(sms)
    clock.shift(minutes=11)
    model.will(propose(12, "15:00"))
    assert "Posso marcar" in whatsapp.say("quinta às 15h")
    clock.shift(minutes=11)
    call = Line(aurora, "number-1").ring("+5511955550102")
    read_back = call.tool("book_appointment", starts_at=THURSDAY, patient_name="Otávio Brandão")
    assert "proposal_id" in read_back
    clock.shift(minutes=11)
    whatsapp.write("sim", by=MARINA)
    clock.shift(seconds=5)

    race(lambda: bruna.post(do="check", code=code), lambda: outside_any_scope(clock.run), lambda: call.agree(read_back))
    assert (booked(), Appointment.objects.count()) == ([THURSDAY], 1)
    told = {
        "web": "Seu horário está marcado" in bruna.open().text,
        "assistant": Message.objects.filter(is_confirmation=True, chat__address=MARINA).exists(),
        "phone": "está marcado" in str(call.last),
    }
    assert [source for source, was_told in told.items() if was_told] == [Appointment.objects.get().source]


def test_what_a_visitor_typed_is_exported_erased_and_forgotten(aurora, visitor, clock):
    visitor().ask_for(THURSDAY, "Marina Teles", MARINAS_PHONE)
    visitor().ask_for(march(13, 9)).post(do="give_up")
    export_patient(aurora.marina, out := io.BytesIO())
    assert [b"Marina" in line for line in ZipFile(out).read("webbooking.jsonl").splitlines()] == [True]
    erase(Identity.of(aurora.marina), {})
    assert [
        str(each) for each in (*WebBooking.objects.all(), *AttentionItem.objects.values_list("about", flat=True))
    ] == ["Bruna Reis"] * 2

    Staff(aurora.owner).press(f"scheduling/webbooking/{WebBooking.objects.get().pk}/decline/")
    clock.jump_to(march(18, 9))
    assert (WebBooking.objects.count(), AttentionItem.objects.count()) == (0, 0)
