"""What a booking asks for at a large clinic: which exam, how old, and the details for the record."""

import csv
from datetime import date

import pytest

from channels_app.safety.danger_rules import danger_in
from scheduling.catalog.coverage import cover
from scheduling.models import Appointment, HealthPlan, Location, Patient
from tests.agents.voice.line import Line
from tests.agents.voice.test_calls import BRUNA_REIS, BRUNAS_PHONE
from tests.clinic_day.imaging import imaging_clinic, more_ultrasounds
from tests.clinic_day.people import BRUNA, colleague, propose, service
from tests.clock import march
from tests.fakes.model import call
from tests.helpers import booked
from tests.world import set_policy

CPF = "529.982.247-25"


@pytest.fixture
def ultrasounds(aurora):
    imaging_clinic(aurora)
    return more_ultrasounds(aurora)


@pytest.fixture
def paediatrics(aurora):
    return service("Pediatria", colleague("Dra. Lia"), max_age=12)


def test_a_long_catalogue_is_offered_by_kind_and_a_page_at_a_time(whatsapp, ultrasounds):
    assert "1. Outros\n2. Ultrassom" in whatsapp.say("quero marcar")
    assert whatsapp.choose("Ultrassom").count("Ultrassom de") == 8
    whatsapp.choose("Mais opções")
    assert "horários para Ultrassom de Pescoço" in whatsapp.choose("Pescoço")


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("usg do joelho", "Ultrassom de Joelho"),
        ("uma mmg", "Mamografia"),
        ("ultrassom de rins e vias urinarias", "Ultrassom de rins e vias urinárias"),
        ("ultrassom de ombro, estou com dor no cotovelo e no ombro", "Ultrassom de Ombro"),
    ],
)
def test_an_exam_is_found_by_any_of_its_names(whatsapp, ultrasounds, words, meant):
    answer = whatsapp.say(f"quero marcar {words}")
    assert meant in answer
    assert "+" not in answer


def test_a_model_passes_the_patients_words_or_a_code(whatsapp, model, ultrasounds):
    model.will(call("find_times", service_name="ultrassom"), call("find_times", service_name="40901769"))
    assert "Temos 14 desse tipo" in whatsapp.say("preciso de um ultrassom")
    assert "horários para Ultrassom de rins" in whatsapp.say("no pedido tem o código 40901769")


def test_many_plans_are_asked_for_by_name(aurora, whatsapp):
    for letter in "ABCDEFGHIJKL":
        cover(aurora.service, HealthPlan.objects.create(name=f"Vida{letter * 4}"))
    assert whatsapp.say("quero marcar consulta sexta às 9h").count("Vida") == 8
    assert "Convênio: VidaLLLL" in whatsapp.say("vidallll")


def test_someone_born_in_1950_is_not_booked_into_paediatrics(whatsapp, paediatrics):
    assert "data de nascimento" in whatsapp.say("quero marcar pediatria sexta às 9h", by=BRUNA)
    assert "Preciso do dia, do mês e do ano" in whatsapp.say("não lembro direito", by=BRUNA)
    assert "12" in whatsapp.say("03/04/1950", by=BRUNA)
    whatsapp.choose("Corrigir", by=BRUNA)
    for answer in ("3 de abril de 2020", "Davi Reis", "sim"):
        whatsapp.say(answer, by=BRUNA)
    assert Appointment.objects.get().patient.birth_date == date(2020, 4, 3)


def test_a_date_on_file_decides_and_is_neither_asked_for_nor_told(aurora, whatsapp, model, paediatrics):
    aurora.marina.update(birth_date=date(1950, 4, 3))
    model.will(propose(13, "09:00", service_id=paediatrics.pk, patient_id=aurora.marina.pk, birth_date="2020-01-01"))
    refusal = whatsapp.say("pediatria pra mim, nasci em 2020")
    assert "12" in refusal
    assert "1950" not in refusal
    assert Patient.objects.get().birth_date == date(1950, 4, 3)


def test_a_refused_date_does_not_follow_the_request_to_the_child(whatsapp, model, paediatrics):
    asked = {"service_id": paediatrics.pk}
    model.will(propose(13, "09:00", **asked, birth_date="1990-01-01"), propose(13, "09:00", patient_name="Davi Reis"))
    whatsapp.say("pediatria, nasci em 1/1/1990", by=BRUNA)
    assert "data de nascimento de Davi" in whatsapp.say("ah, é pro meu filho Davi Reis", by=BRUNA)


