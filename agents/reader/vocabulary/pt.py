"""Brazilian Portuguese. `en.py` says what each name is for."""

# Spelling

SPELLINGS = {
    "nao": "n naum nau num nn",
    "que": "q ki",
    "o que": "oq oque",
    "porque": "pq",
    "pra": "p para pro",
    "com": "c cm cum",
    "voce": "vc vce",
    "voces": "vcs ces",
    "quero": "keru qro kero qero quer qr",
    "queria": "qria keria qeria",
    "preciso": "presiso prcs precizo",
    "pode": "pd podi pde",
    "depois": "dps dpois dpz",
    "quanto": "qnto qto qnt qt cuanto",
    "quando": "qnd qdo qndo",
    "qual": "ql",
    "qualquer": "qq qlqr qualqer qlq qqr",
    "hora": "hr ora",
    "horas": "oras",
    "horario": "orario hrario horaro hor",
    "semana": "seman smn semna",
    "proxima": "prox",
    "hoje": "hj oje",
    "amanha": "amnh amn amanhan",
    "manha": "manhazinha manhan mnh",
    "cedo": "cedinho cedim",
    "tarde": "trd tard tardi",
    "noite": "noitinha",
    "tambem": "tb tbm tmb tbem",
    "mesmo": "msm mesma",
    "tudo": "td",
    "minha": "mnha",
    "mim": "min",
    "comigo": "cmg",
    "estou": "tou",
    "ta": "tah",
    "vou": "vo",
    "e": "eh",
    "marcar": "marka markar",
    "desmarcar": "demarcar dismarcar dismarca",
    "consulta": "cons consul",
    "particular": "part partic",
    "dr": "doutor dotor doto",
    "dra": "doutora dotora",
    "beleza": "blz",
    "obrigada": "obrigado obg obgd obgda obgdo brigada brigado brigadao obrigadao vlw valeu grata grato agradecida",
}
OFTEN_MISTYPED = (
    "marcar agendar remarcar reagendar desmarcar cancelar confirmar confirmado consulta horario segunda quarta quinta"
    " sabado amanha semana particular coracao convenio endereco estacionamento obrigada obrigado atendente"
)
LOOKALIKES = "manha quanta quinto quarto segundo marca marcam marcas agenda semanal confirma confirmada consultar"

# Short answers

YES = (
    r"s+i+m+|ss+|isso(?: mesmo| ai)?|exato|exatamente|confirm[oa]r?|confirmad[oa]|claro|com certeza|certo|correto"
    r"|ok+(?:ay|ey)?|blz|beleza|fechado|fechou|combinado|perfeito|otimo|positivo|aham|uhum|bora|quero"
    r"|pode(?: ser?| sim| confirmar)?|(?:es)?ta (?:bom|bem|certo|otimo)|tudo certo"
)
GO_AHEAD = r"sim|isso|fechado|fechou|pode(?: ser| sim)?(?=$| [eq])"
YES_LETTER = "s"
NO = r"n|nao+|nao quero|melhor nao|deixa(?: pra la)?|agora nao"
YES_TO = {
    "book": r"(?:pode |quero )?(?:marcar?|agendar?|reservar?)",
    "move": r"(?:pode |quero |preciso )?(?:remarcar?|reagendar?)|(?:pode |quero )?(?:mudar?|trocar?|marcar?)",
    "cancel": r"(?:pode |quero |preciso |vou )?(?:cancelar?|desmarcar?)",
    "block": r"(?:pode )?bloque(?:ar|ia)",
    "send": r"(?:pode )?(?:mandar?|enviar?)",
    "pause": r"(?:pode )?pausar?",
    "resume": r"(?:pode )?retomar?",
    "take_offer": r"(?:pode |quero )?(?:marcar?|agendar?|mudar?)|aceito|eu quero",
    "confirm": (
        r"(?:(?:eu )?(?:vou|irei|vamos|iremos)|(?:estarei|estaremos|tarei|vou estar|to) (?:ai|la|presente))(?: sim)?"
        r"|(?:minha )?presenca(?: confirmada)?|confirmamos|ate (?:la|amanha)"
    ),
}
ONLY_MOVE = r"(?:pode |quero |preciso )?(?:remarcar?|reagendar?)"
ONLY_CANNOT_COME = r"nao (?:vou|posso|poderei|consigo)(?: (?:poder|conseguir))?(?: ir| comparecer)?"
COURTESY = r"por favor|pfv?r?|(?:muito )?obrigad[oa]|obg|brigad[oa]|valeu|vlw|entao"
HELLO = r"oi+e?|ola|bom dia|boa tarde|boa noite"
MENU = r"menu|inicio|voltar"
CHOOSING = r"pode ser|pode|quero|prefiro|fico com|vou de|marca|[oae]|d[aeo]|esse|essa|horario|opcao|numero"
OPTION = r"opcao|numero"
ORDINALS = [r"primeir[oa]", r"segundo|segunda opcao", r"terceir[oa]"]
CARDINALS = "um dois tres quatro cinco seis sete oito nove dez"

