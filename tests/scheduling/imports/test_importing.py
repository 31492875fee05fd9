import io
import zipfile
from datetime import date, time
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from channels_app.models import Message
from scheduling.imports import jobs
from scheduling.imports.reading import sheets
from scheduling.imports.saving import batches
from scheduling.models import Appointment, HealthPlan, Import, Patient, Reminder
from tenants.models import Clinic
from tenants.scope import clinic_scope
from tests.clock import march
from tests.dashboard.staff import Staff, hire, words
from tests.scheduling.imports.desk import VISITS, imported, workbook
from tests.world import make_clinic

SAMPLE = (Path(__file__).parents[3] / "examples/imports/pacientes.csv").read_text()


def test_the_preview_saves_nothing_and_a_second_run_adds_nobody(desk, rival):
    page = desk.preview(SAMPLE)
    assert "New: 5" in page
    assert "Márcia Araújo +55 11 95555-0112 2 Jan 1990" in page
    assert (imported(), HealthPlan.objects.count()) == ([], 0)
    assert "Imported New: 5" in desk.press("confirm")
    assert imported()[0] == ("João Conceição", "+5511955550111", date(1985, 3, 15))
    assert "New: 0 Already on file: 5" in desk.bring(SAMPLE.upper())
    assert len(imported()) == 5
    assert list(HealthPlan.objects.values_list("name", "active")) == [("Amil", False), ("Unimed", False)]
    assert not Import.objects.exclude(file="").exists()
    with clinic_scope(rival.clinic):
        assert imported() == []


def test_files_as_spreadsheets_save_them_read_the_same(command):
    expected = command(SAMPLE, "--dry-run")
    titled = "Relatório de pacientes;;;\r\n;;;\r\n" + SAMPLE.replace(",", ";").replace("\n", "\r\n") + "Total: 5;;;"
    for data in (titled.encode("cp1252"), titled.encode("utf-8-sig"), SAMPLE.replace(",", "\t").encode("utf-16")):
        assert command(data, "--dry-run") == expected
    assert "5 new" in expected
    assert imported() == []
    for name in ("Zé", "Inês", "João", "Conceição", "Antônio Müller"):
        for encoding in ("cp1252", "utf-8"):
            for tail in ("", "\n"):
                assert f"new\t{name}\n" in command(f"Nome\n{name}{tail}".encode(encoding), "--dry-run")
    for encoding in ("mac_roman", "cp850"):
        assert "CSV UTF-8" in command("Nome\nJoão Conceição".encode(encoding), "--dry-run")


def test_phones_and_dates_are_read_however_they_are_typed(command):
    phones = ["11955550111.0", "5511955550111", "011 95555-0111", "(11) 3555–0111 / (11) 95555-0111", "'11955550111"]
    phones += ["1,1955550111E+10", "11.955.550.111", "(0xx11) 95555-0111 (mãe)", '="11955550111"']
    for phone in phones:
        assert "\t+5511955550111\n" in command(f"Nome;Fone\nAna;{phone}", "--dry-run"), phone
    assert "\t+5511955550111\n" in command("Nome;DDD;Telefone\nAna;11;95555-0111", "--dry-run")
    for born in ["2/3/1985", "02.03.85", "1985-03-02 00:00:00", "2 de março de 1985", "Mar 2, 1985", "02-mar-85"]:
        assert "\t1985-03-02\n" in command(f"Nome;Nascimento\nAna;{born}", "--dry-run"), born
    maple = make_clinic("Maple", timezone="America/New_York", language="en").clinic
    found = command("First name,Last name,Cell,DOB\nAnn,Lee,415 555 0111,2/3/1985", "--dry-run", clinic=maple)
    assert "Ann Lee\t+14155550111\t1985-02-03" in found


def test_each_bad_row_is_named_with_its_cause_and_the_rest_come_in(desk):
    causes = {
        "Ana;5,51196E+12;": "cut digits off",
        "Bia;95555-0111;": "Include the area code",
        "Cris;;31/02/1990": "does not exist",
        "Davi;;01/02/20": "either century",
        "Edu;;01/02/2099": "in the future",
        "Flor;;31121": "a number, not a date",
        ";11955550111;": "name is missing",
        "JoÃ£o;;": "garbled accents",
        "Gil;Souza;11955550111;01/02/1990": "more cells",
        "Gerado em 10/03/2026;;": "looks like a note",
    }
    page = desk.bring("\n".join(["Nome;Telefone;Nascimento", *causes, "Hugo;;"]))
    for row, cause in enumerate(causes.values(), 2):
        assert cause in page.split(f"Row {row} ")[1].split("Row ")[0]
    assert imported() == [("Hugo", "", None)]


def test_a_file_with_dates_the_other_way_round_asks_which_order_it_uses(desk):
    assert "Row 3: “12/25/1990” has day and month" in desk.preview("Name,DOB\nAnn,01/02/1990\nBob,12/25/1990")
    assert "already moved on" in words(desk.staff.press(f"{desk.path}confirm/"))
    desk.press("check-again", date_order="month-first")
    desk.press("confirm")
    assert [born for *_rest, born in imported()] == [date(1990, 1, 2), date(1990, 12, 25)]


def test_a_workbook_is_read_by_its_cells_types_on_every_sheet(desk):
    patients = [["Pacientes"], [], ["Nome", "Telefone", "Nascimento", "CPF"], ["Ana", 11955550111.0, date(1985, 3, 2)]]
    appointments = [
        ["Paciente", "Data", "Hora", "Fim"],
        ["Ana", date(2026, 3, 12), time(15), time(16)],
        ["Bia", "ontem"],
    ]
    page = desk.bring(workbook(Pacientes=patients, Agenda=appointments, Capa=[["2026"]]))
    assert "not imported: Capa" in page
    assert "Agenda Row 3 Bia “ontem” is not a date" in page
    assert imported() == [("Ana", "+5511955550111", date(1985, 3, 2))]
    assert list(Appointment.objects.values_list("starts_at", "ends_at")) == [(march(12, 15), march(12, 16))]


