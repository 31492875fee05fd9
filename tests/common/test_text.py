from hypothesis import given
from hypothesis import strategies as st

from common.text import split_text


@given(st.text(alphabet="ab é\n", max_size=300), st.integers(2, 60))
def test_splitting_loses_nothing_but_white_space(text, limit):
    parts = split_text(text, limit)
    assert all(len(part) <= limit for part in parts)
    assert "".join("".join(parts).split()) == "".join(text.split())
