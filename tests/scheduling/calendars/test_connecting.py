import pytest
from django.db import connection

from scheduling.catalog.records import save_professional
from scheduling.models import GoogleAccount, LinkedCalendar, Professional
from tenants.attention import open_items
from tenants.models import Membership, Role, User
from tenants.scope import all_clinics, clinic_scope
from tests.clock import march
from tests.dashboard.staff import Staff, words
from tests.fakes.google import EMAIL
from tests.scheduling.calendars.steps import (
    CALLBACK,
    OVERVIEW,
    choose,
    connect,
    consent,
    google_items,
    offered,
    page_of,
    wait,
)


def disconnect(staff):
    return words(staff.press(f"scheduling/googleaccount/{GoogleAccount.objects.get().pk}/disconnect/"))


def test_an_install_with_no_client_says_what_it_needs(owner):
    assert "/admin/scheduling/googleaccount/callback/" in owner.read(OVERVIEW)
    assert "has not set up" in words(owner.press("scheduling/googleaccount/connect/"))


def test_connecting_shows_the_account_and_stores_no_readable_token(owner, google):
    assert "Not connected" in owner.read(OVERVIEW)
    assert f"Connected to Google {EMAIL}" in connect(owner)
    with connection.cursor() as cursor:
        cursor.execute("SELECT refresh_token, access_token FROM scheduling_googleaccount")
        assert not set(cursor.fetchone()) & {"", *google.refresh_tokens, *google.access_tokens}


def test_nothing_is_written_until_a_calendar_is_chosen(owner, google, aurora, clock):
    connect(owner)
    before = len(google.requests)
    aurora.book(march(12, 15))
    wait(clock)
    assert len(google.requests) == before


@pytest.mark.parametrize(
    ("choice", "message"), [({"consents": False}, "not granted"), ({"unticked": "events"}, "tick every box")]
)
def test_half_a_consent_connects_nothing(owner, google, choice, message):
    vars(google).update(choice)
    page = connect(owner)
    assert message in page
    assert "Not connected" in page


def test_a_wrong_client_secret_is_named(owner, google, settings):
    settings.GOOGLE_CLIENT_SECRET = "mistyped"
    assert "client id or secret" in connect(owner)


def test_an_answer_counts_only_in_the_browser_that_asked(owner, google, aurora):
    answer = consent(owner)
    assert "not for a connection started here" in Staff(aurora.owner).read(CALLBACK, **answer)
    assert "not for a connection started here" in owner.read(CALLBACK, **{**answer, "state": "é"})
    assert not GoogleAccount.objects.exists()


def test_an_answer_never_connects_the_clinic_of_another_tab(owner, google, aurora, rival):
    with clinic_scope(rival.clinic):
        Membership.objects.create(user=aurora.owner, role=Role.OWNER)
    owner.switch_to(aurora.clinic)
    answer = consent(owner)
    owner.switch_to(rival.clinic)
    assert "switched clinics" in owner.read(CALLBACK, **answer)
    with all_clinics():
        assert not GoogleAccount.objects.exists()


def test_a_dedicated_calendar_is_made_once_in_the_clinics_zone_and_gets_what_is_booked(owner, google, aurora, clock):
    aurora.clinic.timezone = "America/Cuiaba"
    aurora.clinic.save()
    aurora.book(march(12, 15))
    connect(owner)
    for _ in range(2):
        owner.press(page_of(aurora.doctor, "create"))
    clock.run()
    primary, made = google.calendars.values()
    assert (made.name, made.zone) == ("Dra. Helena · Clínica Aurora", "America/Cuiaba")
    assert (made.agenda, primary.agenda) == ([("Marina", march(12, 15))], [])


def test_only_writable_calendars_are_offered_likely_ones_first(owner, google, aurora):
    for name in ("Aniversários", "Dra. Beatriz", "Pacientes", "Agenda HELENA"):
        google.add_calendar(name)
    holidays = google.add_calendar("Feriados", role="reader")
    connect(owner)
    listed = f"No calendar Agenda HELENA Pacientes Aniversários Dra. Beatriz {EMAIL} (the account's personal calendar)"
    assert listed in owner.read(page_of(aurora.doctor))
    assert "cannot write to “Feriados”" in choose(owner, aurora.doctor, holidays)
    assert "no longer shared" in words(owner.submit(page_of(aurora.doctor), appointments="primary"))
    assert not LinkedCalendar.objects.exists()


