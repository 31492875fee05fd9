import time
from datetime import date, timedelta

import pytest

from scheduling.calendars import busy
from scheduling.calendars.busy import busy_intervals, refresh_before_proposal
from scheduling.models import LinkedCalendar
from tests.clock import march
from tests.dashboard.staff import Staff
from tests.helpers import count_queries
from tests.scheduling.calendars.steps import OVERVIEW, choose, connect, google_items, offered, wait


@pytest.fixture
def personal(owner, google, calendar, aurora):
    """A personal calendar, shared for free/busy only, and busy from 9 to 10."""
    personal = google.add_calendar("Helena pessoal", role="freeBusyReader")
    google.add_event(personal, march(12, 9), march(12, 10))
    choose(owner, aurora.doctor, calendar, busy=[personal])
    return personal


def copied(example, days=100):
    return sorted(row[1:] for row in busy_intervals([example.doctor], march(1, 0), march(1, 0) + timedelta(days)))


def test_a_busy_time_is_not_offered_until_it_is_moved_or_deleted(google, calendar, aurora, rival, clock):
    everything = offered(aurora)
    event = google.add_event(calendar, march(12, 9, 15), march(12, 10))
    wait(clock)
    assert everything - offered(aurora) == {"09:00", "09:30"}
    assert offered(rival) == everything
    google.move(event, march(12, 14))
    wait(clock)
    assert everything - offered(aurora) == {"14:00"}
    google.delete(event)
    wait(clock)
    assert offered(aurora) == everything


@pytest.mark.parametrize("ending", ["event deleted", "visit moved", "visit cancelled"])
def test_an_event_over_a_booked_visit_reaches_staff_until_one_gives_way(owner, google, calendar, aurora, clock, ending):
    visit, _next = aurora.book(march(12, 15)), aurora.book(march(12, 15, 30))
    event = google.add_event(calendar, march(12, 14), march(12, 15, 30))
    wait(clock)
    aurora.api.post(f"appointments/{visit.pk}/confirm")
    assert google_items() == ["google_clash"]
    assert "now busy in Google Calendar" in owner.read()
    if ending == "event deleted":
        google.delete(event)
        wait(clock)
    elif ending == "visit moved":
        aurora.api.patch(f"appointments/{visit.pk}", {"starts_at": march(13, 9).isoformat()})
    else:
        aurora.api.post(f"appointments/{visit.pk}/cancel")
    assert google_items() == []


def test_a_clash_is_reported_once_and_not_for_a_calendar_just_chosen(owner, google, calendar, aurora, clock):
    aurora.book(march(12, 15))
    older = google.add_calendar("Agenda antiga", role="freeBusyReader")
    google.add_event(older, march(12, 15), march(12, 16))
    choose(owner, aurora.doctor, calendar, busy=[older])
    google.add_event(older, march(12, 16), march(12, 17))
    wait(clock)
    assert google_items() == []


def test_every_page_is_read_and_no_title_leaves_google(owner, google, aurora):
    calendar = google.add_calendar("Consultório")
    for day in range(16, 21):
        google.add_event(calendar, march(day, 9), march(day, 10))
    connect(owner)
    choose(owner, aurora.doctor, calendar)
    with count_queries() as queries:
        assert copied(aurora) == [(march(day, 9), march(day, 10)) for day in range(16, 21)]
    assert len(queries) == 1
    assert "Zebedeu" not in str(google.answers)


def test_only_what_takes_up_time_blocks(google, calendar, aurora, clock):
    declined = [{"self": True, "responseStatus": "declined"}]
    for details in ({"transparency": "transparent"}, {"eventType": "workingLocation"}, {"attendees": declined}):
        google.add_event(calendar, march(12, 9), march(12, 10), **details)
    google.add_event(calendar, march(12, 9, 10), march(12, 9, 10))
    google.add_event(calendar, march(12, 11), march(12, 12), status="tentative")
    aurora.book(march(12, 15))
    wait(clock, 2)
    assert copied(aurora) == [(march(12, 11), march(12, 12))]


