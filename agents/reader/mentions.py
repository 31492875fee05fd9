"""The days and times that a text names, as people and models write them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from agents.reader.vocabulary.lookup import either, in_each, pattern, says
from common.text import fold

ANY_MONTH = "|".join(either("MONTHS", month) for month in range(12))
ANY_WEEKDAY, ANY_DAY_AHEAD = (
    re.compile(r"\b(?:" + "|".join(f"(?P<_{place}>{either(name, place)})" for place in range(count)) + r")\b")
    for name, count in [("WEEKDAYS", 7), ("DAYS_AHEAD", 3)]
)
DIGIT = re.compile(r"\d")
NUMBERS = {
    word: number
    for spelled in in_each("HOURS_SPELLED")
    for number, words in enumerate(spelled.split(), 1)
    for word in words.split("|")
}
SPELLED = re.compile(rf"\b(?:{'|'.join(NUMBERS)})\b")
ORDINALS = [
    *("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth", "eleventh"),
    *("twelfth", "thirteenth", "fourteenth", "fifteenth", "sixteenth", "seventeenth", "eighteenth", "nineteenth"),
    "twentieth",
]
ORDINAL = re.compile(rf"\bthe ({'|'.join(ORDINALS[2:])})\b(?! (?:one|option|time|floor))")
AROUND_THE_HOUR = re.compile(r"\b(half|quarter) (past|to) (\d\d?)\b|\b(5|10|15|20) (pras|para as) (\d\d?)\b")
DURATION = re.compile(
    r"\d+ ?(?:h|hs|hrs?|horas?)(?: ?\d+)? (?:de (?:jejum|antecedencia|duracao|atraso|viagem)|antes|uteis|em jejum"
    r"|sem comer|por dia|before|in advance|ahead|of|notice|de (?:ayuno|anticipacion|antelacion))"
    r"|\b(?:(?:jejum|ayun\w+)(?: \w+){0,2}|dura\w*|leva\w*|demora\w*|esperei"
    r"|(?:menos|mais|cerca|dentro|antecedencia(?: minima)?|prazo) de"
    r"|em(?: ate)?|faltam?) \d+(?: a \d+)? ?(?:h|hs|horas?)\d*\b|\b(?:24|48|72) ?(?:h|hs|horas?)\b"
    r"|\b1 hora depois|(?:r\$|\$) ?[\d.,]+"
)
CLOCK = re.compile(
    rf"(?<![\d/.,])\b(?P<lead>{either('AT')} )?(?P<hour>[01]?\d|2[0-3])"
    rf"(?:(?:[:h.]| ?(?:h|horas?)? ?[eiy] ?| (?=[a-z]))(?P<minute>[0-5]\d|{either('HALF')})"
    r"(?!(?<=e \d\d)h)(?:h|min)?)?(?!\d)"
    rf"(?P<unit> ?(?:(?:hs?|hrs?|horas?) )?(?:(?P<am>{either('AM')})|(?P<pm>{either('PM')}))(?![a-z])"
    r"| ?(?:hs?|hrs?|horas?|o.?clock|ish|en punto)(?![a-z]))?"
    rf"(?![a-z/]| (?:{either('UNITS')}|(?:de |of )?(?:{ANY_MONTH}))\b)"
)
NOON = re.compile(rf"\b{either('NOON')}(?P<half> [ey] {either('HALF')})?\b")
NTH = r"(?:st|nd|rd|th)"
DAY_OF_MONTH = re.compile(
    rf"\b(?:dia |the )?(?P<before>\d\d?){NTH}? (?:de |of )?(?P<month_after>{ANY_MONTH})\b"
    rf"|\b(?P<month_before>{ANY_MONTH})\.? (?:the )?(?P<after>\d\d?){NTH}?\b(?![:h]| ?[ap]m)"
    rf"|\b{either('THE_DAY')} (?P<alone>\d\d?)\b(?!/)|\bthe (?P<nth>\d\d?){NTH}\b(?! floor)"
)
MONTH_ALONE = re.compile(rf"\b(?:pra|para|em|en|in) ({ANY_MONTH})(?<=\w{{4}})\b")
NEXT_WEEK = re.compile(rf"\b(?:{either('SPANS', 'next_week')}|{either('SPANS', 'next_month')}|following \w+day)\b")
ISO_DATE = re.compile(r"\b20\d\d-(?P<month>0[1-9]|1[0-2])-(?P<day>\d\d)\b")
MONTH_NAMES = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
NUMERIC_DATE = re.compile(r"\b(\d\d?)/(\d\d?)\b(?:/\d+)?")


@dataclass(frozen=True)
class Clock:
    """A time of day. "Às 3" has two readings."""

    readings: frozenset[time]
    # Where it stands in `Mentions.text`.
    start: int
    end: int


@dataclass(frozen=True)
class Day:
    """One way of naming a day, and where it stands in `Mentions.text`. A month may be named with no day."""

    start: int
    end: int
    weekday: int | None = None
    ahead: int | None = None
    number: int | None = None
    month: int | None = None
    # Day and month, in either order.
    pair: tuple[int, int] | None = None

    def is_among(self, days: list[date], today: date) -> bool:
        return (
            self.weekday in (None, *(day.weekday() for day in days))
            and self.ahead in (None, *((day - today).days for day in days))
            and self.number in (None, *(day.day for day in days))
            and self.month in (None, *(day.month for day in days))
            and (not self.pair or set(self.pair) in [{day.day, day.month} for day in days])
        )


@dataclass(frozen=True)
class Mentions:
    # Folded, and with its spelled numbers in digits.
    text: str
    clocks: list[Clock]
    days: list[Day]
    names_next_week: bool

    @property
    def names_a_day(self) -> bool:
        return self.names_next_week or any(day.number or not day.month for day in self.days)

    def days_are_among(self, starts: list[datetime], today: date) -> bool:
        """Whether each day that is named is that of one of these local times."""
        sunday = today + timedelta(days=6 - today.weekday())
        days = [start.date() for start in starts]
        is_this_week = all(day <= sunday for day in days)
        return all(day.is_among(days, today) for day in self.days) and not (self.names_next_week and is_this_week)


def with_iso_dates_in_words(text: str) -> str:
    """In digits, the day and the month could be read in either order."""
    return ISO_DATE.sub(lambda found: f"{found['day']} {MONTH_NAMES[int(found['month']) - 1]}", text)


def mentions_in(text: str) -> Mentions:
    said = re.sub(r"[*_~]", "", fold(text)).replace("’", "'").replace("-feira", " feira")
    said = re.sub(r"\b(\d\d?)[.-](\d\d?)[.-](?=20\d\d\b)", r"\1/\2/", with_iso_dates_in_words(said))
    said = ORDINAL.sub(lambda word: f"the {ORDINALS.index(word[1]) + 1}th", said)
    said = SPELLED.sub(lambda word: str(NUMBERS[word[0]]) if _is_a_number(said, word) else word[0], said)
    said = AROUND_THE_HOUR.sub(_as_digits, re.sub(r"\bhalf (?=\d\d?\b(?! h))", "half past ", said))
    no_durations = DURATION.sub(lambda found: "#" * len(found[0]), said) if DIGIT.search(said) else ""
    clocks = [*filter(None, map(_clock, CLOCK.finditer(no_durations))), *map(_noon, NOON.finditer(said))]
    return Mentions(said, clocks, sorted(_days(said), key=lambda day: day.start), bool(NEXT_WEEK.search(said)))


def _days(text: str) -> Iterator[Day]:
    yield from (Day(*found.span(), weekday=_which(found)) for found in ANY_WEEKDAY.finditer(text))
    yield from (Day(*found.span(), ahead=_which(found)) for found in ANY_DAY_AHEAD.finditer(text))
    for found in DAY_OF_MONTH.finditer(text) if DIGIT.search(text) else ():
        number = int(found["before"] or found["after"] or found["alone"] or found["nth"])
        yield Day(*found.span(), number=number, month=_month(found["month_after"] or found["month_before"] or ""))
    yield from (Day(*found.span(1), month=_month(found[1])) for found in MONTH_ALONE.finditer(text))
    yield from (Day(*found.span(), pair=(int(found[1]), int(found[2]))) for found in NUMERIC_DATE.finditer(text))


def _which(found: re.Match[str]) -> int:
    return int(str(found.lastgroup).removeprefix("_"))


def _month(name: str) -> int | None:
    return next((month + 1 for month in range(12) if pattern("MONTHS", month).fullmatch(name)), None)


def _is_a_number(text: str, word: re.Match[str]) -> bool:
    """ "Uma" and "one" are mostly articles, and "as duas" mostly means both."""
    is_a_time = re.match(rf" (?:(?:[eiy] )?{either('HALF')}|horas?|o.?clock|{either('PM')})", text[word.end() :])
    return bool(
        is_a_time or text[: word.start()].endswith(("a las ", "a la ")) or not says("ALSO_NOT_NUMBERS", word[0])
    )


def _as_digits(match: re.Match[str]) -> str:
    """ "Half past 3" and "15 pras 4"."""
    amount, direction, hour = filter(None, match.groups())
    minutes = {"half": 30, "quarter": 15}.get(amount) or int(amount)
    return f"{hour}:{minutes:02}" if direction == "past" else f"{max(int(hour) - 1, 0)}:{60 - minutes}"


def _clock(match: re.Match[str]) -> Clock | None:
    if not (match["unit"] or match["minute"] or match["lead"]):
        return None
    hour, minute = int(match["hour"]), 30 if (match["minute"] or "").isalpha() else int(match["minute"] or 0)
    if match["pm"]:
        hours = {hour % 12 + 12}
    elif match["am"]:
        hours = {hour % 12}
    else:
        hours = {hour, hour + 12} if hour < 12 and not match["hour"].startswith("0") else {hour}
    return Clock(frozenset(time(hour, minute) for hour in hours), match.start("hour"), match.end())


def _noon(match: re.Match[str]) -> Clock:
    return Clock(frozenset([time(12, 30 if match["half"] else 0)]), *match.span())
