"""Prices, yes and no, working hours and long texts, as people type them."""

import re
import unicodedata
from datetime import time
from decimal import Decimal
from typing import Any

from django.utils.formats import get_format
from django.utils.translation import gettext as _

from common.errors import Refusal
from common.text import fold
from scheduling.imports.catalog.columns import WEEKDAY_HEADINGS
from scheduling.imports.reading.cells import refuse, text_of, words_of
from scheduling.imports.reading.columns import key_of
from scheduling.models import WorkingHours
from tenants.scope import current_clinic

CURRENCY = re.compile(r"(?:r|us)?\$|reais|brl|usd|\s")
AMOUNT = re.compile(r"(?P<whole>\d+|[1-9]\d{0,2}(?P<mark>[.,'’])\d{3}(?:(?P=mark)\d{3})?)(?:[.,](?P<cents>\d\d?))?")
HIGHEST_PRICE = Decimal("9999999.99")
FREE = {"gratis", "gratuito", "gratuita", "free"}
YES = {
    "sim",
    "s",
    "yes",
    "y",
    "x",
    "✓",
    "✔",
    "ok",
    "cobre",
    "coberto",
    "covered",
    "1",
    "true",
    "verdadeiro",
    "ativo",
    "ativa",
    "active",
}
NO = {"nao", "n", "no", "nao cobre", "0", "false", "falso", "inativo", "inativa", "inactive"}
DAY_OFF = {"folga", "fechado", "nao atende", "off", "closed"}
CLOCK = r"(?<!\d)(\d\d?)(?:[:h.](\d\d))?(?!\d) ?(?:hs|h|([ap])m)?"
PERIOD = re.compile(rf"(?:das |de |from )?{CLOCK} ?(?:-|–|—|as|a|ate|to) ?{CLOCK}")
Repeat = WorkingHours.Repeat
REPEATS = {
    Repeat.WEEKLY: r"|semanal(?:mente)?|toda semana|todas as semanas|weekly|every week",
    Repeat.FORTNIGHTLY: r"quinzenal(?:mente)?|a cada (?:duas|2) semanas|semana sim,? semana nao|fortnightly"
    r"|every (?:second|other) week|every (?:two|2) weeks",
    **{
        repeat: rf"(?:{words})(?: vez)? (?:[dn]o mes|of the month)"
        for repeat, words in {
            Repeat.FIRST: "1[oa°]?|primeir[oa]|1st|first",
            Repeat.SECOND: "2[oa°]?|segund[oa]|2nd|second",
            Repeat.THIRD: "3[oa°]?|terceir[oa]|3rd|third",
            Repeat.FOURTH: "4[oa°]?|quart[oa]|4th|fourth",
            Repeat.FIFTH: "5[oa°]?|quint[oa]|5th|fifth",
            Repeat.LAST: "ultim[oa]|last",
        }.items()
    },
}


def price_of(cell: Any) -> Decimal | None:
    text = fold(text_of(cell))
    if not text or text in FREE:
        return Decimal(0) if text else None
    is_a_number = isinstance(cell, int | float) and not isinstance(cell, bool)
    found = AMOUNT.fullmatch(f"{cell:.2f}" if is_a_number else CURRENCY.sub("", text))
    # "1.200" is a thousand and two hundred only where the clinic writes thousands so.
    decimal_mark = get_format("DECIMAL_SEPARATOR", current_clinic().language.lower())
    if found and (found["cents"] or found["mark"] != decimal_mark):
        price = Decimal(re.sub(r"\D", "", found["whole"]) + "." + (found["cents"] or "").ljust(2, "0"))
        if price <= HIGHEST_PRICE:
            return price
    raise refuse(_("“%(value)s” is not a price. Write it as 1200.50."), cell)


def yes_or_no(cell: Any) -> bool | None:
    text = fold(text_of(cell)).rstrip(".")
    if text and text not in YES | NO:
        raise refuse(_("“%(value)s” is neither yes nor no."), cell)
    return text in YES if text else None


def whole_number_of(cell: Any, highest: int, unit: str) -> int | None:
    """`unit` is a pattern for the words that may follow it."""
    if not (text := fold(text_of(cell))):
        return None
    found = re.fullmatch(rf"(\d{{1,4}})(?:[.,]00?)? ?(?:{unit})?", text)
    if found is None or int(found[1]) > highest:
        text = _("“%(value)s” is not a whole number from 0 to %(highest)s.")
        raise Refusal(text % {"value": text_of(cell)[:60], "highest": highest})
    return int(found[1])


def code_of(cell: Any) -> str | None:
    """Without the marks that a spreadsheet gives a long number. A code such as 4.09.01.12-2 stays as it is."""
    text = unicodedata.normalize("NFKC", text_of(cell))
    if found := re.fullmatch(r"\d(?:[.,](\d+))?E\+(\d\d?)", text, re.IGNORECASE):
        if len(found[1] or "") < int(found[2]):
            raise refuse(_("The spreadsheet cut digits off the code “%(value)s”. Format that column as text."), text)
        text = str(int(Decimal(text.replace(",", "."))))
    elif found := re.fullmatch(r"(\d{5,}|\d{1,3}([., ])\d{3}\2\d{3})(?:[.,]00?)?", text):
        text = re.sub(r"\D", "", found[1])
    return words_of(text, 30) or None


def age_of(cell: Any) -> int | None:
    return whole_number_of(cell, 120, "anos?|years?")


def weekday_of(cell: Any) -> int | None:
    """None if the cell does not name one."""
    key = key_of(text_of(cell)) if not any(map(str.isdigit, text_of(cell))) else ""
    return next((number for number, keys in enumerate(WEEKDAY_HEADINGS) if key in keys.split()), None)


def repeat_of(cell: Any) -> WorkingHours.Repeat:
    text = fold(text_of(cell))
    for repeat, pattern in REPEATS.items():
        if re.fullmatch(pattern, text):
            return repeat
    advice = _("“%(value)s” does not say how it repeats. Write “Every second week” or “First of the month”.")
    raise refuse(advice, cell)


def lines_of(cell: Any, limit: int) -> str:
    """A text that keeps its line breaks."""
    return words_of("\n".join(map(text_of, str(cell or "").splitlines())).strip(), limit)


def periods_of(cell: Any) -> list[tuple[time, time]] | None:
    """One day's working hours. None for an empty cell, which is not a day off."""
    text = fold(text_of(cell))
    if not text or text in DAY_OFF:
        return [] if text else None
    text = re.sub(r"(?<=[ap])\.m\.?", "m", text)
    try:
        if re.fullmatch(r"(?:[,;/& ]|e|and)*", PERIOD.sub("", text)) and (periods := PERIOD.findall(text)):
            return sorted(_period(*each) for each in periods)
    except ValueError:
        pass
    raise refuse(_("“%(value)s” does not give working hours. Write them as 08:00-12:00, 14:00-18:00."), cell)


def _period(hour: str, minute: str, half: str, *ending: str) -> tuple[time, time]:
    start, end = _clock(hour, minute, half), _clock(*ending)
    if not half and ending[2] == "p" and (afternoon := _clock(hour, minute, "p")) < end:  # as in "1-5pm"
        return afternoon, end
    if not half and hour in ("1", "2", "3", "4", "5"):
        raise ValueError("It may be the afternoon.")
    return start, end


def _clock(hour: str, minute: str, half: str) -> time:
    return time(int(hour) % 12 + 12 * (half == "p") if half else int(hour), int(minute or 0))
