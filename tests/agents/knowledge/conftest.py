from pathlib import Path

import pytest

from tests.dashboard.staff import Staff


@pytest.fixture
def rules(api):
    text = Path("examples/large_clinic/regras.txt").read_text(encoding="utf-8")
    return api.post("documents", {"title": "Regras", "text": text}).json()


@pytest.fixture
def owner(aurora):
    return Staff(aurora.owner)
