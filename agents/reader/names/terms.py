"""What a text is about, blind to endings and to the choice among synonyms."""

import re
from functools import cache, lru_cache

import snowballstemmer

from agents.reader.vocabulary.lookup import either, listed, own

# Marks a term that stands for a set of synonyms.
SYNONYM = "="
STEMMER_OF = {"pt-br": "portuguese", "en": "english", "es": "spanish"}


@cache
def _synonyms() -> re.Pattern[str]:
    return re.compile(r"\b(?:" + "|".join(f"(?P<{key}>{either('SYNONYMS', key)})" for key in own().SYNONYMS) + r")\b")


def terms_of(text: str, language: str) -> set[str]:
    """`text` is folded. `language` is that of the names which it will be compared with."""
    terms = {f"{SYNONYM}{found.lastgroup}" for found in _synonyms().finditer(text)}
    others = [word for word in re.findall(r"[a-z]+|\d+", _synonyms().sub("", text)) if word not in listed("STOP_WORDS")]
    return terms | {_stem(word, language) for word in others}


@lru_cache(maxsize=50_000)
def _stem(word: str, language: str) -> str:
    """A stemmer holds its word as it works, so threads cannot share one."""
    return str(snowballstemmer.stemmer(STEMMER_OF[language]).stemWord(word))
