"""Phone numbers, stored as E.164 with the Brazilian ninth digit."""

import re

import phonenumbers
from django.utils.translation import gettext as _

from common.errors import Refusal

BRAZILIAN_MOBILE_WITHOUT_NINE = re.compile(r"^(55\d\d)([6-9]\d{7})$")
# WhatsApp writes a mobile with a digit after the country code, which people leave out: Argentina's 9 and Mexico's 1.
MOBILE_MARKS = {"54": "9", "52": "1"}
MARKABLE = re.compile(r"\+(?:(54)9?|(52)1?)(\d{10})")
MEXICAN_MOBILE_WITH_ONE = re.compile(r"^521(\d{10})$")


class InvalidNumber(Refusal):
    code = "invalid_number"


def match_key(digits: str) -> str:
    """The one spelling under which an international number is filed."""
    return "+" + MEXICAN_MOBILE_WITH_ONE.sub(r"52\1", BRAZILIAN_MOBILE_WITHOUT_NINE.sub(r"\g<1>9\2", digits))


def keys_of(key: str) -> list[str]:
    """`key`, and then the other key under which the same phone may be on file.

    An Argentine number has no one spelling, since a landline is dialled without the 9 and looks like any mobile.
    """
    match = MARKABLE.fullmatch(key)
    if match is None:
        return [key]
    country, rest = match[1] or match[2], match[3]
    return list(dict.fromkeys([key, f"+{country}{rest}", f"+{country}{MOBILE_MARKS[country]}{rest}"]))


def spellings_of(key: str) -> set[str]:
    """The digits under which WhatsApp may know a number."""
    digits = key.removeprefix("+")
    brazilian = {spelling for spelling in (digits, digits[:4] + digits[5:]) if match_key(spelling) == key}
    return brazilian | {other[1:] for other in keys_of(key) if other}


def parse_phone(typed: str, country: str, *, field: str = "phone") -> str:
    """Read a number as people type it: with or without country code, plus sign and punctuation."""
    readings = []
    for spelling in (typed, f"+{typed}"):
        try:
            number = phonenumbers.parse(spelling, country)
            key = match_key(f"{number.country_code}{number.national_number}")
            readings.append((key, phonenumbers.parse(key)))
        except phonenumbers.NumberParseException:
            continue
    for key, number in readings:
        if phonenumbers.is_valid_number(number):
            return key
    # New ranges reach phones before they reach the library, so the right length is enough.
    for key, number in readings[:1]:
        if phonenumbers.is_possible_number_with_reason(number) == phonenumbers.ValidationResult.IS_POSSIBLE and (
            len(key) > 10 and (number.country_code != 55 or len(key) > 12)
        ):
            return key
    raise InvalidNumber(_("This is not a complete phone number. Include the area code."), field=field)


def area_code_of(key: str) -> str:
    number = phonenumbers.parse(key)
    return str(number.national_number)[: phonenumbers.length_of_national_destination_code(number)]


def is_landline(key: str) -> bool:
    """Whether the number is known to be a landline. In some countries, such as the US, a number does not show it."""
    try:
        return phonenumbers.number_type(phonenumbers.parse(key)) == phonenumbers.PhoneNumberType.FIXED_LINE
    except phonenumbers.NumberParseException:
        return False


def display_phone(key: str) -> str:
    try:
        return phonenumbers.format_number(phonenumbers.parse(key), phonenumbers.PhoneNumberFormat.INTERNATIONAL)
    except phonenumbers.NumberParseException:
        return key
