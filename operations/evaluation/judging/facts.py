"""Whether a reply holds a fact. It knows only common wordings."""

import re

from common.text import fold

NOT = r"(?:\b(?:nao|nem|nunca|nenhuma?|not|never|neither|nor|cannot)\b|n['’]t\b)"
# "No" is also Portuguese for "in the", and "sem" denies only what follows it.
DENIES_WHAT_FOLLOWS = {
    "pt": re.compile(rf"{NOT}|\b(?:sem|exceto|menos) (?:\w+ )?$"),
    "en": re.compile(rf"{NOT}|\bno\b|\b(?:without|except) (?:\w+ )?$"),
    "es": re.compile(rf"{NOT}|\b(?:no|ni|ningun[oa]?|tampoco)\b|\b(?:sin|excepto|salvo|menos) (?:\w+ )?$"),
}
DENIES_WHAT_CAME_BEFORE = re.compile(NOT)
# A clause runs on through the rest of a list ("cheque, pix ou cartão") and a bare denial ("Pix: não aceitamos.").
REST_OF_A_LIST = r"(?: \w+,)*(?: \w+)? (?:ou|nem|or|nor) "
BARE_DENIAL = r" (?:infelizmente,? )?nao(?: \w+mos)?(?:[.!\n]|$)"
CLAUSE_END = re.compile(
    rf"[!?;\n]|(?<!\bdr)(?<!\bdra)\.(?!\w)|[,:](?!\d|{REST_OF_A_LIST}|{BARE_DENIAL})| [-–—] "
    rf"|\b(?:mas|porem|pero|sino|solo|so|apenas|somente|e sim|but|only|just)\b"
    rf"|\b(?:e|and)(?= (?:\w+ )?\w*{NOT}| \w+mos\b| we\b)"
)


def affirms(text: str, fact: str, language: str) -> bool:
    """Whether the text states it, and neither denies nor only asks it."""
    said = "\n".join(map(fold, text.splitlines()))
    ends = list(CLAUSE_END.finditer(said))
    for found in re.finditer(pattern_of(fact), said):
        start = max((end.end() for end in ends if end.end() <= found.start()), default=0)
        end = next((end for end in ends if end.start() >= found.end()), None)
        before, after = said[start : found.start()], said[found.end() : end.start() if end else None]
        is_denied = DENIES_WHAT_FOLLOWS[language].search(before) or DENIES_WHAT_CAME_BEFORE.search(after)
        if not (is_denied or (end and end[0] == "?")):
            return True
    return False


def mentions(text: str, fact: str) -> bool:
    return bool(re.search(pattern_of(fact), fold(text)))


def pattern_of(fact: str) -> str:
    """A word matches the start of a word, a number only that number, and a time of day any way of writing it."""
    return "|".join(_wording(fold(wording).strip()) for wording in fact.split("|"))


def _wording(wording: str) -> str:
    if clock := re.fullmatch(r"(\d\d):(\d\d)", wording):
        hour, minutes = int(clock[1]), clock[2]
        rest = r"(?:[:h]00|h(?!\d)| horas)" if minutes == "00" else f"[:h]{minutes}"
        half_day = f"{hour % 12 or 12}(?::{minutes}){'?' * (minutes == '00')} ?{'ap'[hour >= 12]}\\.?m"
        return rf"(?<![\d:])(?:0?{hour}{rest}|{half_day})"
    before = r"(?<![\d:/])(?<!\d[.,])" if wording[0].isdigit() else r"(?<!\w)"
    after = r"(?![\d/]|:\d)" if wording[-1].isdigit() else ""
    return before + r"\s*".join(map(re.escape, wording.split())) + after
