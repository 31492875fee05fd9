"""What a sentence of a model's is about. These words choose which facts it is checked against."""

import re

from channels_app.safety.normalise import any_of

# "I booked it" is always false, since only code changes the calendar.
DEED = any_of(
    r"(?:re|des)?(?:agendei|marquei)|reservei|cancelei|alterei|transferi|encaixei|adiei|antecipei|reativei",
    r"acab(?:ei|o|amos) de (?:re|des)?(?:agendar|marcar|cancelar|reservar|confirmar)",
    r"(?:agendamento|marcacao|reserva|cancelamento|remarcacao|troca|mudanca) (?:foi |esta )?(?:feit|realizad"
    r"|efetuad|concluid)[oa](?! ontem)",
    r"(?:i|we)(?:'ve| have)? (?:just |now )?(?:booked|(?:re)?scheduled|reserved(?! parking)|moved|cancell?ed"
    r"|put you down)",
    r"(?:booking|cancellation) (?:is )?(?:done|complete)",
)
BOOKED = any_of(
    r"(?:re|pre.)?(?:agend|marc)ad\w+|(?:reserv|confirm|garant|assegur|program|encaix|guard|separ|bloque)[ai]d\w+",
    r"mantid[oa]s?|booked|(?:re)?scheduled|reserved|confirmed|all set",
)
BOOKED_THING = any_of(
    r"(?:estacionamento|vagas|area|sala|espaco|elevador) (?:\w+ )?reservad[oa]s?|reserved (?:parking|spaces?|area)"
)
# Names a day and says nothing of a visit.
OF_THE_DAY = any_of(r"hoje e|(?:otim|bo)[oam]+ \w+|fechad[ao]s?|voce (?:quer|prefere|esta livre)|have a \w+|today is")
A_VISIT = any_of(
    r"consultas?|agendamentos?|(?:des|re)?(?:agend|marc)a\w+|cancel\w+|appointments?|visits?|book\w+|de pe"
)
OPEN_SLOT = any_of(
    r"(?<!recepcao )(?:esta|ta|continua|segue) (?:livre|vag[oa]|disponivel|sem pacientes)(?! n[ao] )",
    r"(?:tem|temos|tenho|ha|sobr\w+|rest\w+) (?:\w+ )?(?:vagas?(?! reservad| d[eo] | para carro)|encaixes?)|em aberto",
    r"horarios? (?:vag|livre|abert|disponive)\w*|wide open|(?:is|'s) (?:still )?(?:free|available)",
    r"ha(?:s|ve) an opening",
)
# Said of a visit, these may mean that it no longer stands as it did.
GONE = any_of(
    r"\w{3,}ei|saiu|caiu|(?:liber|remov|exclu|suspen|retir|apag|anul|desfe|desfi|derrub|encerr|bloque|paus|perd)\w+",
    r"foi (?!marcad|agendad|confirmad|reservad)\w+[ai]d[oa]|dropped|removed|released|deleted|suspended|on hold|off",
    r"no longer",
)
PROFESSIONAL = re.compile(r"\b(?:dra?\.?|dou?c?tora?) (\w+)")
ASKING_FOR_HOURS = any_of(r"fecham?|abrem?|funcionam?|ate que horas?|(?:you|clinic) (?:close|open)|how late")
EVERY_WEEK = any_of(
    r"tod[ao]s? (?:as |os )?(?:semana|segunda|terca|quarta|quinta|sexta|sabado)s?|semanal\w*|every|weekly"
)
# A denial that refuses nothing.
REASSURING = any_of(r"precisa|preocup\w+|(?:sem|nenhuma?) (?:alterac|mudanc|problem)\w+|nada mudou|worry|no changes?")
YESTERDAY = any_of(r"ontem|yesterday")
CANCELLED = any_of(r"(?:cancel|desmarc|anul)ad[oa]s?|cancelou|cancelamento|cancell?ed")
MOVED = any_of(r"(?:remarc|reagend|alter|mud|troc|adi|antecip|transfer)[ai]d[oa]s?|moved|rescheduled|changed")
# Any other sign that something was done.
DONE = any_of(
    r"(?!sei|dei|fiquei|achei|encontrei|procurei|verifiquei|consultei|falei|lei)[a-z]{3,}ei",
    r"(?:inclu|exclu|mov|remov|corrig|conclu|suspend)i|pus|(?:marc|agend)ou|aprovad[oa]|agendamos|(?:des)?fiz",
    r"perdeu|nao (?:se )?esquec\w+|esta certo|clear|due",
    r"yours|dei|pront(?:o|inho)|(?<!\be )feit[oa]|agora e d[oa]|precisou|fechad(?:issimo|inho)|resolvido",
    r"deu (?:tudo )?certo|tudo (?:certo|pronto)|sucesso|oficial\w*|ficou|virou",
    r"(?:realiz|efetu|efetiv|conclu|registr|atualiz|liber|ajust|process|cri|inclu|substitu|remov|retir"
    r"|exclu)[ai]d[oa]s?",
    r"salv[oa]|suspens[oa]|desfeit[oa]|(?:agend|marc|reserv|cancel)amos|n[ao] (?:nossa )?(?:agenda|sistema|lista)",
    r"d[ao] (?:agenda|sistema)|consta|de pe|valendo|caiu|e (?:tod[oa] )?(?:seu|sua)",
    r"(?:te|lhe) (?:esper|aguard|receb|atend|vej)\w+|(?:esper|aguard)\w+ (?:por )?voces?|nos vemos",
    r"ate (?:la|entao)|comparecer|aparecer|pode vir|conta com|done|sorted|i've \w+|we've \w+",
    r"you're (?:in|on|down|now|still|locked|good)|it's yours|see you|expect\w* you|seeing you|on the calendar",
    r"in (?:our|the) (?:system|diary|calendar|books)|holding|released|reinstated|went through|it is(?=!)|no longer",
    r"(?:is|are) (?:still )?on|we have you",
)
THEIRS = any_of(
    r"(?:sua|seu|suas|seus) (?:\w+ )?(?:consulta|horario|agendamento|reserva|vaga|exame|retorno|atendimento"
    r"|sessao|nome|agenda|coleta|presenca|lugar)s?",
    r"a sua(?= (?:e|esta|foi|fica|continua|segue|de)\b)|voce (?:ja |nao |ainda )?(?:tem|esta|e a|voltou)|para voce",
    r"seu nome",
    r"nenhuma? (?:consulta|agendamento|horario)|nada (?:marcad|agendad)o",
    r"your (?:\w+ ){0,2}(?:appointment|visit|booking|slot|time|name|exam|session|spot)s?|you (?:have|do)|for you",
    r"any (?:\w+ )?appointments?",
)
HAS_NONE = any_of(
    r"nenhuma?|nada|nao (?:\w+ ){0,2}(?:consta|ha|tem|encontr\w+|aparece|localiz\w+)|sem (?:horario|consulta)",
    r"vazia|nothing|no (?:\w+ )?(?:visit|appointment|booking|record)s?|(?:don't|do not|can't) (?:see|have|find)",
)
FREE = any_of(
    r"(?<!voce esta )livres?|em aberto|vag[oa]s?(?! reservad)|disponive(?:l|is)|disponibilidade|desocupad[oa]",
    r"sobr\w+|desistencia|encaixe|sem ninguem",
    r"ninguem pegou|tenho|temos",
    r"free|available|availability|openings?|slots?|(?:is|are) open|(?:i|we) have",
)
HOURS = any_of(
    r"(?:re)?abr(?:e|imos|em)|finish\w*|abert[oa]s?|fech(?:a|amos|am)|funcion\w+|atend(?:e|em|emos|imento)",
    r"expediente|comec\w+",
    r"inicia|termin\w+|encerr\w+|pausa|intervalo|retorna|break|lunch|almoco|volta(?:mos)?",
    r"a partir|ate as|vai ate|entre",
    r"das? \d\S* (?:as|ate)",
    r"recepcao",
    r"garagem|estacionamento|coleta|periodo|trabalha|uteis|open|opens|clos\w+|until|till|from \d|between|hours",
    r"starts?|ends?|sees|works|runs|desk|parking|\d ?(?:[ap]m)? to \d+",
)
AROUND_A_VISIT = any_of(
    r"cheg\w+|antes|antecedencia|sai\w*|termin\w+|acab\w+|dur\w+|por volta|jejum|refeicao|tardi[oa]|prazo|avis\w+",
    r"falt\w+|conte|iria|ideal",
    r"arriv\w+|out by|early|be here|come at|done|finish\w*|around|takes|fast\w*|late|notice|before|minutes",
)
ANOTHER_ZONE = any_of(
    r"fuso|horario (?:local|dai)|ou seja|equivale\w*|ai (?:em|n[oa])|horario de (?:brasilia|la|sao paulo)",
    r"no brasil|(?:aqui|la) sao|your time|time zone|local time",
)
DENIAL = any_of(
    r"nao|nem|nada|nenhuma?|sem(?! (?:problema|ninguem|pressa))|not|nothing|never",
    r"no (?:visit|appointment|upcoming|need)s?|\w+n't",
)
SUPPOSING = any_of(
    r"se(?! preocupe)(?<!-se)|caso|quando(?! (?:voce )?(?:vier|chegar))",
    r"assim que|depois (?:de (?!amanha)|que|da sua)|apos|uma vez|por exemplo",
    r"\w+(?:eria|aria|iria)m?|basta|so entao|so fica|(?:pode|podem|para|posso|sao|ser) (?:ser |ficar )?\w+ad[oa]s?",
    r"para saber|preciso ver|hora marcada|horario marcado|para uma|falta so|so falta|aguardando(?! voce)",
    r"proposta|if|once|when(?! you (?:come|arrive))|would",
    r"you'd|i'd",
    r"whether|can be|for an?|say yes|reply yes|suggested|until you|unless",
)
# The patient's own message is about their calendar.
ASKING_FOR_A_CHANGE = any_of(
    r"(?:re|des)?mar[cq]\w+|(?:re)?agend\w+|cancel\w+|reserv\w+|confirm\w+|mud\w+|troc\w+|pass[ae]\w*|jog[au]\w*",
    r"adi[ae]\w*|antecip\w+|encaix\w+|tir[ae]\w*|liber\w+|segur[ae]\w*|guard\w+|desist\w+|anul\w+|suspend\w+",
    r"bloque\w+|falt(?:ar|o)|nao (?:vou|quero|posso|consigo)|horarios?|vagas?|agenda",
    r"(?:minha|tenho|que dia|deu|qual|quais|quantas) (?:\w+ )?(?:consultas?|certo|algo|e|foi|cai)",
    r"mais (?:tarde|cedo)|poe|coloc\w+|bot[ae]|book\w*|(?:re)?schedul\w+|move|push|change|hold|drop|restore",
    r"esquec\w+|cedo|marcou|perdi|procur\w+|semana|week|escolh\w+|opcao|option|can.?t come|morning|afternoon",
    r"make it|put me|squeeze",
    r"citas?|turnos?|cupos?|cambi\w+|mover\w*|muev\w+|(?:re)?program\w+|apart[ae]\w*|adelant\w+|pospon\w+",
    r"no (?:voy|quiero|puedo|podre)|mas (?:tarde|temprano)",
    r"fit me|appointments?|visits?|slots?|earlier|later|go through",
)
# As in "não é amanhã, é quinta".
RULED_OUT = re.compile(r"^(?:nao e|it.s not|not) [\w ]{1,20}, (?=e |it.s )")
SENTENCE_END = re.compile(r"(?<=[.!?;])(?<!\b[Dd]r\.)(?<!\b[Dd]ra\.)\s+|\n+")
