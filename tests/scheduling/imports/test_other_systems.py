"""Files as other programs export them. The layouts follow public samples, and the people are made up."""

from datetime import date

import pytest

from scheduling.models import Appointment, Patient
from tenants.scope import clinic_scope
from tests.clock import march
from tests.scheduling.imports.desk import VISITS, imported, visits

ACUITY = """\
Start Time,End Time,First Name,Last Name,Phone,Type,Calendar,Date Scheduled,Date Rescheduled,Canceled,Date Canceled
"March 17, 2026 10:00 am","March 17, 2026 10:30 am",Nora,Whitfield,2025550141,Consulta,Dra. Helena,2026-02-01,,canceled,
"March 17, 2026 10:00 am","March 17, 2026 10:30 am",Owen,Castell,2025550142,Consulta,Dra. Helena,2026-02-21,,,
"""
OPENEMR = """\
Provider,Date,Time,Patient,ID,Home,Cell,Type,Status
Dra. Helena,2026-03-18,10:00,Nora Whitfield,17,202-555-0140,202-555-0141,Consulta,- None
Dra. Helena,2026-03-18,11:00,Owen Castell,18,202-555-0142,,Consulta,% Canceled < 24h
Dra. Helena,2026-02-11,11:00,Owen Castell,18,202-555-0142,,Consulta,> Checked out
"""
CONTACT_BOOKS = {
    "openemr": '"Last Visit","First","Last","Middle","Zip","Home Phone","Work Phone"\n'
    '"2026-01-12","Nora","Whitfield","","19901","202-555-0141",""',
    "google": "First Name,Middle Name,Last Name,Birthday,Labels,Phone 1 - Label,Phone 1 - Value,Phone 2 - Label,"
    "Phone 2 - Value\nNora,,Whitfield,--03-04,* myContacts,Home,202-555-0140,Mobile,+1 202-555-0141 ::: 202-555-0149",
    "old google": "Name,Given Name,Family Name,Phone 1 - Type,Phone 1 - Value\n"
    "Nora Whitfield,Nora,Whitfield,Mobile,(202) 555-0141",
    "outlook": "First Name,Last Name,Business Fax,Business Phone,Mobile Phone,Anniversary,Birthday\n"
    "Nora,Whitfield,202-555-0148,202-555-0140,202-555-0141,0/0/00,0/0/00",
    "android": "BEGIN:VCARD\nVERSION:2.1\nN:Whitfield;Nora;;;\nFN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:=4Eora W=\n"
    "hitfield\nTEL;HOME:202-555-0140\nTEL;CELL;PREF:202-555-0141\nEND:VCARD\n",
    "iphone": "BEGIN:VCARD\r\nVERSION:3.0\r\nN:Whitfield;Nora;;;\r\nitem1.TEL;type=CELL;type=VOICE:(202) 555-0141\r\n"
    "BDAY;X-APPLE-OMIT-YEAR=1604:1604-03-04\r\nEND:VCARD\r\n",
    "surname first": 'Patient Name,Phone Number\n"Whitfield, Nora",202-555-0141',
}
ODD = "Quem;Zap do cliente;Quando;Como foi;Quem atende;Visto em\nAna Lima;11955550111;12/03/2026 15:00;OK;HP;01/02/2026"


def statuses():
    return [(name, status) for name, _start, status in visits()]


def test_acuitys_cancelled_visit_leaves_its_time_to_the_live_one(command, maple):
    assert "2 new, 0 already on file, 0 with problems" in command(ACUITY, clinic=maple)
    with clinic_scope(maple):
        assert statuses() == [("Owen Castell", "booked"), ("Nora Whitfield", "cancelled")]


def test_openemrs_statuses_and_phones_are_read(command, maple):
    command(OPENEMR, clinic=maple)
    with clinic_scope(maple):
        assert [status for _name, status in statuses()] == ["completed", "booked", "cancelled"]
        assert [phone for _name, phone, _born in imported()] == ["+12025550141", "+12025550142"]


