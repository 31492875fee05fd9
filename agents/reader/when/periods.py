"""The stretches of a clause that say when, as in "não posso [quarta], só [quinta depois das 3]"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import time
from enum import Enum, auto

from agents.reader.mentions import Clock, Day, mentions_in
from agents.reader.vocabulary.lookup import either, in_each, own, pattern, says

# The first and the last time at which a visit starts.
PARTS_OF_THE_DAY = {
    "early": (None, time(9, 30)),
    "late_morning": (time(10), time(11, 59)),
    "morning": (None, time(11, 59)),
    "lunch": (time(11), time(14)),
    "late_afternoon": (time(16), time(19)),
    "afternoon": (time(12), time(18)),
    "evening": (time(17), None),
}
DAYS_IN = {"d": 1, "s": 7, "w": 7, "m": 30}
# Marks further apart than this are not of one period.
MOST_WORDS_BETWEEN = 4
ANY_DAY = "|".join(["feira", *(words for each in (*in_each("WEEKDAYS"), *in_each("DAYS_AHEAD")) for words in each)])
HOUR = r"(?:[01]?\d|2[0-3])(?:[:h]\d\d)?"


class Bound(Enum):
    ON = auto()
    FROM = auto()
    UNTIL = auto()
    # As `UNTIL`, without the time itself.
    BEFORE = auto()


@dataclass(frozen=True)
class Words:
    """A part of the day, or a span such as next week."""

    start: int
    end: int
    part: str = ""
    span: str = ""


Mark = Clock | Day | Words


@dataclass
class Period:
    # The words before its first mark, and those after its last.
    lead: str
    tail: str = ""
    days: list[tuple[Bound, Day]] = field(default_factory=list)
    clocks: list[tuple[Bound, frozenset[time]]] = field(default_factory=list)
    parts: list[str] = field(default_factory=list)
    span: str = ""
    # Of its weekdays: "next Friday", "this Friday", and "Fridays".
    is_next: bool = False
    is_this: bool = False
    is_any_week: bool = False
    is_ruled_out: bool = False

    @property
    def has_days(self) -> bool:
        return bool(self.days or self.span)

    @property
    def lists_days(self) -> bool:
        """As "quarta e sexta" does, and "quarta, dia 14" does not."""
        kinds = [day.weekday is None for _bound, day in self.days]
        return len(kinds) > len(set(kinds))

    @property
    def has_hours(self) -> bool:
        return bool(self.clocks or self.parts)

    @property
    def has_a_number(self) -> bool:
        return bool(self.clocks) or any(day.number or day.pair for _bound, day in self.days)

    @property
    def is_a_destination(self) -> bool:
        """As in "mudar pra sexta". In "marcada pra sexta" it is not."""
        leads_to = re.search(rf"\b{either('TO')}(?: \w+){{0,2}}$", self.lead)
        if leads_to is None:
            return False
        is_where_it_stands = re.search(rf"{either('MY_VISIT')}(?: \w+)?$", self.lead[: leads_to.start()].strip())
        return says("MOVE", self.lead) or not is_where_it_stands


def periods_in(clause: str) -> list[Period]:
    named = mentions_in(_with_hours_marked(clause.removesuffix("?")))
    text = named.text
    marks = _without_overlaps([*named.clocks, *_words_in(text), *named.days])
    periods: list[Period] = []
    for place, mark in enumerate(marks):
        lead = text[marks[place - 1].end if place else 0 : mark.start].strip()
        tail = text[mark.end : marks[place + 1].start if place + 1 < len(marks) else None].strip()
        if not periods or _parts_them(lead, periods[-1], mark):
            periods.append(Period(lead))
        periods[-1].tail = tail
        _add(periods[-1], mark, lead, tail, text)
    _rule_out(periods, is_a_question=clause.endswith("?"))
    return [period for period in periods if not _has_gone_by(period)]


def _with_hours_marked(text: str) -> str:
    """In "after 3", "entre 2 e 4" and "quinta 10", only the words around it make a number an hour."""
    at, is_bare = either("AT"), rf"(?![\w:/]| {either('UNITS')}\b| de )"
    text = re.sub(
        rf"\b{either('BETWEEN')} (?:{at} )?(\w+(?::\d\d)?h?) {either('AND')} (?:{at} )?", r"after at \1 until at ", text
    )
    text = re.sub(
        rf"\b(?:das|de|from) (?:las )?({HOUR}h?) (?:as|a|ate|to) (?:as |las )?(?=\d)", r"after at \1 until at ", text
    )
    text = re.sub(
        rf"\b({either('AFTER')}|{either('BEFORE')}|about|like) (?:d[ea] )?(?={HOUR}{is_bare})", r"\1 at ", text
    )
    text = re.sub(rf"\b(?:(?!as ){at} (?:one|duas|uma)|(?:after|before) one)\b(?! \w*consulta)", r"\g<0> horas", text)
    text = re.sub(rf"\b({at} \d\d?) ?([0-5][05])\b(?! {either('UNITS')})", r"\1:\2", text)
    text = re.sub(r"\b(\d\d?) ?([03]0|[14]5) ?([ap]m)\b", r"\1:\2\3", text)
    # After a weekday, a number is its date if it cannot be an hour, or if the hour follows.
    text = re.sub(rf"\b({ANY_DAY}) (?=(?:2[4-9]|3[01])\b(?!/)|\d\d? (?:a )?{at} \d|\d\d? \d\d?[:h])", r"\1 dia ", text)
    text = re.sub(r"(?<!the )\b(\d\d?)(st|nd|rd|th)\b(?! of| floor)", r"the \1\2", text)
    return re.sub(rf"\b({HOUR}) ({either('OR')} (?:{at} )?{HOUR}(?: ?[ap]m|h)|{either('ONWARDS')})", r"at \1 \2", text)


def _words_in(text: str) -> Iterator[Mark]:
    for part in PARTS_OF_THE_DAY:
        yield from (Words(*found.span(), part=part) for found in pattern("PARTS_OF_THE_DAY", part).finditer(text))
    for span in own().SPANS:
        yield from (Words(*found.span(), span=span) for found in pattern("SPANS", span).finditer(text))
    for found in re.finditer(rf"\b{either('IN_SO_LONG')} (\d\d?) (dias|days|semanas|weeks|mes|month)\w*", text):
        yield Day(*found.span(), ahead=int(found[1]) * DAYS_IN[found[2][0]])


def _without_overlaps(marks: list[Mark]) -> list[Mark]:
    """The longer stands, so that the "tarde" of "fim da tarde" or of "3 da tarde" is not read again."""
    kept: list[Mark] = []
    for mark in sorted(marks, key=lambda each: each.start - each.end):
        if all(mark.end <= other.start or other.end <= mark.start for other in kept):
            kept.append(mark)
    return sorted(kept, key=lambda each: each.start)


def _parts_them(between: str, period: Period, mark: Mark) -> bool:
    """Whether these words end the period, so that the mark begins another."""
    is_a_day = isinstance(mark, Day) or (isinstance(mark, Words) and bool(mark.span))
    if is_a_day and period.has_days and period.has_hours and (says("OR", between) or says("AND", between)):
        return True
    if says("OR", between) and is_a_day != period.has_days:
        return True
    is_a_second_clock = isinstance(mark, Clock) and bool(period.clocks)
    is_to = says("TO", between) and not says("ONWARDS", between) and (period.has_days or is_a_second_clock)
    is_a_range = pattern("THROUGH").fullmatch(between) or between == "until at"
    is_a_wish = says("WISHING", between) and (is_a_day or (is_a_second_clock and not says("OR", between)))
    turns = says("RULING_OUT", between) or says("BARE_NO", between) or is_a_wish
    return bool(turns or (is_to and not is_a_range) or len(between.split()) > MOST_WORDS_BETWEEN)


def _add(period: Period, mark: Mark, lead: str, tail: str, text: str) -> None:
    bound = _bound(lead, tail)
    if isinstance(mark, Clock):
        period.clocks.append((bound, mark.readings))
    elif isinstance(mark, Words) and mark.part:
        period.parts.append(mark.part)
    elif isinstance(mark, Words):
        period.span = mark.span
    else:
        if len(period.days) == 1 and pattern("THROUGH").fullmatch(lead.removesuffix(" the")):
            period.days, bound = [(Bound.FROM, period.days[0][1])], Bound.UNTIL
        period.days.append((bound, mark))
        if mark.weekday is not None:
            period.is_next |= bool(
                re.search(rf"\b{either('NEXT')}$", lead) or re.match(rf"(?:feira )?{either('NEXT')}", tail)
            )
            period.is_this |= bool(re.search(rf"\b{either('THIS')}$", lead))
            is_plural = re.search(r"(?:a|o|day)s$", text[mark.start : mark.end])
            period.is_any_week |= bool(is_plural or re.search(rf"\b{either('EVERY')}$", lead))


def _bound(lead: str, tail: str) -> Bound:
    near = " ".join(lead.split()[-4:])
    if says("BEFORE", near):
        return Bound.BEFORE if re.search(r"\b(?:antes|before|earlier|entro)\b", near) else Bound.UNTIL
    return Bound.FROM if says("AFTER", near) or pattern("ONWARDS").match(tail) else Bound.ON


def _rule_out(periods: list[Period], *, is_a_question: bool) -> None:
    """ "Não posso" goes with the period after it, unless a wish comes between: then it goes with the one before."""
    for period, following in zip(periods, [*periods[1:], None], strict=False):
        period.is_ruled_out = _rules_out_what_follows(period.lead)
        refusal = re.match(rf"(?:\w+ ){{0,3}}?(?:{either('RULING_OUT')}\b|{either('BARE_NO')}\b)", period.tail)
        if refusal and not (following and _rules_out_what_follows(period.tail)):
            period.is_ruled_out = not (is_a_question and following is None)


def _rules_out_what_follows(words: str) -> bool:
    *before, after = pattern("RULING_OUT").split(words)
    is_near = len(after.split()) <= 6 and not says("WISHING", re.sub(r"^ (?:poder|conseguir|make it)", "", after))
    return bool(before) and is_near and not says("AFTER", words)


def _has_gone_by(period: Period) -> bool:
    return bool(re.search(rf"\b{either('PAST')}(?: \w+)?$", period.lead) or pattern("GONE_BY").match(period.tail))