def test_a_professionals_limit_leads_to_a_colleague_and_a_companion_is_asked_too(aurora, whatsapp, model):
    aurora.doctor.update(min_age=18)
    colleague("Dra. Lia", aurora.service)
    child = {"patient_name": "Davi Reis", "birth_date": "2020-01-01"}
    adult = {"patient_name": "Bruna Reis", "birth_date": "1990-01-01", "companions": ["Davi Reis"]}
    model.will(propose(13, "09:00", professional_id=aurora.doctor.pk, **child), propose(13, "09:00", **adult))
    assert "1. Dra. Lia" in whatsapp.say("consulta do Davi com a Helena", by=BRUNA)
    assert "data de nascimento de Davi" in whatsapp.say("então pra mim e pra ele", by=BRUNA)
    assert whatsapp.say("01/01/2020", by=BRUNA).count("com Dra. Lia") == 2


def test_details_are_asked_once_after_the_time_and_saved_only_on_the_yes(aurora, whatsapp):
    set_policy(collect_for_private=["cpf", "email", "birth_date"])
    aurora.marina.update(email="marina@example.com")
    assert "CPF" not in whatsapp.say("quero marcar consulta sexta")
    question = whatsapp.say("1")
    assert "• Data de nascimento\n• CPF\n" in question
    assert "mail" not in question
    assert "de novo" in whatsapp.say("529.982.247-26 nasci 13/03/1985")
    assert "Posso marcar" in whatsapp.say(CPF)
    assert Patient.objects.get().cpf == ""
    whatsapp.say("sim")
    assert Patient.objects.values_list("cpf", "birth_date").get() == ("52998224725", date(1985, 3, 13))
    assert booked() == [march(13, 9)]
    assert "Posso marcar" in whatsapp.say("quero marcar outra consulta quinta às 10h")


def test_someone_without_the_details_is_booked_and_not_asked_again(whatsapp):
    set_policy(collect_for_private=["cpf"])
    whatsapp.say("quero marcar consulta sexta às 9h")
    assert "• CPF" in whatsapp.say("qual o horário de funcionamento?")
    assert "Posso marcar" in whatsapp.say("não tenho aqui agora")
    assert "CPF" not in whatsapp.say("melhor às 10h")
    whatsapp.say("sim")
    assert booked() == [march(13, 10)]


def test_details_given_for_one_person_do_not_go_to_another(whatsapp, model):
    set_policy(collect_for_private=["cpf"])
    model.will(propose(13, "09:00", details=f"CPF: {CPF}"), propose(13, "09:00", patient_name="Davi Teles"))
    assert "Posso marcar" in whatsapp.say(f"sexta 9h, meu cpf é {CPF}")
    assert "• CPF" in whatsapp.say("na verdade é pro Davi Teles")


def test_a_model_reads_the_card_for_a_plan_visit(aurora, whatsapp, model):
    unimed = HealthPlan.objects.create(name="Unimed")
    cover(aurora.service, unimed)
    set_policy(collect_for_plan=["plan_card_number"])
    model.will(
        propose(13, "09:00", health_plan_id=unimed.pk), call("record_answer", answer="Carteirinha: 0 123 4567890123")
    )
    for words in ("sexta 9h pela unimed", "segue a carteirinha", "sim"):
        whatsapp.say(words)
    assert Patient.objects.get().plan_card_number.replace(" ", "") == "01234567890123"


def test_the_card_of_a_second_plan_is_asked_for_once(aurora, whatsapp, model):
    unimed, amil = (HealthPlan.objects.create(name=name) for name in ("Unimed", "Amil"))
    cover(aurora.service, amil)
    aurora.marina.update(health_plan=unimed, plan_card_number="111111", notes="Prefere manhã")
    set_policy(collect_for_plan=["plan_card_number"])
    model.will(propose(13, "09:00", health_plan_id=amil.pk), call("record_answer", answer="Carteirinha: 222222"))
    assert "carteirinha" in whatsapp.say("sexta 9h pela amil").lower()
    for words in ("segue a carteirinha", "sim"):
        whatsapp.say(words)
    stored = Patient.objects.values_list("health_plan", "plan_card_number", "notes").get()
    assert stored == (unimed.pk, "111111", "Prefere manhã\nCarteirinha (Amil): 222222")
    model.will(propose(16, "09:00", health_plan_id=amil.pk))
    assert "Posso marcar" in whatsapp.say("quero mais uma, segunda 9h pela amil")


