import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.phones import InvalidNumber, match_key, parse_phone

SPELLINGS = ["+55{ddd}9{rest}", "55{ddd}9{rest}", "55{ddd}{rest}", "({ddd}) 9{rest}", "0{ddd} 9 {rest}", "{ddd}{rest}"]


@given(st.sampled_from([11, 21, 31, 55, 61, 85]), st.integers(7000_0000, 9999_9999), st.sampled_from(SPELLINGS))
def test_a_brazilian_mobile_is_one_number_however_it_is_typed(ddd, rest, spelling):
    assert parse_phone(spelling.format(ddd=ddd, rest=rest), "BR") == match_key(f"55{ddd}{rest}") == f"+55{ddd}9{rest}"


@pytest.mark.parametrize(
    ("typed", "country", "stored"),
    [
        ("(11) 3333-4444", "BR", "+551133334444"),
        ("+1 212 555 0142", "BR", "+12125550142"),
        ("212.555.0142", "US", "+12125550142"),
        ("5511955550101", "US", "+5511955550101"),
    ],
)
def test_landlines_and_other_countries_are_left_alone(typed, country, stored):
    assert parse_phone(typed, country) == stored


@pytest.mark.parametrize("typed", ["95555-0101", "3333-4444", "abc", "1", "9" * 30])
def test_an_incomplete_number_is_refused(typed):
    with pytest.raises(InvalidNumber, match="area code"):
        parse_phone(typed, "BR")
