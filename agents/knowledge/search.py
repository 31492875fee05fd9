"""Finding what the clinic's documents and common questions say about a patient's words."""

import re
import threading
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from agents.knowledge.index import Index
from agents.knowledge.models import Document
from agents.knowledge.passages import Passage, passages_in
from agents.knowledge.words import Word
from common.text import digest_of, words_in
from scheduling.models import Service
from tenants.clinics.revisions import kept_until_revised
from tenants.models import FaqEntry
from tenants.scope import current_clinic

INDEXES_KEPT = 64
# The characters that go with a request to a model, beside the standing prompt.
ROOM = 3500
# A passage that scores less than this share of the best one's score is not worth its tokens.
WEAKEST = 0.12
# A message of this many words of substance, or fewer, may lean on the one before it: "e no sábado?"
FOLLOW_UP_WORDS = 3
EARLIER_WORTH = 0.7
# With no model: how many passages are offered, and how much of the question each must have.
MOST_OFFERED, LIKELY = 3, 0.6
# How much of a reply's sentence a passage must have, to count as its source.
RESTATED = 0.5
SENTENCE = re.compile(r"(?<=[.!?])\s+|\n+")


@dataclass
class Shelf:
    """A clinic's index in this process."""

    index: Index | None = None
    edition: str = ""
    lock: threading.Lock = field(default_factory=threading.Lock)


@kept_until_revised
def _edition() -> str:
    """It changes with the knowledge and not with the rest of the set-up, so the index is rebuilt only when it must."""
    documents = list(Document.objects.values_list("revision", "updated_at"))  # an erasure changes only the second
    questions = list(FaqEntry.objects.values_list("question", "answer"))
    return digest_of(repr([documents, questions]))


@lru_cache(INDEXES_KEPT)
def _shelf_of(clinic_id: int) -> Shelf:
    return Shelf()


def _index() -> Index:
    clinic = current_clinic()
    shelf, edition = _shelf_of(clinic.pk), f"{clinic.language} {_edition()}"
    with shelf.lock:  # turns that arrive together would each build it
        if shelf.index is None or shelf.edition != edition:
            shelf.index, shelf.edition = Index(_passages(), clinic.language), edition
        return shelf.index


def _passages() -> Iterable[Passage]:
    """Each once, however many documents repeat it."""
    documents = Document.objects.values_list("text", "title", "pk")
    passages = [passage for document in documents for passage in passages_in(*document)]
    passages += [Passage(each.answer, each.question) for each in FaqEntry.objects.all()]
    return {(each.heading or each.title, each.text): each for each in passages}.values()


@kept_until_revised
def has_documents() -> bool:
    return Document.objects.exists()


@kept_until_revised
def _formal_names() -> dict[str, list[str]]:
    """For each of the services' other names, the words that all the services so called have in their own."""
    shared: dict[str, list[str]] = {}
    for service in Service.objects.exclude(other_names="").only("name", "other_names"):
        for alias in (" ".join(words_in(each)) for each in service.aliases):
            own = words_in(service.name)
            shared[alias] = [word for word in shared.get(alias, own) if word in own]
    return shared


def _read(index: Index, text: str) -> list[Word]:
    """A service's other name also stands for the words of its own."""
    words, said = index.read(text), f" {' '.join(words_in(text))} "
    for alias, formal in _formal_names().items():
        if f" {alias} " in said:
            own = {word.stem for word in words}
            more = tuple(word.stem for word in index.read(" ".join(formal)) if word.stem not in own)
            words = [w._replace(ideas=w.ideas + more) if w.written in alias.split() else w for w in words]
    return words


def best_passages(text: str, room: int, *, earlier: str = "", besides: Collection[Passage] = ()) -> list[Passage]:
    """The best first, in about `room` characters with their headings. `earlier` is what they wrote just before."""
    index = _index()
    words = _read(index, text)
    scores = index.scores(words)
    if earlier and len(words) <= FOLLOW_UP_WORDS:
        for passage, score in index.scores(_read(index, earlier)).items():
            scores[passage] = scores.get(passage, 0) + score * EARLIER_WORTH
    chosen: dict[str, Passage] = {}
    for passage in sorted(scores, key=scores.__getitem__, reverse=True):
        if scores[passage] < WEAKEST or passage in besides or passage.text in chosen:
            continue
        is_under_a_new_heading = all(each.heading != passage.heading for each in chosen.values())
        room -= len(passage.text) + len(passage.heading) * is_under_a_new_heading
        if room < 0 and chosen:
            break
        chosen[passage.text] = passage
    return list(chosen.values())


def under_headings(passages: Iterable[Passage]) -> dict[str, list[str]]:
    grouped = defaultdict(list)
    for passage in passages:
        grouped[passage.heading or passage.title].append(passage.text)
    return dict(grouped)


def likely_answers(question: str) -> tuple[list[Passage], bool]:
    """For when no model reads them: the passages that may answer, and whether there is one that clearly does."""
    index = _index()
    words = _read(index, question)
    shares = {passage: index.share_in(passage, words) for passage in list(index.scores(words))[: MOST_OFFERED * 3]}
    likely = [passage for passage, share in shares.items() if share >= max(LIKELY, max(shares.values()) * 0.75)]
    is_clear = len(likely) == 1 and index.share_in(likely[0], words, literally=True) == 1
    # One word may be in a passage by chance, unless the passage says little else.
    return likely[:MOST_OFFERED], is_clear and (len(words) > 1 or len(index.read(likely[0].text)) <= 2)


def with_keys(keys: Sequence[str]) -> list[Passage]:
    """Those that are still in the documents, unchanged."""
    return list(filter(None, map(_index().by_key.get, keys))) if keys else []


def source_of(sentence: str, passages: Sequence[Passage]) -> Passage | None:
    """The passage that a model's sentence restates, if any does."""
    if not passages or len(words := _index().read(sentence)) < 2:
        return None
    shares = {passage: _index().share_in(passage, words) for passage in passages}
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] >= RESTATED else None


def drawn_on(reply: str, passages: Sequence[Passage]) -> list[Passage]:
    return list(dict.fromkeys(filter(None, (source_of(sentence, passages) for sentence in SENTENCE.split(reply)))))


def as_sources(passages: Iterable[Passage]) -> list[dict[str, Any]]:
    """For a message's details. The words are copied, as the document may change."""
    return [{"document": each.document, "place": each.place, "text": each.text} for each in passages]
