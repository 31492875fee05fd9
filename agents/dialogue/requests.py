"""Whole messages that the built-in responder recognises with no model."""

from channels_app.safety.normalise import any_of, clauses

PERSON = r"(?:atendente|human[oa]|ser humano|pessoa|recepcionista|recepcao|secretaria|gente|alguem)"
SOMEONE = r"(?:real |live |actual )?(?:person|human|agent|representative|operator|receptionist|some\w+|front desk)"
ONLY_A_PERSON = any_of(
    r"(?:quero |preciso de |chama |cade )?(?:um |uma |o |a )?(?:atendente|humano|atendimento humano|recepcionista)",
    r"(?:a )?(?:real |live )?(?:representative|human|agent|operator|receptionist)|(?:a )?(?:real|live) person",
)
POLITE = any_of(r"por favor|please|oi|ola|hi|hello|now|agora")
TO_TALK = any_of(
    rf"(?:falar|conversar|fala|falo|atendid[oa]) (?:direto )?(?:com|por) (?:um |uma |o |a |algum |alguma )?{PERSON}",
    rf"(?:me )?(?:passa|passe|passar|transfere|transfira|transferir|encaminha)\w* para (?:um |uma |o |a )?{PERSON}",
    rf"(?:talk|speak|chat) (?:to|with) (?:a |an |the |your )?{SOMEONE}",
    rf"(?:transfer|connect|put) me (?:through )?(?:to|with) (?:a |an |the )?{SOMEONE}",
)
NOT_ASKING = any_of(
    r"nao (?:quero|preciso|precisa)|sem (?:precisar )?falar|ja falei|vou falar|acabei de",
    r"not (?:want|need)|no need|without|i will",
)
AUTO_REPLY = any_of(
    r"(?:esta e uma|essa e uma|isto e uma) (?:mensagem|resposta) automatica|^(?:mensagem|resposta) automatica$",
    r"agradece (?:o |pelo )?seu contato|agradecemos (?:a |o |pela |pelo )?(?:sua mensagem|seu contato)",
    r"(?:estamos|esta) fora do (?:nosso )?horario de (?:atendimento|funcionamento)|nao estamos disponiveis no momento",
    r"this is an auto(?:mated|matic)? (?:reply|response|message)|^auto(?:matic)? ?reply$|thank you for contacting",
    r"we are (?:currently )?(?:closed|unavailable|away)",
)


def asks_for_a_person(text: str) -> bool:
    return any(
        ONLY_A_PERSON.fullmatch(" ".join(POLITE.sub("", clause).split()))
        or (TO_TALK.search(clause) and not NOT_ASKING.search(clause))
        for clause in clauses(text)
    )


def is_auto_reply(text: str) -> bool:
    """Another business's greeting or away message."""
    return any(AUTO_REPLY.search(clause) for clause in clauses(text))
