"""A chat's list of requests: nothing is dropped, and ready changes share one read-back and one yes."""

import json
from datetime import date
from decimal import Decimal

import pytest

from scheduling.catalog.records import save_professional, save_rate, save_service
from scheduling.models import Appointment, HealthPlan, Holiday, Patient, Professional, Rate, Service, WaitlistEntry
from scheduling.patients.records import save_patient
from tenants.attention import open_items
from tests.clock import march
from tests.fakes.model import call, calls, notes_in
from tests.helpers import attention, booked, times_in
from tests.world import STRANGER, weekday_hours

ACCEPT = call("accept_proposal")


@pytest.fixture
def scan(aurora):
    service = save_service(Service(name="Ultrassom", duration_minutes=30, preparation="Jejum de 8 horas."))
    save_professional(Professional(name="Dr. Ivo"), services=[service], hours=weekday_hours())
    return service


@pytest.fixture
def pedro(aurora):
    return save_patient(Patient(name="Pedro Teles", birth_date=date(2019, 3, 11)), phone="+5511955550101")


def propose(service, clock, day=12, **more):
    return call("propose_booking", service_id=service.pk, date=f"2026-03-{day}", time=clock, **more)


def test_two_exams_on_one_morning_share_one_read_back_and_one_yes(aurora, whatsapp, model, scan):
    model.will(calls(propose(scan, "09:00"), propose(aurora.service, "10:00")))
    read_back = whatsapp.say("ultrassom quinta 9h e consulta 10h")
    assert (read_back.count("Marcar:"), read_back.count("?")) == (2, 1)
    assert booked() == []
    confirmation = whatsapp.say("sim")
    assert (booked(), len(model.requests)) == ([march(12, 9), march(12, 10)], 1)
    assert (confirmation.count("Pronto"), confirmation.count("Jejum")) == (1, 1)
    assert "consulta" not in confirmation


def test_the_second_request_comes_up_by_itself_and_avoids_the_first(aurora, whatsapp, model, scan):
    thursday = {"date_from": "2026-03-12", "date_to": "2026-03-12", "time_to": "10:00"}
    apart = {**thursday, "with_services": []}
    model.will(calls(*(call("find_times", service_id=each.pk, **apart) for each in (scan, aurora.service))))
    assert "depois, vamos marcar Consulta." in whatsapp.say("ultrassom e consulta quinta cedo, separados")
    offer = whatsapp.say("1")
    assert "Anotado, para confirmar no final: marcar Ultrassom" in offer
    assert times_in(offer) == ["1. Quinta-feira, 12 de março, às 9h30", "2. Quinta-feira, 12 de março, às 10h"]
    whatsapp.say("9h30")
    whatsapp.say("sim")
    assert (booked(), len(model.requests)) == ([march(12, 9), march(12, 9, 30)], 1)


def test_if_one_change_no_longer_holds_none_is_made(aurora, whatsapp, model, scan, pedro, clock):
    marina = {"patient_id": aurora.marina.pk}
    model.will(calls(propose(scan, "09:00", **marina), propose(aurora.service, "10:00", **marina)))
    whatsapp.say("ultrassom quinta 9h e consulta 10h")
    clock.shift(hours=1)
    aurora.book(march(12, 10), save_patient(Patient(name="Outra Pessoa")))
    answer = whatsapp.say("sim")
    assert "acabou de ser ocupado" in answer
    assert "Outra" not in answer
    assert not aurora.marina.appointments.exists()
    whatsapp.say("10h30")
    whatsapp.say("sim")
    assert aurora.marina.appointments.count() == 2


def test_changing_one_request_keeps_the_other_and_dropping_one_does_too(aurora, whatsapp, model, scan):
    model.will(
        calls(propose(scan, "09:00"), propose(aurora.service, "10:00")),
        propose(aurora.service, "11:00"),
        call("drop_requests", numbers=[1]),
    )
    whatsapp.say("ultrassom quinta 9h e consulta 10h")
    changed = whatsapp.say("a consulta às 11")
    assert "às 9h" in changed
    assert "às 10h" not in changed
    assert "Ultrassom" not in whatsapp.say("deixa o ultrassom")
    whatsapp.say("sim")
    assert booked() == [march(12, 11)]


