"""Services, professionals, prices and coverage, through the Imports page."""

import io
import random
from datetime import time
from decimal import Decimal
from pathlib import Path

import openpyxl
import pytest
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from scheduling.models import Coverage, Import, Location, Patient, Professional, Rate, Service, WorkingHours
from tests.clock import march
from tests.dashboard.staff import Staff, hire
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
    covered = Coverage.objects.values_list("service__name", "plan__name", "price")
    own = Rate.objects.values_list("service__name", "plan__name", "professional__name", "price", "accepted")
    return {*covered, *own}


def test_the_examples_fill_the_catalog(filled):
    scan = Service.objects.get(name="Ultrassom de abdome total")
    assert (scan.duration_minutes, scan.price, scan.preparation) == (20, Decimal("220.50"), "Jejum de 8 horas.")
    assert [person.name for person in scan.professionals.all()] == ["Dr. Otávio Reis", "Dra. Lívia Campos"]
    monday = WorkingHours.objects.filter(professional__name="Dr. Otávio Reis", weekday=0)
    assert list(monday.values_list("start", "end")) == [(time(8), time(12)), (time(14), time(18))]
    assert rates() == {
        (scan.name, "Unimed", None),
        (scan.name, "Amil", Decimal("35.50")),
        (scan.name, "Amil", "Dra. Lívia Campos", None, False),
        ("Ressonância de joelho", None, "Dr. Otávio Reis", Decimal(1400), True),
    }


def test_a_preview_shows_each_change_and_saves_nothing(desk):
    page = desk.preview("Serviço;Valor;Duração\nConsulta;R$ 180;45 min\nMamografia;95,5;\n")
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
        ("Médico;Segunda\nDr. Novo;8-12, 1-5", "“8-12, 1-5”"),
        ("Exame;Preço\nULTRASSOM;", "only a name"),
        ("Exame;Convênios\nConsulta;Unimed, Amil, Bradesco", "several plans"),
        ("Exame;Convênio;Valor\nConsulta;;60", "Name the health plan"),
        ("Exame;Convênio;Valor\n;Amil;60", "Name the service"),
        ("Exame;Convênio\nEco;Amil", "“Eco”"),
        ("Exame;TUSS\nEco;4,09E+07", "cut digits"),
        ("Exame;Idade mínima\nEco;6 meses", "“6 meses”"),
        ("Exame;Idade mínima;Idade máxima\nEco;60;17", "cannot be below"),
        ("Médico;Segunda\nDr. Novo;8h-12h (quinzenal)", "No location here is called “quinzenal”"),
        ("Médico;Dia da semana;Horário\nHelena;Segunda;8h-12h", "overlaps"),
        ("Médico;Dia;Horário;Repetição\nHelena;Sábado;8h-12h;mensal", "“mensal”"),
        ("Médico;Dia da semana;Data;Horário\nHelena;Sábado;15/03/2026;8h-12h", "one weekday, or one date"),
        ("Exame;Convênio;Aceito\nConsulta;Amil;talvez", "“talvez”"),
    ],
)
def test_a_row_with_a_problem_names_its_cause_and_is_left_out(desk, sheet, cause):
    assert cause in desk.bring(sheet)
    assert counts() == {"refused": 1}
    assert Service.objects.count() + Professional.objects.count() + Rate.objects.count() == 2


def test_a_cell_merged_down_a_column_counts_for_each_of_its_rows(filled, desk):
    book, file = openpyxl.Workbook(), io.BytesIO()
    scan, knee, otavio = "Ultrassom de abdome total", "Ressonância de joelho", "Dr. Otávio Reis"
    for row in [
        ("Convênio", "Profissional", "Exame", "Valor"),
        ("Geap", otavio, scan, 10),
        (None, None, knee),
        (),
        ("Cassi", None, knee, 30),
    ]:
        book.active.append(row)
    for cells in ("A2:A4", "B2:B3", "D2:D3"):
        book.active.merge_cells(cells)
    book.save(file)
    before = rates()
    desk.bring(file.getvalue())
    assert counts() == {"added": 3}
    assert rates() - before == {(scan, "Geap", otavio, 10, True), (knee, "Geap", otavio, 10, True), (knee, "Cassi", 30)}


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