# Days and times

WEEKDAYS = [
    r"segundas?(?! (?:via|vez|opcao|dose|consulta|sessao))|seg|sgnda|2a(?: feira)",
    r"ter[cs]+as?|3a feira",
    r"[qk]u?artas?|qua|qrta|4a feira",
    r"[qk]u?intas?|qui|qnta|5a feira",
    r"[sc]e[xs]tas?(?! basica)|sex|sxta|sexat|6a feira",
    r"sabados?|sab",
    r"domingos?",
]
DAYS_AHEAD = [r"hoje|hj", r"(?<!depois de )(?<!dps de )(?:amanha|amnh|amn)", r"(?:depois|dps) de amanha"]
MONTHS = [
    *("jan(?:eiro)?", "fev(?:ereiro)?", "mar(?:co)?", "abr(?:il)?", "maio", "jun(?:ho)?", "jul(?:ho)?"),
    *("ago(?:sto)?", "set(?:embro)?", "outubro", "nov(?:embro)?", "dezembro"),
]
HOURS_SPELLED = (
    "uma duas tres quatro cinco seis sete oito nove dez onze doze treze catorze|quatorze quinze dezesseis dezessete"
    " dezoito dezenove vinte"
)
ALSO_NOT_NUMBERS = "uma|duas"
AT = r"as|das|pras|pelas|umas"
HALF = r"meia|trinta"
AM, PM = r"d[ae] manha", r"d[ae] (?:tarde|noite)"
NOON = r"meio.?dia"
THE_DAY = r"dia"
UNITS = r"min\w*|dias?|semanas?|mes(?:es)?|anos?|vezes|x|reais|sessoes|parcelas"
PARTS_OF_THE_DAY = {
    "early": r"(?<!mais )(?<!acordar )(?:bem |logo )?cedo|(?:comeco|inicio) da manha",
    "late_morning": r"(?:fim|final) da manha",
    "morning": r"manhas?|antes do almoco|matutino",
    "lunch": r"(?:hora|horario) d[eo] almoco|no almoco",
    "late_afternoon": r"(?:fim|final|finalzinho|finzinho) d[aoe] (?:tarde|dia)|tardinha|tardezinha",
    "afternoon": r"(?<!boa )(?<!mais )(?<!buenas )(?<!mas )tardes?|(?:depois|apos) (?:d?o )?almoco|vespertino",
    "evening": r"(?<!boa )noite|noturno|(?:depois|apos) (?:d?o )?(?:trabalho|expediente|servico)",
}
SPANS = {
    "week_after": r"daqui (?:a )?(?:duas|2) semanas|sem ser essa (?:semana )?a outra",
    "next_week": r"(?:semana|sem) (?:que|q) vem|proxima (?:semana|sem)|outra semana|semana seguinte|semana que entra",
    "this_week": r"[nd]?es[st]a (?:semana|sem)",
    "weekend": r"(?:fim|final|fins) de semana|fds",
    "next_month": r"mes (?:que|q) vem|proximo mes",
}
IN_SO_LONG = r"daqui(?: a)?|dentro de"
NEXT = r"proxim[ao]|que vem"
THIS = r"[nd]?es[st][ae]"
EVERY = r"tod[ao]s?|qualquer|[an]s|aos"
AFTER = r"depois|apos|a partir|apartir|saio|largo|termino|liberad[oa]"
ONWARDS = r"(?:pra|em) (?:frente|diante|cima)"
BEFORE = r"antes|ate|no maximo|entro"
BETWEEN, AND, OR = r"entre", r"e", r"ou|senao"
THROUGH = r"a|ate|as"
TO = r"pra|pras|por"
PAST = r"desde|ontem|fui|passei|estive|fiz|nasc\w+"
GONE_BY = r"passad[ao]"
RULING_OUT = (
    r"nao (?:posso|consigo|da|dava|rola|serve|vou|vai|vamos|poderei|pode|quero|tenho como)|menos|exceto|fora|sem ser"
    r"|em vez|ao inves|no lugar|(?<!d[oa] )(?<!pr[oa] )(?<!pra )(?:trabalho|estudo|aula|trabalha|estuda|viaj\w+)"
    r"|(?:e|fica|ta) (?:ruim|dificil|complicado)|impossivel|reuniao|compromisso|plantao"
)
BARE_NO = r"nao"
WISHING = r"pode|ser|tem|teria|so|prefiro|preferencia|quero|queria|consigo|posso|entao|melhor|marcar?|mudar?|remarcar?"
INSTEAD = r"em vez|ao inves|no lugar"
SAME_TIME = r"mesmo (?:horario|hora)"
SAME_DAY = r"(?:mesmo|nesse|naquele) dia"
A_WEEK_LATER = r"(?:uma|1) semana (?:pra frente|depois)|(?:adiar|empurrar|em) (?:uma|1) semana"
LATER, EARLIER = r"mais (?:tarde|pra frente|pra tarde|pra o fim)", r"mais cedo"
ANOTHER_TIME = r"outr[oa]s? (?:dias?|horarios?|horas?|datas?|opcao|opcoes)|nenhum (?:desses|serve|deles)|mais horarios"
SOONEST = r"quanto antes|mais (?:rapido|breve|proximo)|primeiro (?:horario|que tiver|disponivel)|o primeiro|a primeira"
LAST = r"ultim[oa]"

