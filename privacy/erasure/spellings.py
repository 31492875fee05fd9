"""Regular expressions for a name, a phone or a document's number, however it was typed."""

import re
from collections import defaultdict

import phonenumbers

from common.phones import area_code_of
from common.text import fold, given_name_first, words_in

PARTICLES = {"da", "das", "de", "do", "dos", "e", "del", "van", "von"}
# Between the words of a name, as in "maria_silva.pdf" too, and between the digits of a phone.
GAP, DIGIT_GAP = r"[\s._,'’+-]{0,3}", r"[\s().\u2010-\u2015-]{0,3}"
NO_LETTER_BEFORE, NO_LETTER_AFTER = r"(?<![^\W\d_])", r"(?![^\W\d_])"
WITH_ACCENTS: dict[str, str] = defaultdict(str)
for _letter in map(chr, range(0xC0, 0x180)):
    WITH_ACCENTS[fold(_letter)] += _letter


def words_of_a_name(name: str) -> list[str]:
    return [word for word in words_in(given_name_first(name)) if word not in PARTICLES]


def name_pattern(words: list[str]) -> str:
    """In any case, with or without accents and particles, and with the surname first."""
    first, *rest = map(_word, words)
    gap = rf"{GAP}(?:(?:{'|'.join(sorted(PARTICLES))}){GAP})?"
    orders = [gap.join([first, *rest])]
    if rest:
        orders += [rf"{gap.join(rest)}, ?{first}", rf"{rest[-1]}, ?{gap.join([first, *rest[:-1]])}"]
    return rf"{NO_LETTER_BEFORE}(?:{'|'.join(dict.fromkeys(orders))}){NO_LETTER_AFTER}"


def _word(word: str) -> str:
    return "".join(rf"[{re.escape(letter + WITH_ACCENTS.get(letter, ''))}][\u0300-\u036f]?" for letter in word)


def phone_pattern(key: str) -> str:
    """With or without its country and area codes, and Brazil's ninth digit. Not after another area's code."""
    number, area = phonenumbers.parse(key), area_code_of(key)
    local = str(number.national_number).removeprefix(area)
    has_a_ninth_digit = number.country_code == 55 and len(local) == 9
    after_the_area = f"(?:9{DIGIT_GAP})?{DIGIT_GAP.join(local[1:])}" if has_a_ninth_digit else DIGIT_GAP.join(local)
    country = rf"(?:(?:\+|00)?{number.country_code}{DIGIT_GAP})?"
    in_full = rf"{country}\(?0?{area}{DIGIT_GAP}{after_the_area}"
    alone = rf"(?<!\d\) )(?<!\d\))(?<!\d )(?<!\d-){DIGIT_GAP.join(local)}"
    return rf"(?<!\d)(?:{in_full}|{alone})(?!\d)"


def number_pattern(number: str) -> str:
    """A CPF or a card's number, with any punctuation, and with or without its leading zeros."""
    gap = r"[\s./_\u2010-\u2015-]{0,3}"
    return rf"(?<!\d)(?:0{gap}){{0,{len(number) - len(number.lstrip('0'))}}}{gap.join(number.lstrip('0'))}(?!\d)"
