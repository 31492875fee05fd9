from decimal import Decimal

import pytest

from tenants.models import User
from tests.dashboard.staff import Staff, hire


@pytest.fixture
def owner(aurora):
    return Staff(aurora.owner)


@pytest.fixture
def receptionist(aurora):
    return Staff(hire(aurora, "paula").user)


@pytest.fixture
def operator(aurora):
    """The operator, logged in and switched to Aurora."""
    staff = Staff(User.objects.create_superuser("operator"))
    staff.switch_to(aurora.clinic)
    return staff


@pytest.fixture
def priced(settings, model):
    """A request costs 176 new tokens, 1,024 cached and 30 written: US$ 0.4584."""
    settings.OPENAI_PRICES = [Decimal(1000), Decimal(100), Decimal(6000)]
    return model
