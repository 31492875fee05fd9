"""Telling a text's language by its commonest words."""

import re
from collections.abc import Collection

from common.language_words import COMMON_WORDS
from common.text import words_in

WORDS = {code: frozenset(words.split()) for code, words in COMMON_WORDS.items()}
# Links, e-mail addresses and commands, which are in no language.
NOT_PROSE = re.compile(r"(?<!\S)(?:/|https?:|www\.|[^\s@]*@)\S*")
CHARACTERS_READ = 1000


def language_of(text: str, among: Collection[str], *, lead: int) -> str | None:
    """The one of these languages with `lead` more words in the text than the rest, unless yet another has more."""
    said = set(words_in(re.sub("['’]", "", NOT_PROSE.sub(" ", text[:CHARACTERS_READ]))))
    counts = {code: len(said & words) for code, words in WORDS.items()}
    best = max(among, key=counts.__getitem__)
    runner_up = max((counts[code] for code in among if code != best), default=0)
    return best if counts[best] == max(counts.values()) and counts[best] - runner_up >= lead else None
