"""Finding a patient's details in their free answer, or in the text of a card, with no model."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache

from stdnum.br import cpf

from common.text import fold, words_in
from scheduling.imports.reading.cells import month_numbers
from scheduling.patients.answer_words import FILLER, NAMES, NOT_OF_A_NAME, OTHER_DATES, OTHER_NUMBERS
from scheduling.patients.details import Detail, Kind
from scheduling.patients.values import SEXES, YES_OR_NO, option_key, plain_words, without_punctuation

LONGEST_ANSWER = 4000
# Stands in for each character that has been read, so that nothing is read twice and positions stay true.
TAKEN = "\x1f"
EMAIL = r"(?<![\w.+-])[\w.+'-]{1,64}@[\w-]+(?:\.[\w-]+)*"
WRITTEN_CPF = r"(?<![\w.])\d{3}\.\d{3}\.\d{3} ?[-./] ?\d{2}(?!\d)|(?<![\w.])\d{9}-\d{2}(?![\d-])"
ANY_CPF = r"\d{3}[. ]?\d{3}[. ]?\d{3}[-./ ]{0,3}\d{2}(?![.-]?\d)|\d[\d.-]{4,16}\d"
# Groups of digits, which may have letters among them, parted by single spaces or punctuation.
CARD = r"(?<![\w(+])[a-z]{0,4}-?\d[a-z\d]*(?:[ ./-]\d[a-z\d]*)*(?![\w)])"
PHONE = r"(?:\+\d{1,3} ?)?\(\d{2,3}\) ?[\d -]{8,10}\d|\+\d[\d -]{9,15}\d|(?<![\d .-])(?: ?\d\d )?9\d{4}-\d{4}(?![\d-])"
NUMBER = r"-?\d+(?:[.,]\d+)*"
LIST_MARK = r"(?m)^[ \t]*(?:\d{1,2}(?:[.)]| ?[-–]) +|[-•*] +)"
# A label's options, which an answer may repeat.
OPTIONS = r"\([^(),]+,[^()]+\)(?=\s*:)"
PIECE = rf"(?:[^\n;,|{TAKEN}]|(?<=\d),(?=\d))+"
FREE_TEXT = (Kind.GUARDIAN, Kind.TEXT)
DATES = (Kind.BIRTH_DATE, Kind.DATE)


@cache
def _date_pattern() -> str:
    month = rf"(?:{'|'.join(sorted(month_numbers(), key=len, reverse=True))})\b\.?"
    day, gap = r"\d{1,2}(?:st|nd|rd|th|o|°)?", r"(?:[ ,/-]+(?:(?:del?|of) )?)"
    written = [
        r"\d{1,2} ?/ ?\d{1,2} ?/ ?(?:\d{4}|\d\d)",
        r"\d{1,2}(?:\.\d{1,2}\.|-\d{1,2}-)(?:\d{4}|\d\d)",
        r"\d{4}-\d\d-\d\d",
        rf"{day}{gap}{month}{gap}(?:\d{{4}}|\d\d)",
        rf"{month} {day}{gap}\d{{4}}",
    ]
    return rf"(?<!\w)(?<!\d[./-])(?:{'|'.join(written)})(?![./-]?\d)"


def details_in(text: str, wanted: list[Detail]) -> dict[str, str]:
    """The values as they were written, by key, for `clean_detail` to check. One that is in doubt is left out."""
    answer = _Answer(text[:LONGEST_ANSWER], wanted)
    answer.read_addresses()
    answer.read_named()
    answer.read_by_shape()
    answer.read_words()
    return {key: values[0] for key, values in answer.found.items() if len({*map(_compared, values)}) == 1}


def _compared(value: str) -> str:
    return without_punctuation(fold(value))


class _Answer:
    def __init__(self, text: str, wanted: list[Detail]) -> None:
        self.written = re.sub(f"{LIST_MARK}|{OPTIONS}", "", unicodedata.normalize("NFC", text))
        self.left = "".join(fold(character)[:1] or " " for character in self.written)
        self.wanted = wanted
        self.found: dict[str, list[str]] = {}
        # The details that the answer names but gives no value for, as in "I have no card".
        self.only_named: set[str] = set()

    def _take(self, start: int, end: int, detail: Detail | None = None) -> None:
        if detail:
            self.found.setdefault(detail.key, []).append(self.written[start:end].strip())
        self.left = self.left[:start] + TAKEN * (end - start) + self.left[end:]

    def _lacking(self, *kinds: str) -> list[Detail]:
        return [detail for detail in self.wanted if detail.kind in kinds and detail.key not in self.found]

    def _only(self, *kinds: str) -> Detail | None:
        lacking = self._lacking(*kinds)
        return lacking[0] if len(lacking) == 1 else None

    def _take_all(self, pattern: str, detail: Detail | None, when: Callable[[str], object] = bool) -> None:
        for match in re.finditer(pattern, self.left):
            if when(match[0]):
                self._take(*match.span(), detail)

    def read_addresses(self) -> None:
        """First, since an address may hold any word or number."""
        self._take_all(EMAIL, self._only(Kind.EMAIL))

    def read_named(self) -> None:
        """Values that follow their name. Those that are not wanted are taken too, so that none passes for another."""
        own = sorted((each for each in self.wanted if each.field_id), key=lambda each: -len(each.name))
        named: list[tuple[str, str, Detail | None]] = [
            *((r"\W+".join(words_in(each.name)), each.kind, each) for each in own if words_in(each.name)),
            (OTHER_DATES, Kind.DATE, None),
            (OTHER_NUMBERS, "", None),
            *((rf"{each.key}(?!\d)", each.kind, each) for each in self.wanted),
            *((pattern, kind, self._only(kind)) for kind, pattern in NAMES.items()),
        ]
        any_name = "|".join(f"({pattern})" for pattern, _kind, _detail in named)
        names = list(re.finditer(rf"(?<![a-z])(?:{any_name})(?![a-z])", self.left))
        for name, end in zip(names, [*(each.start() for each in names[1:]), len(self.left)], strict=False):
            _pattern, kind, detail = named[(name.lastindex or 1) - 1]
            if span := self._value_after(name.end(), end, kind, detail):
                self._take(*span, detail)
            elif detail:
                self.only_named.add(detail.key)
            if span or kind not in ("", Kind.DATE, Kind.GUARDIAN):
                self._take(*name.span())

    def _value_after(self, start: int, end: int, kind: str, detail: Detail | None) -> tuple[int, int] | None:
        text = self.left[start:end]
        if kind in FREE_TEXT:
            return self._words_after(start, end, kind)
        if kind in ("", Kind.CARD):  # so that a card's number does not run on into what follows it
            text = re.sub(f"{_date_pattern()}|{WRITTEN_CPF}" if kind else _date_pattern(), _blank, text)
        patterns: dict[str, str] = {
            **dict.fromkeys(DATES, rf"{_date_pattern()}(?! +{_date_pattern()})|\d{{8}}(?!\d)|\d\d? \d\d? \d{{4}}\b"),
            "": rf"{PHONE}|{WRITTEN_CPF}|{CARD}",
            Kind.CPF: ANY_CPF,
            Kind.CARD: CARD,
            Kind.NUMBER: NUMBER,
            Kind.SEX: _any_of(SEXES),
            Kind.YES_NO: rf"{_any_of(YES_OR_NO)}(?! (?:sei|se|lembro|idea)\b)",
            Kind.CHOICE: _any_of(detail.options if detail else ()),
        }
        if kind == Kind.EMAIL:
            return None
        match = re.match(f"{FILLER}?({patterns[kind]})", text)
        return match and (start + match.start(1), start + match.end(1))

    def _words_after(self, start: int, end: int, kind: str) -> tuple[int, int] | None:
        lead = FILLER if kind == Kind.GUARDIAN else r"[ *]*(?:[:=?–-]+|(?:e|is|es)\b)[\s*]*"
        stop = rf"[^\n;|{TAKEN}]+" if kind == Kind.TEXT else rf"[^\n;,|\d{TAKEN}]+"
        match = re.match(f"(?>{lead})({stop})", self.left[start:end])
        if not match:
            return None
        words = re.sub(r"(?:[ ,.]+(?:e|and|y|o|a|meu|minha|my|mi|the|el|la))*[ ,.]*$", "", match[1])
        is_good = _is_a_name(words, shortest=1) if kind == Kind.GUARDIAN else words and "?" not in words
        return (start + match.start(1), start + match.start(1) + len(words)) if is_good else None

    def read_by_shape(self) -> None:
        """Dates and numbers with no name before them."""
        dated = self._only(*DATES)
        is_alone = len(re.findall(_date_pattern(), fold(self.written))) == 1
        self._take_all(_date_pattern(), dated if dated and (is_alone or dated.key not in self.only_named) else None)
        number = self._only(Kind.CPF)
        self._take_all(WRITTEN_CPF, number)
        self._take_all(PHONE, None)
        if number := self._only(Kind.CPF):
            self._take_all(r"(?<![\w.-])\d{11}(?![.-]?\w)", number, cpf.is_valid)
        numbers = [each for each in re.finditer(CARD, self.left) if len(re.findall(r"\d", each[0])) >= 6]
        takers = self._lacking(Kind.CPF, Kind.CARD)
        if len(numbers) == 1 and not takers and re.fullmatch(r"\d{8}|\d\d? \d\d? \d{4}", numbers[0][0]):
            takers = self._lacking(*DATES)
        for match in numbers:
            digits = without_punctuation(match[0])
            fitting = [each for each in takers if self._may_be(digits, each, is_alone=len(takers) == 1)]
            self._take(*match.span(), fitting[0] if len(fitting) == 1 else None)

    def _may_be(self, digits: str, detail: Detail, *, is_alone: bool) -> bool:
        if detail.kind == Kind.CPF:
            return digits.isdigit() and (9 <= len(digits) <= 12 if is_alone else len(digits) == 11)
        is_a_cpf = len(digits) == 11 and cpf.is_valid(digits)
        return not is_a_cpf and not digits.startswith("0800") and detail.key not in self.only_named

    def read_words(self) -> None:
        """Lines and clauses that are nothing but a value."""
        sexes = [word for word in SEXES if word.startswith(("fem", "masc")) or word == "male"]
        self._take_all(_any_of(sexes), self._only(Kind.SEX))
        pieces = [piece for piece in re.finditer(PIECE, self.left) if _bare(piece[0])]
        fits = [[each for each in self._lacking(*Kind) if self._fits(piece[0], each)] for piece in pieces]
        for piece, fitting in zip(pieces, fits, strict=True):
            exact = [each for each in fitting if each.kind not in FREE_TEXT]
            # Any words fit a free text, so it is only taken for one when they are all that is left.
            fitting = exact or [each for each in fitting if each.kind == Kind.GUARDIAN] or fitting
            is_sure = exact or len(self._lacking(*FREE_TEXT)) == 1
            if len(fitting) == 1 and is_sure:
                start = piece.start() + piece[0].index(_bare(piece[0]))
                self._take(start, start + len(_bare(piece[0])), fitting[0])

    def _fits(self, piece: str, detail: Detail) -> bool:
        bare, words = _bare(piece), plain_words(piece)
        if detail.key in self.only_named or "?" in piece:
            return False
        fits: dict[str, object] = {
            Kind.SEX: words in SEXES,
            Kind.YES_NO: words in YES_OR_NO,
            Kind.NUMBER: re.fullmatch(NUMBER, bare),
            Kind.CHOICE: option_key(bare) in map(option_key, detail.options),
            Kind.GUARDIAN: _is_a_name(bare, shortest=2),
            Kind.TEXT: 0 < len(words.split()) <= 8 and not NOT_OF_A_NAME.search(words),
        }
        return bool(fits.get(detail.kind))


def _bare(piece: str) -> str:
    """A clause without the punctuation, the "and" and the unit of measure around its value."""
    bare = re.sub(r"^(?:e|and|y)(?: |$)| (?:e|and|y)$", "", piece.strip(" \t\r.!:*/"))
    return re.sub(r"(?<=\d) ?(?:kg|quilos|kilos|cm|m|lbs?)$", "", bare).strip() if words_in(bare) else ""


def _blank(match: re.Match[str]) -> str:
    return TAKEN * len(match[0])


def _any_of(options: Iterable[str]) -> str:
    spelled = (re.escape(fold(option)) for option in sorted(options, key=len, reverse=True))
    return rf"(?<!\w)(?:{'|'.join(spelled) or '(?!)'})(?![\w+-])"


def _is_a_name(text: str, *, shortest: int) -> bool:
    words = words_in(text)
    return shortest <= len(words) <= 8 and "".join(words).isalpha() and not NOT_OF_A_NAME.search(" ".join(words))
