"""A message cut into clauses, with its words spelled as the vocabulary spells them."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from agents.reader.mentions import with_iso_dates_in_words
from agents.reader.verbs import Verb, verb_in
from agents.reader.vocabulary.lookup import either, in_each, listed, pattern, says
from agents.reader.when.periods import Period, periods_in
from common.text import fold

# The reader looks no further into a message than this.
LONGEST = 1500
SPELLINGS = {typed: word for each in in_each("SPELLINGS") for word, forms in each.items() for typed in forms.split()}
OFTEN_MISTYPED = sorted(listed("OFTEN_MISTYPED"))
# A full stop or comma ends a clause, unless it is inside a number or follows "Dr".
CLAUSE = re.compile(r"(?:[^.,;!?\n…¿¡]|(?<=\d)[.,](?=\d)|(?<=\bdr)\.|(?<=\bdra)\.|(?<=\b[ap])\.(?=m\b))+[.,;!?…]*")
WORD = re.compile(r"\d+(?:[:/.h]\d+)*[a-z]*|[a-z]+")
# Dictated messages have no punctuation, so these open a clause too.
NEW_CLAUSE = re.compile(
    r" (?=(?:mas(?! tarde| temprano| pronto)|but|pero|(?<!o )quanto (?!antes)|aceitam?|how much|do you (?:take|accept)"
    rf"|{either('AND')} (?:{either('ASKING')}|{either('ALSO')}"
    rf"|(?:\w+ ){{0,2}}(?:{either('BOOK')}|{either('MOVE')}|{either('CANCEL')}|{either('CONFIRM')})"
    rf"|(?:\w+ ){{1,3}}{either('WAIT')}))\b)"
    # As in "ultrassom 8h e cardio 9h".
    rf"|(?:(?<=\d)|(?<=\dh)|(?<=\d[ap]m)) (?={either('AND')} (?:[a-z]+ ){{0,2}}[a-z]{{5,}} (?:[a-z]+ ){{0,3}}\d)"
)
QUESTION = re.compile(rf"^(?:{either('AND')} )?{either('ASKING')}\b|\?$|\b{either('ASKING_ANYWHERE')}\b")
# With no vowels, as in "rmrcr".
BY_CONSONANTS = {re.sub("[aeiou]", "", word): word for word in OFTEN_MISTYPED if len(word) > 5}


@dataclass(frozen=True)
class Clause:
    # It ends in a question mark if it was written with one.
    text: str

    @property
    def is_a_question(self) -> bool:
        return bool(QUESTION.search(self.text))

    @cached_property
    def periods(self) -> list[Period]:
        return periods_in(self.text)

    @cached_property
    def verb(self) -> Verb:
        return verb_in(self.text, has_a_time=bool(self.periods))

    @property
    def says_it_is_paid(self) -> bool:
        found = pattern("TOPICS", "paid").search(self.text)
        return bool(found and not re.search(rf"\b{either('NOT_DONE')} $", self.text[: found.start()]))

    def says(self, name: str) -> bool:
        return says(name, self.text)


def clauses_in(text: str) -> list[Clause]:
    found: list[Clause] = []
    for written in CLAUSE.findall(re.sub("['’‘`´]", "", fold(text[:LONGEST]))):
        undashed = re.sub(r"(?<=\d) ?- ?(?=\d)", " ate ", with_iso_dates_in_words(written))
        spelled = " ".join(map(_respelled, WORD.findall(undashed)))
        parts = NEW_CLAUSE.split(spelled + "?" * ("?" in written)) if spelled else []
        found += map(Clause, parts)
    return found


@lru_cache(maxsize=20_000)
def _respelled(typed: str) -> str:
    word = re.sub(r"([a-z])\1{2,}", r"\1", typed)
    if len(word) > 3 and word in BY_CONSONANTS:
        return BY_CONSONANTS[word]
    if word in SPELLINGS or len(word) < 5 or word in listed("LOOKALIKES"):
        return SPELLINGS.get(word, word)
    near = process.extract(word, OFTEN_MISTYPED, scorer=OSA.distance, score_cutoff=1 + (len(word) > 9), limit=2)
    # Another ending is another form of the word, as "cancelado" is, and no slip.
    slips = [known for known, _distance, _place in near if known[:-2] != word[: len(known) - 2]]
    return slips[0] if len(near) == len(slips) == 1 else word