def test_a_yes_and_a_new_request_in_one_message(aurora, whatsapp, model, pedro):
    model.will(
        propose(aurora.service, "09:00", patient_id=aurora.marina.pk),
        calls(ACCEPT, propose(aurora.service, "10:00", day=13, patient_id=pedro.pk, also=True)),
    )
    whatsapp.say("pra mim quinta 9h")
    answer = whatsapp.say("sim! e marca pro Pedro sexta 10h")
    assert answer.index("está marcado") < answer.index("Posso marcar assim?\n\nPedro Teles")
    assert booked() == [march(12, 9)]


def test_a_stranger_gives_their_name_once_for_two_bookings(aurora, whatsapp, model, scan):
    model.will(
        calls(propose(scan, "09:00"), propose(aurora.service, "10:00")), call("record_answer", answer="José Lima")
    )
    whatsapp.say("ultrassom quinta 9h e consulta 10h", by=STRANGER)
    assert whatsapp.say("José Lima", by=STRANGER).count("José Lima") == 2
    whatsapp.say("sim", by=STRANGER)
    assert Patient.objects.get(name="José Lima").appointments.count() == 2


def test_book_and_join_the_waitlist(aurora, whatsapp, model):
    model.will(calls(call("join_waitlist", service_id=aurora.service.pk), propose(aurora.service, "15:00", day=20)))
    assert "lista de espera" in whatsapp.say("marca dia 20 às 15h, e me avisa se abrir antes")
    whatsapp.say("sim")
    assert WaitlistEntry.objects.get().appointment == Appointment.objects.get(starts_at=march(20, 15))


def test_confirm_one_move_another_and_cancel_for_one_child_only(aurora, whatsapp, model, pedro):
    first, second = (aurora.book(march(day, 15), notify=False) for day in (12, 16))
    his = aurora.book(march(12, 16), pedro, notify=False)
    model.will(
        calls(
            call("confirm_visits", appointment_ids=[first.pk]),
            call("propose_move", appointment_id=second.pk, date="2026-03-17", time="15:00"),
            call("propose_cancellation", appointment_id=his.pk),
        )
    )
    whatsapp.say("confirmo quinta, a de segunda passa pra terça, e cancela a do Pedro")
    whatsapp.say("sim")
    assert list(Appointment.objects.order_by("pk").values_list("status", "starts_at")) == [
        ("confirmed", march(12, 15)),
        ("booked", march(17, 15)),
        ("cancelled", march(12, 16)),
    ]


def test_a_question_for_staff_does_not_end_the_conversation(aurora, whatsapp, model, clock):
    model.will(
        propose(aurora.service, "15:00"),
        call("ask_staff", summary="Tem elevador?"),
        call("ask_staff", summary="O exame ficou pronto?"),
    )
    whatsapp.say("marca quinta 15h")
    assert "Posso marcar Consulta" in whatsapp.say("tem elevador?")
    whatsapp.say("e meu exame, saiu?")
    assert "está marcado" in whatsapp.say("sim")
    assert (attention(), open_items().get().detail) == (["question"], "Tem elevador?\nO exame ficou pronto?")


def test_a_handoff_shows_staff_what_was_left_undone(aurora, whatsapp, model):
    model.will(propose(aurora.service, "15:00"))
    whatsapp.say("marca quinta 15h")
    whatsapp.say("atendente")
    assert "Ainda falta: marcar Consulta para Marina, quinta-feira, 12 de março, às 15h" in open_items().get().detail


def test_a_booking_for_someone_not_yet_named_is_not_read_back_in_the_writers_name(aurora, whatsapp, model):
    model.will(
        propose(aurora.service, "15:00", for_someone_else=True),
        propose(aurora.service, "15:00", patient_name="Zuleide Ramos", birth_date="1941-02-03"),
    )
    assert whatsapp.say("quinta 15h pra minha vó") == "Qual é o nome completo do paciente?"
    whatsapp.say("zuleide ramos, 3/2/41")
    whatsapp.say("sim")
    patient = Appointment.objects.get().patient
    assert (patient.name, patient.birth_date) == ("Zuleide Ramos", date(1941, 2, 3))


