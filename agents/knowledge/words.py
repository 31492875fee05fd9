"""From a text to the terms that it is found by: blind to accents, to endings and to the choice among synonyms."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import snowballstemmer

from agents.reader.names.terms import STEMMER_OF
from agents.reader.vocabulary.lookup import listed
from common.text import fold, words_in

# The columns of synonyms.txt.
LANGUAGES = ("pt-br", "en", "es")
LONGEST_PHRASE = 4
# Words that start alike are often related where a stemmer does not see it, as "diabetes" and "diabético".
START = 5
# The stemmers know these endings only as they are given here.
ACCENTED = {
    "pt-br": {
        "cao": "ção",
        "coes": "ções",
        "avel": "ável",
        "ivel": "ível",
        "encia": "ência",
        "ancia": "ância",
        "ens": "em",
    },
    "es": {"cion": "ción"},
}
FILLERS = (
    "oi ola bom boa obrigado obrigada obg vc vcs vces ces pq porque tb tbm q oq pro pros pras para num numa ate"
    " duvida gente ne eh pf pfv kk kkk ainda agora hj la nessa nesse desse dessa disso seu sua seus suas meus minhas"
    " mim estao esta estiver for foi fui era seria tiver tinha temos tava fiz feito feita fizer faco fazemos ir vir"
    " vao dar dao fico ficar ficam poderia devo deve sobre coisa jeito tipo assim cada todo toda todos todas apenas"
    " existe rola acontece caso sei sabe queria quiser usar uso usa hello hi thanks please hola gracias"
)
# "Sus" is one in Spanish, and Brazil's public health service.
STOP_WORDS = (listed("STOP_WORDS") - {"sus"}).union(FILLERS.split())

# Everyday words that documents seldom use, so that their rarity there would make too much of them.
EVERYDAY = (
    "levar levo leva deixar deixo passar passa passo passou pegar pego tomar tomo ver vejo olhar olha falar fala"
    " falou dizer achei acho achar colocar colocou pedir pediu mandar manda mandou chegar entrar sair saiu sai serve"
    " vale tirar botar vem venho vim acabei acabou lugar dentro fora hoje amanha ontem semana mes meses ano anos dias"
    " hora vez vezes problema normal melhor igual menos mesma outro outra novo nova pessoa pessoas alguem nada tudo"
    " logo tempo paciente exame exames moro mora ajuda informacao verdade direito qts qtos qtas quantos quantas qto"
    " qdo"
)
WEAK_WORDS = frozenset(EVERYDAY.split())


class Word(NamedTuple):
    written: str
    stem: str
    # The lines of synonyms.txt that it is on, alone or in a phrase that begins with it.
    ideas: tuple[str, ...]

    @property
    def is_a_stop_word(self) -> bool:
        return self.written in STOP_WORDS

    @property
    def start(self) -> str:
        return start_of(self.written)

    @property
    def terms(self) -> tuple[str, ...]:
        return self.ideas if self.is_a_stop_word else (self.stem, self.start, *self.ideas)


class Synonyms(NamedTuple):
    # Those of the clinic's language are keyed by their stems, and the others by their words.
    by_stems: dict[tuple[str, ...], list[str]]
    by_words: dict[tuple[str, ...], list[str]]
    # The first stem or word of each phrase.
    openings: set[str]
    words: set[str]


def start_of(word: str) -> str:
    return f"{word[:START]}~" if len(word) >= START else ""


@lru_cache(maxsize=50_000)
def stem(word: str, language: str) -> str:
    """ "Busquei" and "buscar" share one, and so do "paguei" and "pagar"."""
    for plain, accented in ACCENTED.get(language, {}).items():
        if word.endswith(plain):
            word = word.removesuffix(plain) + accented
    stemmed = fold(snowballstemmer.stemmer(STEMMER_OF[language]).stemWord(word))
    return stemmed.removesuffix("qu") + "c" if stemmed.endswith("qu") else re.sub("(?<=g)u$", "", stemmed)


@cache
def synonyms(language: str) -> Synonyms:
    found = Synonyms(defaultdict(list), defaultdict(list), set(), set())
    lines = Path(__file__).with_name("synonyms.txt").read_text(encoding="utf-8").splitlines()
    for number, line in enumerate(each for each in lines if each and not each.startswith("#")):
        for column, entries in zip(LANGUAGES, line.split("|"), strict=True):
            for words in map(words_in, entries.split()):
                if column == language:
                    key = tuple(stem(word, language) for word in words)
                    found.by_stems[key].append(f"={number}")
                    found.words.update(words)
                else:
                    key = tuple(words)
                    found.by_words[key].append(f"={number}")
                found.openings.update(key[:-1][:1])
    return found


def analysed(words: Sequence[str], language: str) -> Iterator[Word]:
    """`words` are folded."""
    known, stems = synonyms(language), [stem(word, language) for word in words]
    for place, (word, its_stem) in enumerate(zip(words, stems, strict=True)):
        ideas: list[str] = []
        if word not in STOP_WORDS:
            ideas += known.by_stems.get((its_stem,), ())
            ideas += known.by_words.get((word,)) or known.by_words.get((word.removesuffix("s"),), [])
        if word in known.openings or its_stem in known.openings:
            for end in range(place + 2, place + LONGEST_PHRASE + 1):
                ideas += known.by_stems.get(tuple(stems[place:end]), ())
                ideas += known.by_words.get(tuple(words[place:end]), ())
        if ideas or word not in STOP_WORDS:
            yield Word(word, its_stem, tuple(dict.fromkeys(ideas)))


def words_of(text: str) -> list[str]:
    """A word with a hyphen is also given whole, as patients type "marcapasso" and "wifi"."""
    return words_in(" ".join([text, *(each.replace("-", "") for each in re.findall(r"\b\w+-\w+", text))]))
