"""What a clause asks to have done."""

import re
from typing import Literal

from agents.reader.names import directory
from agents.reader.vocabulary.lookup import either, own, pattern, says

# "time" asks for a time, and does not say whether for a new visit. "" only gives details.
Verb = Literal["wait", "move", "cancel", "book", "cannot_come", "confirm", "time", ""]
# In order: the first that a clause says is its verb.
WORDS_OF: dict[Verb, tuple[str, ...]] = {
    "wait": ("WAIT",),
    "move": ("MOVE",),
    "cancel": ("CANCEL",),
    "book": ("BOOK", "SQUEEZE_IN"),
    "cannot_come": ("CANNOT_COME",),
    "confirm": ("CONFIRM",),
    "time": ("WANTING_A_VISIT",),
}
TURNED_DOWN = re.compile(
    rf"\b(?:{either('NOT_WANTING')} (?:{either('MOVE')}|{either('CANCEL')}|{either('BOOK')}|{either('CONFIRM')})"
    rf"|{either('FOR_LATER')}|{either('SUPPOSING')}.*)\b"
)


def verb_in(clause: str, *, has_a_time: bool) -> Verb:
    text = clause.removesuffix("?")
    if says("WAIT", text):
        return "wait"
    text = TURNED_DOWN.sub("", text).strip()
    for verb, names in WORDS_OF.items():
        if any(says(name, text) for name in names):
            return verb
    return "time" if _implies_a_visit(text, has_a_time=has_a_time) else ""


def _implies_a_visit(text: str, *, has_a_time: bool) -> bool:
    """As "preciso de um dermato" and "consulta amanhã 11h" do, with no verb for it."""
    if not (has_a_time or says("WANTING", text)) or says("WANTING_TO_KNOW", text) or says("MY_VISIT", text):
        return False
    if any(pattern("TOPICS", topic).search(text) for topic in own().TOPICS if topic != "plans"):
        return False
    terms = directory.terms_in(text)
    is_named = directory.is_about_a_service(terms) or directory.professionals_named(text, ())
    return bool(is_named or (has_a_time and directory.VISIT in terms))
