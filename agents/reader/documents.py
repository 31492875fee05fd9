"""Answering from the clinic's documents with no model, where the reader has nothing better."""

import re

from agents.dialogue.requests import LONGEST_ANSWER, Request
from agents.knowledge.search import has_documents, likely_answers
from agents.knowledge.words import STOP_WORDS, WEAK_WORDS
from agents.reader.names import directory
from agents.reader.questions import CHAT
from agents.reader.scene import Scene
from agents.reader.sentences import Clause
from agents.reader.vocabulary.lookup import either

Asked = dict[Clause, list[Request]]
# What the catalogue and the calendar answer.
ROUTINE = re.compile(
    r"\b(?:"
    + "|".join(either("TOPICS", topic) for topic in ("price", "plans", "address", "hours", "prepare", "list"))
    + rf"|{either('PRIVATE')}|{either('WANTING_TO_KNOW')}|{either('TITLES')})\b"
)


def consulted(asked: Asked, changes: list[Request], scene: Scene) -> list[Request]:
    """The requests that take the place of all that was read, or none if the documents have nothing to add."""
    if not has_documents() or not _may_be_about_a_rule(asked, changes, scene):
        return []
    answered = [clause for clause in asked if asked[clause] and all(each.topic or each.faq for each in asked[clause])]
    left = [clause for clause in asked if clause not in answered]
    answers = list(dict.fromkeys(each for clause in answered for each in asked[clause]))
    if any(clause.is_a_question and _says_more(clause) for clause in left) and answers and not changes:
        return [*answers, found] if (found := _found(left, scene)) else []
    is_on_file = any(each.faq for each in answers)
    return [found] if not is_on_file and any(map(_says_more, asked)) and (found := _found([*asked], scene)) else []


def _may_be_about_a_rule(asked: Asked, changes: list[Request], scene: Scene) -> bool:
    """ "Posso fazer ressonância com marca-passo?" reads as a booking, and is none."""
    if any(each.goal not in ("info", "ask_staff") for requests in asked.values() for each in requests):
        return False
    if any(clause.says("COMPLAINT") for clause in asked):
        return False
    is_asking = any(clause.is_a_question or clause.says("WANTING_TO_KNOW") for clause in asked)
    if not changes:
        return is_asking or not scene.question
    is_plainly_a_change = any(clause.says("BOOK") or clause.verb == "time" for clause in asked)
    is_vague = all(each.goal == "book" and not each.has_a_time for each in changes)
    return is_asking and is_vague and not is_plainly_a_change


def _says_more(clause: Clause) -> bool:
    """Than the names in the catalogue, and the usual questions about them."""
    words = re.findall("[a-z]{3,}", ROUTINE.sub(" ", CHAT.sub(" ", clause.text)))
    others = [word for word in words if word not in STOP_WORDS and word not in WEAK_WORDS]
    return any(directory.terms_in(word) - directory.VAGUE and not directory.names_something(word) for word in others)


def _found(clauses: list[Clause], scene: Scene) -> Request | None:
    passages, is_clear = likely_answers(CHAT.sub(" ", " ".join(clause.text for clause in clauses)))
    note = "" if is_clear else scene.turn.text[:LONGEST_ANSWER]
    keys = tuple(passage.key for passage in passages)
    return Request(goal="info", topic="documents", passages=keys, note=note) if keys else None
