import pytest

from tenants.accounts.keys import issue_key
from tenants.models import OperatorKey, User
from tests.dashboard.staff import Staff
from tests.world import Api


@pytest.fixture
def operator(aurora):
    staff = Staff(User.objects.create_superuser("operator"))
    staff.switch_to(aurora.clinic)
    return staff


@pytest.fixture
def billing(clock):
    """The operator's own program."""
    return Api(issue_key(OperatorKey(name="Billing")))
