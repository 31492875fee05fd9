"""The words of an answer to a read-back, without accents or apostrophes. Spanish is first put into Portuguese."""

import re


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{'|'.join(patterns)})(?!\S)")


SPELLINGS = {
    typed: word
    for word, spellings in {
        "nao": "nao n naum nau num nope nops nop nah sqn",
        "sim": "sim s si sin sm simn cim",
        "yes": "yes y ya yea yeah yeh yep yup yse yas aye yah",
        "pode": "pode pd podi pde pod pide poder podes podem",
        "ok": "ok okok okay okey oki okie oke okei oks okzinho",
        "isso": "iso isu",
        "outro": "otro",
        "bom": "bm bao bon",
        "ser": "cer sr",
        "ta": "esta tah t",
        "estou": "tou",
        "pra": "para p pro pras pros",
        "voce": "vc vcs voces",
        "depois": "dps",
        "que": "q",
        "tudo": "td",
        "mesmo": "msm mesma",
        "beleza": "blz bele belezinha belezura",
        "certeza": "ctz",
        "obrigada": "obrigado obg obgd obgda brigada brigado brigadao vlw valeu grata grato",
        "thanks": "thx thank ty cheers tks",
        "please": "pls plz pf pfv pfvr porfavor",
    }.items()
    for typed in spellings.split()
}
OFTEN_MISTYPED = [
    "marcar",
    "agendar",
    "confirmo",
    "confirmar",
    "confirmado",
    "cancelar",
    "cancela",
    "remarcar",
    "perfeito",
    "combinado",
    "beleza",
]
EMOJI = {
    **dict.fromkeys("👍👌✅✔☑🆗🤝🤙💯🙌👏", " ok "),
    **dict.fromkeys("👎❌🚫🙅✋⛔🛑✖", " nao "),
    **dict.fromkeys("🤔😬🤷😕🧐🙄😒", " talvez "),
}