# What is wanted

BOOK = (
    r"marc(?:ar|a|acao)|marque|agend(?:ar|e)|(?<!\ba )(?<!na )agenda|reserv(?:ar|a|e)|fazer (?:um |o )?agendamento"
    r"|me (?:por|poe|coloca|bota)(?= com| n[oa] (?!lista|fila))"
)
WANTING = r"quero|queria|querendo|precis\w+|gostaria|procur\w+|tem|consigo|consegue"
WANTING_A_VISIT = (
    r"(?:tem|teria|ha|consigo|consegue|arruma|ver|sobrou|quais?)(?: \w+){0,3} (?:vagas?|vaguinha|horarios?|horinha|hora"
    r"|agenda|disponibilidade|datas?)(?! d?e? ?(?:funcionamento|atendimento))|horarios? (?:livres?|disponive\w+|vagos?)"
    r"|(?:quero|queria|preciso|precisa|precisando|precisava|gostaria|querendo)(?: \w+){0,3}"
    r" (?:consulta|consultar|exame|horario|sessao|retorno|atendimento|avaliacao|vaga|fazer)"
    r"|passar (?:com|n[oa]|em consulta)|me consultar|ser atendid[oa]|agendamento$"
)
MOVE = (
    r"remarc(?:ar|a|acao|amos|o)|remarque|reagend(?:ar|a|e|amento)|(?:mud|troc|alter|adi|antecip|adiant)(?:ar|a|e)"
    r"|troque|transfer(?:ir|e)|(?:pass|jog|pux|empurr|bot|coloc|deix)(?:ar|a|e)(?! com| n[oa] | cartao| o endereco)"
    r"(?: \w+){0,6}? pras?(?! (?:um |uma |o |a )?(?:atendente|alguem|mim|la\b|voce))"
)
CANCEL = (
    r"cancel(?:ar|a|e|em|o|amento)|desmarc(?:ar|a|o)|desmarquem?|desagendar|(?:tirar?|liberar?) (?:\w+ )?me?u horario"
    r"|tirar? (?:\w+ ){1,2}da agenda|tirar? (?:o )?meu nome|(?:liberar?|dar?) (?:o|a|minha) (?:horario|vaga)"
)
CANNOT_COME = (
    r"nao (?:vou|vai|vamos|irei|poderei|podera|posso|consigo|conseguirei|da|dara|tenho como)"
    r"(?: (?:mais|poder?|conseguir?|dar?|pra|eu|ter como))*"
    r"(?: (?:ir?|comparecer|chegar|estar|levar)|$)"
    r"|nao (?:vou|vai|vamos) (?:mais |poder|conseguir|dar|rolar)|vou (?:ter que )?faltar|nao (?:vou )?precis\w+ mais"
)
NOT_WANTING = r"(?:nao|nem|sem)(?: (?:quero|queria|precisa|preciso|e pra|vou|pode|e))?"
FOR_LATER = (
    r"(?:depois|mais pra frente|outra hora|(?:mes|semana) que vem(?= eu)"
    r"|quando \w+(?: \w+)?) (?:eu )?(?:\w+ )?(?:remarco|marco|reagendo|agendo|vejo"
    r"|ligo|chamo|procuro|entro em contato|aviso|falo)(?: \w+){0,4}|(?:remarco|marco|reagendo) (?:depois|outro dia)"
)
SUPPOSING = (
    r"(?:se|caso) (?:eu )?(?:precisar|precise|tiver que|quiser|nao puder)"
    r"|(?:multa|taxa|paga\w*)(?: \w+){0,2} (?:pra|se)"
)
STAYS = r"continua|mantem|mantenho|fica como|nao mexe"
NEVER_MIND = (
    r"deixa (?:pra la|quieto|assim|como (?:ta|esta|estava|tava))|desist(?:i|o)|esquece|mudei de ideia|melhor nao"
    r"|nao (?:quero|precisa) mais|(?:manter|mantem|mantenha|mantenho)|nao (?:precisa|quero) (?:\w+ar|nada)|pode deixar$"
)
THINKING = (
    r"(?:vou|preciso|tenho que|deixa eu|deixe eu) (?:ver|pensar|verificar|conferir|checar|olhar|falar com"
    r"|confirmar com)"
    r"|(?:ja )?te (?:aviso|falo|digo|confirmo|retorno)|pera\w*|um (?:minuto|minutinho|momento|instante)|talvez|nao sei"
)
CONFIRM = (
    r"confirm(?:o|ar|a|ado|ada|adissim[oa]|ando|amos)|(?:estarei|estaremos|estara|tarei|vou estar|estou|to) (?:ai|la)"
    r"|(?:vou|vamos|vai|irei) sim|eu vou$|pode contar|presenca|comparecerei"
)
WAIT = r"(?:lista|fila) de espera|(?:se|caso) (?:alguem )?(?:desist\w+|desmarc\w+|cancel\w+|vagar|abrir|surgir)"
SQUEEZE_IN = r"encaix\w*"
ALSO = r"tambem|aproveit\w+|alem disso|mais uma?|outra consulta"
ALL_OF_THEM = r"as (?:duas|2)(?! horas| da| e meia)|os (?:dois|2)|ambas|ambos|todas as consultas|todas$|cancelar? tudo"
WEEKLY = r"toda semana|todas as semanas|semanal\w*|horario fixo|toda (?:segunda|terca|quarta|quinta|sexta)"
ORDERED = r"pediu|passou|passo|solicitou|indicou"
ONLY = r"so|somente|apenas"
LEAVING_OUT = r"tir(?:a|ar|e)|sem [oa]s?|nao (?:quero|preciso|vou fazer) (?:mais )?d?[oa]"
ONE_AT_A_TIME = r"separad\w+|um de cada vez|uma de cada vez|dias diferentes"
ONLY_ONCE = r"avuls[ao]|so (?:uma|essa|esta|dessa)"
WHOLE_SERIES = r"todas|(?:encerrar|parar|interromper) (?:a |o |as )?(?:terapia|tratamento|sessoes)"
PRIVATE = r"particular|sem (?:convenio|plano)|nao tenho (?:mais )?(?:convenio|plano)|do (?:meu )?bolso"
ANYONE = r"tanto faz|qualquer (?:um|uma|medic[oa]|profissional)|quem (?:tiver|estiver)|sem preferencia|indiferente"
ANOTHER_PROFESSIONAL = r"outr[oa] (?:dra?|medic[oa]|profissional)"
MY_VISIT = r"(?:minha|meu) (?:consulta|exame|horario|sessao|retorno|agendamento)|tenho (?:uma )?consulta|marcad[oa]"