@pytest.mark.parametrize(
    "headings",
    ["Nome;Convênio", "Nome;Profissional;Valor", "Name;Sex", "Nome;Segunda;Quarta", "Médico:;Helena;Plano:;Amil\nNome"],
)
def test_a_list_of_patients_is_not_taken_for_the_catalog(desk, headings):
    desk.bring(f"{headings}\nIvo Lemos")
    assert Patient.objects.filter(name="Ivo Lemos").exists()


def test_patients_under_an_unknown_heading_are_asked_about(desk):
    desk.preview("Nome do beneficiário;Convênio;Médico\nIvo Lemos;Amil;Helena")
    desk.answer({"Nome do beneficiário": "name"})
    desk.press("confirm")
    assert Patient.objects.filter(name="Ivo Lemos").exists()


def test_a_price_list_under_a_bare_name_is_told_how_to_head_it(desk):
    assert "head their column" in desk.preview("Nome;Valor\nEco;100")


@pytest.mark.parametrize("cell", ['"8h às 12hs\n13h às 17hs"', "8-12 and 1-5 p.m.", "8.00-12.00 13.00-17.00"])
def test_hours_are_read_as_typed_beside_a_professionals_phone(desk, cell):
    desk.bring(f"Médico;Telefone;Segunda;Terça\nDr. Novo;11955550101;{cell};")
    hours = WorkingHours.objects.filter(professional__name="Dr. Novo")
    assert list(hours.values_list("start", "end")) == [(time(8), time(12)), (time(13), time(17))]


def test_a_plans_price_is_not_taken_for_the_private_one_nor_the_reverse(filled, desk):
    before = rates()
    desk.bring("Exame;Valor (Unimed)\nConsulta;40")
    desk.bring(workbook(Unimed=[["Exame", "Valor"], ["Consulta", 40]], Amil=[["Exame", "Valor"], ["Consulta", 50]]))
    assert "sheet of their own" in desk.preview("Exame;Valor particular;Convênio\nConsulta;300;Unimed")
    assert Service.objects.get(name="Consulta").price is None
    assert rates() == before


def test_a_cell_that_lists_services_adds_none(filled, desk):
    assert "several services" in desk.bring("Médico;Exames\nHelena;Consulta, Ressonância de joelho")


def test_a_plan_for_all_services_comes_back_unchanged(desk):
    desk.bring("Exame;Convênio;Médico\nTodos;Amil;Todos")
    desk.bring(desk.staff.get("scheduling/import/sheet/rates/").content)
    assert rates() == {("Consulta", "Amil", None)}
    assert counts() == {"known": 1}


def test_a_catalog_that_changed_since_the_preview_is_previewed_again(desk):
    desk.preview("Exame;Preço\nConsulta;180\nEco;100")
    Service.objects.update(price=250)
    assert "The catalog has changed" in desk.press("confirm")
    assert list(Service.objects.values_list("name", "price")) == [("Consulta", 250)]
    desk.press("confirm")
    desk.press("undo")
    assert Service.objects.get(name="Consulta").price == 180
    assert Import.objects.get().state == Import.State.DONE


def test_a_receptionist_downloads_no_sheet(aurora):
    assert Staff(hire(aurora, "paula").user).get("scheduling/import/sheet/rates/").status_code == 403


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
    assert Coverage.objects.filter(plan__name__in=plans).count() == 20
    assert len(queries) < 40


def test_the_command_for_patients_refuses_a_sheet_of_exams(command):
    assert "Use import_catalog" in command(EXAMPLES[1])
