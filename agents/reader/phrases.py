"""Reading short answers, in Portuguese and English, with no model."""

import re
from datetime import time

from django.utils.translation import get_language

from common.text import fold

YES = (
    r"s+i+m+|s+|si|isso(?: mesmo| ai)?|exato|exatamente|confirm[oa]r?|confirmad[oa]|claro|com certeza|certo|correto"
    r"|ok+(?:ay|ey)?|blz|beleza|fechado|fechou|combinado|perfeito|otimo|positivo|aham|uhum|bora|quero"
    r"|pode(?: ser| sim| confirmar)?|(?:es)?ta (?:bom|bem|certo|otimo)|tudo certo"
    r"|y|yes|yeah|yep|yup|sure|correct|confirm(?:ed)?|perfect|go ahead|do it|sounds good|that works|👍|✅|👌"
)
CANCEL = r"(?:pode |quero |preciso |vou )?(?:cancelar?|desmarcar?)|cancel(?: it)?"
CANNOT_COME = (
    r"nao (?:vou|posso|poderei|consigo)(?: (?:poder|conseguir))?(?: ir| comparecer)?"
    r"|i (?:cannot|can t) (?:make it|come)"
)
MOVE = r"(?:pode |quero |preciso )?(?:remarcar?|reagendar?)|reschedule"
# "Pode cancelar" is a yes to a cancellation, and the opposite to a booking.
YES_TO = {
    "book": r"(?:pode |quero )?(?:marcar?|agendar?|reservar?)|book(?: it)?",
    "move": r"(?:pode |quero )?(?:remarcar?|reagendar?|mudar?|trocar?|marcar?)|(?:move|change|reschedule)(?: it)?",
    "cancel": CANCEL,
    "block": r"(?:pode )?bloque(?:ar|ia)|block(?: it)?",
    "send": r"(?:pode )?(?:mandar?|enviar?)|send(?: it)?",
    "pause": r"(?:pode )?pausar?|pause(?: it)?",
    "resume": r"(?:pode )?retomar?|resume(?: it)?",
    "take_offer": r"(?:pode |quero )?(?:marcar?|agendar?|mudar?)|aceito|eu quero|book(?: it)?|i ll take it",
    "confirm": (
        r"(?:(?:eu )?(?:vou|irei|vamos|iremos)|(?:estarei|estaremos|tarei|vou estar|to) (?:ai|la|presente))(?: sim)?"
        r"|(?:minha )?presenca(?: confirmada)?|confirmamos|ate (?:la|amanha)"
        r"|(?:i|we) (?:ll|will) be there|see you(?: then| there| tomorrow)?|c"
    ),
}
NO = r"n|nao+|nao quero|melhor nao|deixa(?: pra la)?|agora nao|no|nope|never ?mind|👎"
COURTESY = (
    r"por favor|pfv?r?|(?:muito )?obrigad[oa]|obg|brigad[oa]|valeu|vlw|entao|oi+|ola|bom dia|boa tarde|boa noite"
    r"|please|thanks|thank you|hi|hello"
)
CHOOSING = (
    r"pode ser|pode|quero|prefiro|fico com|vou de|marca|[oae]|d[aeo]|esse|essa|horario|opcao|numero"
    r"|i ll take|i d like|the|option|number|works|is fine"
)
ORDINALS = [r"primeir[oa]|first(?: one)?", r"segundo|segunda opcao|second(?: one)?", r"terceir[oa]|third(?: one)?"]
# Numbers as a transcript spells them. Only the patient's language counts: in English, "um" is a hesitation.
CARDINALS = {
    "pt-br": ["um", "dois", "tres", "quatro", "cinco", "seis", "sete", "oito", "nove", "dez"],
    "en": ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"],
}
CLOCK = (
    r"(?P<at>(?:as|das|at) )?(?P<hour>[0-9]{1,2})(?:(?:h| )(?P<minute>[0-5][0-9]))?"
    r"(?P<unit> ?(?:hs?|hrs?|horas?|am|pm))?(?P<half> e meia)?"
)
MENU = r"menu|inicio|voltar|0|start|back|oi+|ola|bom dia|boa tarde|boa noite|hi|hello"
# Every emoji counts as a word, since "ok 🤔" is no yes. Skin tones and the plainly friendly ones do not.
WORD = re.compile(r"[^\W_]+|\?|(?![🏻-🏿🙏😊🙂😀😃😄😁🥰😍😘☺❤💕💙💚🤗🙌])[\u2600-\u27bf\U0001f300-\U0001faff]")
# A longer message is not a short answer, and no pattern is tried on it.
LONGEST = 300


def words(text: str) -> str:
    """Folded words and emoji with single spaces between. A question mark counts as a word."""
    return " ".join(WORD.findall(fold(text[: LONGEST + 1])))


def _only(text: str, wanted: str, filler: str = COURTESY) -> re.Match[str] | None:
    """Match a text that says `wanted`, with nothing around it but `filler`."""
    if len(text) > LONGEST:
        return None
    # Atomic groups: alternatives overlap, and backtracking through them would take exponential time.
    around = rf"(?>(?:{filler}) )"
    return re.fullmatch(rf"{around}*?(?:{wanted}) {around}*", words(text) + " ")


def is_courtesy(text: str) -> bool:
    return bool(_only(text, COURTESY))


def is_plain_yes(text: str, goal: str) -> bool:
    yes = f"{YES_TO[goal]}|{YES}" if goal in YES_TO else YES
    return bool(_only(text, yes, f"{yes}|{COURTESY}"))


def is_plain_no(text: str) -> bool:
    return bool(_only(text, NO, f"{NO}|{COURTESY}"))


def says_cancel(text: str) -> bool:
    return bool(_only(text, CANCEL))


def says_cannot_come(text: str) -> bool:
    return bool(_only(text, CANNOT_COME))


def says_move(text: str) -> bool:
    return bool(_only(text, MOVE))


def asks_for_menu(text: str) -> bool:
    return bool(_only(text, MENU))


def chosen_number(text: str) -> int | None:
    filler = f"{CHOOSING}|{COURTESY}"
    if match := _only(text, r"(?P<number>[0-9]{1,2})", filler):
        return int(match["number"])
    spelled = [*enumerate(ORDINALS, 1), *enumerate(CARDINALS.get(get_language() or "", []), 1)]
    return next((number for number, word in spelled if _only(text, word, filler)), None)


def chosen_clock_times(text: str) -> list[time]:
    """The readings of a text that names only a time of day: "às 3" may be 03:00 or 15:00."""
    match = _only(text, CLOCK, f"{CHOOSING}|{COURTESY}")
    if match is None or int(match["hour"]) > 23:
        return []
    if int(match["hour"]) < 13 and not any(match[part] for part in ("at", "minute", "unit", "half")):
        return []  # more likely the number of an option that does not exist
    hour, minute, unit = int(match["hour"]), int(match["minute"] or (30 if match["half"] else 0)), match["unit"] or ""
    if "m" in unit:
        return [time(hour % 12 + (12 if "pm" in unit else 0), minute)]
    return [time(hour, minute), *([time(hour + 12, minute)] if 0 < hour < 12 else [])]
