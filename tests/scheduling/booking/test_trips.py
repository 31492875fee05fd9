"""Trips, and changing a visit's service or plan, in the API and the admin."""

import random
import re
from datetime import date, datetime, timedelta
from functools import partial
from html import unescape
from itertools import pairwise

import pytest

from scheduling.catalog.coverage import cover
from scheduling.models import Appointment, HealthPlan, Location, Resource
from tenants.models import Role
from tests.clinic_day.imaging import imaging_clinic, standing
from tests.clinic_day.people import OTAVIO, patient, post_appointment
from tests.clock import march
from tests.dashboard.staff import Staff, hire, page_of, words
from tests.helpers import attention, message_of, race


@pytest.fixture
def exams(aurora):
    return imaging_clinic(aurora)


def trips_on(aurora, day, *services, **query):
    dates = {"from": f"2026-03-{day}", "to": f"2026-03-{day}"}
    ids = ",".join(str(each.pk) for each in services)
    answer = aurora.api.get("trips/availability", **({"services": ids} if ids else {}), **dates, **query)
    assert answer.status_code == 200, answer.json()
    return answer.json()["results"]


def book(aurora, found, **body):
    return aurora.api.post("trips", {"patient": aurora.marina.pk, "procedures": found["procedures"], **body})


def test_a_trip_is_booked_moved_and_cancelled_with_one_message_each(aurora, exams, whatsapp, clock):
    trip = book(aurora, trips_on(aurora, 19, exams.abdomen, exams.mammography)[0]).json()
    clock.run()
    later = trips_on(aurora, 20, moving=trip["id"])[1]
    assert aurora.api.put(f"trips/{trip['id']}", {"procedures": later["procedures"]}).status_code == 200
    clock.run()
    assert standing()[0][1] == datetime.fromisoformat(later["starts_at"])
    for _twice in range(2):
        assert aurora.api.post(f"trips/{trip['id']}/cancel", {"notify": True}).status_code == 200
        clock.run()
    assert standing() == []
    assert len(whatsapp.sent) == 3
    assert "continua" not in whatsapp.sent[-1]


def test_cancelling_one_procedure_says_that_the_rest_stays(aurora, exams, whatsapp, clock):
    trip = book(aurora, trips_on(aurora, 19, exams.abdomen, exams.mammography)[0], notify=False).json()
    aurora.api.post(f"appointments/{trip['appointments'][0]['id']}/cancel", {"notify": True})
    clock.run()
    assert "continua marcado, a partir das 9h30" in whatsapp.sent[-1]


def test_a_taken_time_books_none_and_an_overlap_is_named(aurora, exams):
    found = trips_on(aurora, 13, exams.abdomen, exams.mammography)[0]
    aurora.book(march(13, 9, 30), patient("Otávio Lins", OTAVIO), professional=exams.caio, service=exams.mammography)
    assert book(aurora, found).status_code == 409
    found["procedures"][1].update(starts_at=march(13, 9, 15), ends_at=march(13, 9, 30))
    assert "would start before" in message_of(book(aurora, found))
    assert not aurora.marina.appointments.exists()


def test_one_professional_is_preferred_where_it_costs_no_wait(aurora, exams):
    exams.abdomen.professionals.add(exams.caio)
    for found in trips_on(aurora, 13, exams.abdomen, exams.mammography):
        assert {each["professional"] for each in found["procedures"]} == {exams.caio.pk}


@pytest.mark.parametrize("seed", range(3))
def test_every_trip_offered_in_a_busy_day_can_be_booked(aurora, exams, seed):
    chance, other = random.Random(seed), patient("Otávio Lins", OTAVIO)
    room = Resource.objects.create(name="Sala", cleaning_minutes=5)
    for each in (exams.abdomen, exams.kidneys):
        each.resources.add(room)
    for _try in range(12):
        each = chance.choice([exams.kidneys, exams.mammography])
        start = march(13, 9) + timedelta(minutes=5 * chance.randrange(108))
        post_appointment(aurora, start, patient=other.pk, service=each.pk, professional=each.professionals.get().pk)
    offered = trips_on(aurora, 13, exams.abdomen, exams.kidneys, exams.mammography)
    assert offered
    for found in offered:
        answer = book(aurora, found)
        assert answer.status_code == 201, answer.json()
        assert all(one["ends_at"] <= other["starts_at"] for one, other in pairwise(answer.json()["appointments"]))
        aurora.api.post(f"trips/{answer.json()['id']}/cancel")