BOOK = (
    r"(?:mar[ck]|agend|reserv|confirm|comfirm|fech|coloc|anot|garant|inclu|encaix|bot)(?:a|ar|e|ue|ir|o)"
    r"|(?<=pode )por|poe|book"
)
MOVE = (
    r"(?:rema(?:r)?c|reagend|mud|troc|alter|pass|antecip|pux|jog|adiant|transfer|mov)(?:a|ar|e|ir|er)|troque"
    r"|remarque|move|switch|swap|change|reschedule|shift|atualiz(?:a|ar|e)"
)
CANCEL = (
    r"(?:can[cs]el|de[sz]mar[ck]|tir|exclu|apag|liber|derrub|desagend|suspend|anul|remov|risc|desfaz)(?:a|ar|e|ir"
    r"|er)"
    r"|desmarque|dar? baixa|cancel away|cancel|cancle|free (?:it )?up|dar a vaga|scrap|drop|remove|delete"
    r"|call it off|take (?:me|it) off"
)
GO_ON = (
    r"(?:pro[cs]segu|proced|segu|continu|finaliz|conclu|efetiv)(?:e|er|ir|ar|a)|faz(?:er)?"
    r"|manda(?:r)? (?:ver|bala|brasa)"
    r"|(?:toca|tocar) (?:ficha|o barco|em frente)|mete (?:marcha|bronca|ficha)|bater? o martelo"
    r"|vai (?:fundo|em frente|esse)|go ahead|go for it|do it|please do|lock it in|proceed|put me down|sign me up"
    r"|count me in|pencil me in|make the change"
)
# The verbs that agree to each kind of change.
ACTION = {
    "book": _any(BOOK, GO_ON),
    "move": _any(BOOK, MOVE, GO_ON),
    "cancel": _any(CANCEL, GO_ON.replace("|continu", ""), r"confirm[oa]r?"),
}
YES = _any(
    r"(?:falei|disse) que sim|tenho certeza|certeza absoluta|sim|isso|ok|pode(?: ser| crer)?|pdc|claro|logico",
    r"obvio|(?:com )?certeza|certamente|positivo|afirmativo|exat[oa]|exatamente|corret[oa]s?",
    r"cert(?:o|a|os|inho|issimo)|confere|co[nm]firm(?:o|ad[oa]|adissimo|ando)|de acordo|concordo|autoriz(?:o|ado)",
    r"aprovad[oa]|aceito|topo|topado|quero|fech(?:ado|ou|o|adissimo|adinho|amos)|combin(?:ado|adissimo)|beleza",
    r"joia|show(?: de bola)?|top|massa|otim[oa]|perfeit[oa]|excelente|maravilh(?:a|oso)|ideal|legal|bacana|dez",
    r"suave|firmeza|tranquil[oa]|de boa|sussa|demorou?|bora|partiu|simbora|vambora|vamos (?:nessa|la|sim)|aham",
    r"uhum|ahan|hum hum|opa|ta (?:bo[ma]|bem|valendo)|tabom|tabem|ta|tudo bem|serve|da sim|da certo|por mim",
    r"por favor|por gentileza|faz favor|amei|adorei|agora sim|e (?:nois|essa|esse|o jeito)|ess[ea] mesmo",
    r"fico com ess[ea]|desse jeit\w+|bom demais|formou|ciente",
    r"ate (?:segunda|terca|quarta|quinta|sexta|sabado|amanha)|vai ess[ea]|que seja|estarei (?:la|ai)|nos vemos",
    r"ate (?:la|entao)|manda|marcado|agendado|feito|pronto|resolvido|dale|de acuerdo|vale|yes|sure(?: thing)?",
    r"absolutely",
    r"definitely|certainly|of course|indeed|correct|right|exactly|confirm(?:ed|ing)?|agreed?|perfect|great|good",
    r"fine|lovely|brilliant|grand|awesome|excellent|wonderful|fantastic|fab|sweet|cool|ace|deal|alright[y]?",
    r"all right|works|(?<!at )work|suits|spot on|you bet|perfeitamente|corretissimo|beleza pura|^ja e$|ill take it",
    r"it is$|(?:good|fine|ok) (?:by|with) me",
    r"vamos nesse",
    r"afraid so|please|the one|that one|ill take it|thatll do",
    r"will do",
    r"lets do it|be there|see you|done|roger|affirmative|uh huh|totally|dokey|bring it on|k",
)
YES_BY_DENIAL = _any(
    r"melhor impossivel|sem (?:duvidas?|problemas?)|mas e claro|why not|por ?que nao|ser melhor|pode deixar que",
    r"nao tem problema|problema nenhum|no (?:problem|objections?)|que eu queria",
)
# Words that add nothing to a yes, and take nothing from it.
FILLER = _any(
    r"[aeo]s?|d[aeo]s?|n[ao]|um|uma|pra|por|com|em|ate|eu|me|mim|meu|minha|voce|ela|ele|ai|la|aqui|assim|entao|ne",
    r"viu|ja|ess[ea]|nessa|nesse|desse|dessa|est[ae]|isto|mesmo|tudo|muito|bem|super|mais que|demais|que|bom|boa",
    r"dia|feira|tarde|manha|noite|horario|horas?|consulta|exame|agendamento|nome|dados|estao|fica|ficou|sera|vai",
    r"ser|sou|estou|depois de amanha|sim|logo|agora|oi|ola|alo|ah|ahn|ha|eh|ih|oh|ue|uai|so|bah|tri|oxe|vixe|nossa",
    r"ufa|eba|hum|k|rs\w*|hah\w*|obrigada|desculpa|favor|moc[ao]|querid[ao]|amor[ae]?|anjo|flor|lind[ao]|amig[ao]",
    r"filh[ao]|gente|man[ao]|senhora?|guria|dr|dra|doutora?|infelizmente|pois|mas|cancelamento|remarcacao|marcacao",
    r"troca|mudanca|alteracao|semana|marco|dois|duas|ambos|ambas|march|clock|o|i|im|ill|id|it|its|is|that|thats",
    r"this|the|a|an|to|for|my|us|you|on|at|in|of|and|then|all|very|much|just|be|lets|sounds?|looks?|seems?|would",
    r"will|uh|well|hi|hey|hun|love|dear|mate|thanks|pm|am|one|up|x+|both|sadly|but|unfortunately|appointment|visit",
    r"slot|time|cancellation|\d+\w*|\w+day|(?:segund|terc|quart|quint|sext)a|sabado|qui|amanha|hoje",
)

