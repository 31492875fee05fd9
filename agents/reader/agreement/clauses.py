"""An answer to a read-back, cut into clauses and spelled as `words` spells it."""

import re
from dataclasses import dataclass
from difflib import get_close_matches

from agents.reader.agreement import words
from agents.reader.vocabulary.es import AS_PORTUGUESE
from common.text import fold

CLAUSE = re.compile(r"(?:[^.,;!?\n…/]|(?<=\d)[/.,](?=\d)|(?<=\bdr)\.|(?<=\bdra)\.|(?<=\bp)/)+[.,;!?…]*")
# A voice note has no commas, so these open a clause of their own.
NEW_CLAUSE = re.compile(
    r"\b(?:mas|but|porque|e que)\b|(?<=\w sim )(?=(?:ta )?(?:que|assim|depois eu|eu)\b)|(?<=[ao]do )(?=que eu\b)"
    r"|(?<=perfect )(?=i'?ll\b)"
    r"|(?<!nao )(?<!\bn )(?<!nem )(?<!que )(?<!quando )(?<!\bso )(?<!\bse )(?<!voce )(?<!\bvc )"
    r"\bpode (?:sim|(?:re|des)?marcar|agendar|cancelar)\b"
)
PORTUGUESE_FOR = {spanish: word for word, wordings in AS_PORTUGUESE.items() for spanish in wordings.split("|")}
SPANISH = re.compile(rf"\b(?:{'|'.join(sorted(PORTUGUESE_FOR, key=len, reverse=True))})\b")
SPANISH_DATE = re.compile(
    r"\b(?:el |((?:lunes|martes|miercoles|jueves|viernes|sabado) ))(?=\d\d?\b(?![:.]| ?[ap]m| y ))"
)


@dataclass(frozen=True)
class Clause:
    written: str
    # As `words` spells it, and the same without its harmless phrases.
    spelled: str
    rest: str
    is_a_question: bool


def clauses_of(answer: str, language: str, *, is_to_a_cancellation: bool) -> list[Clause]:
    text = NEW_CLAUSE.sub(r", \g<0>", _as_portuguese(answer) if language == "es" else fold(answer))
    found = []
    for written in CLAUSE.findall(text):
        plain = "".join(words.EMOJI.get(character, character) for character in re.sub("['’`´]", "", written))
        spelled = " ".join(map(_respelled, re.findall(r"[a-z]+|\d\w*", plain)))
        rest = without(spelled, words.HARMLESS, *[words.HARMLESS_IN_A_CANCELLATION] * is_to_a_cancellation)
        if spelled:
            found.append(Clause(written, spelled, rest, "?" in written or bool(words.ASKING.search(rest))))
    return found


def _as_portuguese(answer: str) -> str:
    """Only its accent tells "sí" from "si", which may also mean "if"."""
    text = fold(re.sub(r"\bs+í+\b", "sim", answer, flags=re.IGNORECASE)).replace("¿", ", ").replace("¡", "")
    text = SPANISH_DATE.sub(r"\1dia ", text)
    return SPANISH.sub(lambda found: PORTUGUESE_FOR[found[0]], text)


def _respelled(word: str) -> str:
    """ "Siiim", "ss" and "blzz" are "sim", "sim" and "beleza"."""
    single = re.sub(r"([a-z])\1+", r"\1", word)
    unstretched = re.sub(r"([a-z])\1{2,}|([aiumnkz])\2$", r"\1\2", word)
    return words.SPELLINGS.get(single) or words.SPELLINGS.get(unstretched) or _without_its_slip(unstretched)


def _without_its_slip(word: str) -> str:
    """ "Marcsr" is "marcar". The first and last letters must be right, since they change the meaning."""
    alike = [known for known in words.OFTEN_MISTYPED if (known[0], known[-1]) == (word[:1], word[-1:])]
    return next(
        (known for known in get_close_matches(word, alike, cutoff=0.82) if len(known) - len(word) in (0, 1)), word
    )


def without(text: str, *patterns: re.Pattern[str]) -> str:
    for pattern in patterns:
        text = " ".join(pattern.sub(" ", text).split())
    return text
