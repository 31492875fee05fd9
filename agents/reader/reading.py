"""All that the reader makes of a message."""

import re
from dataclasses import dataclass
from functools import cached_property

from agents.dialogue.request_list import LISTED, requests_in
from agents.dialogue.requests import Request
from agents.reader import documents, questions
from agents.reader.changes.intents import Intent, intents_in
from agents.reader.changes.requests import requests_for
from agents.reader.names import directory
from agents.reader.scene import Scene
from agents.reader.sentences import Clause
from agents.reader.verbs import TURNED_DOWN, Verb, verb_in
from agents.reader.vocabulary.lookup import either, own, pattern

# With a change in the same message, these topics name what it is for, so their clauses count for it too.
OF_THE_BOOKING = ("plans", "price")
MOST_WORDS_WITH_THANKS = 4


@dataclass(frozen=True)
class Reading:
    clauses: list[Clause]
    verbs: set[Verb]
    changes: list[Request]
    questions: list[Request]

    @property
    def requests(self) -> list[Request]:
        return [*self.questions, *self.changes]

    @cached_property
    def gives_up(self) -> bool:
        is_turned_down = not self.verbs - {""} and any(map(_turns_down, self.clauses))
        return is_turned_down or any(clause.says("NEVER_MIND") for clause in self.clauses)

    @property
    def is_thinking(self) -> bool:
        return any(clause.says("THINKING") for clause in self.clauses)

    @property
    def says_no(self) -> bool:
        return any(re.fullmatch(rf"(?:{either('NO')} ?)+", clause.text) for clause in self.clauses[:1])

    @property
    def thanks(self) -> bool:
        return any(clause.says("THANKS") for clause in self.clauses)

    @property
    def agrees(self) -> bool:
        return not self.clauses or any(
            re.search(rf"\b{either('YES')}\b|^[sy]$", questions.SMALL_TALK.sub("", clause.text))
            for clause in self.clauses
        )

    @property
    def says_go_ahead(self) -> bool:
        """More than the "ok" that may open a question."""
        return any(clause.says("GO_AHEAD") or clause.verb for clause in self.clauses if not clause.is_a_question)

    @cached_property
    def is_only_courtesy(self) -> bool:
        """A thank-you may come with a few words of no consequence."""
        rest = directory.terms_in(" ".join(questions.CHAT.sub("", clause.text) for clause in self.clauses))
        is_asking = any(clause.is_a_question and not clause.says("SMALL_TALK") for clause in self.clauses)
        if is_asking or self.says_no or len(rest - {"s", "y"}) > (MOST_WORDS_WITH_THANKS if self.thanks else 0):
            return False
        return self.thanks or self.agrees or any(clause.says("SMALL_TALK") for clause in self.clauses)


def _turns_down(clause: Clause) -> bool:
    found = TURNED_DOWN.search(clause.text)
    return bool(found and re.match(either("NOT_WANTING"), found[0]) and not clause.is_a_question)


def read(scene: Scene) -> Reading:
    has_a_verb = any(clause.verb for clause in scene.clauses) or _is_a_booking_in_pieces(scene)
    is_alone = not (has_a_verb or scene.question)
    asked = {clause: questions.asked_in(clause, scene, is_alone=is_alone) for clause in scene.clauses}
    intents = intents_in(_about_changes(asked, scene, has_a_verb), scene)
    answers = [request for requests in asked.values() for request in requests]
    if any(questions.is_left_unanswered(clause, scene) for clause in asked if not asked[clause]):
        answers.append(questions.for_staff(scene))
    verbs, changes = {intent.verb for intent in intents}, _changes(intents, scene)
    if from_documents := documents.consulted(asked, changes, scene):
        return Reading(scene.clauses, set(), [], from_documents)
    return Reading(scene.clauses, verbs, changes, list(dict.fromkeys(answers)))


def _is_a_booking_in_pieces(scene: Scene) -> bool:
    """As in "Dra. Helena, 23/04 às 11h, Unimed", or "pediram um ultrassom. Tem sexta à tarde?"."""
    asks_for_a_day = any(
        clause.is_a_question and any(period.has_days for period in clause.periods) and not _has_a_topic(clause)
        for clause in scene.clauses
    )
    if asks_for_a_day and not scene.visits and directory.is_about_a_service(directory.terms_in(scene.text)):
        return True
    has_an_hour = any(period.clocks for clause in scene.clauses for period in clause.periods)
    return has_an_hour and "?" not in scene.text and verb_in(scene.text, has_a_time=True) == "time"


def _has_a_topic(clause: Clause) -> bool:
    return any(pattern("TOPICS", topic).search(clause.text) for topic in own().TOPICS)


def _about_changes(asked: dict[Clause, list[Request]], scene: Scene, has_a_verb: bool) -> list[Clause]:
    """The clauses that may speak of a change. What stands around a mere question does not."""
    is_booking = has_a_verb or (scene.request is not None and scene.request.goal == "book")
    if is_booking or not any(asked.values()):
        return [clause for clause in asked if _tells_of_a_change(clause, asked[clause], has_a_verb)]
    return [clause for clause in asked if not asked[clause]] if scene.question else []


def _changes(intents: list[Intent], scene: Scene) -> list[Request]:
    """The first may take the place of the request that we asked about. The others join it."""
    changes: list[Request] = []
    for place, intent in enumerate(intents):
        is_more = intent.says("ALSO")
        for request in requests_for(
            intent.on_the_day_of(intents[0]), scene, may_go_on=not (changes or (place and is_more))
        ):
            joins = (changes or is_more) and request.goal in LISTED and not _is_pending(request, scene)
            changes.append(request.but(also=True) if joins else request)
    return changes


def _is_pending(request: Request, scene: Scene) -> bool:
    """ "Pode ser sexta também" adds no second booking."""
    pending = [each for each in requests_in(scene.question) if each.goal == request.goal == "book"]
    return any(each.service == request.service and request.person in (None, each.person) for each in pending)


def _tells_of_a_change(clause: Clause, asked: list[Request], has_a_verb: bool) -> bool:
    if not asked or (clause.verb and clause.periods and all(each.faq for each in asked)):
        return True
    if any(each.goal in ("list", "paid") for each in asked):
        return False
    topics = {each.topic for each in asked}
    return bool(
        clause.verb not in ("", "time") or topics == {"plans"} or (has_a_verb and topics <= set(OF_THE_BOOKING))
    )