def test_the_order_with_the_shortest_wait_is_chosen(aurora, exams):
    exams.caio.hours.filter(start__hour=9).update(end="09:15")
    first = trips_on(aurora, 13, exams.abdomen, exams.mammography)[0]
    assert [each["service"] for each in first["procedures"]] == [exams.mammography.pk, exams.abdomen.pk]
    assert first["wait_minutes"] == 0
    assert first["ends_at"][11:16] == "09:45"


def choose_first(staff, path):
    page = staff.browser.get(f"/admin/{path}").text
    hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page.partition('id="trip_form"')[2]))
    return {**hidden, "trip": unescape(re.search(r'name="trip" value="([^"]+)"', page)[1])}


def test_the_desk_books_in_one_form_and_a_second_click_or_a_stale_move_does_nothing(aurora, exams):
    desk = Staff(hire(aurora, "rita").user)
    wanted = f"patient={aurora.marina.pk}&services={exams.abdomen.pk}&services={exams.mammography.pk}"
    path = f"scheduling/appointment/trip/?{wanted}&day=2026-03-13"
    chosen = choose_first(desk, path)
    assert "On the same trip" in words(desk.post(path, chosen))
    desk.post(path, chosen)
    assert standing() == [(exams.abdomen, march(13, 9)), (exams.mammography, march(13, 9, 30))]
    first, second = Appointment.objects.order_by("starts_at")
    path = f"scheduling/appointment/{first.pk}/move-trip/?day=2026-03-16"
    stale = choose_first(desk, path)
    aurora.api.patch(f"appointments/{second.pk}", {"starts_at": march(13, 11)})
    desk.post(path, stale)
    assert standing()[0] == (exams.abdomen, march(13, 9))
    desk.post(path, choose_first(desk, path))
    assert standing() == [(exams.abdomen, march(16, 9)), (exams.mammography, march(16, 9, 30))]
    desk.press(f"scheduling/appointment/{second.pk}/cancel-trip/")
    assert standing() == []


def test_a_professional_cannot_reach_a_colleagues_part_of_a_trip(aurora, exams):
    hers = book(aurora, trips_on(aurora, 13, exams.abdomen, exams.mammography)[0]).json()["appointments"][0]["id"]
    member = hire(aurora, "helena", Role.PROFESSIONAL)
    member.update(professional=aurora.doctor.pk)
    helena = Staff(member.user)
    assert "On the same trip" not in helena.read(f"scheduling/appointment/{hers}/change/")
    assert helena.get(f"scheduling/appointment/{hers}/move-trip/").status_code == 403
    helena.press(f"scheduling/appointment/{hers}/cancel-trip/")
    assert len(standing()) == 2


def test_the_desk_changes_the_service_and_the_patient_gets_its_preparation(aurora, exams, whatsapp, clock):
    visit = aurora.book(march(20, 9), service=exams.kidneys, notify=False)
    aurora.api.post(f"appointments/{visit.pk}/confirm")
    assert "The price went from" in words(
        Staff(aurora.owner).save(page_of(visit), service=exams.abdomen.pk, notify="on")
    )
    clock.run()
    visit.refresh_from_db()
    assert (visit.ends_at, visit.price, visit.status) == (march(20, 9, 30), 200, "confirmed")
    assert "Jejum de 8h." in whatsapp.sent[-1]
    assert post_appointment(aurora, march(20, 9, 20)).status_code == 409


@pytest.mark.parametrize(("day", "is_warned"), [(11, True), (13, False)])
def test_the_desk_is_warned_if_no_time_is_left_for_the_new_preparation(aurora, exams, day, is_warned):
    exams.abdomen.update(preparation_hours=48)
    visit = aurora.book(march(day, 9), service=exams.kidneys)
    page = words(Staff(aurora.owner).save(page_of(visit), service=exams.abdomen.pk))
    assert ("takes 48 hours, and the visit is sooner" in page) is is_warned


