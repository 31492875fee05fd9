"""Taking back a wrong click, and being asked before one that cannot be taken back."""

import pytest

from agents.models import Assistant
from scheduling.models import Appointment, Professional, Service, TimeOff
from tests.clinic_day.people import colleague, service
from tests.clock import march
from tests.dashboard.staff import button_on, page_of, words
from tests.world import set_policy


def waiting(visit):
    return sorted(visit.reminders.exclude(due_at=None).values_list("kind", flat=True))


@pytest.mark.parametrize("mark", ["confirm", "arrive", "no-show"])
def test_back_to_booked_restores_the_reminders_and_drops_what_the_mark_planned(aurora, receptionist, mark):
    set_policy(rebooks_no_shows=True)
    visit = aurora.book(march(10, 17), notify=False)
    before = waiting(visit)
    receptionist.press(f"scheduling/appointment/{visit.pk}/{mark}/")
    undo = button_on(receptionist.get(page_of(visit)), "reopen")
    receptionist.press(undo)
    receptionist.press(undo)
    assert Appointment.objects.get().status == "booked"
    assert waiting(visit) == before == ["last_reminder"]


def test_a_cancelled_visit_cannot_go_back_to_booked(aurora, receptionist):
    path = f"scheduling/appointment/{aurora.book(march(12, 9)).pk}"
    receptionist.press(f"{path}/cancel/")
    assert "no longer has its time" in words(receptionist.press(f"{path}/reopen/"))


def test_absent_today_names_the_patients_first_and_makes_one_absence(aurora, receptionist):
    aurora.book(march(10, 15))
    path = f"scheduling/timeoff/today/?absent={aurora.doctor.pk}"
    assert f'href="?absent={aurora.doctor.pk}"' in receptionist.get("scheduling/timeoff/today/").text
    assert "cannot be taken back. 3:00 PM Marina Teles" in receptionist.read(path)
    assert not TimeOff.objects.exists()
    receptionist.submit(path)
    receptionist.submit(path)
    assert TimeOff.objects.count() == 1
    assert Appointment.objects.get().status == "displaced"


def test_only_an_unused_professional_or_service_is_removed(aurora, owner):
    aurora.book(march(12, 9))
    for unused in (colleague("Dr. Paulo", aurora.service), service("Retorno", aurora.doctor)):
        owner.press(button_on(owner.get(page_of(unused)), "remove"))
    for used in (aurora.doctor, aurora.service):
        assert "/remove/" not in owner.get(page_of(used)).text
        assert "Switch it off instead" in words(owner.press(page_of(used).replace("change", "remove")))
    assert list(Professional.objects.all()) == [aurora.doctor]
    assert list(Service.objects.all()) == [aurora.service]


def test_a_preset_is_removed_with_its_rules_and_its_unused_services(aurora, owner):
    aurora.book(march(12, 9))
    owner.save("agents/assistant/", instructions="Seja breve.")
    owner.press("setup/", preset="general-practice")
    assert "?remove=general-practice" in owner.get("setup/").text
    assert "Consulta In use, so it stays" in owner.read("setup/?remove=general-practice")
    owner.submit("setup/?remove=general-practice")
    assert list(Service.objects.all()) == [aurora.service]
    assert Assistant.objects.get().instructions == "Seja breve."


def test_a_preset_whose_rules_were_edited_can_still_be_removed(aurora, owner):
    aurora.book(march(12, 9))
    owner.press("setup/", preset="general-practice")
    owner.save("agents/assistant/", instructions="Receitas são com a equipe.")
    assert "?remove=general-practice" in owner.get("setup/").text
    owner.submit("setup/?remove=general-practice")
    assert list(Service.objects.all()) == [aurora.service]
    assert Assistant.objects.get().instructions == "Receitas são com a equipe."
