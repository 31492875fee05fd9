from datetime import datetime, time

import pytest

from scheduling.booking.statuses import cancel_appointment
from scheduling.catalog.records import save_professional, save_service
from scheduling.models import Appointment, Holiday, Location, Policy, Resource, Source, WorkingHours
from tenants.scope import clinic_scope
from tests.channels_app.providers.lines import set_clinic
from tests.clinic_day.people import (
    BRUNA,
    OTAVIO,
    colleague,
    free,
    patient,
    post_appointment,
    propose,
    status_of,
    times_on,
)
from tests.clock import march
from tests.dashboard.staff import Staff, errors, words
from tests.fakes.model import call, notes_in
from tests.helpers import attention, booked, message_of, race, times_in
from tests.world import WhatsApp, make_clinic, set_policy, weekday_hours

PREPARATION = "Jejum de 8 horas. Beba 4 copos d'água {1h} antes!"


def test_preparation_goes_unchanged_when_asked_at_booking_and_with_the_reminder(aurora, whatsapp, model, clock):
    aurora.service.update(preparation=PREPARATION)
    model.will(call("send_preparation", service_id=aurora.service.pk), propose(12, "15:00"))
    assert PREPARATION in whatsapp.say("precisa de jejum?")
    whatsapp.say("quinta às 15h")
    assert PREPARATION in whatsapp.say("sim")
    clock.jump_to(march(11, 15))
    assert "Lembrete" in whatsapp.sent[-1]
    assert PREPARATION in whatsapp.sent[-1]


def test_no_time_is_offered_too_close_to_prepare_for(aurora, whatsapp):
    aurora.service.update(preparation_hours=24)
    assert (free(aurora, 10), free(aurora, 11)[0]) == ([], "10:30")
    assert "preparing for it takes 24 hours" in message_of(post_appointment(aurora, march(11, 9)))
    whatsapp.say("oi")
    assert "1. Quarta-feira, 11 de março, às 10h30" in times_in(whatsapp.say("1"))


def test_the_patient_is_told_what_to_bring_and_a_photo_of_the_order_is_kept_for_staff(aurora, whatsapp):
    aurora.service.update(what_to_bring="o pedido médico")
    whatsapp.say("oi")
    whatsapp.say("5")
    assert "Traga: o pedido médico" in whatsapp.choose("Como se preparar")
    whatsapp.say("", messageType="imageMessage", content={"mediaKey": "a2V5"})
    assert attention() == ["attachment"]


def test_intake_questions_are_asked_before_the_read_back_and_kept_with_the_visit(aurora, whatsapp, model):
    aurora.service.update(intake="Qual é o endereço?\n\nO que houve?")
    model.will(propose(12, "15:00"), call("record_answer", answer="Rua A, 10"), call("record_answer", answer="Vazou"))
    assert [whatsapp.say(text) for text in ("quinta às 15h", "Rua A, 10")] == ["Qual é o endereço?", "O que houve?"]
    assert "Posso marcar" in whatsapp.say("vazou")
    whatsapp.say("sim")
    assert Appointment.objects.get().notes == "Qual é o endereço? Rua A, 10\nO que houve? Vazou"


@pytest.fixture
def caio(aurora):
    """Dr. Caio, who shares one ultrasound room with Dra. Helena."""
    save_service(aurora.service, resources=[Resource.objects.create(name="Ultrassom", cleaning_minutes=15)])
    return colleague("Dr. Caio", aurora.service)


def test_a_time_needs_both_the_doctor_and_the_room_with_its_cleaning(aurora, caio):
    aurora.book(march(12, 10))
    assert free(aurora, 12, professional=caio.pk)[:3] == ["09:00", "11:00", "11:30"]
    refused = post_appointment(aurora, march(12, 10, 40), professional=caio.pk)
    assert refused.status_code == 409
    assert "No room or equipment" in message_of(refused)
    assert post_appointment(aurora, march(12, 10, 45), professional=caio.pk).status_code == 201