def test_a_service_that_does_not_fit_changes_nothing_unless_the_visit_moves_too(aurora, exams):
    visit = aurora.book(march(13, 9), service=exams.kidneys)
    aurora.book(march(13, 9, 20), patient("Otávio Lins", OTAVIO))
    assert aurora.api.patch(f"appointments/{visit.pk}", {"service": exams.abdomen.pk}).status_code == 409
    assert standing()[0] == (exams.kidneys, march(13, 9))
    other = {"service": exams.mammography.pk, "professional": exams.caio.pk}
    assert aurora.api.patch(f"appointments/{visit.pk}", other).json()["price"] == "120.00"


def test_the_plan_changes_with_the_patient_at_the_desk_and_an_owed_deposit_goes(aurora, exams, clock):
    unimed, amil = (HealthPlan.objects.create(name=name) for name in ("Unimed", "Amil"))
    cover(exams.abdomen, unimed)
    exams.abdomen.update(deposit=50)
    owing, here = aurora.book(march(13, 9), service=exams.abdomen), aurora.book(march(10, 11), service=exams.kidneys)
    assert "does not take Amil" in message_of(aurora.api.patch(f"appointments/{owing.pk}", {"health_plan": amil.pk}))
    changed = aurora.api.patch(f"appointments/{owing.pk}", {"health_plan": unimed.pk}).json()
    assert (changed["status"], changed["price"], changed["deposit"]) == ("booked", None, None)
    clock.jump_to(march(10, 11, 10))
    aurora.api.post(f"appointments/{here.pk}/arrive")
    changed = aurora.api.patch(
        f"appointments/{here.pk}", {"service": exams.abdomen.pk, "health_plan": unimed.pk}
    ).json()
    assert (changed["status"], changed["health_plan"]) == ("arrived", unimed.pk)


def displace_the_doctor(aurora, day):
    span = {"starts_at": march(day, 8), "ends_at": march(day, 18)}
    aurora.api.post("time-off", {"professional": aurora.doctor.pk, **span, "displace": True})


def test_a_procedure_that_is_moved_apart_is_told_with_its_own_time(aurora, exams, whatsapp, clock):
    trip = book(aurora, trips_on(aurora, 13, exams.abdomen, exams.mammography)[0], notify=False).json()
    aurora.api.patch(f"appointments/{trip['appointments'][1]['id']}", {"starts_at": march(13, 16)})
    clock.run()
    assert "às 16h" in whatsapp.sent[-1]
    assert "em sequência" not in whatsapp.sent[-1]


def test_a_displaced_trip_gets_one_message_and_moves_whole_after_its_time_has_passed(aurora, exams, whatsapp, clock):
    book(aurora, trips_on(aurora, 13, exams.abdomen, exams.kidneys)[0], notify=False)
    clock.jump_to(march(13, 8, 30))
    told = len(whatsapp.sent)
    displace_the_doctor(aurora, 13)
    clock.run()
    assert len(whatsapp.sent) == told + 1
    clock.jump_to(march(13, 10, 30))
    for text in ("1", "1", "sim"):
        whatsapp.say(text)
    assert standing() == [(exams.abdomen, march(16, 9)), (exams.kidneys, march(16, 9, 30))]


def test_a_displaced_procedure_says_that_the_rest_stays(aurora, exams, whatsapp, clock):
    book(aurora, trips_on(aurora, 13, exams.abdomen, exams.mammography)[0], notify=False)
    displace_the_doctor(aurora, 13)
    clock.run()
    assert "continua marcado, a partir das 9h30" in whatsapp.sent[-1]


def test_cancelling_a_trip_leaves_what_the_patient_came_for_on_an_earlier_day(aurora, exams, clock):
    trip = book(aurora, trips_on(aurora, 10, exams.abdomen, exams.mammography)[0], notify=False).json()
    aurora.api.post(f"appointments/{trip['appointments'][0]['id']}/arrive")
    aurora.api.patch(f"appointments/{trip['appointments'][1]['id']}", {"starts_at": march(20, 9), "notify": False})
    clock.jump_to(march(11, 9))
    visits = aurora.api.post(f"trips/{trip['id']}/cancel").json()["appointments"]
    assert [each["status"] for each in visits] == ["arrived", "cancelled"]


