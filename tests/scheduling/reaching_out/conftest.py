import pytest

from tests.channels_app.providers.lines import MetaLine
from tests.dashboard.staff import Staff, hire
from tests.fakes import meta


@pytest.fixture
def owner(aurora):
    return Staff(aurora.owner)


@pytest.fixture
def desk(aurora):
    return Staff(hire(aurora, "paula").user)


@pytest.fixture
def official(aurora, clock, owner):
    """A number at Meta, whose one approved template the owner has fetched."""
    with meta.FakeMeta() as fake:
        fake.templates["recado", "pt_BR"] = ("Olá, {{1}}! Temos um recado: {{2}}", 0)
        line = MetaLine(fake, aurora.api, clock, waba_id=meta.ACCOUNT_ID)
        owner.press("channels_app/template/fetch/")
        yield line
