"""How concepts are found in a message and weighed. The words are in `vocabulary`, which explains their notation."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

# Weights. A message fires when they add up to ENOUGH, which a decisive concept does whatever else is said.
DECISIVE, STRONG, SIGN, HINT, LESS_LIKELY = 7, 3, 2, 1, -2
ENOUGH = 3
MOST_HINTS = 2  # so that hints never fire by themselves

BREAK = "$"  # stands between clauses
GAP = "~"
LONGEST_GAP = 4  # words; this bound is what keeps matching linear

Term = tuple[str, ...]  # its slots, such as ("garganta/glote", "~", "fech*")


class Concept:
    """The ways to say one thing. It does not count beside a concept in `unless`."""

    def __init__(self, terms: str, weight: int = 0, unless: tuple["Concept", ...] = ()) -> None:
        self.terms: list[Term] = [tuple(term.split()) for term in re.split(r"[,\n]", terms) if term.strip()]
        self.weight, self.unless = weight, unless


class Match(NamedTuple):
    start: int
    end: int
    words: frozenset[int]  # positions, without the words that it skipped


def words_of(slot: str) -> list[str]:
    return slot.strip("()").split("/")


def between(lowest: int, highest: int) -> str:
    """A slot for any whole number in a range."""
    return "/".join(map(str, range(lowest, highest + 1)))


def _is_optional(slot: str) -> bool:
    return slot == GAP or slot.startswith("(")


@dataclass(frozen=True)
class RuleSet:
    """The concepts of one subject in one language. Languages stay apart because "no" denies in only one of them."""

    concepts: tuple[Concept, ...]
    harmless: Concept  # figures of speech and look-alikes: only their own words are set aside
    denial: Concept  # cancels the term that comes right after it
    insistence: Concept  # overrules every `unless`: "a stroke last year, and now it is happening again"
    signs_add_up: bool = False  # a sign said in two ways counts twice: "pale and sweating"

    def fires_on(self, clauses: Iterable[str]) -> bool:
        weights = [concept.weight for concept in self.found_in(clauses)]
        spare_hints = max(0, weights.count(HINT) - MOST_HINTS)
        return sum(weights) - spare_hints * HINT >= ENOUGH

    def found_in(self, clauses: Iterable[str]) -> Iterator[Concept]:
        """Each concept, as many times as it counts."""
        reading = _Reading(self, clauses)
        taken = set(reading.harmless)
        possible = (concept for concept in self.concepts if concept in reading.terms)
        for _, peers in groupby(sorted(possible, key=lambda c: -c.weight), key=lambda c: c.weight):
            # A word counts for its heaviest concept only: "chest pain" is not also "pain".
            found = {concept: reading.matches(concept, avoiding=taken) for concept in peers}
            for concept, matches in found.items():
                taken.update(*(match.words for match in matches))
                if (ways := reading.ways_affirmed(matches)) and not reading.excuses(concept):
                    yield from [concept] * min(ways, 2 if self.signs_add_up and concept.weight == SIGN else 1)

    @cached_property
    def index(self) -> "_Index":
        frames = (frame for concept in self.concepts for frame in concept.unless)
        return _Index({*self.concepts, *frames, self.harmless, self.denial, self.insistence})


class _Index:
    """Leads from a message's words to the few terms that could match it."""

    def __init__(self, concepts: set[Concept]) -> None:
        self.terms_by_first_slot: dict[str, list[tuple[Concept, Term, set[str]]]] = defaultdict(list)
        self.slots_by_word: dict[str, set[str]] = defaultdict(set)
        for concept in concepts:
            for term in concept.terms:
                self.terms_by_first_slot[term[0]].append((concept, term, {s for s in term if not _is_optional(s)}))
        for slot in {slot for concept in concepts for term in concept.terms for slot in term}:
            for word in words_of(slot):
                self.slots_by_word[word].add(slot)

    def slots_for(self, word: str) -> set[str]:
        stems = (f"{word[:length]}*" for length in range(2, len(word) + 1))
        return {slot for key in (word, *stems) for slot in self.slots_by_word.get(key, ())}

    def terms_within(self, slots: Iterable[str]) -> dict[Concept, list[Term]]:
        present, terms = set(slots), defaultdict(list)
        for slot in present:
            for concept, term, required in self.terms_by_first_slot.get(slot, ()):
                if required <= present:
                    terms[concept].append(term)
        return terms


class _Reading:
    """One message under one rule set."""

    def __init__(self, rules: RuleSet, clauses: Iterable[str]) -> None:
        self.words = words = f" {BREAK} ".join(["", *clauses, ""]).split()
        slots = {word: rules.index.slots_for(word) for word in set(words)}
        self.slots_at = [*(slots[word] for word in words), set()]
        self.positions: dict[str, list[int]] = defaultdict(list)
        for position, fitting in enumerate(self.slots_at):
            for slot in fitting:
                self.positions[slot].append(position)
        self.terms = rules.index.terms_within(self.positions)
        self.insistence = rules.insistence
        self.breaks = {position for position, word in enumerate(words) if word == BREAK}

        self.walls = self.breaks | {len(words)}  # what a gap cannot cross
        denials = self.matches(rules.denial)
        self.denied = {match.end for match in denials}
        self.walls |= {match.start for match in denials}
        self.harmless = {position for match in self.matches(rules.harmless) for position in match.words}
        self.said: dict[Concept, bool] = {}

    def matches(self, concept: Concept, avoiding: Container[int] = ()) -> list[Match]:
        terms = self.terms.get(concept, ())
        found = (match for term in terms for start in self.positions[term[0]] for match in self._follow(term, start))
        return [match for match in found if not any(position in avoiding for position in match.words)]

    def ways_affirmed(self, matches: list[Match]) -> int:
        """How many of the matches are not denied and share no word."""
        ways, used = 0, set[str]()
        for match in sorted(matches, key=lambda match: (match.start, -match.end)):
            words = {self.words[position] for position in match.words}
            if match.start not in self.denied:
                ways += used.isdisjoint(words)
                used |= words
        return ways

    def excuses(self, concept: Concept) -> bool:
        return any(map(self._says, concept.unless)) and not self._says(self.insistence)

    def _says(self, frame: Concept) -> bool:
        if frame not in self.said:
            self.said[frame] = self.ways_affirmed(self.matches(frame, avoiding=self.harmless)) > 0
        return self.said[frame]

    def _follow(self, term: Term, start: int) -> list[Match]:
        paths: dict[int, tuple[int, ...]] = {start: ()}  # next position -> the words matched on the way there
        for slot in term:
            if _is_optional(slot):
                paths = {end: words for at, words in paths.items() for end in self._skips(slot, at)}
            else:
                paths = {at + 1: (*words, at) for at, words in paths.items() if slot in self.slots_at[at]}
            if not paths:
                return []
        return [Match(start, end, frozenset(words) - self.breaks) for end, words in paths.items()]

    def _skips(self, slot: str, start: int) -> range:
        at = start
        while at - start < LONGEST_GAP and (at not in self.walls if slot == GAP else slot in self.slots_at[at]):
            at += 1
        return range(start, at + 1)
