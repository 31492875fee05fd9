"""Recognising "stop writing to me" and its reverse. docs/contributor/safety-rules.md has the measured errors."""

from itertools import filterfalse

from channels_app.safety.classifier import subjects_of
from channels_app.safety.normalise import SPANISH, USUAL, clauses, sentences
from channels_app.safety.subjects import CONSENT, OPT_IN, Subject
from common.text import fold, words_in

COURTESY = {word for language in CONSENT for word in language.COURTESY}
STOP_KEYWORDS = {word for language in CONSENT for word in language.STOP_KEYWORDS}
START_KEYWORDS = {word for language in CONSENT for word in language.START_KEYWORDS}
OPEN_ENDS = {word for language in CONSENT for word in language.OPEN_ENDS}
CONTINUATIONS = {word for language in CONSENT for word in language.CONTINUATIONS}


def asks_to_stop(text: str) -> bool:
    """Whether `text` asks for no more messages of any kind."""
    return is_stop_keyword(text) or Subject.OPT_OUT in subjects_of(text)


def is_stop_keyword(text: str) -> bool:
    return _is_only(text, STOP_KEYWORDS)


def asks_for_fewer(text: str) -> bool:
    """Whether `text` refuses only some messages, such as bills, calls or those at night."""
    return Subject.FEWER in subjects_of(text) and not asks_to_stop(text)


def asks_to_start(text: str) -> bool:
    return _is_only(text, START_KEYWORDS) or any(rules.fires_on(sentences(text)) for rules in OPT_IN)


def may_go_on(text: str) -> bool:
    """Whether the next message could change what `text` means. A keyword alone, or in capitals, is complete."""
    words = text.split()
    return len(words) > 1 and fold(words[-1]) in OPEN_ENDS and not words[-1].isupper()


def is_taken_back(opt_out: str, rest: str) -> bool:
    """Whether `rest` finishes the phrase, and makes it no opt-out. Whatever else follows leaves it standing."""
    whole, first = f"{opt_out} {rest}", "".join(words_in(rest)[:1])
    goes_on = first in CONTINUATIONS or first.endswith("ing")
    return asks_for_fewer(whole) or (goes_on and not asks_to_stop(whole))


def _is_only(text: str, keywords: set[str]) -> bool:
    """Keywords are everyday words, so they count only as the whole message, courtesies and repeats aside."""
    readings = (" ".join(clauses(text, spelling)).split() for spelling in (USUAL, SPANISH))
    return any(" ".join(dict.fromkeys(filterfalse(COURTESY.__contains__, words))) in keywords for words in readings)
