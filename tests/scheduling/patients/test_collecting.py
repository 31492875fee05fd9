import random
from datetime import date

import pytest

from common.errors import Refusal
from scheduling.models import HealthPlan, Patient, PatientField
from scheduling.patients.collecting import (
    Detail,
    clean_detail,
    details_in,
    details_to_collect,
    fill_in_details,
    missing_details,
)
from tenants.attention import open_items
from tenants.scope import clinic_scope
from tests.world import set_policy

CPF, CARD = "52998224725", "plan_card_number"
STANDARD = {key: Detail(key, key, key) for key in ["birth_date", "cpf", "email", "sex", CARD, "guardian"]}
DETAILS = {
    **STANDARD,
    "field_1": Detail("field_1", "", "number", "Peso"),
    "field_2": Detail("field_2", "", "yes_no", "Usa marca-passo?"),
    "field_3": Detail("field_3", "", "choice", "Tipo sanguíneo", ("A+", "A-", "AB+", "O+")),
    "field_4": Detail("field_4", "", "text", "Profissão"),
}
PHOTO = """UNIMED CAMPINAS
0 002 123456789012 3
Nome: MARINA TELES
Data de nascimento
17/05/1990
Validade 31/12/2028
CNS 898 0012 3456 7890
ANS nº 335690
SAC 0800 013 6688"""


def found(text, *keys):
    return details_in(text, [DETAILS[key] for key in keys])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("meu cpf é 529.982.247-26", {"cpf": "529.982.247-26"}),
        ("52998224726", {"cpf": "52998224726"}),
        (PHOTO, {CARD: "0 002 123456789012 3", "birth_date": "17/05/1990"}),
        (
            "Member ID: XGH123456789\nGroup 0045123\nDOB May 17, 1990",
            {CARD: "XGH123456789", "birth_date": "May 17, 1990"},
        ),
        (
            "nací el 17 de enero de 1990, soy mujer, sexo femenino",
            {"birth_date": "17 de enero de 1990", "sex": "femenino"},
        ),
        ("segue cpf e nascimento: 52998224725, 17/05/1990", {"cpf": CPF, "birth_date": "17/05/1990"}),
        (f"1. {CPF}\n2. F\n3. Ana de Souza", {"cpf": CPF, "sex": "F", "guardian": "Ana de Souza"}),
        ("a mãe é Ana Souza e o email ana@example.com.", {"guardian": "Ana Souza", "email": "ana@example.com"}),
        ("72,5 kg, não, a-", {"field_1": "72,5", "field_2": "não", "field_3": "a-"}),
        ("Profissão: técnica de enfermagem, peso 60", {"field_4": "técnica de enfermagem", "field_1": "60"}),
        ("usa marca passo: no", {"field_2": "no"}),
        ("Sexo (feminino, masculino, outro): outro\nfield_4: chef", {"sex": "outro", "field_4": "chef"}),
        ("plan_card_number: 4455\nbirth_date: 1990-05-17", {CARD: "4455", "birth_date": "1990-05-17"}),
        ("professora", {"field_4": "professora"}),
        ("17051990", {"birth_date": "17051990"}),
    ],
)
def test_details_are_found_as_people_and_cards_write_them(text, expected):
    assert found(text, *expected) == expected


@pytest.mark.parametrize(
    "text",
    [
        "não tenho a carteirinha aqui, meu telefone é 19 99876-5432",
        "CPF da mãe: 529.982.247-25",
        "17/05/1990 ou 18/05/1990",
        "Validade Nascimento\n31/12/2020 17/05/1990",
        "pode marcar dia 12/03/2026?",
        "52998224726",
        "mando depois",
        "quero falar com atendente",
        "a@example.com ou b@example.com",
    ],
)
def test_what_is_in_doubt_is_left_out(text):
    assert found(text, *STANDARD, "field_4") == {}