def test_each_window_gets_some_times(whatsapp, model):
    model.will(call("find_times", time_from="17:00", weekdays=[0], or_else=[{"weekdays": [4], "time_to": "09:30"}]))
    offer = "\n".join(times_in(whatsapp.say("segunda depois das 17h, ou sexta bem cedo")))
    assert "Sexta-feira, 13 de março, às 9h" in offer
    assert "Segunda-feira, 16 de março, às 17h" in offer
    assert "Quinta" not in offer


def test_a_day_is_offered_in_a_few_times_spread_over_it(whatsapp, model):
    model.will(call("find_times", date_from="2026-03-12", date_to="2026-03-12"))
    offer = whatsapp.say("quinta")
    assert [line.rpartition(" ")[2] for line in times_in(offer)] == ["9h", "10h30", "14h", "16h", "17h30"]
    assert (offer.count("12 de março"), offer.count("Helena")) == (1, 1)


def test_a_time_in_the_patients_own_zone(aurora, whatsapp, model):
    model.will(propose(aurora.service, "18:00", time_zone="Europe/Lisbon"))
    assert "às 15h em São Paulo (18h em Lisboa)" in whatsapp.say("quinta 18h aqui de Lisboa")


def test_an_hour_on_the_list_is_not_taken_for_an_options_number(aurora, whatsapp, model):
    model.will(call("find_times", date_from="2026-03-12", date_to="2026-03-12"), "Às 14h, ou a opção 2?")
    whatsapp.say("quinta")
    assert whatsapp.say("pode ser 2").startswith("Às 14h, ou a opção 2?")
    model.will(call("find_times", date_from="2026-03-12", date_to="2026-03-12"))
    whatsapp.say("mostra de novo")
    assert "às 9h*" in whatsapp.say("pode ser 9")


@pytest.mark.parametrize(
    ("day", "reason"),
    [(13, "não abre nesse dia: Aniversário 100%."), (14, "A clínica não atende nesse dia da semana.")],
)
@pytest.mark.parametrize("names_a_time", [True, False])
def test_a_day_that_cannot_be_had_has_a_reason(aurora, whatsapp, model, day, reason, names_a_time):
    Holiday.objects.create(name="Aniversário 100%", day=date(2026, 3, 13))
    that_day = call("find_times", date_from=f"2026-03-{day}", date_to=f"2026-03-{day}")
    model.will(propose(aurora.service, "15:00", day=day) if names_a_time else that_day)
    assert reason in whatsapp.say("pode ser nesse dia?")


def test_a_return_after_its_period_says_why_it_is_charged(aurora, whatsapp, model):
    back = save_service(Service(name="Retorno", is_return=True, price=Decimal(250)))
    aurora.doctor.services.add(back)
    model.will(propose(back, "15:00"))
    assert "só é gratuito até 30 dias" in whatsapp.say("retorno quinta 15h")


def test_the_model_knows_who_writes_their_ages_and_their_visits(aurora, whatsapp, model, pedro):
    appointment = aurora.book(march(12, 15), notify=False)
    model.will("Olá!")
    whatsapp.say("oi")
    facts = dict(line.split(": ", 1) for line in notes_in(model.prompts[0])[-1].splitlines())
    marina, son = sorted(json.loads(facts["Patients on this phone"]), key=lambda patient: patient["name"])
    assert marina["probably_the_writer"]
    assert marina["pays_privately"]
    assert son == {"patient_id": pedro.pk, "name": "Pedro Teles", "age": 6}
    assert [each["appointment_id"] for each in json.loads(facts["Upcoming visits"])] == [appointment.pk]


def test_someone_who_paid_privately_last_time_is_not_asked_again(aurora, whatsapp, model):
    save_rate(Rate(professional=aurora.doctor, plan=HealthPlan.objects.create(name="Unimed")))
    model.will(propose(aurora.service, "15:00"), propose(aurora.service, "15:00", day=13))
    assert "particular ou por convênio" in whatsapp.say("quinta 15h")
    whatsapp.choose("Particular")
    whatsapp.say("sim")
    assert "Posso marcar" in whatsapp.say("e outra sexta 15h")


