import pytest

from scheduling.models import Appointment, Patient, Professional, Service, TimeOff
from tests.clock import march
from tests.dashboard.staff import errors, words

BOOK = "scheduling/appointment/add/"


def test_a_visit_booked_by_staff_is_confirmed_to_the_patient(receptionist, aurora, whatsapp, clock):
    receptionist.save(BOOK, patient=aurora.marina.pk, starts_at="2026-03-12T15:00")
    clock.run()
    appointment = Appointment.objects.get()
    assert (appointment.starts_at, appointment.source, len(whatsapp.sent)) == (march(12, 15), "staff", 1)
    text = receptionist.read(f"scheduling/appointment/{appointment.pk}/change/")
    assert "Confirmation Tue, Mar 10, 2026, 10:02 AM Sent" in text
    assert "First reminder Wed, Mar 11, 2026, 3:00 PM Waiting" in text


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("2026-03-12T15:00", "already taken"),
        ("2026-03-12T13:00", "outside the working hours"),
        ("2026-03-09T15:00", "in the past"),
        ("9999-12-31T23:59", "valid date"),
    ],
)
def test_a_time_that_cannot_be_had_says_why_and_keeps_the_input(receptionist, aurora, typed, reason):
    aurora.book(march(12, 15))
    page = receptionist.submit(BOOK, patient=aurora.marina.pk, starts_at=typed)
    assert reason in errors(page)["starts_at"]
    assert typed in page.text
    assert "Saved." not in words(page)
    assert Appointment.objects.count() == 1


def test_booking_from_a_patients_page_starts_with_that_patient(receptionist, aurora):
    assert receptionist.get(BOOK, patient=aurora.marina.pk).context["adminform"].form["patient"].value()
    assert receptionist.get(BOOK, patient="x").status_code == 200


def test_a_visit_moves_or_keeps_its_time(receptionist, aurora):
    appointment, _other = aurora.book(march(12, 15)), aurora.book(march(12, 16))
    page = f"scheduling/appointment/{appointment.pk}/change/"
    assert "already taken" in errors(receptionist.submit(page, starts_at="2026-03-12T16:00"))["starts_at"]
    receptionist.save(page, starts_at="2026-03-13T09:00")
    assert appointment.reservations.get().starts_at == march(13, 9)


def test_cancelling_asks_first_and_is_final(receptionist, aurora):
    appointment = aurora.book(march(12, 15))
    page = f"scheduling/appointment/{appointment.pk}"
    assert "The time becomes free" in receptionist.read(f"{page}/cancel/")
    assert appointment.reservations.exists()
    stale = receptionist.form(f"{page}/change/")
    receptionist.press(f"{page}/cancel/")
    assert not appointment.reservations.exists()
    assert "Skipped: the visit changed" in receptionist.read(f"{page}/change/")
    moved = receptionist.post(f"{page}/change/", {**stale, "starts_at": "2026-03-13T09:00"})
    assert "no longer active" in words(moved)
    assert receptionist.press(f"{page}/delete/", post="yes").status_code == 403


def test_the_list_starts_with_upcoming_visits(receptionist, aurora, clock):
    past, later, sooner, cancelled = (aurora.book(march(day, 15)) for day in (10, 13, 12, 16))
    receptionist.press(f"scheduling/appointment/{cancelled.pk}/cancel/")
    clock.shift(days=1)

    def listed(**query):
        return list(receptionist.get("scheduling/appointment/", **query).context["cl"].result_list)

    assert (listed(), listed(show="past"), listed(show="cancelled")) == ([sooner, later], [past], [cancelled])


def test_a_patients_phone_is_typed_any_way(receptionist, aurora):
    receptionist.save("scheduling/patient/add/", name="Téo Teles", phone="(11) 95555 0101", birth_date="2019-05-04")
    assert Patient.objects.get(name="Téo Teles").contact == aurora.marina.contact
    assert "area code" in errors(receptionist.submit("scheduling/patient/add/", name="Ana", phone="555"))["phone"]


def test_renaming_a_patient_with_a_hidden_number_keeps_their_contact(receptionist, aurora):
    aurora.marina.contact.update(phone="")
    receptionist.save(f"scheduling/patient/{aurora.marina.pk}/change/", name="Marina T. Reis")
    assert Patient.objects.get().contact == aurora.marina.contact


def test_a_service_and_a_professional_with_a_break_are_added(owner, receptionist):
    owner.save("scheduling/service/add/", name="Retorno", price="120")
    monday = {"hours-0-start": ["08:00", "13:00"], "hours-0-end": ["12:00", "17:00"]}
    owner.save("scheduling/professional/add/", name="Dr. Caio", services=Service.objects.last().pk, **monday)
    text = receptionist.read(f"scheduling/professional/{Professional.objects.last().pk}/change/")
    assert "Retorno" in text
    assert "Mon: 8:00 AM–12:00 PM, 1:00 PM–5:00 PM" in text
    assert "R$120.00" in owner.read("scheduling/service/")


@pytest.mark.parametrize(
    ("ends", "reason"), [(["15:00", "18:00"], "overlaps"), (["12:00", ""], "a start and an end"), (["x"], "valid time")]
)
def test_impossible_hours_are_explained(owner, aurora, ends, reason):
    page = owner.submit(f"scheduling/professional/{aurora.doctor.pk}/change/", **{"hours-0-end": ends})
    assert reason in errors(page)["hours"]
    assert aurora.doctor.hours.count() == 10


def test_hours_and_time_off_never_strand_a_visit(owner, aurora):
    aurora.book(march(12, 15))
    no_thursday = {"hours-3-start": [], "hours-3-end": []}
    off = {"professional": aurora.doctor.pk, "starts_at": "2026-03-12T00:00", "ends_at": "2026-03-13T00:00"}
    for page in (
        owner.submit(f"scheduling/professional/{aurora.doctor.pk}/change/", **no_thursday),
        owner.submit("scheduling/timeoff/add/", **off),
    ):
        assert "Marina Teles" in errors(page)["__all__"]


def test_time_off_is_added_and_removed(receptionist, aurora):
    off = {"professional": aurora.doctor.pk, "starts_at": "2026-03-12T00:00", "ends_at": "2026-03-13T00:00"}
    receptionist.save("scheduling/timeoff/add/", **off)
    assert TimeOff.objects.get().starts_at == march(12, 0)
    receptionist.press(f"scheduling/timeoff/{TimeOff.objects.get().pk}/remove/")
    assert not TimeOff.objects.exists()