# Besides a booking

ASKING_TO_BOOK = (
    r"(?:^|(?<!nao )(?<!no )(?:quero|queria|gostaria de|preciso|posso|pode|vamos|da pra|como faco pra)"
    r" (?:sim |so |me )?)(?:marcar|agendar)"
)
_PERSON = (
    r"(?:um |uma |o |a |algum |alguma )?(?:atendente|human[oa]|ser humano|pessoa|recepcionista|recepcao|secretaria"
    r"|gente|alguem)"
)
ONLY_A_PERSON = (
    r"(?:quero |preciso de |chama |cade )?(?:um |uma |o |a )?(?:atendente|humano|atendimento humano|recepcionista)"
)
TO_TALK = (
    rf"(?:falar|conversar|fala|falo|atendid[oa]) (?:direto )?(?:com|por) {_PERSON}"
    rf"|(?:me )?(?:passa|passe|passar|transfere|transfira|transferir|encaminha)\w* pa?ra {_PERSON}"
)
POLITE = r"por favor|oi|ola|agora|^(?:eu )?(?:quero|queria|preciso|posso|gostaria de)(?= falar| conversar| ser)"
NOT_OURS = r" d[aeo]s? (?!verdade|voces|clinica|recepcao|equipe|atendimento)|\b(?:antes|primeiro)\b"
NOT_ASKING = r"nao (?:quero|preciso|precisa)|sem (?:precisar )?falar|ja falei|vou falar|acabei de"
NOT_DONE = r"nao|n|nem"
RUNNING_LATE = (
    r"(?:vou|vamos|devo) (?:me |nos )?atrasar|(?:to|tou|estou|estamos) (?:um pouco |meio )?atrasad[oa]s?"
    r"|(?:vou|vamos) chegar (?:\w+ ){0,3}atrasad[oa]s?|(?:pres|parad)[oa]s? no transito|chego em (?:uns )?\d+"
)
WRONG_NUMBER = (
    r"nao (?:conheco|sou) (?:essa|esta) pessoa|(?:esse|este) numero (?:agora e meu|e meu agora)"
    r"|^(?:e )?(?:numero errado|engano)$"
)
NEW_NUMBER = (
    r"(?:troquei|mudei) (?:de |o |meu |o meu )(?:numero|celular|telefone|chip|whats\w*)|meu (?:novo numero|numero novo)"
)