def test_an_all_day_event_is_read_in_its_calendars_zone(google, calendar, aurora, clock):
    calendar.zone = "America/Manaus"
    google.add_event(calendar, date(2026, 3, 12), date(2026, 3, 13))
    wait(clock)
    assert copied(aurora) == [(march(12, 1), march(13, 1))]


def test_a_visit_at_another_clinic_in_the_same_calendar_blocks(calendar, aurora, rival, clock):
    their_owner = Staff(rival.owner)
    connect(their_owner)
    choose(their_owner, rival.doctor, calendar)
    rival.book(march(12, 15))
    wait(clock, 2)
    assert "15:00" not in offered(aurora)


def test_an_expired_sync_token_lists_everything_again(google, calendar, aurora, clock):
    gone = google.add_event(calendar, march(12, 9), march(12, 10))
    wait(clock)
    del calendar.events[gone["id"]]
    google.add_event(calendar, march(13, 9), march(13, 10))
    google.expire_sync_tokens()
    wait(clock)
    assert copied(aurora) == [(march(13, 9), march(13, 10))]


def test_the_copy_keeps_up_with_the_horizon(owner, google, aurora, clock):
    calendar, far = google.add_calendar("Consultório"), march(12, 9) + timedelta(days=120)
    google.add_event(calendar, far, far + timedelta(hours=1))
    connect(owner)
    choose(owner, aurora.doctor, calendar)
    clock.shift(days=32)
    wait(clock)
    assert copied(aurora, 200) == [(far, far + timedelta(hours=1))]


def test_a_personal_calendar_blocks_to_the_end_of_the_horizon(google, personal, aurora, clock):
    assert "09:00" not in offered(aurora)
    far = march(10, 17) + timedelta(days=90)
    google.add_event(personal, far, far + timedelta(hours=1))
    wait(clock)
    assert copied(aurora, 200)[-1] == (far, far + timedelta(hours=1))


@pytest.mark.parametrize("reason", ["notFound", "internalError", "omitted"])
def test_an_error_inside_a_200_frees_nothing(owner, personal, aurora, clock, reason):
    personal.free_busy_error = reason
    wait(clock)
    assert "09:00" not in offered(aurora)
    assert google_items() == ["google_failing"] * (reason == "notFound")
    assert ("no longer shared" if reason == "notFound" else "did not answer") in owner.read(OVERVIEW)
    personal.free_busy_error = ""
    wait(clock)
    assert google_items() == []


def test_a_calendar_that_cannot_be_read_cannot_be_chosen(owner, google, calendar, aurora):
    unknown = google.add_calendar("Hospital", free_busy_error="internalError")
    assert "did not answer" in choose(owner, aurora.doctor, calendar, busy=[unknown])
    assert [link.name for link in LinkedCalendar.objects.all()] == ["Consultório"]


def test_a_proposal_sees_what_was_added_a_moment_ago(google, calendar, personal, aurora, clock):
    clock.shift(seconds=20)
    google.add_event(calendar, march(12, 15), march(12, 16))
    google.add_event(personal, march(12, 17), march(12, 18))
    refresh_before_proposal([aurora.doctor])
    assert not {"15:00", "17:00"} & offered(aurora)


def test_a_fresh_copy_costs_a_proposal_one_query(google, calendar, aurora):
    before = len(google.requests)
    with count_queries() as queries:
        refresh_before_proposal([aurora.doctor])
    assert (len(queries), len(google.requests)) == (1, before)


def test_a_silent_google_keeps_one_proposal_waiting_and_only_briefly(google, personal, aurora, clock, monkeypatch):
    monkeypatch.setattr(busy, "REFRESH_SECONDS", 0.2)
    clock.shift(seconds=20)
    google.stalls, before, started = True, len(google.requests), time.monotonic()
    refresh_before_proposal([aurora.doctor])
    assert time.monotonic() - started < 2
    refresh_before_proposal([aurora.doctor])
    assert len(google.requests) == before + 1
    assert "09:00" not in offered(aurora)


def test_a_refresh_never_raises(google, calendar, aurora, clock):
    clock.shift(seconds=20)
    google.revoke()
    refresh_before_proposal([aurora.doctor])
    assert google_items() == ["google_revoked"]
