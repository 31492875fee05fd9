"""Messages that are about something other than a booking: a person, lateness, or the phone's number."""

import re

from agents.reader.phrases import words
from agents.reader.vocabulary.lookup import either, pattern, says
from channels_app.safety.normalise import clauses


def says_running_late(text: str) -> bool:
    said = words(text)
    wants_a_change = any(says(name, said) for name in ("MOVE", "CANCEL", "CANNOT_COME", "ANOTHER_TIME"))
    return says("RUNNING_LATE", said) and not (wants_a_change or re.search(r"\bnot\b", said))


def says_wrong_number(text: str) -> bool:
    return says("WRONG_NUMBER", words(text))


def says_new_number(text: str) -> bool:
    return says("NEW_NUMBER", words(text))


def only_asks_for_a_person(text: str) -> bool:
    """Whether the message says nothing else, so that not even a model need read it."""
    said = list(filter(None, (" ".join(pattern("POLITE").sub("", clause).split()) for clause in clauses(text))))
    return bool(said) and all(
        pattern("ONLY_A_PERSON").fullmatch(clause) or pattern("TO_TALK").fullmatch(clause) for clause in said
    )


def asks_for_a_person(text: str) -> bool:
    return any(only_asks_for_a_person(clause) or _asks_to_talk(clause) for clause in clauses(text))


def _asks_to_talk(clause: str) -> bool:
    talk = pattern("TO_TALK").search(clause)
    return bool(talk and not (says("NOT_ASKING", clause) or re.search(either("NOT_OURS"), clause[talk.end() :])))
