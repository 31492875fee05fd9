from django.db import connection
from django.test.utils import CaptureQueriesContext

from scheduling.catalog.records import save_service
from scheduling.models import Appointment, Resource, TimeOff
from tenants.models import Role
from tests.clinic_day.people import colleague, patient
from tests.clock import march
from tests.dashboard.staff import Staff, button_on, hire, page_of
from tests.world import MARINA

AGENDA = "scheduling/appointment/agenda/"


def drawn(staff, **query):
    events = staff.get(f"{AGENDA}events/", **{"day": "2026-03-12", **query}).json()["events"]
    return [(event["classNames"][-1], event["title"], event["start"][8:16]) for event in events]


def drag(staff, appointment, to, **fields):
    return staff.press(f"scheduling/appointment/{appointment.pk}/drag/", starts_at=to, **fields)


def test_a_day_shows_hours_absences_and_visits_on_the_clinics_clock(aurora, receptionist):
    aurora.book(march(12, 9))
    TimeOff.objects.create(professional=aurora.doctor, starts_at=march(12, 16), ends_at=march(12, 18), reason="Curso")
    assert drawn(receptionist) == [
        ("b-open", "", "12T09:00"),
        ("b-open", "", "12T14:00"),
        ("b-away", "Curso", "12T16:00"),
        ("b-is-booked", "Marina Teles", "12T09:00"),
    ]


def test_the_visits_of_someone_who_takes_no_more_bookings_still_show(aurora, receptionist):
    aurora.book(march(12, 9))
    aurora.doctor.update(active=False)
    assert drawn(receptionist)[-1] == ("b-is-booked", "Marina Teles", "12T09:00")


def test_a_time_that_a_patient_is_deciding_on_shows_as_held(whatsapp, receptionist):
    for text in ("oi", "1", "1"):
        whatsapp.say(text)
    assert "b-held" in [kind for kind, _title, _start in drawn(receptionist, span="week")]


def test_by_room_a_visit_stands_in_its_rooms_column(aurora, receptionist):
    rooms = [Resource.objects.create(name=name) for name in ("Sala 1", "Sala 2")]
    save_service(aurora.service, resources=rooms[1:])
    aurora.book(march(12, 9))
    assert drawn(receptionist, by="room", only=rooms[0].pk) == []
    assert drawn(receptionist, by="room", only=rooms[1].pk) == [("b-is-booked", "Marina Teles", "12T09:00")]


def test_a_dragged_visit_tells_the_patient_only_if_asked_to(aurora, whatsapp, receptionist, clock):
    appointment = aurora.book(march(12, 9))
    clock.run()
    before = len(whatsapp.sent)
    assert drag(receptionist, appointment, "2026-03-12T10:00").json() == {}
    clock.run()
    assert len(whatsapp.sent) == before
    other = colleague("Dr. Paulo", aurora.service)
    drag(receptionist, appointment, "2026-03-12T11:00", notify="on", professional=other.pk)
    clock.run()
    assert "11h" in whatsapp.heard_by(MARINA)[-1]
    assert Appointment.objects.values_list("starts_at", "professional").get() == (march(12, 11), other.pk)


def test_a_clash_is_explained_and_a_reason_fits_the_visit_in(aurora, receptionist):
    appointment = aurora.book(march(12, 9))
    aurora.book(march(12, 10), patient("Otávio Brandão", "+5511955550102"))
    refused = drag(receptionist, appointment, "2026-03-12T10:00").json()
    assert refused["problem"]
    assert refused["mayOverbook"]
    assert drag(receptionist, appointment, "2026-03-12T10:00", overbooking_reason="Febre").json() == {}
    assert Appointment.objects.filter(starts_at=march(12, 10)).count() == 2


def test_read_only_staff_cannot_drag(aurora):
    appointment, reader = aurora.book(march(12, 9)), Staff(hire(aurora, "rita", Role.READ_ONLY).user)
    assert drag(reader, appointment, "2026-03-12T10:00").status_code == 403


def test_the_printed_day_lists_who_comes(aurora, receptionist):
    aurora.book(march(12, 9))
    assert "Marina Teles" in receptionist.read(f"{AGENDA}print/", day="2026-03-12")
    assert "Marina Teles" not in receptionist.read(f"{AGENDA}print/", day="2026-03-13")


def test_a_mangled_address_shows_today(receptionist):
    assert "March 10" in receptionist.read(AGENDA, day="0001-01-01", span="year", only="x")


def test_a_full_week_takes_as_many_queries_as_one_visit(aurora, receptionist):
    def queries():
        with CaptureQueriesContext(connection) as made:
            drawn(receptionist, span="week")
        return len(made)

    aurora.book(march(11, 9))
    queries()
    few = queries()
    for hour in (9, 10, 11, 14, 15):
        aurora.book(march(12, hour), patient(f"Paciente {hour}", f"+55119555502{hour:02}"))
    assert queries() == few


def test_a_drag_on_an_old_agenda_does_not_undo_a_colleagues_move(aurora, receptionist):
    appointment = aurora.book(march(12, 9))
    state = receptionist.get(f"{AGENDA}events/", day="2026-03-12").json()["events"][-1]["extendedProps"]["state"]
    drag(receptionist, appointment, "2026-03-13T10:00")
    late = receptionist.press(
        f"scheduling/appointment/{appointment.pk}/drag/?_state={state}", starts_at="2026-03-12T11:00"
    )
    assert "nothing was done" in late.json()["problem"]
    assert Appointment.objects.get().starts_at == march(13, 10)


def test_the_printout_has_overbookings_notes_and_an_empty_days_date(aurora, receptionist):
    aurora.book(march(12, 13), overbooking_reason="Febre", notes="Traz exames")
    assert "Overbooked: Febre Traz exames" in receptionist.read(f"{AGENDA}print/", day="2026-03-12")
    assert "March 13" in receptionist.read(f"{AGENDA}print/", day="2026-03-13")


def test_cancelling_a_visit_opened_from_the_agenda_returns_to_its_day(aurora, receptionist):
    day = f"/admin/{AGENDA}?day=2026-03-12"
    page = receptionist.get(page_of(aurora.book(march(12, 9))), back=day)
    assert f'href="{day}"' in page.text
    assert receptionist.press(button_on(page, "cancel")).redirect_chain == [(day, 302)]


def test_the_booking_form_has_a_labelled_button_for_a_new_patient(receptionist):
    assert "New patient" in receptionist.read("scheduling/appointment/add/")
