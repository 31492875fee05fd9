import pytest
from django.db import connections

from scheduling.syncing.tasks import sweep_agendas
from tests.fakes.feegow import TOKEN, FakeFeegow

PAGE = "scheduling/connector/"


@pytest.fixture
def unconnected(settings):
    with FakeFeegow() as fake:
        settings.FEEGOW_BASE_URL = fake.base_url
        yield fake


@pytest.fixture
def feegow(unconnected, owner, clock):
    owner.save(PAGE, enabled="on", system="feegow", new_token=TOKEN)
    clock.run()
    return unconnected


@pytest.fixture
def poll(clock):
    """Let the time between two readings pass, with no other work done."""

    def later(minutes=2):
        clock.shift(minutes=minutes)
        sweep_agendas()
        clock.run(seconds=1)

    return later


@pytest.fixture
def in_thread():
    """For what happens here while the stand-in holds an answer back. Its thread must keep no database connection."""

    def wrap(action):
        def run():
            try:
                action()
            finally:
                connections.close_all()

        return run

    return wrap
