"""The things that a message asks to have done, each with the clauses that speak of it."""

from dataclasses import dataclass, replace
from functools import cached_property

from agents.reader.changes.visits import Meant, visits_meant
from agents.reader.names import directory, people
from agents.reader.names.procedures import procedures_in
from agents.reader.scene import Scene
from agents.reader.sentences import Clause
from agents.reader.verbs import WORDS_OF, Verb
from agents.reader.vocabulary.lookup import pattern
from agents.reader.when.periods import Period

ABOUT_A_VISIT = ("move", "cancel", "cannot_come", "confirm")


@dataclass(frozen=True)
class Intent:
    verb: Verb
    clauses: list[Clause]
    # The days of an earlier booking in the message, if this one gives only its hour.
    days_implied: tuple[Period, ...] = ()

    @cached_property
    def text(self) -> str:
        return " ".join(clause.text for clause in self.clauses)

    @cached_property
    def periods(self) -> list[Period]:
        return [*self.days_implied, *(period for clause in self.clauses for period in clause.periods)]

    @cached_property
    def terms(self) -> set[str]:
        return directory.terms_in(self.text)

    @cached_property
    def services(self) -> list[int]:
        return directory.services_named(self.terms)

    @cached_property
    def procedures(self) -> list[tuple[int, ...]]:
        is_a_list = self.says("AND") or len(self.clauses) > 1
        return procedures_in(clause.text for clause in self.clauses) if is_a_list and self.services else []

    @property
    def sources(self) -> list[Period]:
        """The periods that may describe a booked visit: all but those that it is to be moved to."""
        return [period for period in self.periods if not period.is_a_destination]

    def says(self, name: str) -> bool:
        return any(clause.says(name) for clause in self.clauses)

    def on_the_day_of(self, first: "Intent") -> "Intent":
        """As in "sexta, ultrassom 8h e cardio 9h"."""
        if self.verb not in ("book", "time") or not self.periods or any(each.has_days for each in self.periods):
            return self
        days = [replace(each, clocks=[], parts=[]) for each in first.periods if each.has_days and not each.is_ruled_out]
        return replace(self, days_implied=tuple(days[-1:]))

    def visits(self, scene: Scene) -> Meant:
        return visits_meant(self.text, self.sources, scene.visits, scene)


def intents_in(clauses: list[Clause], scene: Scene) -> list[Intent]:
    intents: list[Intent] = []
    for clause in clauses:
        verb = clause.verb
        if intents and not verb and clause.says("STAYS"):
            continue  # the visit that it names is not the one to change
        new = Intent(verb, [clause if verb else Clause(pattern("FOR_LATER").sub("", clause.text))])
        if intents and not _is_another(intents[-1], new, scene):
            old = intents.pop()
            new = Intent(_together(old.verb, new.verb), [*old.clauses, *new.clauses])
        intents.append(new)
    return list(map(_unless_for_another_time, intents))


def _unless_for_another_time(intent: Intent) -> Intent:
    """ "Confirmado, mas pode ser mais tarde?" is a move."""
    asking = [clause for clause in intent.clauses if clause.verb != "confirm" and clause.says("WISHING")]
    wishes = ("LATER", "EARLIER", "ANOTHER_TIME")
    wants_a_time = any((each.periods and each.is_a_question) or any(map(each.says, wishes)) for each in asking)
    return replace(intent, verb="move") if intent.verb == "confirm" and wants_a_time else intent


def _together(first: Verb, second: Verb) -> Verb:
    """To give up a visit and ask for a time is to move it."""
    both = {first, second}
    if "move" in both or (both & {"cancel", "cannot_come"} and both & {"book", "time"}):
        return "move"
    return next((verb for verb in WORDS_OF if verb in both), "")


def _is_another(old: Intent, new: Intent, scene: Scene) -> bool:
    """Whether `new` asks for a second thing, and does not say more about the first."""
    if not old.verb or not (new.verb or new.says("ALSO")):
        return False
    if "wait" in (old.verb, new.verb):
        return new.verb == "wait" and old.verb not in ("time", "wait")
    if old.verb in ABOUT_A_VISIT:
        return _is_apart_from_the_visit(old, new, scene)
    if new.verb in ABOUT_A_VISIT:
        return new.says("ALSO") or (old.verb == "book" and visits_meant(new.text, [], scene.visits, scene).is_named)
    return _names_another_booking(old, new, scene)


def _is_apart_from_the_visit(old: Intent, new: Intent, scene: Scene) -> bool:
    first = old.visits(scene)
    if new.verb in ABOUT_A_VISIT or not new.verb:
        second = new.visits(scene)
        if {old.verb, new.verb} == {"cancel", "confirm"} and len(scene.visits) > 1:
            return first.visits != second.visits
        return first.is_named and second.is_named and set(first.visits).isdisjoint(second.visits)
    is_their_service = not new.services or any(visit.service_id in new.services for visit in first.visits)
    is_their_patient = not people.speaks_for_another(new.text) or people.speaks_for_another(old.text)
    return old.verb == "confirm" or new.says("ALSO") or not (is_their_service and is_their_patient)


def _names_another_booking(old: Intent, new: Intent, scene: Scene) -> bool:
    if new.says("ALSO") and (new.services or scene.professionals_in(new.text) or people.speaks_for_another(new.text)):
        return bool(old.services or scene.professionals_in(old.text) or old.periods)
    if new.verb == "time" and new.services and not (old.periods or people.speaks_for_another(new.text)):
        return False  # the end of a list, whose time is for all of it
    offered = [pk for person in scene.professionals_in(new.text) for pk in directory.offered_by(person)]
    others = new.services or (offered if new.periods else [])
    return bool(old.services and others and set(old.services).isdisjoint(others))
