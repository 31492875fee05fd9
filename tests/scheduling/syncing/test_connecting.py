from decimal import Decimal

from django.db import connection

from scheduling.models import Appointment, Connector, HealthPlan, Location, Professional, Rate, Service
from tenants.models import Clinic
from tests.clinic_day.people import free, post_appointment
from tests.clock import march
from tests.dashboard.staff import Staff, errors, hire, words
from tests.fakes.feegow import CONSULTA, HELENA, RUI, TOKEN, ULTRASSOM, UNIMED, token_of
from tests.helpers import attention, booked, error_of, item_about
from tests.scheduling.syncing.conftest import PAGE


def catalog():
    return {
        "units": list(Location.objects.values_list("name", "address")),
        "services": list(Service.objects.filter(active=True).values_list("name", "price", "duration_minutes")),
        "offers": {each.name: [*map(str, each.services.all())] for each in Professional.objects.filter(active=True)},
        "plans": list(HealthPlan.objects.values_list("name", flat=True)),
        "rates": [
            (*map(str, (rate.professional, rate.plan)), rate.price) for rate in Rate.objects.filter(accepted=True)
        ],
    }


def test_the_catalog_comes_over_and_later_only_what_changed_there(aurora, feegow, owner, clock):
    assert catalog() == {
        "units": [("Matriz", "Rua das Flores, 10, Centro"), ("Filial Sul", "Rua das Flores, 16, sala 6, Centro")],
        "services": [("Consulta", 250, 30), ("Ultrassom", Decimal("180.50"), 20)],
        "offers": {"Dra. Helena": ["Consulta"], "Dr. Rui Prado": ["Consulta", "Ultrassom"]},
        "plans": ["Unimed"],
        "rates": [("Dra. Helena", "Unimed", None)],
    }
    at_the_branch = owner.read("scheduling/professional/", location=Location.objects.latest("pk").pk)
    assert ("Rui Prado" in at_the_branch, "Helena" in at_the_branch) == (True, False)
    page = owner.get(PAGE)
    assert "Last read on" in words(page)
    with connection.cursor() as cursor:
        cursor.execute("SELECT token FROM scheduling_connector")
        assert TOKEN not in page.text + cursor.fetchone()[0]
    assert Staff(hire(aurora, "paula").user).get(PAGE).status_code == 403

    Service.objects.filter(name="Consulta").update(name="Consulta de rotina", duration_minutes=40)
    feegow.procedures[CONSULTA]["valor"], feegow.own_prices[RUI, CONSULTA] = 27000, 30000
    feegow.doctors[HELENA]["plans"], feegow.doctors[RUI]["plans"] = [], [UNIMED]
    del feegow.procedures[ULTRASSOM]
    owner.press(f"{PAGE}{Connector.objects.get().pk}/read/")
    clock.run()
    now = catalog()
    assert (now["services"], len(now["units"]), now["plans"]) == ([("Consulta de rotina", 270, 40)], 2, ["Unimed"])
    assert now["offers"] == {name: ["Consulta de rotina"] for name in ("Dra. Helena", "Dr. Rui Prado")}
    assert now["rates"] == [("Dr. Rui Prado", "Unimed", None), ("Dr. Rui Prado", "None", 300)]
    assert "It answered" in words(owner.press(f"{PAGE}{Connector.objects.get().pk}/test/"))


def test_a_token_that_cannot_work_is_refused_and_not_kept(unconnected, owner):
    for token, cause in [("", "Paste"), ("Bearer é", "not a token"), (token_of(1001, "b2xk"), "does not accept")]:
        assert cause in errors(owner.submit(PAGE, enabled="on", system="feegow", new_token=token))["new_token"]
    assert "system" in errors(owner.submit(PAGE, new_token=TOKEN))
    assert (Connector.objects.count(), len(unconnected.requests)) == (0, 1)


def test_a_professional_past_the_limit_comes_over_switched_off(aurora, unconnected, owner, clock):
    Clinic.objects.filter(pk=aurora.clinic.pk).update(max_professionals=1)
    owner.save(PAGE, enabled="on", system="feegow", new_token=TOKEN)
    clock.run()
    assert "limite" in item_about(Professional.objects.get(active=False)).detail


def test_a_revoked_token_reaches_staff_at_once_and_a_new_one_ends_that(aurora, feegow, owner, poll):
    feegow.tokens = {renewed := token_of(1001, "bmV3")}
    assert error_of(post_appointment(aurora, march(12, 9))) == (502, "agenda_unavailable")
    poll()
    assert attention() == ["agenda_failing"]
    assert "token" in owner.read(PAGE).partition("Failing since")[2]
    feegow.add_visit(feegow.add_patient("Otávio Luz"), march(12, 9))
    owner.save(PAGE, new_token=renewed)
    poll(0)
    assert (attention(), booked()) == ([], [march(12, 9)])


def test_switched_off_it_is_left_alone_and_its_visits_keep_their_times(aurora, feegow, owner, poll):
    for hour in (9, 10):
        feegow.add_visit(feegow.add_patient(f"Paciente {hour}"), march(12, hour))
    poll()
    owner.save(PAGE, enabled="")
    feegow.requests.clear()
    aurora.api.post(f"appointments/{Appointment.objects.latest('starts_at').pk}/cancel")
    poll()
    assert (free(aurora, 12)[:2], feegow.requests) == (["09:30", "10:00"], [])

    owner.save(PAGE, enabled="on")
    poll()
    assert (booked(), attention()) == ([march(12, 9)], ["check_agenda"])


def test_a_reading_that_was_under_way_when_it_was_switched_off_writes_nothing(aurora, feegow, owner, poll, in_thread):
    feegow.add_visit(feegow.add_patient("Otávio Luz"), march(12, 9))
    feegow.after["appoints/search"] = in_thread(lambda: owner.save(PAGE, enabled=""))
    poll()
    assert (booked(), Connector.objects.get().due_at) == ([], None)


def test_another_accounts_ids_are_never_taken_for_ours(aurora, feegow, owner, poll):
    visit = post_appointment(aurora, march(12, 9)).json()
    feegow.tokens = {other := token_of(2002)}
    assert "another system or account" in errors(owner.submit(PAGE, new_token=other))["__all__"]
    owner.press(f"{PAGE}{Connector.objects.get().pk}/forget/")
    assert Connector.objects.values_list("token", "enabled").get() == ("", False)
    feegow.patients = {code: {**row, "nome": "Outra Pessoa", "celular": None} for code, row in feegow.patients.items()}
    owner.save(PAGE, enabled="on", new_token=other)
    poll()
    assert dict(Appointment.objects.values_list("patient__name", "remote_id")) == {
        "Marina Teles": "",
        "Outra Pessoa": visit["remote_id"],
    }


def test_visits_from_before_are_not_booked_over_and_one_in_both_becomes_one(aurora, unconnected, owner, clock):
    both, _only_here = aurora.book(march(12, 9)), aurora.book(march(12, 10))
    code = unconnected.add_visit(unconnected.add_patient("MARINA TELES", "(11) 95555-0101"), march(12, 9))
    owner.save(PAGE, enabled="on", system="feegow", new_token=TOKEN)
    clock.run()
    assert (booked(), Appointment.objects.get(pk=both.pk).remote_id) == ([march(12, 9), march(12, 10)], str(code))
    assert free(aurora, 12, professional=aurora.doctor.pk)[:2] == ["09:30", "10:30"]
    assert "may book over them 1" in owner.read(PAGE)