# Questions

ASKING = r"qual|quais|quanto|quando|onde|aonde|como|quem|o que|que horas?|sera que|aceitam?|atendem|precisa|voces"
ASKING_ANYWHERE = r"quanto(?! antes)|como (?:que )?fa[cz]o?|tem a?onde|que horas|pra quando|ne$|o que$| ou e jejum"
WANTING_TO_KNOW = (
    r"saber|duvida|me (?:diz|fala|passa|manda|informa|envia)|^(?:posso|da pra|e o|e a)"
    r"|^tem(?! (?:\w+ )?(?:vaga|horario))"
)
TOPICS = {
    "paid": (
        r"(?:ja )?paguei|(?:fiz|mandei|enviei|efetuei|realizei) (?:o |a )?(?:pix|pagamento|deposito|transferencia)"
        r"|(?:pix|pagamento|sinal) (?:ja )?(?:foi |ta )?(?:feito|pago|enviado|realizado)|ta pago|acabei de pagar"
        r"|transferi|segue (?:o )?comprovante"
    ),
    "list": (
        r"(?:quando|que (?:dia|horas?|horario)|qual (?:e )?(?:o |a )?(?:dia|horario|data|hora))(?: \w+){0,5}"
        r" (?:minha|meu|marcad[oa]|agendad[oa]|ficou|marquei|e a consulta)|(?:ta|e|ficou) pra que (?:horas?|dia)"
        r"|ficou pra quando|que (?:eu )?(?:tenho|tem) (?:marcad|agendad)[oa]s?"
        r"|minhas consultas|meus (?:horarios|agendamentos|exames)"
        r"|(?:tenho|tem) (?:\w+ ){1,2}(?:marcad|agendad)[oa]s?|esqueci (?:\w+ ){0,2}(?:dia|horario|data|hora)"
        r"|(?:ta|esta|continua|ficou) (?:\w+ )?(?:marcad|agendad|confirmad)[oa](?=.*\?)|(?:ta|continua) de pe"
        r"|(?:consulta|exame|sessao) (?:\w+ ){0,2}e (?:quando|que (?:dia|horas?))|(?:lembrar?|lembro) (?:\w+ ){0,2}"
        r"(?:dia|horario|data|hora)"
    ),
    "price": (
        r"valor(?:es)?|precos?|mais car[oa]|quanto (?:que )?(?:e|custa|fica|ta|esta|sai|cobra\w*|seria|vai|da|pago"
        r"|eu pago)|custa"
        r"|(?:fica|sai|ta|e) (?:em |por )?quanto|quanto(?= [oa] |\W*$)"
    ),
    "payment": r"pix|cartao|credito|debito|parcel\w+|dinheiro|formas? de pagamento|como (?:\w+ ){0,3}pag\w+|boleto",
    "plans": r"convenios?|planos?",
    "address": (
        r"endereco|localizacao|a?onde (?:que )?(?:fica|ficam|e|voces|esta|atende)|fica\w* a?onde|como (?:eu )?chego"
        r"|(?:qual|que|numero) (?:\w+ ){0,2}(?:rua|sala|andar|bairro|local)"
    ),
    "hours": (
        r"horarios? (?:d?e )?(?:funcionamento|atendimento)|abrem?|fecham?(?=.*(?:hora|\?))|funcionam?|abert[oa]s?"
        r"|ate que horas?|horario (?:de voces|da clinica)"
        r"|(?:atendem?|trabalham) (?:\w+ )?(?:sabados?|domingos?|feriado)"
    ),
    "prepare": (
        r"preparo|preparacao|preparar|jejum|(?:posso|pode) (?:comer|beber|tomar)|sem comer|bexiga|agua"
        r"|pedido medico(?=.*\?)"
        r"|(?:precis[ao]|devo|tenho que|tem que|o que) (?:\w+ )?(?:lev|traz)\w+|lev[oa]\w* (?:o que|algo|alguma)"
        r"|o que (?:eu )?levo"
    ),
}
PLAN_BRANDS = r"unimed|amil|bradesco|sul ?america|hapvida|notre ?dame|porto seguro|cassi|geap|prevent|golden cross"
FOR_STAFF = (
    r"resultados?|laudos?|receitas?|atestados?|recibos?|nota fiscal|reembolso|estorno|reclama\w+|declaracao|boletos?"
    r"|prontuario|autorizacao|curriculo"
)
COMPLAINT = r"pessimo|absurdo|descaso|falta de respeito|reclam\w+|mal atendid[oa]"
THANKS = (
    r"obrigada|agradeco|tchau|ate (?:mais|logo|la|breve)|abracos?|bjs?|beijos?|deus (?:te )?abencoe|era so isso"
    r"|so isso|entendi|otimo dia|boa semana|bom trabalho"
)
SMALL_TALK = (
    r"tudo (?:bem|bom|certo|joia)|como vai|opa|e ai|eae|salve|ola|oi+e?|gente|bom ?dia|boa (?:tarde|noite)|boa$|^dia$"
)

