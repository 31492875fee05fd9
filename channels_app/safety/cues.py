"""How concepts are found in a message and weighed. The words are in `vocabulary`, which explains their notation."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache
from itertools import groupby
from typing import NamedTuple

from channels_app.safety.normalise import USUAL, Spelling, split_clauses

# Weights. A message fires when they add up to ENOUGH, which a decisive concept does whatever else is said.
DECISIVE, STRONG, SIGN, HINT, LESS_LIKELY = 7, 3, 2, 1, -2
ENOUGH = 3
MOST_HINTS = 2  # so that hints never fire by themselves

BREAK = "$"  # stands between clauses
GAP = "~"
LONGEST_GAP = 4  # words; this bound is what keeps matching linear

Term = tuple[str, ...]  # its slots, such as ("garganta/glote", "~", "fech*")
LONGEST_FILLER = 3  # letters: "it was last year" says nothing but when


class Reach(Enum):
    """How much of a message a frame covers."""

    # Its own clause. One that says nothing else also covers the clause before, and the next in its sentence.
    CLAUSE = auto()
    SENTENCE = auto()
    # Its sentence and all before it: "it has stopped now" says nothing of what is told next.
    BACK = auto()
    MESSAGE = auto()


class Concept:
    """The ways to say one thing. It does not count within the reach of a frame, which is a concept in `unless`."""

    def __init__(
        self, terms: str, weight: int = 0, unless: tuple["Concept", ...] = (), reach: Reach = Reach.MESSAGE
    ) -> None:
        self.terms: list[Term] = [tuple(term.split()) for term in re.split(r"[,\n]", terms) if term.strip()]
        self.weight, self.unless, self.reach = weight, unless, reach


NOTHING = Concept("")


class Match(NamedTuple):
    start: int
    end: int
    words: frozenset[int]  # positions, without the words that it skipped


class Cue(NamedTuple):
    """A concept that a message says, and in which sentence."""

    concept: Concept
    sentence: int
    is_framed: bool  # or set aside for another reason


def weight_of(cues: Iterable[Cue]) -> int:
    weights = [cue.concept.weight for cue in cues if not cue.is_framed]
    return sum(weights) - max(0, weights.count(HINT) - MOST_HINTS) * HINT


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
    insistence: Concept = NOTHING  # overrules every `unless`: "a stroke last year, and now it is happening again"
    signs_add_up: bool = False  # a sign said in two ways counts twice: "pale and sweating"
    spelling: Spelling = USUAL

    def fires_on(self, sentences: Sequence[str]) -> bool:
        return weight_of(self.cues_in(sentences)) >= ENOUGH

    def cues_in(self, sentences: Sequence[str]) -> Iterator[Cue]:
        """Each concept in `normalise.sentences`, as many times as it counts."""
        reading = _Reading(self, sentences)
        taken = set(reading.harmless)
        for concept in self._asides:
            yield from (Cue(concept, reading.sentence_at(match), True) for match in reading.matches(concept)[:1])
        possible = (concept for concept in self.concepts if concept in reading.terms)
        for _, peers in groupby(sorted(possible, key=lambda c: -c.weight), key=lambda c: c.weight):
            # A word counts for its heaviest concept only: "chest pain" is not also "pain".
            found = {concept: reading.matches(concept, avoiding=taken) for concept in peers}
            for concept, matches in found.items():
                taken.update(*(match.words for match in matches))
                framed = {match for match in matches if reading.is_framed(concept, match)}
                counted = reading.affirmed(set(matches) - framed)
                for match in counted[: 2 if self.signs_add_up and concept.weight == SIGN else 1]:
                    yield Cue(concept, reading.sentence_at(match), is_framed=False)
                for match in reading.affirmed(framed)[:1]:
                    yield Cue(concept, reading.sentence_at(match), is_framed=True)
                for match in [match for match in matches if match.start in reading.denied][:1]:
                    yield Cue(self.denial, reading.sentence_at(match), is_framed=True)

    @cached_property
    def _asides(self) -> set[Concept]:
        """What weighs nothing here, but tells the classifier why an alarming word did not count."""
        return {self.harmless, *(frame for concept in self.concepts for frame in concept.unless)} - {*self.concepts}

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
        self.slots_for = lru_cache(maxsize=4096)(self._slots_for)
        for slot in {slot for concept in concepts for term in concept.terms for slot in term}:
            for word in words_of(slot):
                self.slots_by_word[word].add(slot)

    def _slots_for(self, word: str) -> set[str]:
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

    def __init__(self, rules: RuleSet, sentences: Sequence[str]) -> None:
        self.words = words = [BREAK]
        self.clauses: list[range] = []
        self.sentence_of: list[int] = []  # by clause
        self.clause_at = [0]  # by position; a break belongs to the clause after it
        for number, sentence in enumerate(sentences):
            for clause in map(str.split, split_clauses(sentence, rules.spelling)):
                self.clause_at[-1:] = [len(self.clauses)] * (len(clause) + 2)
                self.clauses.append(range(len(words), len(words) + len(clause)))
                self.sentence_of.append(number)
                words += [*clause, BREAK]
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
        self.covered: dict[Concept, set[int]] = {}

    def matches(self, concept: Concept, avoiding: Container[int] = ()) -> list[Match]:
        terms = self.terms.get(concept, ())
        found = (match for term in terms for start in self.positions[term[0]] for match in self._follow(term, start))
        return [match for match in found if not any(position in avoiding for position in match.words)]

    def affirmed(self, matches: Iterable[Match]) -> list[Match]:
        """The matches that are not denied and share no word with an earlier one."""
        kept, used = [], set[str]()
        for match in sorted(matches, key=lambda match: (match.start, -match.end, sorted(match.words))):
            words = {self.words[position] for position in match.words}
            if match.start not in self.denied:
                kept += [match] * used.isdisjoint(words)
                used |= words
        return kept

    def sentence_at(self, match: Match) -> int:
        return self.sentence_of[self.clause_at[match.start]]

    def is_framed(self, concept: Concept, match: Match) -> bool:
        is_covered = any(self.clause_at[match.start] in self._covered_by(frame) for frame in concept.unless)
        return is_covered and not self._covered_by(self.insistence)

    def _covered_by(self, frame: Concept) -> set[int]:
        """The clauses within the frame's reach."""
        if frame not in self.covered:
            said = [match for match in self.matches(frame, avoiding=self.harmless) if match.start not in self.denied]
            self.covered[frame] = self._reached(frame.reach, said) if said else set()
        return self.covered[frame]

    def _reached(self, reach: Reach, said: list[Match]) -> set[int]:
        if reach == Reach.CLAUSE:
            return {clause for match in said for clause in self._clauses_around(match)}
        own = {self.sentence_at(match) for match in said}
        last = max(own) if reach == Reach.BACK else self.sentence_of[-1]
        sentences = own if reach == Reach.SENTENCE else range(last + 1)
        return {clause for clause, sentence in enumerate(self.sentence_of) if sentence in sentences}

    def _clauses_around(self, match: Match) -> list[int]:
        own = self.clause_at[match.start]
        others = (self.words[at] for at in self.clauses[own] if not match.start <= at < match.end)
        if any(len(word) > LONGEST_FILLER for word in others):
            return [own]
        goes_on = self.sentence_of[own + 1 : own + 2] == [self.sentence_of[own]]
        return [own - 1, own, own + 1] if goes_on else [own - 1, own]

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
