"""Recognising "stop writing to me" and its reverse. docs/safety.md has their measured errors."""

import re

from channels_app.safety.normalise import any_of, clauses

POLITE = (
    r"(?:por favor|obrigad[oa]|obg|grat[oa]|ok|oi|ola|bom dia|boa tarde|boa noite|ja|agora|please|thanks|thank you|now)"
)
KEYWORD = any_of(
    r"(?:quero )?sair|par(?:e|ar|em)(?: com isso)?|para com isso|chega|remover|descadastrar",
    r"stop(?: ?all| it| this)?|unsub(?:scribe)?|opt ?out|quit|end|revoke|remove(?: me)?",
)
FILLER = any_of(r"just|i said|eu disse|ja disse", POLITE)

NOTICES = (
    r"(?:mensagem|lembretes?|avisos?|notificac\w+|propagandas?|promoc\w+|spam|sms|zap|whats\w*|comunicac\w+|contatos?"
    r"|nada|isso|essas coisas)"
)
TEXTS = r"(?:messages?|texts?|reminders?|notifications?|msgs?|mensagem|alerts|spam|sms|these|this|communications?)"
SEND = r"(?:mand|envi|escrev|ench|perturb|incomod|procur|contat|cham|importun)\w+"
OPT_OUT = any_of(
    rf"(?:par(?:a|e|em|ar)|chega|deix(?:a|e|em|ar)) de (?:ficar )?(?:me )?(?:{SEND}|entrar em contato)",
    r"nao (?:precisa(?:m)? |quero que )?(?:mais )?(?:me )?(?:ficar |fique[m]? )?(?:me )?(?:mand|envi)(?:a|e|em|ar"
    r"|ando)"
    rf" (?:mais (?:\w+ )?{NOTICES}|{NOTICES} (?:\w+ ){{0,2}}mais|mais$|(?:mensagem|lembretes?|nada)$)",
    r"nao (?:me )?(?:escrev|procur|perturb|incomod|contat|cham|contact)(?:a|e|em|am) mais",
    r"nao entrem? (?:mais )?em contato",
    rf"nao (?:quero|desejo|autorizo|aceito|gostaria de|tenho interesse em|preciso) (?:mais )?(?:ficar )?"
    rf"(?:receb\w+(?: mais)?$|receb\w+ ~ {NOTICES}|(?:ser )?contatad[oa]|o envio|que (?:voces )?(?:me )?{SEND})",
    r"nao (?:quero|preciso) mais (?:de |d?ess[ae]s |d?[ao]s |nenhuma? )?(?:mensagem|lembretes?|avisos"
    r"|notificac\w+|contato)",
    r"(?:chega|basta) (?:de|dessas?|desses) (?:tanta )?(?:mensagem|lembretes?|spam|propaganda)|sem mais mensagem",
    r"(?:par(?:a|e|em|ar) com|parar de receber|deixar de receber|cancel\w+|desativ\w+|suspend\w+|interromp\w+"
    r"|deslig\w+)"
    r" (?:o envio d[aeo]s? |o recebimento d[aeo]s? |ess[ae]s? |est[ae]s? |[ao]s? )?(?:mensagem|lembretes|avisos"
    r"|notificac\w+|envios?|spam|inscricao)|(?:parar|deixar) de receber",
    r"(?:tir|remov|exclu|retir|apag|delet|sair)\w* ~ (?:lista|mailing|envios|disparos)(?! de espera| de encaixe)",
    r"(?:tir|remov|exclu|retir|apag|delet|esquec)\w+ (?:o )?meu (?:numero|contato|telefone)(?! antigo| velho"
    r"| fixo| da lista de e)",
    r"descadastr\w+|me deix(?:a|e|em) em paz|(?:retiro|revogo) ~ (?:consentimento|autorizacao)",
    r"(?:stop|quit|cease) (?:texting|messaging|contacting|sending|spamming|bothering|writing|reminding)(?! (?:to )?my)",
    r"(?:stop|no more|enough(?: with)?|turn off|cancel|disable|discontinue) (?:all |the |these |those |your "
    rf"|text )*{TEXTS}"
    r"(?! (?:med|pill|appointment|visit|one|week|month|morning|afternoon|treatment|\w+day)\w*)",
    r"(?:do not|never) (?:ever )?(?:text|message|contact|write to|msg) (?:me|this number|us)(?: again| anymore"
    r"| any more|$)",
    rf"(?:do not|never) send (?:me )?(?:any ?more|any further|further|more|anything else|{TEXTS} anymore)",
    r"(?:do not|no longer) (?:want|wish|need) (?:to (?:receive|get) )?(?:any ?more |any |these |your |the "
    rf"|further )*{TEXTS}"
    r"(?: anymore| from you\w*| any more|$)",
    r"(?:do not|no longer) (?:want|wish) to (?:be contacted|hear from you|receive)",
    r"(?:take|remove|delete|get) (?:me|my number|this number) (?:off|from|out of) ~ (?<!wait )(?<!waiting )"
    r"(?<!cancellation )(?:list|texts|reminders|messages|contacts|system)|(?:remove|delete|lose) (?:my|this) number",
    r"unsubscribe|opt(?:ing)? (?:me )?out(?! of (?:the )?(?:x|insurance|fluoride|sedation))|leave me alone",
    r"withdraw ~ consent",
)
# With one of these the patient wants the opposite, or only asks.
KEEP_WRITING = any_of(
    r"nao (?:par|deix|tir|remov|exclu|cancel|descadastr)\w+|nao quero (?:parar|deixar|sair|me descadastrar)|sem querer",
    r"(?:do not|never|did not) (?:want to |mean to )?(?:stop|unsubscribe|opt|remove|take)|accident\w*|by mistake",
    r"por ?que (?:voces )?(?:par|deix)\w+|why did you",
)
OPT_IN_KEYWORD = any_of(r"voltar|start|unstop|subscribe|opt ?in|reativar")
OPT_IN = any_of(
    r"(?<!nao )(?:quero|gostaria de|pode[m]?) (?:voltar a (?:receber|(?:me )?(?:mandar|enviar))"
    r"|(?:receber|(?:me )?(?:mandar|enviar)) ~ (?:de novo|novamente))|volt(?:a|e|em) a (?:me )?(?:mandar|enviar)",
    r"reativ\w+ ~ (?:mensagem|lembretes|avisos)|opt (?:me )?(?:back )?in|resubscribe|sign me (?:back )?up again",
    r"(?:start|resume) (?:sending|texting|messaging)|(?:reminders|messages|texts) back on",
    r"(?<!not )want (?:to (?:get|receive) )?(?:the |my )?(?:reminders|messages|texts) (?:again|back)",
)


def _bare(clause: str) -> str:
    return " ".join(FILLER.sub("", clause).split())


def _is_only(keyword: re.Pattern[str], parts: list[str]) -> bool:
    said = _bare(" ".join(parts))
    return bool(said) and not keyword.sub("", said).strip()


def asks_to_stop(text: str) -> bool:
    parts = clauses(text)
    if any(KEEP_WRITING.search(clause) for clause in parts):
        return False
    return _is_only(KEYWORD, parts) or any(OPT_OUT.search(_bare(clause)) for clause in parts)


def asks_to_start(text: str) -> bool:
    parts = clauses(text)
    return _is_only(OPT_IN_KEYWORD, parts) or any(OPT_IN.search(clause) for clause in parts)
