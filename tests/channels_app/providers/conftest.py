from contextlib import ExitStack

import pytest

from tests.channels_app.providers.lines import LINES
from tests.dashboard.staff import Staff


@pytest.fixture
def open_line(aurora, clock):
    with ExitStack() as servers:

        def open_line(key, api=aurora.api, **settings):
            return LINES[key](servers.enter_context(LINES[key].Fake()), api, clock, **settings)

        yield open_line


@pytest.fixture(params=LINES)
def line(request, open_line):
    """A connected number on every provider, unless the test names some with `on`."""
    return open_line(request.param)


@pytest.fixture
def owner(aurora):
    return Staff(aurora.owner)