# People

TITLES = r"dra?|medic[oa]|psicolog[oa]|dentista"
WITH = r"com(?: [oa])?"
INTRODUCING = r"(?:meu nome|o nome(?: del[ae])?|nome(?: completo)?(?: del[ae])?)(?: e)?|me chamo|se chama|chamad[oa]"
MAYBE_INTRODUCING = r"sou(?: [oa])?|aqui e(?: [oa])?|pra(?: [oa])?"
OWN_NAME = r"meu nome|me chamo|sou|aqui e"
CHILD = r"filh(?:[oa]|inh[oa])|menin[oa]|bebe|nenem?|pequen[oa]|cacula|crianca|net(?:[oa]|inh[oa])|guri|garot[oa]"
RELATIVE = (
    r"mae|pai|marido|espos[oa]|mulher|avo|vou|irma(?:o|zinh[oa])?|sogr[oa]|ti[oa]|namorad[oa]|noiv[oa]|sobrinh[oa]"
    r"|amig[oa]"
    r"|companheir[oa]|entead[oa]|cunhad[oa]"
)
MY = r"meu|minha"
HE_OR_SHE = r"d?el[ae]"
FOR_MY = r"(?:pra|d[oa]|levar|e|^)(?: ?[oa])? ?(?:meu|minha|noss[oa])"
SOMEONE_ELSE = r"outra pessoa|nao e pra mim"
ME_AND = r"(?<!nao e )(?:pra mim|eu) e(?= (?:pra )?(?:[oa] |meu|minha))|(?<!nao e )pra mim e(?= pra)|nos (?:dois|duas)"
MYSELF = r"pra mim|eu mesmo|sou eu|a minha(?! \w)"

