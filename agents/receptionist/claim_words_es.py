"""Spanish for the claim check, which reads it through the Portuguese words that mean the same.

One list cannot serve both: "se", "no" and "cancele" mean other things in each.
"""

import re
import unicodedata

from django.utils.translation import get_language

from common.language_guess import language_of
from common.languages import LANGUAGES
from common.text import fold

# Read before accents are dropped: "agendé" is a deed and "agende" an invitation, "sí" is yes and "si" is if.
ACCENTED = {
    r"(?:re)?agendé|reservé|(?:re)?programé|aparté|anoté|cancelé|anulé|cambié|moví|adelanté|pospuse": "agendei",
    r"(?:ya )?(?:l[aeo] |se l[ao] )(?:puse|pasé|dejé|quité|saqué)": "coloquei",
    r"sí": "sim",
    r"(?:canceló|anuló)": "cancelada",
    r"(?:cambió|movió|reprogramó|reagendó)": "remarcada",
    r"(?:agendó|reservó|programó|confirmó)": "agendada",
    r"quedó": "ficou",
}
PLAIN = {
    r"(?:he|hemos) (?:(?:re)?agend|reserv|(?:re)?program|apart|cancel|anul|cambi)ado|(?:he|hemos) movido": "agendei",
    r"acab(?:o|amos) de (?:(?:re)?agend|reserv|(?:re)?program|apart|cancel|anul|cambi|mov)\w+": "agendei",
    r"no se preocupe|no hay problema|sin problemas?|se": "",
    r"si|en cuanto|cuando|una vez que|en caso de|despues de que": "caso",
    r"no|ni|tampoco": "nao",
    r"ningun[oa]?": "nenhuma",
    r"sin": "sem",
    r"hay": "ha",
    r"tienen?": "tem",
    r"tengo|tenemos": "temos",
    r"puede|pueden|puedo": "pode",
    r"usted": "voce",
    r"sus?|tus?": "sua",
    r"citas?|turnos?|sesion(?:es)?|examen": "consulta",
    r"nombre": "nome",
    r"apartad[oa]s?|anotad[oa]s?": "agendada",
    r"(?:reprogram|cambi|adelant)ad[oa]s?|movid[oa]s?|pospuest[oa]s?": "remarcada",
    r"libres?|disponibles?": "livre",
    r"cupos?|espacios?|huecos?|disponibilidad": "vaga",
    r"sigue": "segue",
    r"list[oa](?! de espera)|hech[oa]": "pronto",
    r"(?:l[aeo]s?|te) (?:esperamos|espero|vemos|veo)": "nos vemos",
    r"es": "e",
    r"hasta(?: las?)?": "ate as",
    r"ayer": "ontem",
    r"abren?|cierran?|cerramos|atienden?|atencion|recepcion|almuerzo|trabajan?|empiezan?": "atendemos",
    r"cerrad[oa]s?": "fechada",
    r"lleg\w+|anticipacion": "chegar",
    r"ayun\w+": "jejum",
    r"hora local|zona horaria": "fuso",
}


def _compiled(table: dict[str, str]) -> tuple[re.Pattern[str], list[str]]:
    return re.compile("|".join(rf"\b({words})\b" for words in table)), list(table.values())


def _replace(table: tuple[re.Pattern[str], list[str]], text: str) -> str:
    pattern, equivalents = table
    return pattern.sub(lambda match: equivalents[(match.lastindex or 0) - 1], text)


_ACCENTED, _PLAIN = _compiled(ACCENTED), _compiled(PLAIN)


def in_known_words(sentence: str) -> str:
    """The sentence folded. If it is Spanish, the words that the check knows take the place of its own."""
    if (language_of(sentence, LANGUAGES, lead=2) or get_language()) != "es":
        return fold(sentence)
    accented = unicodedata.normalize("NFC", sentence).lower()
    # What comes before "¿" is asserted, as what comes before a question's last comma is.
    plain = re.sub(r",? ¿", ", ", fold(_replace(_ACCENTED, accented)))
    return " ".join(_replace(_PLAIN, re.sub("[¡¿]", "", plain)).split())
