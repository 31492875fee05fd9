import pytest

from tests.dashboard.staff import Staff
from tests.fakes.google import CLIENT_ID, CLIENT_SECRET, FakeGoogle
from tests.scheduling.calendars.steps import choose, connect


@pytest.fixture
def google(settings):
    with FakeGoogle() as fake:
        settings.GOOGLE_CLIENT_ID, settings.GOOGLE_CLIENT_SECRET = CLIENT_ID, CLIENT_SECRET
        settings.GOOGLE_BASE_URL = fake.url
        yield fake


@pytest.fixture
def owner(aurora):
    return Staff(aurora.owner)


@pytest.fixture
def calendar(aurora, owner, google):
    """The doctor's appointment calendar, in a connected account."""
    calendar = google.add_calendar("Consultório")
    connect(owner)
    choose(owner, aurora.doctor, calendar)
    return calendar
