"""A file sent again, a newer one, and an undo."""

import random
import re
from collections import Counter
from datetime import date
from itertools import pairwise

import pytest

from channels_app.models import Contact
from scheduling.booking.appointments import move_appointment
from scheduling.booking.statuses import cancel_appointment, set_status
from scheduling.imports.saving import batches
from scheduling.models import Appointment, Import, Patient, Reminder, Source
from scheduling.patients.records import save_patient
from tests.clock import march
from tests.helpers import booked
from tests.scheduling.imports.desk import VISITS, imported, visits

PEOPLE = "Nome;Celular;Nascimento;Prontuário\n"


def row(name, day, hour, status=""):
    return f"{name};;{day}/03/2026;{hour}:00;;{status}\n"


ANA, ANA_CANCELLED = row("Ana Lima", 12, 15), row("Ana Lima", 12, 15, "cancelada")


@pytest.mark.parametrize("files", [[ANA_CANCELLED + ANA], [ANA + ANA_CANCELLED], [ANA_CANCELLED, ANA]])
def test_a_time_that_was_cancelled_and_booked_again_is_booked(command, files):
    for rows in files * 2:
        command(VISITS + rows)
    assert [status for *_rest, status in visits()] == ["booked", "cancelled"]


@pytest.mark.parametrize("details", ["11955550111;", ";02/03/1985"])
def test_different_ids_are_different_people(command, details):
    for _twice in range(2):
        command(f"{PEOPLE}José Reis;{details};1\nJosé Reis;{details};2")
    assert list(Patient.objects.filter(name="José Reis").values_list("external_id", flat=True)) == ["1", "2"]


def test_a_file_sent_again_leaves_the_desks_corrections_alone(command, aurora):
    rows = f"{VISITS}Ana Lima;11955550111;12/03/2026;15:00;;\nAna Lima;11955550111;13/03/2026;15:00;;"
    command(rows)
    first, second = Appointment.objects.order_by("starts_at")
    move_appointment(first, starts_at=march(16, 9), by=Source.STAFF)
    cancel_appointment(second, by=Source.STAFF)
    first.patient.name = "Ana de Lima"
    save_patient(first.patient, phone="11955550222")
    assert "0 new, 2 already on file, 0 updated" in command(rows, "--update")
    assert booked() == [march(16, 9)]
    assert imported() == [("Ana de Lima", "+5511955550222", None)]


def test_a_birth_date_in_one_file_and_a_phone_in_the_next_are_one_patient(desk):
    desk.bring(f"{PEOPLE}Ana Lima;;02/03/1985;")
    assert "Row 2 Ana Lima Taken by the name alone" in desk.preview(f"{PEOPLE}Ana Lima;11955550111;;")
    desk.press("confirm")
    assert imported() == [("Ana Lima", "+5511955550111", date(1985, 3, 2))]


def test_the_preview_shows_which_visits_bring_a_new_patient(desk):
    page = desk.preview(VISITS + ANA + row("Ana Lima", 13, 9) + row("Marina Teles", 13, 10))
    assert "New patients: 1" in page
    assert page.count("new patient") == page.count("Ana Lima new patient") == 1


def test_the_preview_shows_a_clash_between_distant_rows(desk, monkeypatch):
    monkeypatch.setattr(batches, "BATCH", 1)
    assert "Row 4 Cris That time is already taken" in desk.preview(
        VISITS + ANA + row("Bia", 13, 9) + row("Cris", 12, 15)
    )


def test_a_newer_file_changes_nothing_unless_the_owner_chooses_that(desk):
    desk.bring(VISITS + ANA)
    assert "choose to update" in desk.preview(VISITS + ANA_CANCELLED)
    assert "Updated: 1" in desk.answer({}, has_options="1", updates="on")
    assert booked() == [march(12, 15)]
    desk.press("confirm")
    assert booked() == []


def test_a_choice_made_just_before_importing_is_previewed_first(desk):
    desk.preview(VISITS + ANA)
    assert "Nothing is saved yet" in desk.press("confirm", has_options="1", reminds="on")
    desk.press("confirm", has_options="1", reminds="on")
    assert Reminder.objects.exists()


def test_a_daily_file_moves_cancels_and_reminds_in_any_order_of_rows(desk, whatsapp, clock):
    desk.bring(f"{VISITS}Ana Lima;11955550111;12/03/2026;15:00;;\n" + row("Bia Reis", 13, 9) + row("Edu Paz", 12, 11))
    newer = VISITS + row("Cris Luz", 12, 15) + row("Ana Lima", 13, 9) + row("Bia Reis", 13, 9, "cancelada")
    preview = desk.preview(newer, updates="on", reminds="on")
    done = desk.press("confirm")
    for page in (preview, done):
        assert "New: 1 Already on file: 0 Updated: 2 With problems: 0" in page
        assert page.count("was in an earlier file") == page.count("Edu Paz The visit of") == 1
    assert [(name, start) for name, start, status in visits() if status == "booked"] == [
        ("Edu Paz", march(12, 11)),
        ("Cris Luz", march(12, 15)),
        ("Ana Lima", march(13, 9)),
    ]
    assert whatsapp.sent == []
    clock.jump_to(march(12, 9, 1))
    assert "sexta-feira, 13 de março, às 9h" in whatsapp.sent[0]