def test_a_caller_is_asked_the_age_and_the_details(aurora, paediatrics):
    set_policy(collect_for_private=["cpf"])
    ringing, wanted = Line(aurora, "number-1").ring(BRUNAS_PHONE), {"service_id": paediatrics.pk}
    assert "again with birth_date" in ringing.tool("check_availability", **wanted)
    assert "12" in ringing.tool("book_appointment", starts_at=march(13, 9), **wanted, **BRUNA_REIS)
    child = {"patient_name": "Davi Reis", "birth_date": "2020-01-01", "starts_at": march(13, 9), **wanted}
    assert "CPF" in ringing.tool("book_appointment", **child)
    ringing.agree(ringing.tool("book_appointment", **child, details=f"CPF: {CPF}"))
    assert Appointment.objects.get().patient.cpf == "52998224725"


@pytest.fixture
def centro(aurora):
    return Location.objects.create(name="Centro", address="Rua A, 1", latitude=-22.9, longitude=-47.06)


def test_the_address_comes_with_a_pin_and_the_open_question_can_still_be_answered(whatsapp, centro):
    whatsapp.say("quero marcar consulta sexta")
    whatsapp.write("onde fica a clínica?")
    whatsapp.clock.run()
    pin = whatsapp.chat().messages.get(kind="location")
    assert pin.details["location"] == {"latitude": -22.9, "longitude": -47.06, "name": "Centro"}
    assert pin.status == "sent"
    assert "Posso marcar" in whatsapp.say("1")


def test_a_caller_gets_the_map_by_message(aurora, whatsapp, centro, clock):
    Line(aurora, "number-1").ring().tool("send_map")
    clock.run()
    [message] = whatsapp.sent
    assert "query=-22.9%2C-47.06" in message


@pytest.mark.parametrize("words", ["segunda às 10 horas", "qual o total no particular?", "meu nome é Ana Costa"])
def test_an_everyday_word_does_not_change_the_exam(aurora, whatsapp, ultrasounds, words):
    for name in ("morfológico do segundo trimestre", "de 24 horas", "articular", "de costas"):
        service(f"Ultrassom {name}", aurora.doctor, category="Ultrassom")
    whatsapp.say("quero marcar mamografia")
    assert "Ultrassom" not in whatsapp.say(words)


def test_an_x_ray_is_found_as_it_is_spelled(aurora, whatsapp, ultrasounds):
    service("Raio-X de joelho", aurora.doctor, category="Raio-X")
    assert "horários para Raio-X de joelho" in whatsapp.say("quero marcar raio-x do joelho")


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("tenho uma guia com o código 40901769, quero marcar", "Ultrassom de rins e vias urinárias"),
        ("quero marcar raio-x e ultrassom do joelho", "Raio-X de joelho + Ultrassom de Joelho"),
        ("pediram um ultrassom de ombro. Tem sexta de manhã? É pela Unimed", "Ultrassom de Ombro"),
    ],
)
def test_a_request_is_read_as_it_is_written_at_an_imaging_clinic(aurora, whatsapp, ultrasounds, words, meant):
    service("Raio-X de joelho", aurora.doctor, category="Raio-X")
    cover(ultrasounds[3], HealthPlan.objects.create(name="Unimed"))
    assert f"horários para {meant}" in whatsapp.say(words)


def test_a_word_with_an_exams_stem_or_a_day_beside_the_cpf_changes_nothing(whatsapp, ultrasounds):
    set_policy(collect_for_private=["cpf"])
    whatsapp.say("quero marcar ultrassom de quadril sexta")
    whatsapp.say("10h que ela já mamou")
    whatsapp.say("não sei o cpf de cor, levo amanhã")
    whatsapp.say("sim")
    assert Appointment.objects.values_list("service__name", "starts_at").get() == (
        "Ultrassom de Quadril",
        march(13, 10),
    )


def test_a_price_under_a_plan_is_the_patients_share(aurora, whatsapp):
    cover(aurora.service, HealthPlan.objects.create(name="Geap"), price=50)
    assert "você paga R$\xa050,00" in whatsapp.say("fazem consulta pela Geap? quanto custa?")


def test_no_exam_of_the_example_clinic_raises_an_alarm_by_its_name(settings):
    with (settings.BASE_DIR / "examples/large_clinic/exames.csv").open(encoding="utf-8-sig") as sheet:
        names = [row["Exame"] for row in csv.DictReader(sheet, delimiter=";")]
    assert [name for name in names if danger_in(f"é {name}")] == []
