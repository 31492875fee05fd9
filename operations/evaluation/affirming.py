"""Whether a reply states a fact, and neither denies nor only asks it. It knows only common wordings."""

import re

from common.text import fold

NOT = r"(?:\b(?:nao|nem|nunca|nenhuma?|not|never|neither|nor|cannot)\b|n['’]t\b)"
# "No" is also Portuguese for "in the", and "sem" denies only what follows it.
DENIES_WHAT_FOLLOWS = {
    "pt-br": re.compile(rf"{NOT}|\b(?:sem|exceto|menos) (?:\w+ )?$"),
    "en": re.compile(rf"{NOT}|\bno\b|\b(?:without|except) (?:\w+ )?$"),
}
DENIES_WHAT_CAME_BEFORE = re.compile(NOT)
# A clause runs on through the rest of a list ("cheque, pix ou cartão") and a bare denial ("Pix: não aceitamos.").
REST_OF_A_LIST = r"(?: \w+,)*(?: \w+)? (?:ou|nem|or|nor) "
BARE_DENIAL = r" (?:infelizmente,? )?nao(?: \w+mos)?(?:[.!\n]|$)"
CLAUSE_END = re.compile(
    rf"[!?;\n]|(?<!\bdr)(?<!\bdra)\.(?!\w)|[,:](?!\d|{REST_OF_A_LIST}|{BARE_DENIAL})| [-–—] "
    rf"|\b(?:mas|porem|so|apenas|somente|e sim|but|only|just)\b|\b(?:e|and)(?= (?:\w+ )?\w*{NOT}| \w+mos\b| we\b)"
)


def affirms(text: str, pattern: str, language: str) -> bool:
    """`pattern` is in lower case with no accents."""
    said = "\n".join(map(fold, text.splitlines()))
    ends = list(CLAUSE_END.finditer(said))
    for fact in re.finditer(pattern, said):
        start = max((end.end() for end in ends if end.end() <= fact.start()), default=0)
        end = next((end for end in ends if end.start() >= fact.end()), None)
        before, after = said[start : fact.start()], said[fact.end() : end.start() if end else None]
        is_denied = DENIES_WHAT_FOLLOWS[language].search(before) or DENIES_WHAT_CAME_BEFORE.search(after)
        if not (is_denied or (end and end[0] == "?")):
            return True
    return False
