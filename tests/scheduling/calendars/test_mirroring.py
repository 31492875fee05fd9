import pytest
from django.db import connections, transaction

from scheduling.calendars.mirror import note_change
from scheduling.catalog.records import save_professional
from scheduling.models import Appointment, MirroredEvent, Professional
from tests.clock import march
from tests.helpers import count_queries
from tests.scheduling.calendars.steps import OVERVIEW, choose, google_items, page_of, wait
from tests.world import weekday_hours


def test_a_booking_its_move_and_its_cancellation_reach_google(calendar, aurora, api, clock):
    appointment = aurora.book(march(12, 15))
    clock.run()
    assert calendar.agenda == [("Marina", march(12, 15))]
    assert not any(private in str(calendar.events) for private in ("Teles", "95555", "Consulta"))
    api.patch(f"appointments/{appointment.pk}", {"starts_at": march(13, 9)})
    clock.run()
    assert (calendar.agenda, len(calendar.events)) == ([("Marina", march(13, 9))], 1)
    api.post(f"appointments/{appointment.pk}/cancel")
    wait(clock)
    assert (calendar.agenda, google_items(), MirroredEvent.objects.count()) == ([], [], 0)


def test_a_clinic_may_show_full_names_and_take_them_back(owner, calendar, aurora, clock):
    aurora.book(march(12, 15))
    clock.run()
    owner.press("scheduling/googleaccount/full-names/", turn="on")
    clock.run()
    assert calendar.agenda == [("Marina Teles · +55 11 95555-0101", march(12, 15))]
    clock.shift(days=3)
    owner.press("scheduling/googleaccount/full-names/", turn="off")
    clock.run()
    assert calendar.agenda == [("Marina", march(12, 15))]


def test_a_corrected_name_arrives_within_a_day(calendar, aurora, clock):
    aurora.book(march(12, 15))
    clock.run()
    aurora.marina.update(name="Mariana Teles")
    clock.jump_to(march(11, 11))
    assert calendar.agenda == [("Mariana", march(12, 15))]


@pytest.mark.parametrize("shared", [False, True])
def test_a_visit_follows_its_professional(owner, google, calendar, aurora, api, clock, shared):
    colleague = save_professional(Professional(name="Dr. Caio"), services=[aurora.service], hours=weekday_hours())
    his = calendar if shared else google.add_calendar("Caio")
    choose(owner, colleague, his)
    appointment = aurora.book(march(12, 15))
    clock.run()
    api.patch(f"appointments/{appointment.pk}", {"professional": colleague.pk, "starts_at": march(12, 15)})
    wait(clock)
    (event,) = his.standing
    assert event["description"].startswith("Dr. Caio")
    assert (len(calendar.standing), google_items()) == (shared, [])


def test_a_displaced_or_deleted_visit_leaves_google(calendar, aurora, clock):
    displaced, deleted = aurora.book(march(12, 15)), aurora.book(march(12, 16))
    clock.run()
    with transaction.atomic():
        displaced.update(status="displaced")
        note_change(displaced)
    Appointment.objects.filter(pk=deleted.pk).delete()
    wait(clock)
    assert (calendar.agenda, len(calendar.events)) == ([], 2)


def test_booking_never_calls_google_and_a_lost_wake_up_loses_nothing(google, calendar, aurora, clock):
    before = len(google.requests)
    aurora.book(march(12, 15))
    assert len(google.requests) == before
    clock.lose_wakeups()
    clock.beat()
    assert len(calendar.agenda) == 1


def test_a_clinic_without_google_pays_one_query(aurora):
    appointment = aurora.book(march(12, 15))
    with count_queries() as queries:
        note_change(appointment)
    assert len(queries) == 1


