"""A name as a patient types it."""

import re

NAME_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*\.?")
PARTICLES = {"da", "das", "de", "do", "dos", "e", "van", "von", "del", "la"}


def as_a_full_name(words: list[str]) -> str | None:
    """None unless the words have the shape of a first and a last name."""
    if not 2 <= len(words) <= 8 or sum(map(len, words)) > 100 or not all(map(NAME_WORD.fullmatch, words)):
        return None
    return capitalised(words)


def capitalised(words: list[str]) -> str:
    return " ".join(map(_capitalised, words))


def _capitalised(word: str) -> str:
    if word.lower() in PARTICLES:
        return word.lower()
    return word.title() if word.islower() or word.isupper() else word
