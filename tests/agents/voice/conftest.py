from datetime import date

import pytest

from tests.agents.voice.line import Line


@pytest.fixture
def line(aurora):
    aurora.marina.update(birth_date=date(1990, 5, 17))
    return Line(aurora, "number-1", transfer_number="11 3000-0101")
