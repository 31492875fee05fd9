import pytest

from operations.evaluation.stage import sandbox
from tests.fakes.model import KEY
from tests.fakes.receptionists import Receptionist


@pytest.fixture(scope="module")
def one_sandbox():
    """A sandbox gives the same ids on any database, and recorded answers hold ids."""
    with Receptionist() as server:
        model = sandbox.Model("stand-in", own={"base_url": f"{server.url}/v1", "api_key": KEY})
        with sandbox.sandboxes(1, model) as pool:
            yield pool, server


@pytest.fixture
def prepare(one_sandbox):
    pool, _server = one_sandbox
    return lambda *cases: pool.submit(sandbox.prepare, list(cases)).result()


@pytest.fixture
def hold(one_sandbox):
    pool, server = one_sandbox

    def hold(case, reply, patient=None):
        server.reply, server.patient = reply, patient
        result = pool.submit(sandbox.hold, case, patient and sandbox.PatientModel("player"), []).result()
        assert server.errors == []
        return result

    return hold
