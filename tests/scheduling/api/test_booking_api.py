from collections import Counter
from datetime import timedelta

import pytest
from django.db import IntegrityError, transaction

from scheduling.booking.absences import save_time_off
from scheduling.models import Appointment, Reservation, TimeOff
from tests.clock import march
from tests.helpers import booked, count_queries, error_of, message_of, race


@pytest.fixture
def book(aurora):
    ids = {"patient": aurora.marina.pk, "professional": aurora.doctor.pk, "service": aurora.service.pk}
    return lambda starts_at, **headers: aurora.api.post("appointments", {**ids, "starts_at": starts_at}, **headers)


def test_the_minimal_bodies_are_enough_from_nothing_to_a_cancelled_visit(api):
    service = api.post("services", {"name": "Limpeza", "duration_minutes": 60}).json()["id"]
    hours = [{"weekday": 0, "start": "09:00", "end": "12:00"}]
    professional = api.post("professionals", {"name": "Dr. Caio", "services": [service], "hours": hours}).json()
    assert (professional["services"], professional["hours"]) == ([service], hours)
    patient = api.post("patients", {"name": "Otávio Brandão", "phone": "+55 31 8555-0102"}).json()
    assert patient["phone"] == "+5531985550102"

    def free():
        return api.get("availability", service=service, to="2026-03-16", **{"from": "2026-03-16"}).json()["results"]

    first, second, third = free()
    assert first == {
        "starts_at": "2026-03-16T09:00:00-03:00",
        "ends_at": "2026-03-16T10:00:00-03:00",
        "professional": professional["id"],
    }
    ids = {"patient": patient["id"], "professional": professional["id"], "service": service}
    made = api.post("appointments", {**ids, "starts_at": first["starts_at"]})
    assert (made.status_code, made.json()["status"], free()) == (201, "booked", [second, third])

    path = f"appointments/{made.json()['id']}"
    moved = api.patch(path, {"starts_at": second["starts_at"]}).json()
    assert (moved["id"], moved["ends_at"], free()) == (made.json()["id"], second["ends_at"], [first, third])
    assert [api.post(f"{path}/cancel").json()["status"] for _ in range(2)] == ["cancelled"] * 2
    assert free() == [first, second, third]
    assert error_of(api.patch(path, {"starts_at": first["starts_at"]})) == (409, "conflict")


@pytest.mark.parametrize(
    ("starts_at", "status", "cause"),
    [
        (march(10, 9), 400, "in the past"),
        (march(12, 12, 30), 400, "outside the working hours"),
        (march(12, 11, 45), 400, "outside the working hours"),
        (march(14, 9), 400, "outside the working hours"),
        (march(13, 10), 400, "time off"),
        (march(12, 15, 15), 409, "already taken"),
        ("2026-06-09T09:00:00-03:00", 400, "horizon of 90 days"),
        ("9998-12-31T10:00:00Z", 400, "horizon"),
        ("9999-12-31T23:59:59", 400, "Check the year"),
        ("quinta", 400, "wrong format"),
    ],
)
def test_a_time_that_cannot_be_had_gets_an_error_that_says_why(aurora, book, starts_at, status, cause):
    book(march(12, 15))
    save_time_off(TimeOff(professional=aurora.doctor, starts_at=march(13, 9), ends_at=march(13, 12)))
    response = book(starts_at)
    assert response.status_code == status
    assert cause in message_of(response)
    assert booked() == [march(12, 15)]


def test_the_api_owes_no_notice_and_a_time_with_no_offset_is_local(book):
    assert book("2026-03-10T10:30").json()["starts_at"] == "2026-03-10T10:30:00-03:00"


def test_a_refused_move_keeps_the_old_time(api, book):
    book(march(12, 16))
    path = f"appointments/{book(march(12, 15)).json()['id']}"
    assert api.patch(path, {"starts_at": march(12, 16)}).status_code == 409
    assert book(march(12, 15)).status_code == 409
    assert api.patch(path, {"starts_at": march(12, 15, 15)}).status_code == 200  # it may overlap its own old time