def test_a_visit_is_followed_by_its_id_and_a_patients_confirmation_stands(command):
    header = "Appointment ID;Paciente;Data;Hora;Situação\n"
    command(f"{header}7;Ana Lima;12/03/2026;15:00;agendada")
    set_status(Appointment.objects.get(), Appointment.Status.CONFIRMED, by=Source.ASSISTANT)
    command(f"{header}7;Ana Lima;12/03/2026;15:00;agendada", "--update")
    assert visits() == [("Ana Lima", march(12, 15), "confirmed")]
    command(f"{header}7;Ana Lima;20/03/2026;09:00;agendada", "--update")
    assert visits() == [("Ana Lima", march(20, 9), "booked")]
    assert "already belongs" in command(f"{header}7;Bia Reis;20/03/2026;10:00;agendada")


def test_an_undo_removes_what_nobody_has_touched(desk, aurora, clock):
    rows = "Paciente;Celular;Nascimento;Data;Hora\nAna Lima;11955550111;;12/03/2026;15:00\n"
    desk.bring(rows + "Bia Reis;11955550112;;12/03/2026;16:00\nMarina Teles;11955550101;02/03/1985;;", reminds="on")
    clock.shift(minutes=5)
    move_appointment(Appointment.objects.get(patient__name="Bia Reis"), starts_at=march(13, 9), by=Source.STAFF)
    assert "removed or put back: 3. Kept, because they have been changed or used since: 2" in desk.press("undo")
    assert visits() == [("Bia Reis", march(13, 9), "booked")]
    assert imported() == [("Bia Reis", "+5511955550112", None)]
    assert Patient.objects.get(name="Marina Teles").birth_date is None
    assert not Contact.objects.filter(phone="+5511955550111").exists()
    assert not Reminder.objects.filter(visit_starts_at=march(12, 15)).exists()
    assert "already moved on" in desk.staff.press(f"{desk.path}undo/").text
    assert "New: 1" in desk.bring(rows)


def test_an_undo_keeps_a_visit_that_its_patient_was_reminded_of(desk, whatsapp, clock):
    desk.bring(f"{VISITS}Ana Lima;11955550111;12/03/2026;15:00;;", reminds="on")
    clock.jump_to(march(11, 15, 1))
    desk.press("undo")
    assert booked() == [march(12, 15)]


def test_an_undo_puts_updated_visits_back_also_after_the_command(desk, command):
    command(VISITS + ANA + row("Bia Reis", 13, 9))
    newer = VISITS + row("Ana Lima", 12, 16) + row("Bia Reis", 13, 9, "cancelada")
    command(newer, "--update")
    desk.path = f"scheduling/import/{Import.objects.latest('pk').pk}/"
    desk.press("undo")
    assert booked() == [march(12, 15), march(13, 9)]
    assert "2 updated" in command(newer, "--update")


def generated_rows(chance):
    """Rows, each with the patient and the visit that it is. Namesakes share phones and birth dates."""
    rows = []
    for number in range(8):
        name, phone = chance.choice(["Ana Lima", "José Reis", "Bia Luz"]), f"1195555011{chance.randrange(3)}"
        born = chance.choice(["02/03/1985", "05/06/2010"])
        for _row in range(chance.randint(1, 4)):
            details = f"{name};{chance.choice([phone, ''])};{chance.choice([born, ''])};{number + 1}"
            day, hour = chance.choice([5, 6, 12, 13]), chance.choice([9, 10, 15])
            status = chance.choice(["cancelled", "booked" if day > 10 else "completed"])
            visit = (str(number + 1), march(day, hour), status) if chance.random() < 0.8 else None
            rows.append(
                (f"{details};{day}/03/2026;{hour}:00;{status}" if visit else f"{details};;;", number + 1, visit)
            )
    return rows


@pytest.mark.parametrize("seed", range(6))
def test_in_any_split_order_and_repeats_every_row_is_one_record_or_one_problem(command, monkeypatch, seed):
    chance = random.Random(seed)
    monkeypatch.setattr(batches, "BATCH", chance.choice([1, 45, 500]))
    rows = generated_rows(chance)
    rows += chance.choices(rows, k=10)
    chance.shuffle(rows)
    cuts = [0, *sorted(chance.sample(range(1, len(rows)), chance.randrange(4))), len(rows)]
    taken = []
    for part in (rows[start:end] for start, end in pairwise(cuts)):
        content = "\n".join(["Nome;Celular;Nascimento;Prontuário;Data;Hora;Status", *(text for text, *_rest in part)])
        preview, printed = command(content, "--dry-run"), command(content)
        assert preview.replace(" Nothing was saved.", "") == printed
        problems = [int(line) for line in re.findall(r"^row (\d+): (?!Taken by)", printed, re.MULTILINE)]
        assert len(problems) + len(re.findall(r"^(?:new|known)\t", printed, re.MULTILINE)) == len(part)
        taken += [each for line, each in enumerate(part, 2) if line not in problems]

    on_file = Appointment.objects.values_list("patient__external_id", "starts_at", "status")
    assert Counter(on_file) == Counter({visit for _text, _patient, visit in taken if visit})
    patients = Patient.objects.exclude(name="Marina Teles").values_list("external_id", flat=True)
    assert sorted(map(int, patients)) == sorted({patient for _text, patient, _visit in taken})
    assert len(taken) > len(rows) / 2


def test_a_mobile_on_file_under_its_other_spelling_is_the_same_contact_and_patient(command):
    contact = Contact.objects.create(phone="+5491155550143")
    for _twice in range(2):
        command(f"{PEOPLE}Sol Vera;+54 11 5555-0143;;")
    assert Patient.objects.get(name="Sol Vera").contact == contact
