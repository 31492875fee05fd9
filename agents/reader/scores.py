"""Reading the answer to "how was your visit, from 0 to 10?"."""

import re

from agents.reader.phrases import COURTESY, words
from agents.reader.vocabulary.lookup import own
from common.text import fold

HIGHEST = 10
LONGEST = 1000
SCORE_WORD = r"nota|dou|daria|merecem?|score|give|rate|rating|doy|puntuacion|calificacion|califico"
FILLER = r"e|eh|foi|de|um|uma|nota|a|an|it|you|is|of|un|es|con|le|les"
# After one of these, the number is a time, a date or an amount.
UNIT = (
    r"h|hs|hrs?|horas?|hours?|o clock|am|pm|min\w*|dias?|days?|semanas?|weeks?|mes(?:es)?|months?|anos?|years?|reais"
    r"|de(?! 10\b)|d[ao]|del|of|th|e meia|y media|consultas?|exames?|citas?|visits?|appointments?|vezes|veces|times"
    r"|estrelas?|stars?|estrellas?|pessoas?|personas?|people"
)
PRAISE = (
    r"otim[oa]|excelente|perfeit[oa]|maravilhos[oa]|bom|boa|adorei|amei|gostei|top|show|great|excellent|perfect|good"
    r"|wonderful|amazing|loved|buen[oa]|buenisim[oa]|perfect[oa]|genial|maravillos[oa]|encanto|muy bien"
)
COMPLAINT = (
    r"pessim[oa]|ruim|horrivel|terrivel|odiei|decepcion\w*|demor\w+|atras(?:ou|o)|gross[oa]|insatisfeit[oa]|bad|awful"
    r"|terrible|horrible|poor|rude|worst|disappoint\w*|unhappy|pesim[oa]|mal[oa]?|fatal|groser[oa]"
)
# How the patient is, which is no opinion of the visit. "Mal" and "horrível" can be said of either.
HEALTH = (
    r"dor(?:es)?|doendo|doi|febre|sangr\w+|vomit\w+|enjo\w+|nause\w+|tont(?:[oa]|ura)|incha\w+|alergi\w+|reacao"
    r"|infec\w+|inflam\w+|pior(?:ei|ou|ando)"
    r"|(?:estou|to|tou|sinto|sentindo|fez|fazendo|passei)(?: \w+)? (?:mal|pessim[oa])"
    r"|pain(?:ful)?|hurts?|hurting|fever|bleed\w*|dizzy|swollen|swelling|rash|sick|unwell|allerg\w+"
    r"|feel(?:ing)?(?: \w+)? (?:bad|awful|terrible|horrible|worse)"
    r"|dolor(?:es)?|duele|fiebre|mare[oa]\w*|hincha\w+|empeor\w+"
    r"|(?:estoy|siento|sintiendo|hizo|cayo)(?: \w+)? (?:mal|fatal)"
)
WITHOUT = r"(?:sem|nenhuma|nao senti|nao tive|no|no senti|no tuve|without|sin)(?: nenhuma| any)?"
RESERVE = r"nao|nada|nem|mas|porem|not|no|t|never|but|pero|ni|nunca"


def score_in(text: str) -> int | None:
    """A number that opens the message, or that is called a score. Above 10, as in "nota 1000", it is a 10."""
    plain = re.sub(rf"^(?:\W*\b(?:{COURTESY})\b)*\W*", "", fold(text[:LONGEST]).replace("🔟", "10"))
    spelled = {"zero": 0, "cero": 0, "mil": HIGHEST, **{word: n for n, word in enumerate(own().CARDINALS.split(), 1)}}
    digits = rf"(?P<number>\d{{1,4}})(?:[.,]\d\b)?(?: ?/ ?10\b)?(?![\w/:]|[.,-]\d| +(?:{UNIT})\b)"
    # "Um" is also an article, so a number in words must end its clause.
    in_words = rf"(?P<word>{'|'.join(spelled)})(?= *(?:$|[^\w ]|(?:{COURTESY})\b))"
    named = re.search(rf"\b(?:{SCORE_WORD})\b(?:\W+(?:{FILLER})\b)*\W*(?:{digits}|{in_words})", plain)
    found = named or re.match(rf"(?:(?:um|un|an?) )?(?:{digits}|{in_words})", plain)
    found = found or re.fullmatch(rf"[^\d]*[,.!\n]\s*(?:{digits}|{in_words})\W*", plain)
    if found is None:
        return None
    number = int(found["number"]) if found["number"] else spelled[found["word"]]
    return number if number <= HIGHEST else HIGHEST if number in (100, 1000) else None


def is_happy(text: str) -> bool | None:
    """For an answer in words: true only of plain praise, and None if it holds no opinion."""
    said = re.sub(rf"\b(?:{COURTESY})\b", "", words(text))
    if re.search(rf"\b(?:{COMPLAINT})\b", said):
        return False
    return not re.search(rf"\b(?:{RESERVE})\b", said) if re.search(rf"\b(?:{PRAISE})\b", said) else None


def tells_of_health(text: str) -> bool:
    said = re.sub(rf"\b{WITHOUT} (?:dor|pain|dolor)\b", "", words(text[:LONGEST]))
    return bool(re.search(rf"\b(?:{HEALTH})\b", said))