# Names of things

SYNONYMS = {
    "visit": r"consult(?:a|as|inha|ar)|atendimento",
    "exam": r"exames?",
    "session": r"sess(?:ao|oes)",
    "first": r"primeira(?= consulta| vez| sessao)|nunca (?:fui|vim|passei|consultei)|paciente nov[oa]",
    "general": (
        r"clinico(?: geral)?|(?<=consulta )clinica|clinica (?:geral|medica)|(?<=consulta )(?:normal|comum)"
        r"|medico geral|generalista"
    ),
    "return": r"retorno|retornar|reconsulta|mostrar (?:os |meus )?exames",
    "heart": r"cardio\w*|coracao",
    "skin": r"derma\w*|pele",
    "children": r"pediatr\w+|medic[oa] de crianca",
    "therapy": r"psico(?!ped)\w*|terap(?:ia|euta)",
    "psychiatry": r"psiquiatr\w+",
    "women": r"gineco\w*",
    "bones": r"ortoped\w+",
    "eyes": r"oftalm\w+|oculista",
    "ears": r"otorrino\w*",
    "physio": r"fisio\w*",
    "nutrition": r"nutri\w*",
    "teeth": r"dentista|odonto\w*",
    "cleaning": r"limpeza|profilaxia",
    "ultrasound": r"ultra\w*(?: som)?|usg|ecografia",
    "x_ray": r"raios?(?: ?x| por)?|rx|radiografia",
    "mri": r"ressonancia|rm",
    # "Tomo" is also "I take".
    "ct": (
        r"tomografia|tc|(?:(?<=\ba )|(?<=uma )|(?<=\bd[ae] )|(?<=minha )|(?<=marcar )|(?<=fazer )|(?<=fazem ))tomo"
        r"|tomo(?= d[eoa] (?!manha|tarde|noite))|^tomo(?=\??$)"
    ),
    "ecg": r"eletro(?:cardiograma)?|ecg",
    "echo": r"ecocardio\w*",
    "abdomen": r"abdom\w+|barriga",
    "blood": r"sangue|hemograma|coleta",
    "parking": r"estacion\w+|carro|garagem|manobrista|onde parar",
    "wheelchair": r"cadeirantes?|cadeira de rodas|acessi\w+|rampa|elevador|escadas?",
    "video": r"video\w*|on ?line|tele(?:consulta|medicina)|remot[oa]|a distancia",
}
IN_MANY_NAMES = "saude plano unidade centro seguro sao"
# Words that a service's name may have, and that a patient mostly says of something else.
EVERYDAY = (
    "segunda segundo terceiro primeira primeiro hora horas horario total medico medica doutor idade particular teste"
    " inicial geral parte partes completo simples controle pesquisa via vias anos tempo tarde manha noite semana"
    " pedido valor preco convenio plano cartao unidade centro nome filho filha ultimo proximo normal urgente novo"
)
STOP_WORDS = (
    "a o as os um uma uns umas de da do das dos em no na nos nas por pra com sem e ou mas que se ao aos eu me meu minha"
    " voce voces ele ela eles dele dela te lhe isso esse essa este esta ai la aqui ja so tambem mesmo muito mais bem"
    " tem ter teria tenho ha sao ser sou estou ta to vai vou fica pode posso podem da quero queria gostaria preciso"
    " precisa saber fazer faz fazem atende atendem aceita aceitam qual quais quanto quando onde aonde como quem sera"
    " nao sim ne entao favor algum alguma clinica dia dr dra pelo pela possivel consigo consegue certo ok perto"
)
NOT_IN_A_NAME = (
    "bom boa oi ola obrigada obrigado sim nao quero queria prefiro outro outra horario consulta marcar remarcar"
    " cancelar pode ser meu minha filho filha mim eu pra para por favor que qual quanto tem voce falar com atendente"
    " mesmo mesma preciso precisa gostaria tenho sou estou ele ela particular paciente convenio plano anos"
)