def test_details_are_found_in_any_order_named_or_not():
    chance = random.Random(20)
    written = {
        "birth_date": (["Nascimento", "DOB", "fecha de nacimiento"], ["17/05/1990", "7.5.90", "3 de março de 2015"]),
        "cpf": (["CPF", "meu cpf"], [CPF, "529.982.247-25", "012.345.678-90"]),
        "email": (["e-mail", "correo"], ["cpf.1990@example.com", "Ana_F@example.com.br"]),
        "sex": (["Sexo", "sex"], ["feminino", "M", "male"]),
        CARD: (["carteirinha", "card number", "tarjeta"], ["0 002 123456789012 3", "88812345", "AB1234567"]),
        "guardian": (["responsável", "guardian", "madre"], ["Ana Souza", "JOSÉ D'ÁVILA FILHO"]),
        "field_1": (["peso"], ["72,5", "80"]),
        "field_3": (["tipo sanguineo"], ["A+", "O+"]),
    }
    for _case in range(1500):
        given = {key: chance.choice(written[key][1]) for key in chance.sample(list(written), chance.randint(1, 6))}
        parts = [
            chance.choice(["", chance.choice(written[key][0]) + chance.choice([": ", " ", " - ", " é "])]) + value
            for key, value in given.items()
        ]
        text = chance.choice(["\n", ", ", "; "]).join(parts)
        assert found(text, *written) == given, text


@pytest.fixture
def clinic(aurora):
    with clinic_scope(aurora.clinic):
        yield aurora


def test_a_value_is_stored_one_way_and_a_wrong_one_is_refused(clinic):
    typed = [
        ("cpf", "1234567890", "01234567890"),
        ("birth_date", "17051990", "1990-05-17"),
        ("birth_date", "5/17/1990", "1990-05-17"),
        ("email", " Ana@Example.com", "ana@example.com"),
        ("sex", "Mulher", "female"),
        (CARD, "0 002.123-x", "0002123X"),
        ("field_1", "1.200,50", "1200.5"),
        ("field_1", "3,125", "3.1250"),
        ("field_2", "Não", "no"),
        ("field_3", "a -", "A-"),
    ]
    for key, text, stored in typed:
        assert clean_detail(DETAILS[key], text) == stored
        assert clean_detail(DETAILS[key], stored) == stored
    wrong = {"cpf": "111.111.111-11", "birth_date": "1/1/2090", "email": "ana@", CARD: "não sei", "field_3": "A"}
    for key, text in wrong.items():
        with pytest.raises(Refusal):
            clean_detail(DETAILS[key], text)


def collect(clinic, **chosen):
    set_policy(**chosen)
    clinic.clinic.refresh_from_db()


def missing(patient, plan=None):
    return [detail.key for detail in missing_details(patient, plan)]


def test_only_what_the_clinic_chose_and_the_record_lacks_is_missing(clinic):
    assert details_to_collect(plan=True) == []
    field = PatientField.objects.create(name="Origem", kind="choice", options=["Google", "Amigo"])
    plan, other = HealthPlan.objects.create(name="Unimed"), HealthPlan.objects.create(name="Amil")
    collect(clinic, collect_for_private=["guardian", field.key], collect_for_plan=[CARD])
    assert missing(Patient()) == ["birth_date", field.key]
    assert missing_details(Patient(), None)[-1].label == "Origem (Google, Amigo)"
    assert missing(Patient(birth_date=date(2020, 1, 1))) == ["guardian", field.key]
    fill_in_details(clinic.marina, {CARD: "123456", field.key: "Amigo", "birth_date": "1990-05-17"}, plan)
    assert missing(clinic.marina) == []
    assert missing(clinic.marina, plan) == []
    assert missing(clinic.marina, other) == [CARD]


def test_a_chat_overwrites_nothing_and_staff_hear_of_it_once(clinic):
    plan, other = HealthPlan.objects.create(name="Unimed"), HealthPlan.objects.create(name="Amil")
    Patient.objects.update(email="marina@example.com", health_plan=plan, plan_card_number="111")
    for _twice in range(2):
        fill_in_details(clinic.marina, {"email": "x@example.com", CARD: "222", "birth_date": "1990-05-17"}, other)
    stored = Patient.objects.values_list("email", CARD, "health_plan", "birth_date").get()
    assert stored == ("marina@example.com", "111", plan.pk, date(1990, 5, 17))
    assert open_items(clinic.marina).get().detail.count("x@example.com") == 1


def test_a_patient_is_not_their_own_guardian(clinic):
    fill_in_details(clinic.marina, {"guardian": "marina teles"}, None)
    assert Patient.objects.get().guardian == ""


def test_anothers_cpf_is_not_stored_and_not_asked_for_again(clinic):
    collect(clinic, collect_for_private=["cpf"])
    Patient.objects.create(name="Bruna Reis", cpf=CPF)
    fill_in_details(clinic.marina, {"cpf": CPF}, None)
    assert Patient.objects.get(cpf=CPF).name == "Bruna Reis"
    assert missing(clinic.marina) == []
    assert open_items(clinic.marina).get().kind == "check_record"
