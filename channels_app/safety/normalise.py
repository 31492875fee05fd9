"""Chat spelling brought to one form, so that each rule is written once."""

import re
from collections.abc import Iterator

from channels_app.safety.vocabulary.spellings import OFTEN_MISSPELT, REAL_WORDS, SOUND_ALIKE, SPELLINGS
from common.text import fold

CLAUSE_END = re.compile(r"[.,;!?\n:()—]+|\s-\s|\b(?:mas|porem|but)\b")
WORD = re.compile(r"[a-z0-9]+|\+")
LONGEST_WORD = 24  # bounds the search for a word's stems


def _slips(word: str) -> Iterator[str]:
    """`word` with one letter dropped, doubled, swapped with the next or written by ear."""
    for at, letter in enumerate(word):
        head, tail = word[:at], word[at + 1 :]
        yield from (head + tail, head + letter * 2 + tail, head + tail[:1] + letter + tail[1:])
        yield from (head + other + tail for group in SOUND_ALIKE if letter in group for other in group)


STANDARD = {
    **{typed: word for word in OFTEN_MISSPELT for typed in _slips(word) if typed not in REAL_WORDS},
    **{typed: word for word, spellings in SPELLINGS.items() for typed in spellings.split()},
}


def clauses(text: str) -> list[str]:
    folded = re.sub(r"([a-z])\1{2,}", r"\1", fold(re.sub(r"['’‘`´]", "", text)))
    split = (WORD.findall(clause) for clause in CLAUSE_END.split(folded))
    return [" ".join(STANDARD.get(word, word[:LONGEST_WORD]) for word in words) for words in split if words]


def any_of(*patterns: str) -> re.Pattern[str]:
    """One regular expression that matches whole words of a clause."""
    return re.compile(rf"\b(?:{'|'.join(patterns)})\b")
