"""Booking, moving and cancelling in plain words, with no model. It is Tuesday 10 March."""

from datetime import date

import pytest

from scheduling.catalog.records import save_professional, save_rate, save_service
from scheduling.models import Appointment, HealthPlan, Patient, Professional, Rate, Service
from scheduling.patients.records import save_patient
from tests.clock import march
from tests.helpers import attention, booked, times_in
from tests.world import STRANGER, weekday_hours


@pytest.fixture
def cardiology(aurora):
    service = save_service(Service(name="Cardiologia", duration_minutes=30))
    save_professional(Professional(name="Dr. Otávio Reis"), services=[service], hours=weekday_hours())
    return service


@pytest.fixture
def pedro(aurora):
    return save_patient(Patient(name="Pedro Teles", birth_date=date(2019, 5, 2)), phone="+5511955550101")


def agree(whatsapp, *texts, **data):
    for text in texts:
        whatsapp.say(text, **data)
    return whatsapp.say("sim", **data)


@pytest.mark.parametrize(
    ("typed", "start"),
    [
        ("quero marcar qnta as 3", march(12, 15)),
        ("tem consulta dia 16 as 11e30?", march(16, 11, 30)),
        ("marca pra amanha 9 e meia pfv", march(11, 9, 30)),
        ("agendar terça da semana q vem 14h", march(17, 14)),
        ("can I book next tues 3pm", march(17, 15)),
        ("quisiera una cita el martes 24 a las 11", march(24, 11)),
    ],
)
def test_one_sentence_gets_its_read_back_and_a_yes_books_it(whatsapp, typed, start):
    whatsapp.say(typed)
    assert booked() == []
    whatsapp.say("ok")
    assert booked() == [start]


def test_a_part_of_the_day_is_offered_and_the_time_can_be_typed(whatsapp):
    offer = times_in(whatsapp.say("queria marcar qnta de tarde"))
    assert offer[0] == "1. Quinta-feira, 12 de março, às 14h"
    agree(whatsapp, "e na sexta?", "4 e meia")
    assert booked() == [march(13, 16, 30)]


def test_a_weekday_and_a_date_that_disagree_are_both_offered(whatsapp):
    offer = whatsapp.say("quero marcar quinta dia 13")
    assert "Quinta-feira, 12" in offer
    assert "Sexta-feira, 13" in offer


@pytest.mark.parametrize("named", ["cardio", "o medico do coracao", "cardiolojia", "o dr otavio", "dr. Reis"])
def test_a_service_is_found_by_a_part_a_synonym_a_misspelling_or_its_professional(whatsapp, cardiology, named):
    agree(whatsapp, f"quero marcar {named} quinta 10h")
    assert Appointment.objects.get().service == cardiology


def test_a_booking_that_follows_a_price_is_for_that_service(whatsapp, cardiology):
    cardiology.update(price=400)
    assert "R$\xa0400,00" in whatsapp.say("qto ta o cardiologista?")
    agree(whatsapp, "entao marca quinta 10h")
    assert Appointment.objects.get().service == cardiology


def test_an_unclear_service_is_asked_for_among_the_likely_ones(whatsapp, aurora):
    scans = [save_service(Service(name=f"Ultrassom de {part}")) for part in ("abdome", "tireoide")]
    save_professional(Professional(name="Dr. Ivo"), services=scans, hours=weekday_hours())
    assert whatsapp.say("preciso de um usg quinta 9h").endswith("1. Ultrassom de abdome\n2. Ultrassom de tireoide")
    agree(whatsapp, "o da tireoide")
    assert Appointment.objects.get().service == scans[1]


def test_a_plan_is_taken_from_the_sentence(whatsapp, aurora):
    plan = HealthPlan.objects.create(name="SulAmérica")
    save_rate(Rate(professional=aurora.doctor, plan=plan))
    agree(whatsapp, "consulta quinta 10h pela sul america")
    assert Appointment.objects.get().health_plan == plan


@pytest.mark.parametrize("who", ["pro pedrinho", "pro meu filho"])
def test_a_child_on_the_phone_is_found_by_name_or_by_kinship(whatsapp, pedro, who):
    agree(whatsapp, f"quero marcar {who} quinta 10h")
    assert Appointment.objects.get().patient == pedro


def test_a_relative_is_never_booked_in_the_writers_name(whatsapp):
    assert "nome completo" in whatsapp.say("queria marcar pra minha mae quinta 10h")
    agree(whatsapp, "é Neusa Lima")
    assert Appointment.objects.get().patient.name == "Neusa Lima"


def test_two_people_are_booked_one_after_the_other(whatsapp, pedro):
    agree(whatsapp, "marca pra mim e pro Pedro quinta 10h")
    assert booked() == [march(12, 10), march(12, 10, 30)]


def test_a_stranger_who_gives_a_name_is_not_asked_for_it(whatsapp):
    agree(whatsapp, "oi, meu nome é José Lima e queria marcar sexta 9h", by=STRANGER)
    assert Appointment.objects.get().patient.name == "José Lima"


