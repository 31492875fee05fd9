"""A page that stayed open while a colleague worked, and a form that is sent twice."""

import pytest

from scheduling.models import Appointment, Patient, Professional, Service, TimeOff
from tenants.models import ApiKey, Clinic, FaqEntry, Webhook
from tests.clinic_day.people import colleague
from tests.clock import march
from tests.dashboard.staff import Forms, button_on, errors, page_of, secret_in, words
from tests.helpers import race


def test_a_note_saved_on_an_old_page_does_not_move_the_visit_back(aurora, owner, receptionist):
    visit = aurora.book(march(12, 9))
    old = receptionist.form(page_of(visit))
    owner.save(page_of(visit), starts_at="2026-03-12T15:00")
    notices = visit.reminders.count()
    receptionist.post(page_of(visit), {**old, "notes": "Traz exames"})
    visit.refresh_from_db()
    assert visit.starts_at == march(12, 15)
    assert visit.notes == "Traz exames"
    assert visit.reminders.count() == notices


def test_an_old_page_does_not_restore_a_patients_phone(aurora, owner, receptionist):
    old = receptionist.form(page_of(aurora.marina))
    owner.save(page_of(aurora.marina), phone="11 95555-0199", seen_before="on")
    receptionist.post(page_of(aurora.marina), {**old, "birth_date": "1990-05-04"})
    marina = Patient.objects.get()
    assert marina.phone == "+5511955550199"
    assert marina.seen_before
    assert str(marina.birth_date) == "1990-05-04"


def test_an_old_page_keeps_a_colleagues_hours_and_services(aurora, owner):
    path = page_of(aurora.doctor)
    old = owner.form(path)
    owner.save(path, services=[], **{"hours-5-start": "08:00", "hours-5-end": "11:00"})
    owner.post(path, {**old, "name": "Dra. Lena"})
    doctor = Professional.objects.get()
    assert doctor.name == "Dra. Lena"
    assert doctor.hours.filter(weekday=5).exists()
    assert not doctor.services.exists()


def test_two_changes_to_one_field_are_shown_and_the_second_save_decides(aurora, owner):
    path = page_of(aurora.service)
    old = owner.form(path)
    owner.save(path, name="Consulta longa", duration_minutes=50)
    conflict = owner.post(path, {**old, "name": "Avaliação"})
    assert "changed this to “Consulta longa”" in errors(conflict)["name"]
    assert Service.objects.get().name == "Consulta longa"
    owner.post(path, Forms(conflict.text).by_id["service_form"])
    assert Service.objects.values_list("name", "duration_minutes").get() == ("Avaliação", 50)


def test_a_new_time_is_not_merged_with_a_professional_that_its_user_never_saw(aurora, owner):
    visit, paulo = aurora.book(march(12, 9)), colleague("Dr. Paulo", aurora.service)
    old = owner.form(page_of(visit))
    owner.save(page_of(visit), professional=paulo.pk)
    conflict = owner.post(page_of(visit), {**old, "starts_at": "2026-03-12T15:00"})
    assert "Dr. Paulo" in errors(conflict)["professional"]
    assert Appointment.objects.get().starts_at == march(12, 9)


def test_an_old_page_does_not_cancel_a_visit_that_has_moved(aurora, owner, receptionist):
    visit = aurora.book(march(12, 9))
    cancel = button_on(receptionist.get(page_of(visit)), "cancel")
    owner.save(page_of(visit), starts_at="2026-03-13T15:00")
    assert "nothing was done" in words(receptionist.press(cancel))
    assert Appointment.objects.get().status == "booked"


@pytest.mark.parametrize(("first", "second"), [("complete", "no-show"), ("arrive", "no-show"), ("no-show", "complete")])
def test_an_old_list_does_not_replace_a_colleagues_mark(aurora, owner, receptionist, first, second):
    visit = aurora.book(march(10, 11))
    owner.press(f"scheduling/appointment/{visit.pk}/{first}/")
    marked = Appointment.objects.get().status
    assert "already marked" in words(receptionist.press(f"scheduling/appointment/{visit.pk}/{second}/"))
    assert Appointment.objects.get().status == marked
    receptionist.press(button_on(receptionist.get(page_of(visit)), second))
    assert Appointment.objects.get().status != marked


