import pytest

from tests.dashboard.rows import fill
from tests.dashboard.staff import Staff


@pytest.fixture
def ours(aurora):
    return fill(aurora, "Amanda")


@pytest.fixture
def theirs(rival):
    return fill(rival, "Zebedeu")


@pytest.fixture
def owner(aurora):
    return Staff(aurora.owner)


@pytest.fixture
def their_owner(rival):
    return Staff(rival.owner)