@pytest.mark.parametrize(
    "typed", ["preciso desmarcar a de sexta", "nao vou poder ir sexta", "cancel friday pls", "cancele la del viernes"]
)
def test_the_visit_that_is_named_is_the_one_cancelled(whatsapp, aurora, typed):
    aurora.book(march(12, 9))
    aurora.book(march(13, 9))
    whatsapp.say(typed)
    whatsapp.say("1")
    assert booked() == [march(12, 9)]


@pytest.mark.parametrize(
    ("typed", "start"),
    [
        ("passa a de sexta pra segunda 10h", march(16, 10)),
        ("sexta nao consigo, pode ser quinta no mesmo horario?", march(12, 9)),
        ("em vez de 9h pode ser 9h30?", march(13, 9, 30)),
        ("could we push it back a week, same time?", march(20, 9)),
    ],
)
def test_a_move_tells_the_old_time_from_the_new(whatsapp, aurora, typed, start):
    aurora.book(march(13, 9))
    whatsapp.say(typed)
    whatsapp.say("1")
    assert booked() == [start]


def test_a_bare_time_from_someone_with_a_visit_gets_both_readings(whatsapp, aurora):
    aurora.book(march(13, 9))
    assert whatsapp.say("tem quinta às 10?").endswith("1. Marcar outro horário\n2. Remarcar um horário")
    agree(whatsapp, "2")
    assert booked() == [march(12, 10)]


@pytest.mark.parametrize(
    ("typed", "asked"), [("preciso desmarcar", "cancelar"), ("remarca pra segunda 9h", "remarcar")]
)
def test_a_booked_visit_can_be_changed_while_times_for_another_are_on_offer(whatsapp, aurora, typed, asked):
    aurora.book(march(13, 9))
    whatsapp.say("quero marcar outra consulta quinta")
    assert f"Posso {asked}" in whatsapp.say(typed)


@pytest.mark.parametrize(
    "texts",
    [
        ["desmarca o cardiologista. A da Dra. Helena continua."],
        ["cancela o cardio", "e a da helena, ta pra q horas mesmo?"],
        ["cancela o cardio", "e a consulta com a helena?"],
        ["cancela o cardio", "só pra eu me programar, ta qnt a consulta dele?"],
    ],
)
def test_a_visit_that_is_only_mentioned_is_not_the_one_cancelled(whatsapp, aurora, cardiology, texts):
    aurora.book(march(12, 9))
    aurora.book(march(13, 9), service=cardiology, professional=cardiology.professionals.get())
    agree(whatsapp, *texts)
    assert booked() == [march(12, 9)]


def test_a_read_back_names_its_visit_though_a_list_above_it_does_too(whatsapp, aurora):
    aurora.book(march(12, 9))
    listed, _question, asked = whatsapp.say("quais são minhas consultas? cancela a de quinta").partition("Posso")
    assert "12 de março, às 9h" in listed.partition("Seus próximos horários")[2]
    assert "Consulta com Dra. Helena\n*Quinta-feira, 12 de março, às 9h*" in asked


def test_two_changes_share_one_read_back(whatsapp, aurora, cardiology):
    aurora.book(march(13, 9))
    assert "Posso fazer assim?" in whatsapp.say("cancela a de sexta e marca o cardio segunda 10h")
    whatsapp.say("pode sim")
    assert booked() == [march(16, 10)]


@pytest.mark.parametrize(
    "answer",
    [
        "ok, e quanto custa?",
        "continua sendo c a msm medica ne",
        "me pasas la direccion de nuevo xfa",
        "vou ver com meu marido",
        "sim, mas as 16h",
        "nao",
    ],
)
def test_an_answer_that_is_not_a_clear_yes_books_nothing(whatsapp, answer):
    whatsapp.say("marca quinta 15h")
    assert whatsapp.say(answer)
    assert booked() == []


def test_a_yes_in_other_words_counts_after_a_side_question(whatsapp, aurora):
    aurora.clinic.address = "Rua do Sol, 12"
    aurora.clinic.save()
    whatsapp.say("marca quinta 15h")
    assert "Rua do Sol, 12" in whatsapp.say("onde fica?")
    whatsapp.say("ah entao pd marcar sim querida")
    assert booked() == [march(12, 15)]


def test_a_stray_yes_confirms_no_visit(whatsapp, aurora):
    visit = aurora.book(march(20, 9))
    for text in ("que dia é minha consulta?", "y", "sim"):
        whatsapp.say(text)
    visit.refresh_from_db()
    assert visit.status == "booked"


def test_a_yes_that_crosses_a_reminder_is_asked_about(whatsapp, aurora, clock):
    visit = aurora.book(march(12, 9))
    clock.jump_to(march(11, 8, 55))
    whatsapp.say("quero marcar uma consulta dia 20 as 10")
    clock.jump_to(march(11, 9, 1))
    assert "Lembrete" in whatsapp.sent[-1]
    assert "Posso marcar Consulta para Marina, sexta-feira, 20" in whatsapp.say("sim")
    visit.refresh_from_db()
    assert visit.status == "booked"
    whatsapp.say("sim")
    assert booked() == [march(12, 9), march(20, 10)]


def test_what_it_twice_fails_to_understand_goes_to_staff(whatsapp):
    assert "1. Marcar um horário" in whatsapp.say("aquele negocio la")
    assert attention() == []
    assert "nossa equipe" in whatsapp.say("o negocio que falei")
    assert attention() == ["handoff"]
