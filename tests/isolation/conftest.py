import pytest

from tests.admin.rows import fill
from tests.admin.staff import Staff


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
