from datetime import date

import pytest

from tenants.attention import open_items
from tests.clock import march
from tests.dashboard.staff import Staff, hire
from tests.fakes.google import edges
from tests.helpers import booked
from tests.scheduling.calendars.steps import decide, google_items, offered, wait


@pytest.fixture
def appointment(calendar, aurora, clock):
    appointment = aurora.book(march(12, 15))
    clock.run()
    return appointment


@pytest.fixture
def event(appointment, calendar):
    return calendar.standing[0]


def test_a_receptionist_accepts_a_move_with_one_click_and_the_patient_is_told(
    whatsapp, google, calendar, event, aurora, clock
):
    receptionist = Staff(hire(aurora, "paula").user)
    google.move(event, march(13, 9))
    wait(clock)
    assert booked() == [march(12, 15)]
    page = receptionist.read()
    assert "Moved in Google Calendar" in page
    assert "13 de março, às 9h. check Accept" in page
    assert "Dra. Helena" in receptionist.read(f"tenants/attentionitem/{open_items().get().pk}/change/")

    assert "The visit is now on Friday, March 13" in decide(receptionist, "accept")
    wait(clock, 2)
    assert (booked(), calendar.agenda, google_items()) == ([march(13, 9)], [("Marina", march(13, 9))], [])
    assert "13 de março" in whatsapp.sent[-1]
    assert "already settled" in decide(receptionist, "accept")


def test_accepting_a_deletion_cancels_the_visit(owner, google, calendar, event, clock):
    google.delete(event)
    wait(clock)
    assert (booked(), google_items()) == ([march(12, 15)], ["google_deleted"])
    decide(owner, "accept")
    wait(clock)
    assert (booked(), calendar.agenda, google_items()) == ([], [], [])
    assert "Changes waiting" not in owner.read("scheduling/professionalcalendars/")


@pytest.mark.parametrize(
    "change",
    [{"status": "cancelled"}, edges(march(13, 9), march(13, 10)), edges(date(2026, 3, 13), date(2026, 3, 14))],
    ids=["deleted", "moved", "made all-day"],
)
def test_undoing_puts_the_event_back(owner, google, calendar, event, clock, change):
    google.edit(event, **change)
    wait(clock)
    decide(owner, "undo")
    wait(clock, 2)
    assert (booked(), calendar.agenda, google_items()) == ([march(12, 15)], [("Marina", march(12, 15))], [])


def test_a_move_that_breaks_the_rules_is_refused_and_stays_on_the_list(owner, google, event, clock):
    google.move(event, march(14, 9))
    wait(clock)
    assert "outside the working hours" in decide(owner, "accept")
    assert (booked(), google_items()) == ([march(12, 15)], ["google_moved"])


def test_the_item_follows_what_happens_next_in_google(google, event, clock):
    google.move(event, march(13, 9))
    wait(clock)
    google.delete(event)
    wait(clock)
    assert google_items() == ["google_deleted"]
    google.edit(event, status="confirmed", **edges(march(12, 15), march(12, 15, 30)))
    wait(clock)
    assert google_items() == []


def test_a_confirmation_does_not_overwrite_a_move_in_google(owner, google, calendar, appointment, event, clock):
    google.move(event, march(13, 9))
    owner.press(f"scheduling/appointment/{appointment.pk}/confirm/")
    clock.run()
    assert (calendar.agenda, google_items()) == ([("Marina", march(13, 9))], ["google_moved"])


def test_a_later_move_here_wins(owner, google, calendar, appointment, event, api, clock):
    google.delete(event)
    wait(clock)
    api.patch(f"appointments/{appointment.pk}", {"starts_at": march(16, 9)})
    assert "the visit has changed since" in decide(owner, "accept")
    clock.run()
    assert (booked(), calendar.agenda, google_items()) == ([march(16, 9)], [("Marina", march(16, 9))], [])


def test_a_deletion_is_noticed_even_if_the_sync_token_expired(google, event, clock):
    google.delete(event)
    google.expire_sync_tokens()
    wait(clock)
    assert google_items() == ["google_deleted"]


def test_a_deleted_calendar_does_not_offer_to_cancel_its_visits(owner, google, calendar, appointment, clock):
    del google.calendars[calendar.id]
    owner.press(f"scheduling/appointment/{appointment.pk}/confirm/")
    wait(clock)
    assert google_items() == ["google_failing"]


def test_tidying_up_past_events_bothers_nobody(google, event, clock):
    clock.jump_to(march(12, 16))
    google.delete(event)
    wait(clock)
    assert google_items() == []


def test_time_added_to_a_visits_event_is_busy_until_it_is_taken_away(google, event, aurora, clock):
    aurora.book(march(12, 16))
    google.move(event, march(12, 15), minutes=90)
    wait(clock)
    assert ("15:30" in offered(aurora), google_items()) == (False, ["google_clash"])
    google.move(event, march(12, 15))
    wait(clock)
    assert ("15:30" in offered(aurora), google_items()) == (True, [])


def test_a_visit_may_move_into_the_time_added_to_its_event(google, event, appointment, aurora, clock):
    google.move(event, march(12, 15), minutes=90)
    wait(clock)
    moved = aurora.api.patch(f"appointments/{appointment.pk}", {"starts_at": march(12, 15, 30).isoformat()})
    assert moved.status_code == 200
    wait(clock, 2)
    assert {"15:00", "16:00"} <= offered(aurora)


def test_a_shortened_event_is_put_back(google, calendar, event, appointment, clock):
    google.move(event, march(12, 15), minutes=10)
    wait(clock)
    assert (calendar.span(event), google_items()) == ((appointment.starts_at, appointment.ends_at), [])