def test_fifty_racing_bookings_of_one_time_give_one_appointment(book):
    statuses = race(*[lambda: book(march(12, 15)).status_code] * 50)
    assert Counter(statuses) == {201: 1, 409: 49}
    assert booked() == [march(12, 15)]


def test_racing_moves_to_one_time_leave_every_visit_with_a_time(api, book):
    paths = [f"appointments/{book(march(12, hour)).json()['id']}" for hour in (9, 10, 11, 14, 15, 16)]
    statuses = race(*[lambda path=path: api.patch(path, {"starts_at": march(13, 9)}).status_code for path in paths])
    assert Counter(statuses) == {200: 1, 409: 5}
    assert sorted(Reservation.objects.values_list("starts_at", flat=True)) == booked()


def test_the_database_itself_refuses_an_overlap(aurora):
    def reserve(start, **values):
        with transaction.atomic():
            return Reservation.objects.create(
                professional=aurora.doctor,
                resource="room:1",
                starts_at=start,
                ends_at=start + timedelta(hours=1),
                **values,
            )

    reserve(march(12, 9))
    adjacent = reserve(march(12, 10))
    reserve(march(12, 9), seat=1)
    with pytest.raises(IntegrityError, match="reservation_no_overlap"):
        reserve(march(12, 9, 59))
    with pytest.raises(IntegrityError, match="reservation_no_overlap"):
        adjacent.update(starts_at=march(12, 9, 30))


def test_a_repeated_create_makes_one_visit(book):
    answers = race(*[lambda: book(march(12, 15), Idempotency_Key="crm-1")] * 5)
    assert {(answer.status_code, answer.json()["id"]) for answer in answers} == {(201, Appointment.objects.get().pk)}
    assert error_of(book(march(12, 16), Idempotency_Key="crm-1")) == (409, "conflict")


def test_a_refused_request_does_not_use_up_its_key(book):
    assert book(march(12, 13), Idempotency_Key="crm-1").status_code == 400
    assert book(march(12, 15), Idempotency_Key="crm-1").status_code == 201


def test_lists_filter_and_page_in_order_of_time(api, book):
    for start in (march(13, 9), march(12, 17, 30), march(11, 9), march(12, 9), march(12, 10)):
        book(start)
    query, seen = {"from": "2026-03-12", "to": "2026-03-12", "status": "booked", "limit": 2}, []
    while query.get("cursor", "") is not None:
        page = api.get("appointments", **query).json()
        seen += [appointment["starts_at"][8:16] for appointment in page["results"]]
        query["cursor"] = page["next_cursor"]
    assert seen == ["12T09:00", "12T10:00", "12T17:30"]
    assert message_of(api.get("appointments", cursor="nonsense")).startswith("cursor:")
    assert message_of(api.get("appointments", to="12/03")).startswith("to:")


def test_availability_pages_and_takes_a_fixed_number_of_queries(api, aurora, book):
    def ask(to, **more):
        with count_queries() as queries:
            page = api.get("availability", service=aurora.service.pk, to=to, **{"from": "2026-03-11"}, **more).json()
        return page, len(queries)

    book(march(12, 15))
    (day, few), (month, many) = ask("2026-03-11"), ask("2026-04-10")
    assert (len(day["results"]), few) == (14, many)
    first = ask("2026-04-10", limit=20)[0]
    assert first["results"] + ask("2026-04-10", cursor=first["next_cursor"])[0]["results"] == month["results"]
    assert ask("9999-12-31")[0]["results"][-1]["starts_at"].startswith("2026-06-08")


@pytest.mark.parametrize(
    ("hours", "cause"),
    [
        ([("09:00", "12:00"), ("11:00", "13:00")], "overlaps"),
        ([("12:00", "09:00")], "must end after it starts"),
        ([("9h", "12:00")], "hours.0.start"),
        ([("09:00", "12:00")], "Marina Teles"),
    ],
)
def test_hours_that_are_wrong_or_would_strand_a_visit_are_refused(api, aurora, book, hours, cause):
    book(march(12, 15))
    periods = [{"weekday": 3, "start": start, "end": end} for start, end in hours]
    assert cause in message_of(api.patch(f"professionals/{aurora.doctor.pk}", {"hours": periods}))
    assert aurora.doctor.hours.count() == 10