def test_a_patient_on_file_gains_what_was_missing_and_namesakes_stay_apart(desk, aurora):
    desk.bring("Nome;Fone;Nasc\nMARINA TELES;11 95555-0101;02/03/1985\nMarina Teles;11955550199;")
    aurora.marina.refresh_from_db()
    assert (aurora.marina.name, aurora.marina.birth_date) == ("Marina Teles", date(1985, 3, 2))
    assert Patient.objects.count() == 2
    assert "another birth date" in desk.preview("Nome;Fone;Nasc\nMarina Teles;11955550101;02/03/2015")
    assert "Several patients have this name" in desk.preview(f"{VISITS}Marina Teles;;12/03/2026;15:00;;")


def test_visits_come_in_once_and_nobody_is_messaged(desk, aurora, whatsapp, clock):
    aurora.service.update(deposit=50)
    rows = VISITS + "Ana;11955550111;12/03/2026;15h;helena;Confirmada\nAna;11955550111;01/02/2026;9:00;;Faltou\n"
    assert "New: 2" in desk.bring(rows)
    assert "New: 0 Already on file: 2" in desk.bring(rows)
    assert set(Appointment.objects.values_list("status", flat=True)) == {"confirmed", "no_show"}
    assert "That time is already taken" in desk.preview(f"{VISITS}Bia;;12/03/2026;15:00;;")
    for moment in (march(11, 15), march(12, 13)):
        clock.jump_to(moment)
    assert (whatsapp.sent, Message.objects.count(), len(imported())) == ([], 0, 1)


def test_a_clash_leaves_no_patient_behind_unless_it_is_fitted_in(desk):
    rows = VISITS + "Ana;11955550111;12/03/2026;15:00;;\nBia;;12/03/2026;15:00;;\nCris;;12/03/2026;16:00;Dr. Who;"
    page = desk.bring(rows, reminds="on")
    assert "Row 3 Bia That time is already taken" in page
    assert "No professional here is called “Dr. Who”" in page
    assert len(imported()) == 1
    assert set(Reminder.objects.values_list("kind", flat=True)) <= {"first_reminder", "last_reminder"}
    assert Reminder.objects.exists()
    desk.bring(rows, overbooks="on")
    assert Appointment.objects.get(patient__name="Bia").overbooked_by == desk.staff.user


def test_an_import_goes_on_from_where_its_worker_died(desk, clock, monkeypatch):
    monkeypatch.setattr(batches, "BATCH", 2)
    assert "New: 5 Already on file: 1" in desk.preview(SAMPLE + SAMPLE.splitlines()[1])
    count = jobs._count
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "_count", lambda job, *rest: 1 / 0 if job.done else count(job, *rest))
        with pytest.raises(ZeroDivisionError):
            desk.press("confirm")
    assert "2 of 6 rows" in desk.result()
    clock.jump_to(march(10, 11))
    assert "Imported New: 5 Already on file: 1" in desk.result()
    clock.shift(days=8)
    clock.beat()
    assert not Import.objects.exists()


def test_files_that_cannot_be_imported_say_why(desk, monkeypatch):
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", b"<c/>" * 2**20)
    monkeypatch.setattr(sheets, "MAX_ROWS", 4)
    for content, cause in [
        (bomb.getvalue(), "too large once unpacked"),
        (workbook(A=[["Nome"], ["Ana"]])[:-99], "damaged"),
        (b"\xd0\xcf\x11\xe0 old", "old .xls"),
        (b"x" * (10 * 2**20 + 1), "larger than 10 MB"),
        (SAMPLE, "more than 4 rows"),
        ("Ana;11955550111", "No column of names"),
        ("Nome;Nome\nAna;Bia", "Two columns"),
        ('Nome\n"Ana\nBia', "Row 2 has a quotation mark"),
    ]:
        assert cause in desk.preview(content)


def test_a_receptionist_may_not_import(aurora):
    assert Staff(hire(aurora, "paula").user).get("scheduling/import/add/").status_code == 403


def test_imported_history_is_in_no_report_and_was_not_booked_overnight(desk, clock):
    clock.shift(hours=12)
    desk.bring(VISITS + "Ana Lima;11955550201;09/03/2026;10:00;;Faltou\nBia Reis;11955550202;12/03/2026;10:00;;\n")
    assert Appointment.objects.count() == 2
    clock.shift(hours=12)
    no_shows = desk.staff.get("reports/").context["report"].outcomes.total["no_shows"]
    assert (no_shows, desk.staff.get().context["overnight_count"]) == (0, 0)


def test_imported_visits_that_staff_mark_are_in_the_report(desk, clock):
    desk.bring(VISITS + "Ana Lima;11955550201;09/03/2026;10:00;;Marcado\nBia Reis;11955550202;10/03/2026;15:00;;\n")
    clock.shift(hours=6)
    for visit in Appointment.objects.all():
        desk.staff.press(f"scheduling/appointment/{visit.pk}/no-show/")
    assert "No-shows 100% 2 of 2" in desk.staff.read("reports/")


def test_a_suspended_clinic_uploads_nothing(desk, aurora):
    form = {**desk.staff.form("scheduling/import/add/"), "file": SimpleUploadedFile("lista.csv", SAMPLE.encode())}
    Clinic.objects.update(suspended=True)
    assert desk.staff.post("scheduling/import/add/", form).status_code == 403
    assert not Import.objects.exists()
