"""Services, professionals, prices and coverage, through the Imports page."""

import io
import random
from datetime import time
from decimal import Decimal
from pathlib import Path

import pytest
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from scheduling.models import Import, Location, Patient, Professional, Rate, Service, WorkingHours
from tests.clock import march
from tests.scheduling.imports.desk import workbook

EXAMPLES = [Path("examples/imports", f"{name}.csv").read_text() for name in ("profissionais", "exames", "convenios")]


@pytest.fixture
def filled(desk):
    for example in EXAMPLES:
        desk.bring(example)


def counts():
    job = Import.objects.latest("pk")
    return {name: count for name in ("added", "known", "updated", "refused") if (count := getattr(job, name))}


def rates():
    return set(Rate.objects.values_list("service__name", "plan__name", "professional__name", "price"))


def test_the_examples_fill_the_catalog(filled):
    scan = Service.objects.get(name="Ultrassom de abdome total")
    assert (scan.duration_minutes, scan.price, scan.preparation) == (20, Decimal("220.50"), "Jejum de 8 horas.")
    assert [person.name for person in scan.professionals.all()] == ["Dr. Otávio Reis", "Dra. Lívia Campos"]
    monday = WorkingHours.objects.filter(professional__name="Dr. Otávio Reis", weekday=0)
    assert list(monday.values_list("start", "end")) == [(time(8), time(12)), (time(14), time(18))]
    assert rates() == {
        (scan.name, "Unimed", "Dr. Otávio Reis", None),
        (scan.name, "Unimed", "Dra. Lívia Campos", None),
        (scan.name, "Amil", "Dr. Otávio Reis", Decimal("35.50")),
        ("Ressonância de joelho", None, "Dr. Otávio Reis", Decimal(1400)),
    }


def test_a_preview_shows_each_change_and_saves_nothing(desk):
    page = desk.preview("Nome;Valor;Duração\nConsulta;R$ 180;45 min\nMamografia;95,5;\n")
    assert "Duration (minutes): 30 → 45" in page
    assert "95.50" in page
    assert counts() == {"added": 1, "updated": 1}
    assert list(Service.objects.values_list("name", "duration_minutes")) == [("Consulta", 30)]
    desk.press("confirm")
    assert Service.objects.count() == 2
    assert Patient.objects.count() == 1


@pytest.mark.parametrize("language", ["pt-br", "en"])
@pytest.mark.parametrize("subject", ["professionals", "services", "rates"])
def test_a_downloaded_sheet_comes_back_unchanged(filled, desk, subject, language):
    Service.objects.filter(name="Consulta").update(preparation="- Jejum\n\n=água à vontade", what_to_bring="RG")
    desk.staff.browser.cookies[settings.LANGUAGE_COOKIE_NAME] = language
    sheet = desk.staff.get(f"scheduling/import/sheet/{subject}/").content
    assert (b"Professional" in sheet) == (language == "en")
    desk.bring(sheet)
    assert counts() == {"known": 3 if subject == "professionals" else 4}
    assert Import.objects.latest("pk").left_out == ""


def test_a_workbook_holds_all_three_in_any_order_and_may_be_sent_twice(desk):
    sheets = {name: [line.split(";") for line in text.splitlines()] for name, text in zip("abc", EXAMPLES, strict=True)}
    file = workbook(**dict(reversed(sheets.items())))
    desk.bring(file)
    first = rates()
    desk.bring(file)
    assert len(first) == 4
    assert rates() == first
    assert counts() == {"known": 9}


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("Exame;Preço\nEco;1,200", "“1,200” is not a price"),
        ("Exame;Preço\nEco;a combinar", "“a combinar” is not a price"),
        ("Exame,Preço\nEco,120,50", "more cells"),
        ("Exame;Médico\nEco;Dr. Helena", "“Dr. Helena”"),
        ("Médico;Segunda\nDr. Novo;14h-9h", "end after it starts"),
        ("Médico;Segunda\nDr. Novo;manhã", "“manhã”"),
        ("Duração;Médicos\n30;Dr. Novo\n```", "does not say which service"),
        ("Exame;Convênio\nEco;Amil", "“Eco”"),
        ("Exame;Convênio;Aceito\nConsulta;Amil;talvez", "“talvez”"),
    ],
)
def test_a_row_with_a_problem_names_its_cause_and_is_left_out(desk, sheet, cause):
    assert cause in desk.bring(sheet)
    assert counts() == {"refused": 1}
    assert Service.objects.count() + Professional.objects.count() + Rate.objects.count() == 2


def test_of_two_rows_that_disagree_the_second_is_a_problem(desk):
    assert "Row 2 already" in desk.bring("Exame;Preço\nEco;100\nECO;120")
    assert Service.objects.get(name="Eco").price == 100


def test_hours_do_not_strand_a_visit_or_lose_a_location(desk, aurora):
    aurora.book(march(13, 9))
    WorkingHours.objects.filter(weekday=0).update(location=Location.objects.create(name="Centro"))
    before = list(WorkingHours.objects.values_list("weekday", "start", "location"))
    desk.bring("Médico;Segunda;Sexta\nHelena;8h às 9h;\nHelena;;folga")
    assert counts() == {"refused": 2}
    assert list(WorkingHours.objects.values_list("weekday", "start", "location")) == before


@pytest.mark.parametrize("headings", ["Nome;Convênio", "Nome;Profissional", "Paciente;Valor", "Nome;Valor;Celular"])
def test_a_list_of_patients_is_not_taken_for_the_catalog(desk, headings):
    desk.bring(f"{headings}\nIvo Lemos")
    assert Patient.objects.filter(name="Ivo Lemos").exists()


def test_a_price_reads_the_same_however_it_is_written(desk):
    chance, prices, lines = random.Random(7), {}, ["Exame;Preço"]
    for number in range(60):
        price = prices[f"Exame {number}"] = Decimal(chance.randrange(10 ** chance.randint(3, 8))) / 100
        written = format(price, chance.choice([",.2f", ".2f", "f"]))
        written = written.translate(chance.choice([{}, str.maketrans(",.", ".,"), str.maketrans(",.", " ,")]))
        lines.append(f"Exame {number};{chance.choice(['', 'R$ ', '$'])}{written}")
    desk.bring("\n".join(lines))
    assert dict(Service.objects.exclude(name="Consulta").values_list("name", "price")) == prices


def test_coverage_takes_few_queries_however_long(filled, aurora, tmp_path):
    plans = [f"Plano {number}" for number in range(5)]
    rows = [f"{service};{plan}" for service in Service.objects.all() for plan in plans] * 10
    (tmp_path / "file").write_text("\n".join(["Exame;Convênio", *rows]))
    with CaptureQueriesContext(connection) as queries:
        call_command("import_catalog", tmp_path / "file", "--clinic", aurora.clinic.pk, stdout=io.StringIO())
    assert Rate.objects.filter(plan__name__in=plans).count() == 25
    assert len(queries) < 30


def test_the_command_for_patients_refuses_a_sheet_of_exams(command):
    assert "Use import_catalog" in command(EXAMPLES[1])