def test_the_desk_is_told_when_a_late_patient_will_arrive(aurora, whatsapp, model):
    aurora.book(march(10, 11), notify=False)
    model.will(call("take_note", what="running_late", arrival_time="11:20"))
    whatsapp.say("só chego 11 e 20")
    assert open_items().get().detail.startswith("Chega por volta de 11h20.")


@pytest.mark.parametrize("text", ["não conheço essa pessoa", "engano"])
def test_a_wrong_number_is_asked_about_before_anything_is_unlinked(aurora, whatsapp, text):
    assert "pessoa errada?" in whatsapp.say(text)
    whatsapp.say("não")
    assert Patient.objects.get().contact is not None
    assert "Marcar um horário" in whatsapp.say("oi")


def test_nor_does_a_model_unlink_a_phone_unasked(aurora, whatsapp, model):
    model.will(call("take_note", what="wrong_number"))
    assert "pessoa errada?" in whatsapp.say("dra Helena? não conheço essa pessoa")
    assert Patient.objects.get().contact is not None


def test_talking_to_someone_elsewhere_is_no_handoff(whatsapp):
    whatsapp.say("preciso falar com alguém do RH antes")
    assert attention() == []


def test_the_plan_that_was_read_back_is_the_one_booked(aurora, whatsapp, model):
    unimed, amil = (HealthPlan.objects.create(name=name) for name in ("Unimed", "Amil"))
    for plan in (unimed, amil):
        Rate.objects.create(professional=aurora.doctor, plan=plan)
    aurora.marina.update(health_plan=unimed)
    model.will(propose(aurora.service, "15:00", patient_id=aurora.marina.pk))
    assert "Unimed" in whatsapp.say("quinta 15h")
    aurora.marina.update(health_plan=amil)
    whatsapp.say("sim")
    assert Appointment.objects.get().health_plan == unimed


def test_a_proposal_made_again_is_not_read_back_again_in_full(aurora, whatsapp, model):
    by_name = propose(aurora.service, "15:00", patient_name="Marina Teles")
    model.will(by_name, by_name)
    whatsapp.say("quinta 15h")
    assert whatsapp.say("é de tarde né?").startswith("Falta só você confirmar. Posso marcar Consulta para Marina,")
    whatsapp.say("sim")
    assert booked() == [march(12, 15)]


def test_a_visit_that_would_run_past_closing_is_refused_for_its_length(aurora, whatsapp, model):
    aurora.service.update(duration_minutes=60)
    model.will(propose(aurora.service, "17:30"))
    assert "leva 60 minutos e precisa terminar até 18h" in whatsapp.say("quinta 17h30")


def test_a_time_in_the_patients_zone_has_its_own_day_and_the_model_may_repeat_it(aurora, whatsapp, model):
    said = "Isso, sexta às 5h aí no Japão."
    model.will(propose(aurora.service, "05:00", day=13, time_zone="Asia/Tokyo"), said)
    assert "(sexta-feira, 13 de março, às 5h em Tóquio)" in whatsapp.say("sexta 5h do japão")
    assert said in whatsapp.say("ué, quinta?")


def test_each_change_is_confirmed_under_its_own_heading(aurora, whatsapp, model):
    first, second = (aurora.book(march(day, 15), notify=False) for day in (16, 17))
    cancel = [call("propose_cancellation", appointment_id=each.pk) for each in (first, second)]
    model.will(calls(cancel[0], propose(aurora.service, "09:00"), cancel[1]))
    whatsapp.say("cancela segunda, marca quinta 9h e cancela terça")
    cancelled, _heading, made = whatsapp.say("sim").partition("está marcado")
    assert "17 de março" in cancelled
    assert "17 de março" not in made


def test_two_equal_deposits_are_both_read_back_and_both_asked_for(aurora, whatsapp, model):
    aurora.service.update(deposit=Decimal(50))
    model.will(calls(propose(aurora.service, "09:00"), propose(aurora.service, "09:00", day=13)))
    assert whatsapp.say("quinta e sexta 9h").count("50,00") == 2
    assert whatsapp.say("sim").count("50,00") == 2