def test_a_trip_is_neither_booked_nor_moved_across_units(aurora, exams):
    here, later = trips_on(aurora, 13, exams.abdomen, exams.mammography)[:2]
    trip = book(aurora, here).json()
    for person in (aurora.doctor, exams.caio):
        person.hours.update(location=Location.objects.create(name=person.name))
    assert "same location" in message_of(book(aurora, later))
    assert "same location" in message_of(aurora.api.put(f"trips/{trip['id']}", {"procedures": later["procedures"]}))
    assert standing() == [(exams.abdomen, march(13, 9)), (exams.mammography, march(13, 9, 30))]


def test_a_displaced_visit_that_gets_a_plan_still_needs_a_time_and_owes_no_deposit(aurora, exams, whatsapp, clock):
    cover(exams.abdomen, plan := HealthPlan.objects.create(name="Unimed"))
    exams.abdomen.update(deposit=50)
    visit = aurora.book(march(13, 9), service=exams.abdomen)
    displace_the_doctor(aurora, 13)
    clock.run()
    clock.jump_to(march(10, 15))
    aurora.api.patch(f"appointments/{visit.pk}", {"health_plan": plan.pk})
    assert attention() == ["needs_new_time"]
    assert aurora.api.patch(f"appointments/{visit.pk}", {"starts_at": march(16, 9)}).json()["status"] == "booked"


@pytest.mark.parametrize(
    ("deposit", "notify", "told"), [(20, True, ["R$\xa020,00"]), (None, True, ["Jejum"]), (None, False, [])]
)
def test_an_owed_deposit_falls_with_the_service_in_one_message(aurora, exams, whatsapp, clock, deposit, notify, told):
    exams.kidneys.update(deposit=100)
    exams.abdomen.update(deposit=deposit)
    visit = aurora.book(march(20, 9), service=exams.kidneys)
    clock.run()
    aurora.api.patch(f"appointments/{visit.pk}", {"service": exams.abdomen.pk, "notify": notify})
    clock.run()
    for part, text in zip(told, whatsapp.sent[1:], strict=True):
        assert part in text


def test_a_patient_who_has_arrived_stays_so_with_a_colleague(aurora, exams):
    visit = aurora.book(march(10, 11), service=exams.kidneys)
    aurora.api.post(f"appointments/{visit.pk}/arrive")
    other = {"service": exams.mammography.pk, "professional": exams.caio.pk}
    assert aurora.api.patch(f"appointments/{visit.pk}", other).json()["status"] == "arrived"


def test_a_new_service_is_held_to_the_age_on_the_day_unless_staff_give_a_reason(aurora, exams):
    aurora.marina.update(birth_date=date(1986, 3, 25))
    exams.abdomen.update(min_age=40)
    path = f"appointments/{aurora.book(march(13, 9), service=exams.kidneys).pk}"
    assert "only for patients" in message_of(aurora.api.patch(path, {"service": exams.abdomen.pk}))
    changed = aurora.api.patch(path, {"service": exams.abdomen.pk, "overbooking_reason": "Pedido urgente"}).json()
    assert changed["overbooking_reason"] == "Pedido urgente"


@pytest.mark.parametrize("value", ["x", "9" * 25])
def test_a_broken_link_to_the_trip_form_asks_again(aurora, value):
    page = Staff(aurora.owner).read("scheduling/appointment/trip/", patient=value, services=value, search=1)
    assert "This field is required" in page


def test_a_trip_that_is_moved_and_cancelled_at_once_ends_cancelled(aurora, exams):
    desk = Staff(aurora.owner)
    for found in trips_on(aurora, 13, exams.abdomen, exams.kidneys, exams.mammography)[:3]:
        trip = book(aurora, found, notify=False).json()
        path = f"scheduling/appointment/{trip['appointments'][-1]['id']}/move-trip/?day=2026-03-16"
        race(partial(desk.post, path, choose_first(desk, path)), partial(aurora.api.post, f"trips/{trip['id']}/cancel"))
        assert standing() == []
