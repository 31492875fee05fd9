from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.durations import format_duration, parse_duration


@given(st.integers(0, 168 * 3600 * 1000))
def test_what_is_read_back_can_be_sent_again(milliseconds):
    duration = timedelta(milliseconds=milliseconds)
    assert parse_duration(format_duration(duration)) == duration


@pytest.mark.parametrize(("text", "seconds"), [("30s", 30), ("1h30m", 5400), ("1.5h", 5400), (" 10M ", 600), ("0", 0)])
def test_durations(text, seconds):
    assert parse_duration(text).total_seconds() == seconds


@pytest.mark.parametrize("text", ["", "30", "-1s", "1d", "s", "1h 30m", "1hh", "1.s"])
def test_what_is_not_a_duration(text):
    with pytest.raises(ValueError):  # noqa: PT011
        parse_duration(text)