@pytest.mark.parametrize(
    "error",
    [(429, "rateLimitExceeded"), (403, "rateLimitExceeded"), (403, "userRateLimitExceeded"), (500, "backendError")],
)
def test_a_busy_google_is_tried_again_after_a_pause(google, calendar, aurora, clock, error):
    google.fail(*error, times=2)
    aurora.book(march(12, 15))
    aurora.book(march(12, 16))
    clock.run(seconds=1)
    assert len(google.failures) == 1
    clock.run()
    assert (len(calendar.agenda), google_items()) == (2, [])


def test_an_api_that_is_turned_off_is_not_blamed_on_sharing(google, calendar, aurora, owner, clock):
    google.fail(403, "accessNotConfigured", times=50)
    aurora.book(march(12, 15))
    wait(clock)
    assert "The Calendar API is off" in owner.read(OVERVIEW)


def test_a_calendar_shared_without_its_private_events_can_be_written(google, calendar, aurora, owner, clock):
    shared = google.add_calendar("Agenda da doutora", role="writerWithoutPrivateAccess")
    choose(owner, aurora.doctor, shared)
    aurora.book(march(12, 15))
    clock.run()
    assert shared.agenda == [("Marina", march(12, 15))]


def test_an_insert_whose_answer_was_lost_makes_one_event(google, calendar, aurora, api, clock):
    google.lose_next_answer()
    appointment = aurora.book(march(12, 15))
    clock.run(seconds=1)
    api.patch(f"appointments/{appointment.pk}", {"starts_at": march(13, 9)})
    clock.run()
    assert (calendar.agenda, len(calendar.events)) == ([("Marina", march(13, 9))], 1)


def test_an_id_taken_by_a_deleted_event_does_not_count_as_written(google, calendar, aurora, clock):
    google.lose_next_answer()
    aurora.book(march(12, 15))
    clock.run(seconds=1)
    google.delete(calendar.standing[0])
    clock.run()
    assert calendar.agenda == [("Marina", march(12, 15))]


def test_a_move_that_was_lost_and_taken_back_is_not_blamed_on_google(google, calendar, aurora, api, clock):
    appointment = aurora.book(march(12, 15))
    clock.run()
    google.lose_next_answer()
    api.patch(f"appointments/{appointment.pk}", {"starts_at": march(13, 9)})
    clock.run(seconds=1)
    api.patch(f"appointments/{appointment.pk}", {"starts_at": march(12, 15)})
    wait(clock)
    assert (calendar.agenda, google_items()) == ([("Marina", march(12, 15))], [])


def test_a_cancellation_during_the_write_is_not_lost(google, calendar, aurora, api, clock):
    appointment = aurora.book(march(12, 15))

    def cancel():
        api.post(f"appointments/{appointment.pk}/cancel")
        connections.close_all()

    google.after_write = cancel
    clock.run()
    assert (calendar.agenda, len(calendar.events)) == ([], 1)


def test_a_long_outage_reaches_staff_and_heals_by_itself(owner, google, calendar, aurora, clock):
    google.is_down = True
    aurora.book(march(12, 15))
    wait(clock, 3)
    assert google_items() == []
    assert "Changes waiting to go to Google: 1" in owner.read(OVERVIEW)
    wait(clock, 8)
    assert google_items() == ["google_failing"]
    google.is_down = False
    clock.shift(minutes=15)
    wait(clock)
    assert (len(calendar.agenda), google_items()) == (1, [])


def test_a_calendar_that_became_read_only_reaches_staff_at_once(owner, calendar, aurora, clock):
    calendar.role = "reader"
    aurora.book(march(12, 15))
    clock.run()
    assert google_items() == ["google_failing"]
    owner.press(page_of(aurora.doctor, "clear"))
    clock.run()
    assert (google_items(), MirroredEvent.objects.count()) == ([], 0)


def test_old_visits_are_forgotten_here_and_stay_in_google(calendar, aurora, api, clock):
    appointment = aurora.book(march(12, 15))
    clock.run()
    clock.shift(days=40)
    wait(clock)
    note_change(appointment)
    clock.run()
    assert (len(calendar.agenda), MirroredEvent.objects.count()) == (1, 0)
