import pytest

from tests.dashboard.staff import Staff


@pytest.fixture
def owner(aurora):
    return Staff(aurora.owner)
