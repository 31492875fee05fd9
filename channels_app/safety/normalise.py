"""Chat spelling brought to one form, so that each rule is written once."""

import re
from collections.abc import Iterable, Iterator, Mapping

from channels_app.safety.vocabulary import spellings, spellings_es
from common.text import fold

SENTENCE_END = re.compile(r"[.!?\n]+")
WORD = re.compile(r"[a-z0-9]+|\+")
LONGEST_WORD = 24  # bounds the search for a word's stems


def _slips(word: str) -> Iterator[str]:
    """`word` with one letter dropped, doubled, swapped with the next or written by ear."""
    for at, letter in enumerate(word):
        head, tail = word[:at], word[at + 1 :]
        yield from (head + tail, head + letter * 2 + tail, head + tail[:1] + letter + tail[1:])
        yield from (head + other + tail for group in spellings.SOUND_ALIKE if letter in group for other in group)


class Spelling:
    """How some languages are typed. Spanish has its own, as "mas", "mi" and "ya" mean other things in it."""

    def __init__(self, but: str, short: Mapping[str, str], misspelt: Iterable[str], real: set[str]) -> None:
        self.clause_end = re.compile(rf"[.,;!?\n:()—]+|\s-\s|\b(?:{but})\b")
        self.standard = {
            **{typed: word for word in misspelt for typed in _slips(word) if typed not in real},
            **{typed: word for word, forms in short.items() for typed in forms.split()},
        }


USUAL = Spelling("mas|porem|but", spellings.SPELLINGS, spellings.OFTEN_MISSPELT, spellings.REAL_WORDS)
SPANISH = Spelling("pero", spellings_es.SPELLINGS, spellings_es.OFTEN_MISSPELT, spellings_es.REAL_WORDS)


def flatten(text: str) -> str:
    """`text` with no case, accents, apostrophes or stretched letters."""
    return re.sub(r"([a-z])\1{2,}", r"\1", fold(re.sub(r"['’‘`´]", "", text)))


def sentences(text: str) -> list[str]:
    """The flattened sentences that have a word."""
    return [sentence for sentence in SENTENCE_END.split(flatten(text)) if WORD.search(sentence)]


def clauses(text: str, spelling: Spelling = USUAL) -> list[str]:
    return split_clauses(flatten(text), spelling)


def split_clauses(flattened: str, spelling: Spelling) -> list[str]:
    split = (WORD.findall(clause) for clause in spelling.clause_end.split(flattened))
    return [" ".join(spelling.standard.get(word, word[:LONGEST_WORD]) for word in words) for words in split if words]


def any_of(*patterns: str) -> re.Pattern[str]:
    """One regular expression that matches whole words of a clause."""
    return re.compile(rf"\b(?:{'|'.join(patterns)})\b")