def test_choosing_another_calendar_takes_the_upcoming_visits_along(owner, google, calendar, aurora, clock):
    aurora.book(march(12, 15))
    clock.run()
    other = google.add_calendar("Nova")
    choose(owner, aurora.doctor, other)
    clock.run()
    assert (calendar.agenda, other.agenda) == ([], [("Marina", march(12, 15))])


def test_clearing_works_while_google_is_down(owner, google, calendar, aurora, clock):
    aurora.book(march(12, 15))
    google.add_event(calendar, march(12, 9), march(12, 10))
    wait(clock)
    google.is_down = True
    assert "Google did not answer" in owner.read(page_of(aurora.doctor))
    owner.press(page_of(aurora.doctor, "clear"))
    assert "09:00" in offered(aurora)
    google.is_down = False
    clock.run()
    assert calendar.agenda == [("Almoço com Zebedeu", march(12, 9))]


def test_one_professionals_appointments_cannot_block_another(owner, calendar):
    colleague = save_professional(Professional(name="Dr. Caio"))
    assert "in use for Dra. Helena" in choose(owner, colleague, None, busy=[calendar])


def test_disconnecting_gives_the_access_back_and_reconnecting_makes_no_duplicates(
    owner, google, calendar, aurora, clock
):
    kept, cancelled = aurora.book(march(12, 15)), aurora.book(march(12, 16))
    clock.run()
    assert "Not connected" in disconnect(owner)
    assert (google.refresh_tokens, len(calendar.agenda)) == (set(), 2)
    before = len(google.requests)
    aurora.api.post(f"appointments/{cancelled.pk}/cancel")
    aurora.api.patch(f"appointments/{kept.pk}", {"starts_at": march(13, 9)})
    wait(clock)
    assert len(google.requests) == before

    connect(owner)
    choose(owner, aurora.doctor, calendar)
    clock.run()
    assert (calendar.agenda, google_items()) == ([("Marina", march(13, 9))], [])


def test_deleting_the_clinic_gives_the_access_back(google, calendar, aurora):
    operator = Staff(User.objects.create_superuser("operator"))
    operator.switch_to(aurora.clinic)
    assert google.refresh_tokens
    operator.press("privacy/retention/delete-clinic/", clinic_name="Clínica Aurora")
    assert google.refresh_tokens == set()


def test_disconnecting_while_google_is_down_says_what_is_left_to_do(owner, google, calendar):
    google.is_down = True
    assert "Google could not be told" in disconnect(owner)
    assert GoogleAccount.objects.get().refresh_token == ""


def test_disconnecting_spares_another_clinic_on_the_same_account(owner, google, calendar, rival):
    connect(Staff(rival.owner))
    disconnect(owner)
    assert "Consultório" in Staff(rival.owner).read(page_of(rival.doctor))


def test_an_access_token_is_reused_until_it_expires(google, calendar, clock):
    wait(clock, 2)
    assert len(google.access_tokens) == 1
    clock.shift(hours=2)
    wait(clock, 2)
    assert (len(google.access_tokens), google_items()) == (2, [])


def test_revoked_access_asks_to_reconnect_and_then_catches_up(owner, google, calendar, aurora, clock):
    google.add_event(calendar, march(12, 9), march(12, 10))
    wait(clock)
    google.revoke()
    aurora.book(march(12, 15))
    wait(clock)
    assert google_items() == ["google_revoked"]
    item = open_items().get(kind="google_revoked")
    assert "Connect again" in owner.read(f"tenants/attentionitem/{item.pk}/change/")

    before = len(google.requests)
    aurora.book(march(12, 16))
    wait(clock, 2)
    assert len(google.requests) == before
    assert "09:00" not in offered(aurora)

    connect(owner)
    google.add_event(calendar, march(12, 10), march(12, 11))
    clock.beat()
    assert (len(calendar.agenda), google_items()) == (4, [])
    assert "10:00" not in offered(aurora)
