"""A BM25 index of passages, held in memory by tantivy."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import OSA

from agents.knowledge.passages import Passage
from agents.knowledge.words import STOP_WORDS, WEAK_WORDS, Word, analysed, start_of, stem, synonyms, words_of
from agents.reader.names.sounds import sound_of
from common.text import words_in

MOST_WORDS = 60
MOST_HITS = 100
# What a match is worth, where the word itself in the passage's own text is worth 1.
BY_SYNONYM, BY_START, IN_THE_HEADING = 1.0, 0.7, 0.3
WEAK = 0.5
# What a word's lesser matches add to its best one.
ALSO_MATCHED = 0.2
SHORTEST_MENDED = 5
DIMINUTIVE = re.compile(r"(?<=...)z?i(?:nh|t)([oa])s?$")
# The least that tantivy accepts. It is freed once the index is written.
WRITER_BYTES = 15_000_000


class Index:
    def __init__(self, passages: Iterable[Passage], language: str) -> None:
        import tantivy  # a clinic with no documents never loads it

        self.passages, self.language = list(passages), language
        self._words = set(synonyms(language).words)
        builder = tantivy.SchemaBuilder().add_unsigned_field("place", fast=True)
        for field in ("text", "heading"):
            builder.add_text_field(field, tokenizer_name="whitespace", index_option="freq")
        self._schema = builder.build()
        index = tantivy.Index(self._schema)
        index.config_reader("manual")
        writer = index.writer(WRITER_BYTES, num_threads=1)
        heading_terms = lru_cache(self._learn)
        for place, passage in enumerate(self.passages):
            text, heading = self._learn(_text_of(passage)), heading_terms(passage.heading or passage.title)
            document = tantivy.Document(text=text, heading=heading)
            document.add_unsigned("place", place)
            writer.add_document(document)
        writer.commit()
        writer.wait_merging_threads()
        index.reload()
        self._searcher = index.searcher()
        self._sounds = {sound_of(word): word for word in sorted(self._words)}
        self._stems = {stem(word, language) for word in self._words}

    @cached_property
    def by_key(self) -> dict[str, Passage]:
        return {passage.key: passage for passage in self.passages}

    def _learn(self, text: str) -> str:
        words = words_of(text)
        self._words.update(words)
        return " ".join(self._terms(words))

    def _terms(self, words: Sequence[str]) -> list[str]:
        return [term for word in analysed(words, self.language) for term in word.terms if term]

    def read(self, text: str) -> list[Word]:
        """What a question is about, with its slips mended."""
        typed = words_in(text[: MOST_WORDS * 20])[:MOST_WORDS]
        pairs = (pair for pair in pairwise(typed) if STOP_WORDS.isdisjoint(pair))
        joined = [word for word in map("".join, pairs) if word in self._words]
        mended = list(map(self._mended, typed))
        # What looks like a slip may be a word cut short, as "fisio" is.
        starts = {
            new: (start_of(old),) for old, new in zip(typed, mended, strict=True) if start_of(old) != start_of(new)
        }
        words = analysed([*mended, *joined], self.language)
        return [
            word._replace(ideas=word.ideas + starts.get(word.written, ()))
            for word in {(word.stem, word.ideas): word for word in words}.values()
        ]

    def _mended(self, word: str) -> str:
        is_foreign = (word,) in synonyms(self.language).by_words
        if is_foreign or word in STOP_WORDS or word in WEAK_WORDS or not word.isalpha():
            return word
        for form in (word, DIMINUTIVE.sub(r"\1", word)):
            if stem(form, self.language) in self._stems:
                return form
        most_slips = 0 if len(word) < SHORTEST_MENDED else 1 if len(word) < 9 else 2
        near = process.extractOne(sound_of(word), self._sounds.keys(), scorer=OSA.distance, score_cutoff=most_slips)
        return self._sounds[near[0]] if near else word

    def scores(self, words: Sequence[Word]) -> dict[Passage, float]:
        """The best first, with a score of 1."""
        from tantivy import Occur, Query

        def either(word: Word, field: str, worth: float) -> Any:
            worth *= WEAK if word.written in WEAK_WORDS else 1
            worths = {word.stem: 1.0, word.start: BY_START}
            ways = [
                Query.boost_query(
                    Query.term_query(self._schema, field, term, "freq"), worth * worths.get(term, BY_SYNONYM)
                )
                for term in filter(None, word.terms)
            ]
            return Occur.Should, Query.disjunction_max_query(ways, ALSO_MATCHED)

        fields = {"text": 1.0, "heading": IN_THE_HEADING}
        query = Query.boolean_query([either(word, *field) for word in words for field in fields.items()])
        hits = self._searcher.search(query, MOST_HITS, count=False).hits
        places: list[Any] = self._searcher.fast_field_values("place", [address for _score, address in hits])
        return {self.passages[place]: score / hits[0][0] for place, (score, _at) in zip(places, hits, strict=True)}

    def share_in(self, passage: Passage, words: Sequence[Word], *, literally: bool = False) -> float:
        """How much of what `words` say the passage has, from 0 to 1. A rare word counts for more."""
        terms = set(self._terms(words_of(f"{passage.heading}\n{passage.text}")))
        found = [word for word in words if word.stem in terms or not (literally or terms.isdisjoint(word.ideas))]
        return sum(map(self._weight, found)) / sum(map(self._weight, words)) if found else 0

    def _weight(self, word: Word) -> float:
        having = max(self._searcher.doc_freq("text", term) for term in (word.stem, *word.ideas))
        return math.log(1 + (len(self.passages) + 1) / (having + 1)) * (WEAK if word.written in WEAK_WORDS else 1)


def _text_of(passage: Passage) -> str:
    """A common question's own wording counts as much as its answer."""
    return passage.text if passage.document else f"{passage.heading}\n{passage.text}"
