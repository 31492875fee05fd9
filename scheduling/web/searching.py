"""Finding options by what a patient types, with its small words, other endings and slips of spelling."""

from difflib import get_close_matches

from common.text import words_in
from scheduling.web.choices import Option

FILLER = set(words_in("a o e y de do da dos das del el la no na em en com con para um uma un una of the for with"))
FILLER |= {"exame", "exam", "examen"}
MOST_WORDS = 8
# Shorter words count only as the start of a word: "rm" is inside too many.
LONG_WORD = 5
# Words that begin with this many of the same letters are one, as are "ultrassom" and "ultrassonografia".
STEM = 8


def best_matches(options: list[Option], typed: str) -> list[Option]:
    """Those that have the most of the typed words, in their own order."""
    wanted = words_in(typed)[:MOST_WORDS]
    if not wanted:
        return options
    texts = [set(words_in(f"{each.label} {each.note} {each.group} {each.also}")) for each in options]
    known = set[str]().union(*texts)
    meant = [_words_like(word, known) for word in set(wanted) - FILLER or wanted]
    scores = [sum(not text.isdisjoint(words) for words in meant) for text in texts]
    best = max([1, *scores])
    return [option for option, score in zip(options, scores, strict=True) if score == best]


def _words_like(typed: str, known: set[str]) -> set[str]:
    if len(typed) < LONG_WORD or typed.isdigit():
        return {typed} & known or {word for word in known if word.startswith(typed)}
    return (
        {word for word in known if typed in word}
        or set(get_close_matches(typed, known, cutoff=0.8))
        or {word for word in known if word[:STEM] == typed[:STEM]}
    )
