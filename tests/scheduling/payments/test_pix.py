from contextlib import suppress
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.errors import Refusal
from scheduling.payments.pix import parse_key, payment_code


@pytest.mark.parametrize(
    ("typed", "key"),
    [
        (" Ana@Example.COM ", "ana@example.com"),
        ("123e4567-E12B-12d1-a456-426655440000", "123e4567-e12b-12d1-a456-426655440000"),
        ("111.444.777-35", "111.444.777-35"),
        ("11144477735", "111.444.777-35"),
        ("11.222.333/0001-81", "11222333000181"),
        ("12.abc.345/01de-35", "12ABC34501DE35"),
        ("(11) 95555-0101", "+5511955550101"),
        ("+55 52 99822-4725", "+5552998224725"),
    ],
)
def test_a_key_is_read_however_it_is_typed(typed, key):
    assert parse_key(typed) == key


@pytest.mark.parametrize("typed", ["111.444.777-36", "11.222.333/0001-82", "(11) 3555-0101", "ana@", "52998224725"])
def test_a_mistyped_or_ambiguous_key_is_refused(typed):
    with pytest.raises(Refusal):
        parse_key(typed)


@given(st.text("0123456789+(). -/@a", max_size=18))
def test_a_stored_key_reads_the_same_when_the_form_is_saved_again(typed):
    with suppress(Refusal):
        key = parse_key(typed)
        assert parse_key(key) == key


def crc(text):
    """CRC-16/CCITT-FALSE, a bit at a time."""
    value = 0xFFFF
    for byte in text.encode():
        value ^= byte << 8
        for _ in range(8):
            value = (value << 1 ^ (0x1021 if value & 0x8000 else 0)) & 0xFFFF
    return f"{value:04X}"


def fields(code):
    found = {}
    while code:
        end = 4 + int(code[2:4])
        found[code[:2]], code = code[4:end], code[end:]
    return found


@given(st.decimals(Decimal("0.01"), Decimal(9_999_999), places=2), st.text(max_size=60))
def test_a_code_holds_the_key_and_the_amount_under_a_right_checksum(amount, name):
    code = payment_code("111.444.777-35", amount, name=name, city=name, reference="V7")
    read = fields(code)
    assert fields(read["26"]) == {"00": "br.gov.bcb.pix", "01": "11144477735"}
    assert (Decimal(read["54"]), read["63"], code.isascii()) == (amount, crc(code[:-4]), True)
    assert 0 < len(read["59"]) <= 25
    assert 0 < len(read["60"]) <= 15
    assert crc("123456789") == "29B1"