def test_two_doctors_racing_for_the_one_room_get_one_visit(aurora, caio):
    attempts = [
        lambda person=person: post_appointment(aurora, march(12, 10), professional=person.pk)
        for person in [aurora.doctor, caio] * 6
    ]
    assert sorted(response.status_code for response in race(*attempts)) == [201] + [409] * 11


def test_back_to_back_visits_leave_time_to_clean_the_room(whatsapp, model, caio):
    model.will(propose(12, "15:00", companions=["Ana Teles"]))
    whatsapp.say("nós duas quinta às 15h")
    whatsapp.say("sim")
    assert booked() == [march(12, 15), march(12, 15, 45)]


def test_a_time_at_lunch_is_refused_with_the_nearest_three(whatsapp, model):
    model.will(propose(12, "12:30"))
    answer = whatsapp.say("só consigo meio dia e meia")
    assert "é das 9h às 12h e das 14h às 18h" in answer
    assert [line.rpartition(" ")[2] for line in times_in(answer)] == ["11h", "11h30", "14h"]


@pytest.mark.parametrize(
    ("policy", "day", "is_open"),
    [
        ({}, "2026-04-21", False),
        ({"closes_on_holidays": False}, "2026-04-21", True),
        ({}, "2026-04-23", True),
        ({"state": "rj"}, "2026-04-23", False),
        ({}, "2026-06-04", True),
        ({"closes_on_optional_holidays": True}, "2026-06-04", False),
    ],
)
def test_nothing_is_offered_or_booked_on_national_state_and_optional_holidays(aurora, policy, day, is_open):
    set_policy(**policy)
    offered = free(aurora, 1, **{"from": day, "to": day})
    assert bool(offered) == is_open
    assert post_appointment(aurora, f"{day}T09:00").status_code == (201 if is_open else 400)


def test_a_clinic_may_open_on_a_public_holiday(aurora):
    aurora.api.post("holidays", {"name": "Plantão", "day": "2026-04-21", "is_closed": False})
    assert post_appointment(aurora, "2026-04-21T09:00").status_code == 201


def test_adding_a_holiday_lists_the_visits_that_it_hits_and_drops_none(aurora, whatsapp, clock):
    appointment, owner = aurora.book(march(13, 15), notify=False), Staff(aurora.owner)
    bridge = {"name": "Emenda", "day": "2026-03-13"}
    assert "Marina Teles, 03/13/2026 3 p.m." in errors(owner.submit("scheduling/holiday/add/", **bridge))["__all__"]
    assert (status_of(appointment), Holiday.objects.count()) == ("booked", 0)
    owner.save("scheduling/holiday/add/", **bridge, displace="on")
    clock.run()
    assert (status_of(appointment), free(aurora, 13)) == ("displaced", [])
    assert "1. Segunda-feira, 16 de março, às 15h" in whatsapp.sent[-1]


def test_choosing_a_state_whose_holiday_has_visits_names_them(aurora):
    post_appointment(aurora, "2026-04-23T09:00")
    assert "Marina Teles" in errors(Staff(aurora.owner).submit("scheduling/policy/", state="RJ"))["__all__"]
    assert Policy.objects.count() == 0


def test_tomorrow_written_at_twenty_past_midnight_is_counted_in_the_clinics_zone(whatsapp, model, clock):
    clock.jump_to(march(11, 0, 20))
    model.will(propose(12, "15:00"))
    assert "*Quinta-feira, 12 de março, às 15h*" in whatsapp.say("amanhã lá pelas 3")
    assert (
        "Now: Wednesday 2026-03-11 00:20 (America/Sao_Paulo).\nNext days: Thu 2026-03-12"
        in model.prompts[0][-1]["content"]
    )


def test_the_model_is_warned_of_a_weekday_and_a_date_that_disagree(whatsapp, model):
    model.will("Qual dos dois?", times_on(12))
    whatsapp.say("pode ser quinta dia 13?")
    assert "Do you mean Thursday, March 12 or Friday, March 13?" in notes_in(model.prompts[0])[-1]
    whatsapp.say("quinta-feira, dia 12, ou segunda dia 13 de abril")
    assert "disagree" not in notes_in(model.prompts[1])[-1]


