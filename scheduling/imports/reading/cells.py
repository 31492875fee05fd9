"""One cell's value, as people type it and spreadsheets store it. What could mean two things is refused."""

import re
import unicodedata
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from typing import Any

from babel.dates import get_month_names
from django.utils import timezone
from django.utils.translation import gettext as _

from common.errors import Refusal
from common.phones import InvalidNumber, area_code_of, parse_phone
from common.text import fold

NOTHING = re.compile(
    r"#?n/[adit]|nan?|null|none|unknown|not (?:provided|given|available)|no (?:phone|number)|x{2,}|nenhuma?"
    r"|n[aã]o (?:informad[oa]|informou|tem|possui|consta|sabe|cadastrad[oa])(?: \w+)?"
    r"|sem(?: (?:telefone|celular|n[uú]mero|contato|data|informa\w+))?|desconhecid[oa]",
    re.IGNORECASE,
)
# How programs write "no date": zeros, the first or last day that they can store, and a birthday with no year.
NO_DATE = re.compile(
    r"(?:0+[/.-]0+[/.-]0+|(?:3[01][/.-]12|12[/.-]3[01])[/.-](?:1899|9999)|0?1[/.-]0?1[/.-](?:1900|1753|0001)"
    r"|(?:1899|9999)-12-3[01]|(?:1900|1753|0001)-01-01|--\d\d-?\d\d|00:00:00)(?:[ T].*)?"
)
# Between the numbers of one cell. A dash only parts two whole ones.
NEXT_PHONE = re.compile(r"(?<=\d{4}) [-/]? ?(?=\(|\+)|(?<=\d{4})(?: - | )(?=(?:\d\d )?\d{4,5}-\d{4}|\d{8})")
INVISIBLE = dict.fromkeys([*range(9), 0xAD, 0x200B, 0x200E, 0x200F, *range(0x202A, 0x202F), 0x2060, 0xFEFF])
DASHES = dict.fromkeys([*range(0x2010, 0x2016), 0x2212], "-")
# What accented letters become when a file is saved in one encoding and opened in another.
GARBLED = re.compile(r"[ÃÂ][\x80-\xbfƒ‡‰“”•š]|[\x80-\x9f\ufffd‚ƒ„†‡ˆ‰‹›œ™¡¢£¤¥¶]|[a-zà-ÿ][ÆŽ]|[^\W\d][?—][^\W\d]")
CLOCK = re.compile(
    r"(?<![\d:+])(\d{1,2})(?:[:h](\d\d)(?::(\d\d)(?:\.\d+)?)?(?: ?(?:min|hs?)\b)?| ?(?:hs?|horas?)\b|(?= ?[ap]\.?m))"
    r" ?(?:([ap])\.?m\b\.?)?"
)
MINUTES = re.compile(r"(\d{1,3}(?:[.,]\d\d?)?|\d[.,]\d+E\+?0?\d) ?(?:min\w*)?", re.IGNORECASE)
OLDEST_PATIENT = 110
MONTH_FIRST_COUNTRIES = {"US", "PR", "PH"}


class OtherDateOrder(Refusal):
    """A date that exists only with day and month the other way round."""