@pytest.mark.parametrize("book", CONTACT_BOOKS)
def test_a_contact_book_gives_the_name_and_the_mobile(command, maple, book):
    assert "0 with problems" in command(CONTACT_BOOKS[book], clinic=maple)
    with clinic_scope(maple):
        assert imported() == [("Nora Whitfield", "+12025550141", None)]


def test_a_patient_on_file_with_the_surname_first_is_known_and_greeted_by_her_first_name(command, maple):
    with clinic_scope(maple):
        assert Patient.objects.create(name="Whitfield, Nora").first_name == "Nora"
        assert Patient(name="John Smith, Jr.").first_name == "John"
    assert "1 already on file" in command(CONTACT_BOOKS["surname first"], clinic=maple)


@pytest.mark.parametrize(
    ("cells", "phone", "born"),
    [
        ("(11) 3555-0114 / 95555-0114;03/04/1980", "+5511955550114", date(1980, 4, 3)),
        ("(11) 95555-0109 - (11) 3555-0109;", "+5511955550109", None),
        ("11 3555-0109 11 95555-0109;", "+5511955550109", None),
        ("(11) 95555 - 0109;01/01/1900", "+5511955550109", None),
        ("(11) 95555-0111;30/12/1899", "+5511955550111", None),
        ("(00) 00000-0000;0001-01-01 00:00:00", "", None),
        ("(11) 99999-9999;01/01/1970", "", date(1970, 1, 1)),
        ("não possui;Não consta", "", None),
    ],
)
def test_several_phones_and_placeholders_are_read_as_meant(command, cells, phone, born):
    command(f"Nome;Celular;Nascimento\nAlda Rezende;{cells}")
    assert imported() == [("Alda Rezende", phone, born)]


def test_the_owner_says_which_column_and_word_is_which_and_the_next_file_needs_no_more(desk, aurora):
    assert "No column of names" in desk.preview(ODD)
    assert "Some columns seem to hold" in desk.answer(
        {"Quem": "name", "Como foi": "status", "Quem atende": "professional"}
    )
    page = desk.answer({"Zap do cliente": "phone", "Quando": "day", "Visto em": "none"})
    assert "No professional here is called “HP”" in page
    assert "New: 1" in desk.answer({"HP": aurora.doctor.pk, "OK": "confirmed"})
    desk.press("confirm")
    assert visits() == [("Ana Lima", march(12, 15), "confirmed")]
    assert "Imported New: 1" in desk.bring(ODD.replace("15:00", "16:00"))


@pytest.mark.parametrize("cell", ["cancelado", "01/02/2026", "(11) 95555-0111"])
def test_a_left_out_column_that_may_matter_must_be_decided_on(desk, command, cell):
    content = f"Nome;Cidade;CPF;Extra\nAna Lima;Santos;11955550111;{cell}"
    assert "Import now" not in desk.preview(content)
    assert "Already on file" in desk.press("confirm")
    assert "“Extra”. Pass --column" in command(content)
    assert imported() == []
    assert "1 new" in command(content, "--column", "extra=none")


def test_the_command_takes_the_same_choices_and_remembers_them(command):
    columns = ["Quem=name", "Zap do cliente=phone", "Quando=day", "Como foi=status", "Quem atende=professional"]
    options = [part for column in [*columns, "Visto em=none"] for part in ("--column", column)]
    assert "is not one of: Dra. Helena" in command(ODD, *options, "--professional", "HP=Dr. Who")
    command(ODD, *options, "--status", "ok=confirmed", "--professional", "HP=dra. helena")
    assert visits() == [("Ana Lima", march(12, 15), "confirmed")]
    assert "1 already on file" in command(ODD)


def test_a_choice_about_a_common_heading_is_for_that_layout_alone(desk):
    desk.preview("Nome;Data\nAna Lima;01/02/2020")
    desk.answer({"Data": "none"})
    desk.press("confirm")
    desk.bring(f"{VISITS}Ana Lima;;12/03/2026;15:00;;")
    assert Appointment.objects.get().starts_at == march(12, 15)
