"""Answering from the clinic's documents with no model, where the reader has nothing better."""

import re

from agents.dialogue.requests import LONGEST_ANSWER, Request
from agents.knowledge.search import has_documents, likely_answers
from agents.knowledge.words import STOP_WORDS, WEAK_WORDS
from agents.reader.names import directory
from agents.reader.questions import CHAT
from agents.reader.scene import Scene
from agents.reader.sentences import Clause
from agents.reader.vocabulary.lookup import either, listed, own
from common.text import fold

Asked = dict[Clause, list[Request]]
SYNONYMS = "|".join(either("SYNONYMS", key) for key in own().SYNONYMS)
# What the catalogue and the calendar answer.
ROUTINE = re.compile(
    r"\b(?:"
    + "|".join(either("TOPICS", topic) for topic in ("price", "plans", "address", "hours", "prepare", "list"))
    + rf"|{either('PRIVATE')}|{either('WANTING_TO_KNOW')}|{either('TITLES')})\b"
)


def consulted(asked: Asked, changes: list[Request], scene: Scene) -> list[Request]:
    """The requests that take the place of all that was read, or none if the documents have nothing to add."""
    if not (has_documents() and _may_be_about_a_rule(asked, changes, scene) and any(map(_says_more, asked))):
        return []
    answers = list(dict.fromkeys(each for requests in asked.values() for each in requests if each.topic or each.faq))
    others = [clause for clause in asked if set(asked[clause]).isdisjoint(answers) and clause.is_a_question]
    rest = [clause.text for clause in others if _says_more(clause)]
    rest += [_without_topics(clause) for clause in asked if asked[clause] and clause.says("AND") and _says_more(clause)]
    if answers and rest and not changes:  # as in "qual o endereço, e tem estacionamento?"
        return [*answers, found] if (found := _found(" ".join(rest), scene)) else []
    is_on_file = any(each.faq for each in answers)
    return [found] if not is_on_file and (found := _found(scene.turn.text, scene)) else []


def _may_be_about_a_rule(asked: Asked, changes: list[Request], scene: Scene) -> bool:
    """ "Posso fazer ressonância com marca-passo?" reads as a booking, and is none."""
    goals = {each.goal for requests in (*asked.values(), changes) for each in requests}
    # With no visit to move or to list, "tem onde trocar fralda?" asks for neither.
    if goals - {"info", "ask_staff", "book", *(() if scene.visits else ("move", "list"))}:
        return False
    is_asking = any(clause.is_a_question or clause.says("WANTING_TO_KNOW") for clause in asked)
    if any(clause.says("COMPLAINT") for clause in asked) or (scene.question and not is_asking):
        return False
    wants_a_time = any(each.has_a_time for each in changes) or any(
        clause.says("BOOK") or clause.verb == "time" or (clause.verb == "book" and not is_asking) for clause in asked
    )
    return not (changes and wants_a_time)


def _without_topics(clause: Clause) -> str:
    return ROUTINE.sub(" ", clause.text)


def _says_more(clause: Clause) -> bool:
    """Than the names in the catalogue, and the usual questions about them."""
    # A name such as "raio x" stays in one piece.
    words = re.findall(rf"\b(?:{SYNONYMS})\b|[a-z]{{3,}}", CHAT.sub(" ", _without_topics(clause)))
    others = set(words) - STOP_WORDS - WEAK_WORDS - listed("IN_MANY_NAMES")
    return any(not (directory.terms_in(word) & directory.VAGUE or directory.names_something(word)) for word in others)


def _found(question: str, scene: Scene) -> Request | None:
    passages, is_clear = likely_answers(CHAT.sub(" ", fold(question)))
    note = "" if is_clear else scene.turn.text[:LONGEST_ANSWER]
    keys = tuple(passage.key for passage in passages)
    return Request(goal="info", topic="documents", passages=keys, note=note) if keys else None
