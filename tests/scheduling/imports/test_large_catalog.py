"""The large example clinic, coverage kept as a grid, and the rota's sheet."""

from datetime import date, time
from pathlib import Path

import pytest
from django.conf import settings

from scheduling.availability import rules
from scheduling.models import (
    Coverage,
    FreedTime,
    HealthPlan,
    Import,
    Location,
    Professional,
    Service,
    WaitlistEntry,
    WaitlistOffer,
    WorkingHours,
)
from scheduling.waitlist.entries import join_waitlist
from tests.clinic_day.people import free, plan
from tests.clock import march
from tests.scheduling.imports.test_catalog import counts, rates

SHEETS = ["profissionais", "exames", "escalas", "convenios"]


def test_the_large_clinic_goes_in_whole_and_comes_back_unchanged(desk, aurora):
    for name in SHEETS:
        desk.bring(Path("examples/large_clinic", f"{name}.csv").read_bytes())
        assert "refused" not in counts(), name
        assert Import.objects.latest("pk").left_out == ""
    assert [model.objects.count() for model in (Professional, Service, HealthPlan, Location)] == [13, 151, 25, 2]
    scan, amil = Service.objects.get(code="40901122"), HealthPlan.objects.get(name="Amil")
    assert "USG abdome total" in scan.aliases
    assert [each.name for each in rules.providers_of(scan, amil)] == ["Dra. Helena Prado", "Dra. Lívia Campos"]
    mammogram = Service.objects.get(name="Mamografia digital")
    assert [bool(free(aurora, day, service=mammogram.pk)) for day in (14, 21, 28)] == [False, True, False]
    for language, subjects in [("pt-br", "professionals services rotas"), ("en", "professionals services rotas rates")]:
        desk.staff.browser.cookies[settings.LANGUAGE_COOKIE_NAME] = language
        for subject in subjects.split():
            desk.preview(desk.staff.get(f"scheduling/import/sheet/{subject}/").content)
            assert set(counts()) == {"known"}, (subject, language)
            assert Import.objects.latest("pk").left_out == ""


def test_a_grid_says_what_is_covered_and_what_the_patient_pays(desk, aurora):
    plan("Unimed")
    assert "the patient pays R$25.00" in desk.preview("Exame;Particular;Unimed;Amil;Obs\nConsulta;200;25;sim;ligar")
    desk.press("confirm")
    assert rates() == {("Consulta", "Unimed", 25), ("Consulta", "Amil", None)}
    assert Service.objects.get().price == 200
    desk.bring("Exame;Unimed;Amil\nConsulta;;-")
    assert rates() == {("Consulta", "Unimed", 25)}


def test_a_sheet_of_services_may_have_a_column_for_a_listed_plan(desk):
    plan("Unimed")
    desk.bring("Exame;Duração;Médicos;Unimed;Contraste\nEco;20;Helena;X;sim")
    assert rates() == {("Eco", "Unimed", None)}
    assert Import.objects.get().left_out == "Contraste"


@pytest.mark.parametrize(
    "sheet", ["Exame;Contraste;Jejum\nConsulta;sim;não", "Exame;Custo;Repasse;Sala\nConsulta;9;1;2"]
)
def test_other_columns_are_not_taken_for_plans(desk, sheet):
    desk.bring(sheet)
    assert not HealthPlan.objects.exists()


def test_a_row_for_one_service_outranks_a_row_for_all(desk, aurora):
    desk.bring("Exame;Preço\nEco;100")
    desk.bring("Exame;Convênio;Aceito\nTodos;Amil;sim\nEco;Amil;não")
    assert Coverage.objects.get().service == aurora.service


def test_the_rota_is_added_changed_and_removed_apart_from_the_usual_week(desk, aurora):
    headings, rota = "Médico;Dia;Horário;Repetição;Até;Ativo\n", WorkingHours.objects.filter(weekday=5)
    desk.bring(headings + "Helena;sáb;8h-12h;1º do mês;;\nHelena;14/03/2026;8h-10h;;;")
    desk.bring("Médico;Sexta;Sábado\nHelena;9h-11h;folga")
    assert set(rota.values_list("repeat", "day")) == {("first", None), ("weekly", date(2026, 3, 14))}
    desk.bring(headings + "Helena;sáb;8h-13h;1º do mês;30/06/2026;\nHelena;14/03/2026;8h-10h;;;não")
    assert list(rota.values_list("end", "last_day")) == [(time(13), date(2026, 6, 30))]


def test_a_code_loses_the_marks_of_a_number(desk):
    desk.bring("Exame;TUSS\nA;40.901.122\nB;40901122.0\nC;4,0901122E+07\nD;4.09.01.12-2")
    assert list(Service.objects.exclude(code="").values_list("code", flat=True)) == [*["40901122"] * 3, "4.09.01.12-2"]


def test_the_waitlist_is_offered_the_earliest_extra_hours_of_a_sheet_once(desk, aurora, whatsapp, clock):
    join_waitlist(WaitlistEntry(patient=aurora.marina, service=aurora.service))
    sheet = "Médico;Dia;Horário;Repetição\nDra. Helena;21/03/2026;08:00-09:00;\nDra. Helena;14/03/2026;08:00-09:00;\n"
    for _twice in range(2):
        desk.bring(sheet)
        clock.run()
        assert (WaitlistOffer.objects.get().starts_at, FreedTime.objects.count()) == (march(14, 8), 1)
