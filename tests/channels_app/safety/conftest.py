import pytest

from tenants.models import Clinic
from tests.clock import march

ON_CALL = "5511955550199@s.whatsapp.net"


@pytest.fixture
def on_call(aurora, gateway):
    Clinic.objects.filter(pk=aurora.clinic.pk).update(on_call_phone="+5511955550199")
    return lambda: gateway.texts(ON_CALL)


@pytest.fixture
def reminded(aurora, whatsapp, clock):
    """Marina's visit, which has just had its first reminder."""
    visit = aurora.book(march(12, 15), notify=False)
    clock.jump_to(march(11, 15))
    assert "Lembrete" in whatsapp.sent[-1]
    return visit