@pytest.mark.parametrize(("mark", "minute"), [("no-show", 10), ("arrive", 10), ("confirm", -10)])
def test_an_old_today_does_not_mark_a_visit_that_moved_to_later_that_day(aurora, owner, clock, mark, minute):
    visit = aurora.book(march(10, 14, 30))
    clock.jump_to(march(10, 14, 30 + minute))
    old = button_on(owner.get(), mark)
    owner.save(page_of(visit), starts_at="2026-03-10T17:00")
    assert "nothing was done" in words(owner.press(old))
    assert Appointment.objects.get().status == "booked"
    owner.press(button_on(owner.get(), "arrive"))
    assert Appointment.objects.get().status == "arrived"
    assert "/arrive/" not in owner.get(page_of(visit)).text


def test_a_note_is_kept_though_the_visit_ended_meanwhile(aurora, owner, receptionist):
    visit = aurora.book(march(10, 11))
    old = receptionist.form(page_of(visit))
    owner.press(f"scheduling/appointment/{visit.pk}/complete/")
    receptionist.post(page_of(visit), {**old, "notes": "Pagou"})
    assert Appointment.objects.values_list("status", "notes").get() == ("completed", "Pagou")


def test_a_form_sent_twice_adds_one_row(aurora, operator):
    away = {"professional": aurora.doctor.pk, "starts_at": "2026-03-20T09:00", "ends_at": "2026-03-20T12:00"}
    typed = {
        Appointment: {"patient": aurora.marina.pk, "starts_at": "2026-03-12T13:00", "overbooking_reason": "Febre"},
        Patient: {"name": "Otávio Brandão"},
        TimeOff: away,
        Professional: {"name": "Dr. Paulo"},
        Service: {"name": "Retorno"},
        FaqEntry: {"question": "Tem vaga?", "answer": "Sim."},
        ApiKey: {"name": "CRM"},
        Clinic: {"name": "Clínica Nova"},
    }
    for model, values in typed.items():
        path, before = f"{model._meta.app_label}/{model._meta.model_name}/add/", model.objects.count()
        fields = {**operator.form(path), **values}
        operator.post(path, fields)
        assert "done only once" in words(operator.post(path, fields)), path
        assert model.objects.count() == before + 1, path


def test_two_clicks_at_the_same_instant_add_one_row(owner):
    fields = {**owner.form("scheduling/patient/add/"), "name": "Otávio Brandão"}
    race(*[lambda: owner.browser.post("/admin/scheduling/patient/add/", fields)] * 2)
    assert Patient.objects.filter(name="Otávio Brandão").count() == 1


def test_a_refused_form_may_be_sent_again_and_an_edited_one_is_new(aurora, owner):
    path, blocker = "scheduling/appointment/add/", aurora.book(march(12, 9))
    fields = {**owner.form(path), "patient": aurora.marina.pk, "starts_at": "2026-03-12T09:00"}
    assert "already taken" in words(owner.post(path, fields))
    owner.press(f"scheduling/appointment/{blocker.pk}/cancel/")
    owner.post(path, fields)
    owner.post(path, {**fields, "starts_at": "2026-03-12T10:00"})
    assert Appointment.objects.filter(status="booked").count() == 2


def test_a_reload_does_not_replace_the_secret_that_was_just_copied(owner, crm):
    webhook = Webhook.objects.get()
    path = button_on(owner.get(page_of(webhook)), "new-secret")
    fields = Forms(owner.get(path).text).by_id[None]
    secret = secret_in(owner.post(path, fields))
    owner.post(path, fields)
    assert Webhook.objects.get().secret == secret


def test_the_buttons_beside_a_refused_form_still_work(aurora, receptionist):
    refused = receptionist.submit(page_of(aurora.book(march(12, 9))), starts_at="2026-03-12T13:00")
    receptionist.press(button_on(refused, "confirm"))
    assert Appointment.objects.get().status == "confirmed"
