import pytest

from tests.agents.staff.people import verify


@pytest.fixture
def owner(aurora, whatsapp):
    """The owner, on a verified phone of their own."""
    return verify(whatsapp, aurora.owner)
