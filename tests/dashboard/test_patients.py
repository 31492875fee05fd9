import re
from datetime import date

import pytest

from scheduling.models import Appointment, Patient, WaitlistEntry
from scheduling.patients.records import save_patient
from scheduling.waitlist.entries import join_waitlist
from tests.clock import march
from tests.dashboard.staff import words
from tests.world import STRANGER

BORN = date(1990, 5, 4)


def page_of(patient, page="change"):
    return f"scheduling/patient/{patient.pk}/{page}/"


def merge(staff, duplicate, into):
    return staff.press(f"{page_of(into, 'merge')}?other={duplicate.pk}")


@pytest.fixture
def twin(aurora):
    return save_patient(Patient(name="Marina Téles", birth_date=BORN, external_id="crm-7"), phone="+5511955550333")


def test_the_timeline_has_visits_messages_and_consent_newest_first(receptionist, aurora, whatsapp, clock):
    whatsapp.say("primeira mensagem")
    aurora.book(march(10, 11), notify=False)
    aurora.book(march(20, 9), notify=False)
    clock.jump_to(march(10, 13))
    whatsapp.say("PARAR")
    whatsapp.say("de outro telefone", by=STRANGER)
    text = receptionist.read(page_of(aurora.marina))
    assert re.search("Mar 20, 2026 9:00 AM .* Opted out .* 11:00 AM event Consulta .* primeira mensagem", text)
    assert "de outro telefone" not in text
    assert "primeira mensagem" not in receptionist.read(page_of(aurora.marina), show="consent")


def test_a_long_timeline_is_paged_with_nothing_lost_or_repeated(receptionist, aurora, whatsapp):
    for number in range(45):
        whatsapp.write(f"linha {number}.")
    pages = [receptionist.read(page_of(aurora.marina), older=older) for older in (0, 1)]
    assert re.findall(r"linha (\d+)\.", "".join(pages)) == [str(number) for number in reversed(range(45))]


def test_the_patient_list_ignores_accents(receptionist, twin):
    assert receptionist.get("scheduling/patient/", q="téles").context["cl"].result_count == 2


def test_a_likely_duplicate_is_pointed_out_and_a_relative_is_not(receptionist, aurora):
    save_patient(Patient(name="Pedro Teles"), phone=aurora.marina.phone)
    assert "looks like the same person" not in receptionist.read(page_of(aurora.marina))
    short = save_patient(Patient(name="Marina"), phone=aurora.marina.phone)
    assert "looks like the same person" in receptionist.read(page_of(aurora.marina))
    assert list(receptionist.get(page_of(aurora.marina, "merge")).context["candidates"]) == [short]


def test_merging_keeps_every_visit_and_reminds_the_phone_that_stays(receptionist, aurora, whatsapp, clock, twin):
    aurora.book(march(12, 9), twin, notify=False)
    for patient in (twin, aurora.marina):
        join_waitlist(WaitlistEntry(patient=patient, service=aurora.service))
    assert "The phones differ" in receptionist.read(page_of(aurora.marina, "merge"), other=twin.pk)

    assert "The two records are now one." in words(merge(receptionist, twin, aurora.marina))

    kept = Patient.objects.get()
    assert (kept, kept.phone, kept.birth_date, kept.external_id) == (aurora.marina, "+5511955550101", BORN, "crm-7")
    assert Appointment.objects.get().patient == kept
    assert WaitlistEntry.objects.filter(status="waiting").count() == 1
    clock.jump_to(march(11, 12))
    clock.run()
    assert {sent.to for sent in whatsapp.gateway.sent} == {"5511955550101@s.whatsapp.net"}


def test_two_birth_dates_or_one_record_twice_are_not_merged(receptionist, aurora, rival, twin):
    aurora.marina.update(birth_date=date(1960, 1, 1))
    assert "may be two people" in words(merge(receptionist, twin, aurora.marina))
    assert "Choose another record" in words(merge(receptionist, twin, twin))
    assert merge(receptionist, rival.marina, twin).status_code == 404
    assert Patient.objects.count() == 2


def test_a_yes_to_a_read_back_for_a_merged_record_books_no_nameless_patient(receptionist, aurora, whatsapp):
    whatsapp.say("oi")
    whatsapp.choose("Marcar")
    whatsapp.say("1")
    assert "Posso marcar" in whatsapp.sent[-1]
    kept = save_patient(Patient(name="Marina Teles Lima"))
    merge(receptionist, aurora.marina, kept)
    whatsapp.say("sim")
    assert list(Patient.objects.all()) == [kept]
