from scheduling.booking.trips import Placement, book_trip
from scheduling.models import Appointment, Location, Patient, Source
from scheduling.patients.records import save_patient
from tenants.accounts.staff import change_role
from tenants.models import Role
from tests.clinic_day.imaging import imaging_clinic
from tests.clock import march
from tests.dashboard.staff import Staff, hire


def mark(staff, visit, button):
    staff.press(f"scheduling/appointment/{visit.pk}/{button}/")


def room(staff, **query):
    return [(each.visits, each.minutes) for each in staff.get("today/live/", **query).context["waiting_room"]]


def test_patients_wait_in_order_of_arrival_and_by_unit(receptionist, aurora, clock):
    north, south = Location.objects.create(name="Norte"), Location.objects.create(name="Sul")
    earlier, later = aurora.book(march(10, 11)), aurora.book(march(10, 11, 30), save_patient(Patient(name="Teo")))
    Appointment.objects.filter(pk=earlier.pk).update(location=south)
    mark(receptionist, later, "arrive")
    clock.shift(minutes=7)
    mark(receptionist, earlier, "arrive")
    mark(receptionist, later, "arrive")
    clock.shift(minutes=5)
    assert room(receptionist) == [([later], 12), ([earlier], 5)]
    assert "Teo 12 min, since 10:02" in receptionist.read()
    assert room(receptionist, location=north.pk) == [([later], 12)]
    mark(receptionist, later, "complete")
    mark(receptionist, earlier, "reopen")
    assert room(receptionist) == []


def test_a_trip_is_one_line_and_each_professional_sees_their_own_part(receptionist, aurora, clock):
    exams = imaging_clinic(aurora)
    stops = [
        Placement(exams.abdomen, aurora.doctor, march(10, 15)),
        Placement(exams.mammography, exams.caio, march(10, 15, 30)),
    ]
    first, second = book_trip(stops, patient=aurora.marina, by=Source.STAFF, notify=False)
    member = hire(aurora, "caio")
    change_role(member, Role.PROFESSIONAL, exams.caio.pk)
    assert room(receptionist) == []
    mark(receptionist, first, "arrive")
    clock.shift(minutes=20)
    assert room(receptionist) == [([first, second], 20)]
    assert room(Staff(member.user)) == [([second], 20)]
    mark(receptionist, first, "complete")
    assert room(receptionist) == [([second], 20)]
    mark(receptionist, second, "complete")
    assert room(receptionist) == []