def test_a_us_patient_reads_the_month_by_name_and_a_remote_visit_in_both_zones(gateway, clock):
    maple = make_clinic("Maple Clinic", timezone="America/New_York", language="en")
    whatsapp = WhatsApp(maple.clinic, gateway, clock, "maple")
    with clinic_scope(maple.clinic):
        maple.service.update(is_remote=True)
        maple.book(datetime.fromisoformat("2026-04-06T15:00-04:00"), patient("Sam Reed", "+14155550123"))
    clock.run()
    assert "Monday, April 6 at 3:00 PM in New York (12:00 PM in Los Angeles)" in whatsapp.sent[0]


def test_a_time_taken_since_the_offer_is_said_to_be_gone(aurora, whatsapp, model, clock):
    model.will(times_on(12))
    whatsapp.say("tem quinta?", by=BRUNA)
    clock.jump_to(march(10, 12, 5))
    aurora.book(march(12, 10), notify=False)
    assert "ocupado" in whatsapp.say("pode ser o das 10", by=BRUNA)


def test_a_request_to_be_fitted_in_gets_a_real_opening_if_there_is_one(whatsapp):
    assert "1. Terça-feira, 10 de março, às 14h" in times_in(whatsapp.say("não tem como me encaixar hj? é rapidinho"))
    assert attention() == []


def test_with_no_opening_the_request_to_be_fitted_in_reaches_the_receptionist(whatsapp, model, clock):
    clock.jump_to(march(10, 16))
    model.will(times_on(10, squeeze_in=True))
    assert "Só a recepção pode fazer um encaixe" in whatsapp.say("não tem como me encaixar hj? é rapidinho")
    assert (attention(), booked()) == (["squeeze_in"], [])


def test_only_a_stated_reason_overbooks_and_it_stays_on_record(aurora):
    aurora.book(march(12, 15), patient("Otávio Brandão", OTAVIO))
    owner, form = Staff(aurora.owner), {"patient": aurora.marina.pk, "starts_at": "2026-03-12T15:00"}
    assert errors(owner.submit("scheduling/appointment/add/", **form)) == {"starts_at": "That time is already taken."}
    owner.save("scheduling/appointment/add/", **form, overbooking_reason="Febre alta")
    extra = Appointment.objects.latest("pk")
    assert (extra.overbooking_reason, extra.overbooked_by) == ("Febre alta", aurora.owner)
    cancel_appointment(Appointment.objects.earliest("pk"), by=Source.STAFF)
    assert "15:00" not in free(aurora, 12)
    assert (
        post_appointment(aurora, march(12, 12, 30), overbooking_reason="No almoço").json()["overbooking_reason"]
        == "No almoço"
    )
    assert post_appointment(aurora, march(12, 9), overbooking_reason="Not needed").json()["overbooking_reason"] == ""


def test_a_weekly_series_names_the_dates_that_fail_and_one_week_can_be_skipped(aurora, whatsapp, model):
    aurora.service.update(is_weekly=True)
    set_policy(series_weeks=6)
    aurora.book(march(24, 17), patient("Otávio Brandão", OTAVIO), notify=False)
    model.will(propose(17, "17:00", weekly=True))
    note = "4 datas. Sem horário em: terça-feira, 24 de março; terça-feira, 21 de abril."
    assert note in whatsapp.say("quero fixar toda terça 17h")
    assert note in whatsapp.say("sim")
    hers = Appointment.objects.filter(patient=aurora.marina).order_by("starts_at")
    assert [appointment.starts_at.day for appointment in hers] == [17, 31, 7, 14]

    model.will(
        call("propose_cancellation", appointment_id=hers[0].pk),
        call("propose_cancellation", appointment_id=hers[2].pk, whole_series=True),
    )
    assert "As outras semanas continuam" in whatsapp.say("essa semana não vou")
    whatsapp.say("sim")
    assert "e os seguintes da série (1)" in whatsapp.say("vou parar em abril")
    whatsapp.say("sim")
    assert [appointment.status for appointment in hers.all()] == ["cancelled", "booked", "cancelled", "cancelled"]


