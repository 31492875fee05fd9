"""Telling what a phone or another business sent by itself from what a person wrote."""

import re

from channels_app.safety.normalise import SPANISH, any_of, clauses

SENTENCE = re.compile(r"[^.!?\n]+[.!?\n]*")

# A business's greeting or away message. A person may write some of these too.
AWAY = any_of(
    r"(?:esta e uma|essa e uma|isto e uma) (?:mensagem|resposta) automatica|^(?:mensagem|resposta) automatica$",
    r"agradece (?:o |pelo )?seu contato|agradecemos (?:a |o |pela |pelo )?(?:sua mensagem|seu contato)",
    r"(?:estamos|esta) fora do (?:nosso )?horario de (?:atendimento|funcionamento)|nao estamos disponiveis no momento",
    r"this is an auto(?:mated|matic)? (?:reply|response|message)|^auto(?:matic)? ?reply$",
    r"thank(?:s| you) for (?:contacting|reaching out to)",
    r"we are (?:currently )?(?:closed|unavailable|away)",
    r"(?:est[ea] es una?|^)\s?(?:mensaje|respuesta) automatic[oa]",
    r"gracias por (?:comunicar[ts]e con|contactar (?:a|con)|contactarnos|escribirnos)",
    r"estamos fuera del? (?:nuestro )?horario|(?:en este momento|por el momento|ahora) no estamos disponibles",
)
# What an away message goes on to say, and the rules would take for a danger or an opt-out.
INSTRUCTIONS = any_of(
    r"^(?:if (?:this|it) is|if you (?:are|have|need)|in case of|for (?:an? )?(?:medical )?emergenc\w+)",
    r"^(?:em casos? de|se (?:for|voce)|caso (?:seja|voce)|para (?:emergencias|urgencias))",
    r"^(?:en casos? de|si (?:es|se trata|usted|tienes?))",
    r"(?:reply|text|respond[ae]|envi[ae]|digite|escrib[ae]) (?:\w+ )?(?:stop|sair|parar|baja|alto)",
)
# Whole clauses of the replies that phones and cars send while their owner is busy.
BUSY = any_of(
    r"i am (?:currently )?driving(?: right now| at the moment| now)?(?: (?:and|so) (?:i )?can not \w+(?: right now)?)?",
    r"i am driving with (?:\w+ ){1,6}on|i am not receiving notifications|sent (?:from|by|via) (?:my )?\w+(?: \w+)?",
    r"(?:eu )?estou (?:dirigindo|a conduzir|ao volante)(?: agora| no momento)?(?: com (?:\w+ ){1,7}(?:ativad|ligad)o)?",
    r"estoy (?:conduciendo|manejando|al volante)(?: ahora| en este momento)?(?: con (?:\w+ ){1,8}activado)?",
    r"nao estou recebendo notificacoes|no (?:estoy recibiendo|recibo) (?:las )?notificaciones",
    r"enviado d(?:o|e|esde) (?:meu|mi) \w+",
)
LATER = any_of(
    r"i will (?:see|read|get) your (?:message|text) when i (?:get where i am going|arrive|stop)",
    r"(?:i )?will (?:get back to you|reply|respond|text you(?: back)?) (?:later|soon|shortly|when i (?:\w+ ?){1,5})",
    r"can not (?:text|talk|reply|respond)(?: right)? now|sorry|auto(?:matic)? ?(?:reply|response)",
    r"if (?:this|it) is urgent|reply urgent to send (?:\w+ ?){1,10}",
    r"(?:verei|vou ver|vejo) (?:a )?sua mensagem (?:quando|assim que) (?:eu )?chegar(?: (?:ao|no) (?:meu )?destino)?",
    r"respond(?:o|erei) (?:mais tarde|depois|assim que (?:puder|possivel))|resposta automatica",
    r"se (?:isso )?for urgente|responda (?:com )?urgente para (?:\w+ ?){1,12}",
    r"(?:vere|leere) [ts]u mensaje (?:cuando llegue|al llegar|en cuanto llegue)(?: a mi destino)?",
    r"(?:te |le )?(?:respond|contest)(?:o|[ae]re) (?:mas tarde|luego|despues)|respuesta automatica",
    r"si es urgente|respond[ae] (?:con )?urgente para (?:\w+ ?){1,12}",
)


def is_auto_reply(text: str) -> bool:
    """Another business's greeting or away message."""
    return any(AWAY.search(clause) for clause in clauses(text))


def is_from_a_busy_phone(text: str) -> bool:
    """Whether this is a phone's "I'm driving" reply, with nothing that a person added."""
    return any(
        any(map(BUSY.fullmatch, parts)) and all(BUSY.fullmatch(part) or LATER.fullmatch(part) for part in parts)
        for parts in (clauses(text), clauses(text, SPANISH))
    )


def own_words(text: str) -> str:
    """`text` without an automatic reply's stock sentences. The rest is still read, in case a person wrote it."""
    if is_from_a_busy_phone(text):
        return ""
    if not is_auto_reply(text):
        return text
    sentences = SENTENCE.findall(text)
    return "".join(sentence for sentence in sentences if not any(map(INSTRUCTIONS.search, clauses(sentence))))
