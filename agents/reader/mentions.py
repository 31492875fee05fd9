"""The days and times that a text names, in Portuguese and English, as people and models write them."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from common.text import fold

WEEKDAYS = [
    r"segundas?(?! (?:via|vez|opcao|dose|consulta|sessao))|seg|sgnda|2a(?: feira)|mondays?|mon",
    r"ter[cs]+as?|3a feira|tuesdays?|tues?",
    r"[qk]u?artas?|qua|qrta|4a feira|we[nd]\w{1,4}days?|weds?",
    r"[qk]u?intas?|qui|qnta|5a feira|thursdays?|thu(?:rs?)?",
    r"[sc]e[xs]tas?(?! basica)|sex|sxta|sexat|6a feira|fridays?|fri",
    r"sabados?|sab|saturdays?|sat",
    r"domingos?|sundays?",
]
DAYS_AHEAD = {
    0: r"hoje|hj|today|tonight",
    1: r"(?<!depois de )(?<!dps de )(?:amanha|amnh|amn)|(?<!after )(?:tomorrow|tmrw?)",
    2: r"(?:depois|dps) de amanha|day after tomorrow",
}
MONTHS = [
    "jan(?:eiro|uary)?",
    "fe(?:v(?:ereiro)?|b(?:ruary)?)",
    "mar(?:co|ch)?",
    "a(?:br(?:il)?|pr(?:il)?)",
    "ma(?:io|y)",
    "jun(?:ho|e)?",
    "jul(?:ho|y)?",
    "a(?:go(?:sto)?|ug(?:ust)?)",
    "se(?:t(?:embro)?|pt?(?:ember)?)",
    "o(?:utubro|ct(?:ober)?)",
    "nov(?:embro|ember)?",
    "de(?:zembro|c(?:ember)?)",
]
ANY_MONTH = "|".join(MONTHS)
NUMBERS = {
    word: number
    for number, words in enumerate(
        [
            "uma one",
            "duas two",
            "tres three",
            "quatro four",
            "cinco five",
            "seis six",
            "sete seven",
            "oito eight",
            "nove nine",
            "dez ten",
            "onze eleven",
            "doze twelve",
            "treze",
            "catorze quatorze",
            "quinze",
            "dezesseis",
            "dezessete",
            "dezoito",
            "dezenove",
            "vinte",
        ],
        1,
    )
    for word in words.split()
}
SPELLED = re.compile(rf"\b(?:{'|'.join(NUMBERS)})\b")
ORDINALS = [
    "first",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
    "eleventh",
    "twelfth",
    "thirteenth",
    "fourteenth",
    "fifteenth",
    "sixteenth",
    "seventeenth",
    "eighteenth",
    "nineteenth",
    "twentieth",
]
ORDINAL = re.compile(rf"\bthe ({'|'.join(ORDINALS[2:])})\b(?! (?:one|option|time|floor))")
AROUND_THE_HOUR = re.compile(r"\b(half|quarter) (past|to) (\d\d?)\b|\b(5|10|15|20) (pras|para as) (\d\d?)\b")
UNITS = r"min\w*|dias?|days?|semanas?|weeks?|mes\w*|months?|anos?|years?|vezes|x|reais|sessoes|parcelas|hours?"
DURATION = re.compile(
    r"\d+ ?(?:h|hs|hrs?|horas?)(?: ?\d+)? (?:de (?:jejum|antecedencia|duracao|atraso|viagem)|antes|uteis|em jejum"
    r"|sem comer|por dia|before|in advance|ahead|of|notice)"
    r"|\b(?:jejum(?: \w+){0,2}|dura\w*|leva\w*|demora\w*|esperei"
    r"|(?:menos|mais|cerca|dentro|antecedencia(?: minima)?|prazo) de"
    r"|em(?: ate)?|faltam?) \d+(?: a \d+)? ?(?:h|hs|horas?)\d*\b|\b(?:24|48|72) ?(?:h|hs|horas?)\b"
    r"|\b1 hora depois|(?:r\$|\$) ?[\d.,]+"
)
CLOCK = re.compile(
    r"(?<![\d/.,])\b(?P<lead>(?:as|das|pras|pelas|umas|at|around) )?"
    r"(?P<hour>[01]?\d|2[0-3])(?:(?:[:h.]| e | ?h ?e )(?P<minute>[0-5]\d|meia)(?!(?<=e \d\d)h)(?:h|min)?)?(?!\d)"
    r"(?P<unit> ?(?:hs?|hrs?|horas?|o.?clock|[ap]\.?m\.?|ish|da (?:manha|tarde|noite))(?![a-z]))?"
    rf"(?![a-z/]| (?:{UNITS}|(?:de |of )?(?:{ANY_MONTH}))\b)"
)
NOON = re.compile(r"\b(?:meio.?dia|noon|midday)(?P<half> e meia)?\b")
DAY_OF_MONTH = re.compile(
    rf"\bdia (\d\d?)\b(?!/)|\b(\d\d?)(?:st|nd|rd|th)? (?:de |of )?(?:{ANY_MONTH})\b"
    rf"|\b(?:{ANY_MONTH})\.? (\d\d?)(?:st|nd|rd|th)?\b(?![:h]| ?[ap]m)|\bthe (\d\d?)(?:st|nd|rd|th)\b(?! floor)"
)
NAMED_MONTH = re.compile(
    rf"\b(?:pra|para|em|in) ({ANY_MONTH})(?<=\w{{4}})\b"
    rf"|\b\d\d?(?:st|nd|rd|th)? (?:de |of )?({ANY_MONTH})\b|\b({ANY_MONTH})\.? \d\d?(?![:h\d])"
)
NEXT_WEEK = re.compile(
    r"\b(?:(?:semana|mes) (?:que|q) vem|proxim[ao] (?:semana|mes)|next (?:week|month)|following \w+day)\b"
)
NUMERIC_DATE = re.compile(r"\b(\d\d?)/(\d\d?)\b")


@dataclass(frozen=True)
class Clock:
    """A time of day. "Às 3" has two readings."""

    readings: frozenset[time]
    # Where it stands in `Mentions.text`.
    start: int
    end: int


@dataclass(frozen=True)
class Mentions:
    # Folded, and with its spelled numbers in digits.
    text: str
    clocks: list[Clock]
    weekdays: set[int]
    days_ahead: set[int]
    days_of_month: set[int]
    months: set[int]
    # Day and month, in either order.
    dates: set[frozenset[int]]
    names_next_week: bool

    @property
    def names_a_day(self) -> bool:
        return bool(self.weekdays or self.days_ahead or self.days_of_month or self.dates or self.names_next_week)

    def days_are_among(self, starts: list[datetime], today: date) -> bool:
        """Whether each day that is named is that of one of these local times."""
        sunday = today + timedelta(days=6 - today.weekday())
        return (
            self.weekdays <= {start.weekday() for start in starts}
            and self.days_ahead <= {(start.date() - today).days for start in starts}
            and self.days_of_month <= {start.day for start in starts}
            and self.months <= {start.month for start in starts}
            and not (self.names_next_week and all(start.date() <= sunday for start in starts))
            and self.dates <= {frozenset((start.day, start.month)) for start in starts}
        )


def mentions_in(text: str) -> Mentions:
    said = re.sub(r"[*_~]", "", fold(text)).replace("’", "'").replace("-feira", " feira")
    said = re.sub(r"\b(\d\d?)[.-](\d\d?)[.-](?=20\d\d\b)", r"\1/\2/", said)
    said = ORDINAL.sub(lambda word: f"the {ORDINALS.index(word[1]) + 1}th", said)
    said = SPELLED.sub(lambda word: str(NUMBERS[word[0]]) if _is_a_number(said, word) else word[0], said)
    said = AROUND_THE_HOUR.sub(_as_digits, said)
    no_durations = DURATION.sub(lambda found: "#" * len(found[0]), said)
    months = {name for match in NAMED_MONTH.findall(said) for name in match if name}
    return Mentions(
        text=said,
        clocks=[*filter(None, map(_clock, CLOCK.finditer(no_durations))), *map(_noon, NOON.finditer(said))],
        weekdays={number for number, names in enumerate(WEEKDAYS) if re.search(rf"\b(?:{names})\b", said)},
        days_ahead={days for days, names in DAYS_AHEAD.items() if re.search(rf"\b(?:{names})\b", said)},
        days_of_month={int("".join(match)) for match in DAY_OF_MONTH.findall(said)},
        months={number for number, names in enumerate(MONTHS, 1) if any(re.fullmatch(names, name) for name in months)},
        dates={frozenset(map(int, pair)) for pair in NUMERIC_DATE.findall(said)},
        names_next_week=bool(NEXT_WEEK.search(said)),
    )


def _is_a_number(text: str, word: re.Match[str]) -> bool:
    """ "Uma" and "one" are mostly articles, and "as duas" mostly means both."""
    is_ambiguous = word[0] in ("uma", "one", "duas")
    return not is_ambiguous or bool(re.match(r" (?:e meia|horas?|da tarde|o.?clock|pm)", text[word.end() :]))


def _as_digits(match: re.Match[str]) -> str:
    """ "Half past 3" and "15 pras 4"."""
    amount, direction, hour = filter(None, match.groups())
    minutes = {"half": 30, "quarter": 15}.get(amount) or int(amount)
    return f"{hour}:{minutes:02}" if direction == "past" else f"{max(int(hour) - 1, 0)}:{60 - minutes}"


def _clock(match: re.Match[str]) -> Clock | None:
    unit = match["unit"] or ""
    if not (unit or match["minute"] or match["lead"]):
        return None
    hour, minute = int(match["hour"]), 30 if match["minute"] == "meia" else int(match["minute"] or 0)
    if re.search(r"p\.?m|tarde|noite", unit):
        hours = {hour % 12 + 12}
    elif re.search(r"a\.?m|manha", unit):
        hours = {hour % 12}
    else:
        hours = {hour, hour + 12} if hour < 12 and not match["hour"].startswith("0") else {hour}
    return Clock(frozenset(time(hour, minute) for hour in hours), match.start("hour"), match.end())


def _noon(match: re.Match[str]) -> Clock:
    return Clock(frozenset([time(12, 30 if match["half"] else 0)]), *match.span())