def test_staff_and_the_api_book_a_series_and_hear_which_dates_fail(aurora, whatsapp, clock):
    body = {"patient": aurora.marina.pk, "professional": aurora.doctor.pk, "service": aurora.service.pk}
    made = aurora.api.post("appointments/series", {**body, "starts_at": "2026-04-14T09:00", "weeks": 3}).json()
    assert (len(made["appointments"]), made["failed"][0]["date"]) == (2, "2026-04-21")
    page = Staff(aurora.owner).save("scheduling/appointment/add/", **body, starts_at="2026-04-14T10:00", weeks=2)
    assert "Not booked on Tuesday, April 21: The clinic is closed that day: Tiradentes" in words(page)
    clock.run()
    assert ["toda semana" in text for text in whatsapp.sent] == [True, False]  # one for each series
    for _repeat in range(2):
        aurora.api.post(f"appointments/{made['appointments'][0]['id']}/cancel", {"following": True, "notify": True})
    clock.run()
    assert ["14 de abril, às 9h, e as das semanas seguintes" in text for text in whatsapp.sent[2:]] == [True]


def test_a_series_ended_the_night_before_its_first_visit_still_tells_of_the_rest(aurora, whatsapp, clock):
    set_clinic(aurora, quiet_until="09:30")
    body = {"patient": aurora.marina.pk, "professional": aurora.doctor.pk, "service": aurora.service.pk}
    made = aurora.api.post("appointments/series", {**body, "starts_at": "2026-03-11T09:00", "weeks": 3}).json()
    clock.jump_to(march(10, 23))
    aurora.api.post(f"appointments/{made['appointments'][0]['id']}/cancel", {"following": True, "notify": True})
    clock.run()
    clock.jump_to(march(11, 10))
    assert "18 de março, às 9h, e as das semanas seguintes" in whatsapp.sent[-1]


def test_a_block_in_order_of_arrival_takes_its_capacity_and_says_so(aurora, whatsapp, model, clock):
    save_service(aurora.service, resources=[Resource.objects.create(name="Sala 1", cleaning_minutes=10)])
    save_professional(aurora.doctor, hours=[WorkingHours(weekday=3, start=time(8), end=time(12), capacity=3)])
    model.will(times_on(12))
    assert "(Dra. Helena, por ordem de chegada):\n\n*Quinta-feira, 12 de março*\n1. 8h" in whatsapp.say("tem quinta?")
    assert "por ordem de chegada, até as 12h" in whatsapp.say("1")
    assert "por ordem de chegada" in whatsapp.say("sim")
    assert "Book the start of the block" in message_of(post_appointment(aurora, march(12, 9)))
    clock.jump_to(march(12, 9))
    walk_ins = race(*[lambda: post_appointment(aurora, march(12, 8))] * 6)
    assert (sorted(response.status_code for response in walk_ins), free(aurora, 12)) == ([201] * 2 + [409] * 4, [])


def test_with_two_locations_the_patient_chooses_one_and_is_told_its_address(aurora, whatsapp):
    centre, south = (Location.objects.create(name=name, address=f"Rua {name}, 1") for name in ("Centro", "Sul"))
    save_professional(aurora.doctor, hours=weekday_hours(location=centre))
    colleague("Dr. Caio", aurora.service, location=south)
    whatsapp.say("oi")
    assert "Em qual unidade?" in whatsapp.say("1")
    assert "(Dr. Caio, Sul)" in whatsapp.choose("Sul")
    whatsapp.say("1")
    assert "Rua Sul, 1" in whatsapp.say("sim")
    assert "is not at Sul then" in message_of(post_appointment(aurora, march(12, 15), location=south.pk))