# Phrases that sound like an objection, and are none.
HARMLESS = _any(
    r"nao (?:mudo|troco|remarco) mais|pra nao (?:me )?atrasar|aguardo (?:a |o )?(?:resposta|retorno)",
    r"cant see why not",
    r"let me know$|aviso (?:a )?el[ea]|agora vai|so much|gostaria sim|vou nesse",
    r"nao (?:paga|pago|tem (?:multa|taxa))(?: nada)?(?= ne$)",
    r"(?:mas|but) (?:me (?:passa|manda|envia|lembra)|(?:can|could) you (?:send|remind))(?! .*(?:hora|dia|time|day"
    r"|op\w+|outr|other)).*",
    r"(?:mas )?so pra (?:saber|confirmar)|aguardo (?:a )?confirmacao",
    r"nao vou mais (?:mexer|mudar|trocar)|com calma|nao preciso faltar|from work|mais ou menos(?<!^mais ou menos)",
    r"(?:ligo|chamo|volto|vejo) pra remarcar|achei que (?:nem|nao) .*|sem remarcar.*",
    r"(?:manda|envia|passa) (?:\w+ ){1,3}depois|^so (?:a |o )?(?:del[ea]|el[ea]|ess[ea])$|ja que nao tem outr[oa]",
    r"problema nenhum|nao vejo por ?que nao",
    r"deixar(?= marcad| agendad| confirmad)",
    r"deixar?(?= ess[ea]$| marcad| agendad)|segura ess[ea]|bom (?:trabalho|servico)|tomara que .*|espero que .*",
    r"(?:acordar|sair) (?:mais )?cedo",
    r"(?:se|caso) (?:precis\w+|tiver|faltar) .*(?:me (?:fala|avisa|diz|chama)|avis[ae])|nao vou precisar",
    r"will have to do",
    r"not ideal|do i need to \w+|let me know if .*|(?:tava|era|estava) (?:ruim|complicado|dificil|apertado)",
    r"sem (?:problemas?|crise|duvidas?|erro|stress|estresse|falta|do|pressa|galho)(?: nenhum| alguma?)?",
    r"(?:por ?que|pq|pois) nao",
    r"nao (?:tem|ha|vejo) (?:nenhum )?(?:problemas?|erro|duvidas?|a hora|jeito|outr[ao](?: \w+)?|o que \w+)",
    r"mas e claro",
    r"(?:nao|nem) (?:precisa|preciso) (?:mudar|mexer|alterar|perguntar|nem|acordar|remarcar|pensar)(?: nada"
    r"| de novo)?",
    r"nada (?:a|pra) \w+|(?:nao tenho )?nada contra|melhor (?:impossivel|ainda)",
    r"nao (?:vou )?(?:falt|perc|perd|esquec)\w+|nao (?:me )?(?:atrapalha|importo|importa|incomoda)(?: em nada)?",
    r"nao (?:podia|poderia) ser melhor|pode deixar que",
    r"(?:se|caso) (?:eu )?(?:precis\w+|houver|der|tiver) (?:\w+ ){0,3}(?:aviso|falo|ligo|chamo)",
    r"qualquer coisa(?: eu (?:aviso|chamo))?|(?:quanto|o quanto) antes(?: melhor)?|antes que|\d+ min\w* antes",
    r"dia antes|se deus quiser|se (?:e|for) o (?:que tem|jeito)|fazer o que|ja que nao \w+(?: outr[oa])?",
    r"bem melhor|(?:fica|ficou|e|ate) melhor(?: assim| mesmo)?|prefiro (?:assim|esse)",
    r"(?:isso|esse) mesmo que eu queria|vou ter que(?= cancel| desmarc)|de novo|depois de amanha",
    r"ja decidi|pra outra pessoa$|(?:era )?(?:bem )?(?:esse|isso|o) que eu queria|what i (?:wanted|needed)",
    r"no (?:problem|probs?|worries|changes?(?: needed)?|doubt|objections?|issues?|way around it)|why not",
    r"not a problem|cant wait|couldnt be better|(?:i )?dont (?:mind|see why not)|wont (?:miss|forget|be late)",
    r"if thats all(?: there is| you have)?|sooner the better|(?:much|even|way|works|suits me|is) better",
    r"nothing to \w+|never better",
)
HARMLESS_IN_A_CANCELLATION = _any(
    r"nao (?:vou|vai|vamos|irei|poderei|posso|consigo|da|dara|tenho como)(?: (?:mais|mesmo|pode|conseguir|dar|ir"
    r"|comparecer|pra))*",
    r"nao (?:quero|preciso) mais(?! \w*cancel| desmarc)|nao (?:me )?liber\w+|(?:em )?outro lugar",
    r"(?:pra )?outr[ao] (?:pessoa|paciente)",
    r"depois (?:eu )?(?:remarco|marco(?: outr[oa])?|reagendo|agendo|vejo outr\w+(?: \w+)?|entro em contato"
    r"|procuro|ligo|chamo)",
    r"(?:remarco|marco|reagendo|procuro) (?:depois|outra hora|outro dia|mais pra frente)",
    r"(?:mes|semana) que vem eu \w+|(?:que|uma) pena|prefiro(?= cancel| desmarc)|e melhor(?! eu| nao| ir)",
    r"so (?=cancel|desmarc)\w+ mesmo|vou (?:ter que|estar) (?:trabalh|viaj|fora)\w*|depois eu vejo(?! isso)",
    r"surgiu .*",
    r"trabalho|viagem|sem (?:grana|dinheiro|tempo)",
    r"(?:cant|cannot|wont|wont be able to) (?:make it|come|go|be there|be coming)|(?:dont|no longer) need it",
    r"someone else",
    r"at work|ill (?:rebook|reschedule|book again)(?: \w+)*",
)
# Opens or marks a remark, which does not change what was agreed.
EXPLAINING = _any(
    r"^(?:ta )?(?:e )?que (?:eu|ai|\w+a)|^assim|ja (?:troquei|mudei|anotei|risquei)|porque|pq|because|tava|estava",
    r"podia|apareceu|busco|eu vejo|atendem|abrem|da tempo|was",
)
# Why a visit is cancelled, or what will be done about it.
REASON = _any(
    r"^que|consegui|fui|nao quero outr\w+|pra remarcar|proxima|no need|eu (?:vejo|procuro)|ja \w+ei|nao \w+ei",
    r"nao conte",
    r"(?:to|ta|estou) (?:com|sem|doente|de)|vou ficar com",
    r"apareceu|surgiu|vou (?:viajar|trabalhar|estar|ter que)|viaj\w+|fica pra (?:a )?proxima|depois eu|quando",
    r"because|wont|im (?:away|sick|ill)|came up|sorry",
)
SECOND_THOUGHT = _any(
    r"mas|porem|so|pera\w*|esper[ae]\w*|calma|acho|talvez|pens\w+|quer dizer|na (?:verdade|vdd|real)|alias|ops",
    r"errad[oa]|errei|engano|confundi|mentira|brincadeira|ah|ih|opa|putz|puts|droga|vish|lembrei|esquece|desculpa",
    r"te (?:aviso|falo|digo|confirmo|respondo)|(?:vou|deixa eu|preciso|tenho que) (?:ver|confirmar|falar|checar)",
    r"but|though|wait|hold|hang on|actually|oh|oops|maybe|think|let me|i mean|scratch|kidding|instead|rather",
)
# A yes on a condition is no yes, wherever it stands.
CONDITION = _any(
    r"se(?! for possivel)|so se|caso|desde que|contanto|depende|senao|somente|apenas|a menos|a nao ser|a principio",
    r"so quando|if|unless|provided|providing|as long as|so long as|only|depends|depending|assuming|once i",
    r"on condition",
)
# Wanting something other than what was read back.
ANOTHER = _any(
    r"outr[oa]s?|mais (?:tarde|cedo|pra \w+|perto)|em vez|ao inves|no lugar d[ae]l[ea]|meu lugar|so que|menos",
    r"exceto|contrario|errad[oa]s?|errei|engano|confundi|ta quase|na (?:verdade|vdd|real)|alias|quer dizer",
    r"hora (?:antes|depois)|depois d[ao]s?|prefiro|preferencia|prefer\w*|online|on line|video|convenio|plano",
    r"desconto|retorno|mais uma|adiar|eu (?:pedi|falei|disse|queria)|another|other|different",
    r"instead|rather|earlier|later|though|except|wrong|mistake|actually|i meant|i asked|i said",
    r"next (?:week|month|\w+day)|postpone|insurance|discount|else",
)
OBJECTION = _any(
    r"nao|nem|nunca|jamais|negativo|nada|nenhuma?|alguma? forma|forma alguma",
    r"sem (?:chance|condic\w+|querer|grana|dinheiro|tempo)|mas|porem|pena|impossivel|inviavel|dificil|complica\w*",
    r"ruim|pior(?! que)|pessimo|car[oa]|salgado|longe|fora|apertado|dei?xa\w*|esquec\w+|desist\w+|dispenso",
    r"declin\w+|passo|passar dessa|proxim[ao]|ignor\w+|desconsider\w+|mentira|brincadeira|parar?|volt[ao]r?",
    r"mudei de|pensando|pensar|penso|analis\w+|avali\w+|decid(?:ir|indo|o)|verific\w+|conferir|checar",
    r"olh(?:ar|o|ada)|(?<!manda )(?<!mandar )ver|vejo|vendo|consultar|perguntar|pergunto|tentar|tento|pera\w*",
    r"esper[ae]\w*|aguard\w+|calma|segura\w*",
    r"(?:um )?(?:minut(?:o|inho)|moment(?:o|inho)|instante|segundinho|pouco)|talvez|quem sabe|sei|duvida",
    r"provavel\w*|quase|capaz|acho|hm+|ainda|primeiro|por enquanto",
    r"te (?:aviso|falo|digo|confirmo|respondo|retorno|chamo|ligo|dou)|depois eu|respondo|ops|ih|lembrei|apareceu",
    r"teria|seria|adoraria|dera|plantao|viaj\w+|compromisso|ocupad[oa]|devendo|doid[oa]|louc[oa]|absurdo|sonhando",
    r"pesquis\w+|atendente|me liga|no|not|never|dont|impossible|droga|putz|puts|vish|damn|shoot|parece|cant|cannot",
    r"wont|didnt|isnt|doesnt|nothing|but|wait|hold",
    r"hang on|sec|second|moment|minute|maybe|perhaps|possibly|probably|might|unsure|think\w*|check\w*|ask\w*",
    r"let me|let you know|get back|decid\w+|leaning|forget|scratch|ignore|pass|skip|leave it|too(?= \w)|expensive",
    r"steep|pricey|busy|away|out|wish|still|yet|first|tonight|nvm|changed my|give me|im good|oops|stop|kidding",
    r"joking|yes right$|shop|on reflection|clash\w*|tricky|tough",
)
STOP = _any(r"nao(?: nao)?|no|(?:nao |no )?(?:pera(?: ai)?|perai|espera|calma|wait|hold on)|deixa eu (?:ver|pensar)")
# Holds agreement back, whatever else is said.
HOLDING_BACK = _any(
    r"(?:cancel|desfa)\w+ (?:o cancelamento|the cancel\w+)",
    r"(?:vou|preciso|tenho que|deixa eu|let me|need to|ill) confirm\w*(?! o cancel| sim)",
    r"so (?:\w+ )?(?:quando|depois)|unless|desde que|contanto|as long as|provided|so se|only if|te confirmo",
    r"antes de (?:eu )?(?:confirm|(?:re|des)?marc|fech|cancel|mud|troc)\w+|jeito nenhum|before (?:i|you|we)",
)
# An excuse when it stands beside a mere "ok", and small talk beside a go-ahead.
EXCUSE = _any(
    r"so|falar|conversar|combinar|ler|resolvi|achei|depois|antes|em breve|aviso|queria|gostaria|tenho(?! certeza)",
    r"trabalho|reuniao|aula|saber|recepcao|entendi|recebi|falta|preciso|vou|marido|chefe|i have|ive got|at work",
    r"need to|have to|gotta",
)
# What is an objection to only one kind of change.
KEEPING = (
    r"mant[ei]\w*|como (?:ta|tava|estava)|jeito que (?:ta|tava|estava)|antig[oa]|original|keep\w*|stick|stay\w*"
    r"|as it is"
)
AGAINST = {
    "book": _any(CANCEL, MOVE.replace("pass|", "")),
    "move": _any(
        r"can[cs]el\w*|desmarc\w+|after all|both|as duas coisas|continua valendo",
        KEEPING.replace(r"mant[ei]\w*", r"mant(?!endo)[ei]\w*"),
    ),
    "cancel": _any(
        MOVE.replace("pass|", "").replace("|shift|atualiz(?:a|ar|e)", ""),
        KEEPING,
        r"vou|vamos|irei|ir|comparecer|presenca|no dia|estarei|marcad[oa]|de pe|continu\w+|fica|passa pra",
        r"to ai|estou ai|ideia|eu la",
        r"ate (?:la|\w+a)|nos vemos|atras\w+|lembrete|be there|see you|coming|come|make it|booked|rebook|reminder",
        r"late",
    ),
}
WANTING = (
    r"prefiro|preferencia|melhor|quero|queria|pode ser|como combinado|menos|tem|teria|da pra|prefer|better"
    r"|make it|can|could"
)
UNABLE = r"nao (?:posso|consigo|da|vou|quero|rola|serve|tenho)|cant|cannot|wont|dont"
UNWILLING = _any(
    UNABLE,
    KEEPING,
    r"mas|but|so (?:que|se)|only if|hora (?:antes|depois)|mais (?:tarde|cedo)|^se|^if|calma|pera\w*|desconsider\w+",
    r"menos|no$|trocado|depois d[aoe]s?|desconto",
)
# What may undo a firm yes to each kind of change.
TAKING_BACK = {
    "book": _any(WANTING, UNABLE, BOOK, MOVE, CANCEL),
    "move": _any(WANTING, UNABLE, BOOK, MOVE, KEEPING, r"can[cs]el\w*"),
    "cancel": _any(
        MOVE,
        KEEPING,
        r"eu vou(?! (?:ter|estar|viajar|trabalhar))|vou sim|vou comparecer|continu\w+|estarei|presenca|marcad[oa]",
        r"be there|see you|coming",
        r"ate (?:la|\w+a)",
    ),
}
# Before a go-ahead, these set its terms: "se for de manhã, pode marcar".
TERMS = _any(
    r"^(?:so )?se|caso|desde que|contanto|if|unless|provided|as long as|prefiro|quero|pra (?:[oa] )?(?:meu|minha)"
)
STAYING = _any(KEEPING, r"vou n[ao]|mesmo|continu\w+|melhor|prefiro|combinado|be there|see you")
# Opens a question that has no question mark.
ASKING = _any(
    r"por ?que$|(?:pra|ate|com|de) (?:que|quando|qual|quem)$|(?:ate|pra) quando|(?:com|pra|de) qual",
    r"(?:por|e|fica|ta|sai) (?:quanto|qto)|^quantas|que horas",
    r"^(?:e )?(?:qual|quais|quanto|quantos|quando|onde|como|quem|o que|oq|por que|pq|que (?:dia|horas?)|sera|tem"
    r"|teria|posso|da pra|aceita\w*|precisa|preciso|voce|ela|ele|how|what|whats|when|where|which|who|why|is|are"
    r"|do you|does|can|could|will|would that)",
)
# As in "o valor muda", whose verb is no order.
HAS_A_SUBJECT = _any(r"[oa] (?!de|das?)\w+|isso \w+a$|ela|ele|the \w+")
# Marks the time that a move leaves.
LEAVING = _any(
    r"de|das|da|tira\w*|lugar|libera\w*|from|to|nao|cant|viaj\w+|perco|instead|do dia|podia|melhor que|drop|busy",
    r"em vez|esquec\w+",
    r"desmarc\w+",
    r"give|away|tava|estava",
)
# Speaks of a time that is not the visit's own.
ASIDE = _any(
    r"recepcao|abre\w*|funciona\w*|open|sair|procuro|cheg\w+|lembr[ae]\w*|saio|preferia|pag[oa]r?|pix|mando|envio",
    r"levo",
    r"arriv\w+|remind\w*|get there|pay|send",
    r"preferred",
)
SOMEONE_ELSE = re.compile(
    r"\b(?:(?:pra|d[oa]|nome d[eoa]|paciente e|e|for|under|its) (?:[oa] )?(?:meu|minha|my)|^(?:yes |sim )?my) "
    r"(?:filh|menin|marid|espos|mulher|mae|pai|vo\b|avo|irma|sogr|net[oa]|ti[oa]|bebe|amig|namorad|sobrinh|pequen|cacula|crianca"
    r"|son|daughter|husband|wife|mum|mom|mother|dad|father|kid|child|boy|girl|partner|sister|brother|friend|gran)"
    r"|\bpra (?:el[ea])\b|\bfor (?:him|her)\b"
)