def text_of(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    text = unicodedata.normalize("NFC", "" if cell is None else str(cell)).translate(INVISIBLE)
    text = " ".join(text.split())
    # Strip ="..." and a leading apostrophe, which are ways to make a spreadsheet keep a number as text.
    text = text[2:-1] if text.startswith('="') and text.endswith('"') else text.removeprefix("'")
    return "" if not text.strip("-–—_?./() ") or NOTHING.fullmatch(text) else text


def refuse(text: str, value: object) -> Refusal:
    return Refusal(text % {"value": str(value)[:60]})


def words_of(text: str, limit: int) -> str:
    if GARBLED.search(text):
        raise refuse(_("“%(value)s” has garbled accents. Save the file as .xlsx or as “CSV UTF-8”."), text)
    if len(text) > limit:
        raise refuse(_("“%(value)s…” is too long."), text)
    return text


def phones_of(text: str, country: str, area_code: str = "") -> list[str]:
    """A cell may hold several numbers, and remarks such as "(mãe)". A placeholder such as all zeros gives none."""
    typed = text.translate(DASHES)
    if scientific := re.fullmatch(r"(\d)(?:[.,](\d+))?[eE]\+?(\d\d?)", typed):
        if len(scientific[2] or "") < int(scientific[3]):
            advice = _("The spreadsheet cut digits off the phone “%(value)s”. Format that column as text.")
            raise refuse(advice, text)
        typed = str(int(Decimal(typed.replace(",", "."))))
    typed = re.sub(r"(?<=\d{3})[.,]00?$", "", typed)
    typed = re.sub(r"[.,]", "", typed) if re.fullmatch(r"\d{1,3}([.,]\d{3})+", typed) else typed
    typed = re.sub(r"^(\(?0?)xx|(?<=^\d\d)/|\b(?:ramal|ext|x)\.? ?\d{1,5}$", "", typed, flags=re.IGNORECASE)
    numbers = re.findall(r"\+?[\d(][\d ().-]{6,}", NEXT_PHONE.sub(" / ", typed))[:5]
    real = [number for number in numbers if len(set(re.sub(r"\D", "", number)[-8:])) > 1]
    if (numbers and not real) or not typed.strip("0"):
        return []
    found = []
    for number in real:
        digits = re.sub(r"\D", "", number)
        number = f"{area_code} {number}" if area_code and len(digits) < 10 else number
        try:
            phone = parse_phone(number, country)
        except InvalidNumber:
            continue
        # With no plus sign, a mistyped local number can pass for a foreign one.
        is_foreign = phone == f"+{digits}" and not number.startswith("+") and len(digits) < 12
        if not is_foreign or (digits[0] == "1" and country in ("US", "CA")):
            found.append(phone)
            area_code = area_code or area_code_of(phone)  # the next may leave it out
    if not found:
        advice = _("“%(value)s” is not a complete phone number. Include the area code, and + for another country.")
        raise refuse(advice, text)
    return found


@cache
def month_numbers() -> dict[str, int]:
    names = (get_month_names(width, locale=code) for code in ("es", "pt", "en") for width in ("wide", "abbreviated"))
    return {"sept": 9, **{fold(name).rstrip("."): month for table in names for month, name in table.items()}}


def date_of(cell: Any, *, day_first: bool, is_birth: bool = False) -> date | None:
    text = text_of(cell)
    if not text or NO_DATE.fullmatch(text):
        return None
    if isinstance(cell, date):
        return cell.date() if isinstance(cell, datetime) else cell
    plain = re.sub(r"(?<=\d)t\d\d:.*", "", fold(text))
    plain = clock.string[: clock.start()] if (clock := CLOCK.search(plain)) else plain
    plain = re.sub(r"^((?:19|20)\d\d)(0\d|1[0-2])(\d\d)$", r"\1-\2-\3", plain)
    numbers = re.findall(r"\d+", plain)
    named = [month_numbers()[word] for word in re.findall(r"[a-z]+", plain) if word in month_numbers()]
    unreadable = refuse(_("“%(value)s” is not a date. Write the day, the month and the year."), text)
    if len(numbers) == 1 and not named:
        raise refuse(_("“%(value)s” is a number, not a date. Format that column as dates."), text)
    if len(numbers) + len(named) != 3 or len(named) > 1 or any(len(number) not in (1, 2, 4) for number in numbers):
        raise unreadable
    is_year_first = len(numbers[0]) == 4
    written = numbers.pop(0 if is_year_first else -1)
    if len(written) == 1:
        raise unreadable
    year = int(written) if len(written) == 4 else _full_year(int(written), text, is_birth)
    first, second = [*named, *map(int, numbers)]
    month, day = (second, first) if day_first and not (named or is_year_first) else (first, second)
    try:
        return date(year, month, day)
    except ValueError:
        if not (named or is_year_first) and 0 < day <= 12 < month <= 31:
            raise OtherDateOrder(_("“%(value)s” has day and month the other way round.") % {"value": text}) from None
        raise refuse(_("The date “%(value)s” does not exist."), text) from None


def _full_year(short: int, text: str, is_birth: bool) -> int:
    now = timezone.localdate().year
    first, last = (now - OLDEST_PATIENT, now) if is_birth else (now - 89, now + 10)
    years = [year for year in (1900 + short, 2000 + short) if first <= year <= last]
    if len(years) != 1:
        raise refuse(_("The year of “%(value)s” could be in either century. Write it with four digits."), text)
    return years[0]


def clock_of(cell: Any) -> time | None:
    """The time in a cell, which may hold a date too."""
    if isinstance(cell, timedelta) and timedelta(0) <= cell < timedelta(days=1):
        cell = datetime.min + cell  # noqa: DTZ901
    if isinstance(cell, datetime | time):
        # A spreadsheet's fractions of a day fall just short of the minute.
        minutes = round(cell.hour * 60 + cell.minute + cell.second / 60) % (24 * 60)
        return time(*divmod(minutes, 60))
    found = CLOCK.search(fold(text_of(cell)))
    if found is None:
        return None
    hour, minute, half = int(found[1]), int(found[2] or 0), found[4]
    if hour > (12 if half else 23) or minute > 59:
        raise refuse(_("“%(value)s” is not a time. Write it as 14:30."), cell)
    return time(hour % 12 + 12 * (half == "p") if half else hour, minute)


def minutes_of(cell: Any, *, ending_from: datetime | None = None) -> int | None:
    """A length. With `ending_from`, the cell holds the time at which it ends."""
    if not (text := text_of(cell)):
        return None
    if not ending_from and (plain := MINUTES.fullmatch(text)):
        minutes = round(float(plain[1].replace(",", ".")))
    else:
        clock, start = clock_of(instant_of(text) or cell) or time.min, ending_from or time.min
        minutes = (clock.hour - start.hour) * 60 + clock.minute - start.minute
    if not 5 <= minutes <= 12 * 60:
        raise refuse(_("“%(value)s” does not give a length of 5 minutes to 12 hours."), text)
    return minutes


def instant_of(cell: Any) -> datetime | None:
    """The instant in a cell that states its own offset from UTC, or None for any other cell."""
    text = text_of(cell)
    if not re.fullmatch(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]* ?(Z|UTC|[+-]\d\d(:?\d\d)?)", text):
        return None
    try:
        return timezone.localtime(datetime.fromisoformat(re.sub(r" ?UTC", "Z", text)))
    except (ValueError, OverflowError):
        raise refuse(_("The date “%(value)s” does not exist."), text) from None
