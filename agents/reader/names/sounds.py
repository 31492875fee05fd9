"""Spelling a word by its sound, so that one which was written by ear can be found."""

import re
from functools import lru_cache

SOUNDS = {"ph": "f", "th": "t", "ct": "t", "h": "", "y": "i", "z": "s", "w": "v", "k": "c"}
SPELLING = re.compile("|".join(SOUNDS))


@lru_cache(maxsize=50_000)
def sound_of(word: str) -> str:
    """ "Yara" and "Iara" give the same, and so do "Helena" and "Elenna"."""
    return re.sub(r"(.)\1", r"\1", SPELLING.sub(lambda found: SOUNDS[found[0]], word))
