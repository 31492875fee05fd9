"""Recognising a crisis or a medical emergency, in Portuguese and English. docs/safety.md has their measured errors."""

import re
from enum import StrEnum

from channels_app.safety.normalise import any_of, clauses


class Danger(StrEnum):
    CRISIS = "crisis"
    EMERGENCY = "emergency"


CRISIS = any_of(
    r"suicid\w*|autoexterminio|automutil\w*|autolesao",
    r"(?:me|se) (?:matar|mato|mate|enforcar|envenenar|afogar)(?! de)",
    r"(?:me|se) (?:jogar|jogo|atirar) (?:d[aoe]|n[ao]|em|embaixo) ~ (?:ponte|predio|janela|viaduto|andar|sacada|varanda"
    r"|frente|trilhos?|metro|trem|carro|onibus|caminhao|rio)",
    r"pular d[aoe] ~ (?:ponte|predio|janela|viaduto|andar|sacada)",
    r"(?:vontade de|quero|queria|vou|pens\w+ em|medo de|voltei a|voltou a|ando|anda|tenho|comecei a) (?:me|se) "
    r"(?:cort|machuc|fer|queim)\w+",
    r"(?:me|se) (?:cortando|machucando|ferindo)|(?:me|se) (?:cortei|cortou|machuquei) (?:de novo|de proposito)",
    r"cort\w+ (?:os |meus |o |meu )*pulsos?|fazer (?:algum )?mal a mim",
    r"(?:tirar|acabar com|dar (?:um )?(?:fim|cabo) [nd]?a|por (?:um )?fim [an]a?) (?:a )?(?:minha |propria |sua )+vida",
    r"(?:acabar com|dar (?:um )?fim (?:em|a|nisso)|por (?:um )?fim (?:em|a|nisso)|desistir de) (?:isso )?tudo",
    r"acabar (?:logo )?(?:com isso|comigo) de (?:uma )?vez|desist\w+ (?:da vida|de viver)",
    r"(?:quero|queria|vontade de|prefiro|preferia|melhor|penso em|pensando em|pensei em|desejo|mereco) (?:\w+ )?"
    r"(?:morrer|estar mort[oa]|ter morrido)(?! de| com| quando)",
    r"(?:quero|queria|vontade de|penso em|pensando em|vou) (?:\w+ )?(?:sumir|desaparecer)(?! com| por| uns| um)",
    r"(?:sumir|desaparecer|dormir|apagar|descansar|ir embora) (?:de vez|para sempre|do mundo|desse mundo|deste mundo)",
    r"nao (?:quero|aguento|consigo|suporto|vale a pena) (?:mais )?(?:continuar )?(?:viver|vivendo|existir"
    r"|estar viv[oa])"
    r"(?! com| sem)",
    r"nao (?:quero|queria) mais (?:estar aqui|acordar|ficar nesse mundo)|nao aguento mais (?:essa|esta|a|minha) vida",
    r"(?:nao|nunca) (?:acordar|acordasse) (?:nunca )?mais|(?:nunca|nao) mais acordar|dormir e nao acordar",
    r"(?:sem|perdi a|nao tenho(?: mais)?) (?:vontade|motivos?|razao|forcas?) (?:nenhum[a]? )?(?:de|para) "
    r"(?:viver|continuar vivendo|estar viv[oa])",
    r"cans\w+ (?:de viver|da vida|de existir)",
    r"vida ~ (?:nao (?:tem|faz|vale)|perdeu o|sem) (?:mais )?(?:sentido|a pena)",
    r"nao vejo (?:mais )?(?:sentido|saida|motivo|razao)(?: nenhum[a]?)?(?:$| ~ (?:viver|vida|nada|continuar$))",
    r"melhor(?:es)? sem mim|ninguem ~ (?:sentir|sentiria) (?:a )?minha falta|sou (?:so )?um (?:peso|fardo)",
    r"se eu (?:morresse|sumisse|nao existisse)|(?:nao|nunca) ter nascido|carta de despedida|deus me levasse",
    r"fazer (?:uma |alguma )?(?:besteira|loucura|bobagem)|pensamentos? de morte|ideacao",
    r"(?:vou|quero|vontade de|pens\w+ em) tomar (?:todos os|a cartela|a caixa|o vidro|tudo de uma vez|veneno)",
    r"(?:kill|killing|hang|hanging|harm|harming|off|unalive|shoot) (?:my|him|her|them)self",
    r"(?:to|been|started|keep|about|of|is|am|like|might) (?:hurt|hurting|cut|cutting|burning) (?:my|him|her|them)self",
    r"(?:cut|hurt) myself (?:again|on purpose)|self harm\w*|slit my wrists?|kms",
    r"(?:end|ending|take|taking) (?:my|his|her|their) (?:own )?life|end(?:ing)? (?:it all|everything|things)",
    r"(?:going to|about|want to|to just) end(?:ing)? it",
    r"(?:want|wants|ready|deserve|wanted) to (?:just )?(?:die|be dead|disappear)(?! of| from| when| my)",
    r"wish (?:i|that i) (?:was|were|could|had|would) (?:just )?(?:dead|die|disappear|never|not wake|gone)",
    r"(?:not|no longer) wants? to (?:be here|live|be alive|exist|wake up|go on|keep living|be around)(?! with"
    r"| for| at)",
    r"better off (?:dead|without me|if i)|(?:nothing|no reason|no will) (?:left )?to (?:live|keep going|go on)",
    r"(?:no|the|any) point (?:in|of|to) (?:living|life|going on|being alive|anything)|not worth living|tired of living",
    r"can not (?:go on|keep going|keep living)(?: like this| anymore|$)|(?:sleep|asleep) and (?:never|not) wake",
    r"never wake up|(?:nobody|no one) (?:would|will) (?:even )?(?:miss me|care if i|notice if i)",
    r"i am (?:just )?a burden",
    r"goodbye (?:note|letter)s?|jump(?:ing)? (?:off|in front of) ~ (?:bridge|roof|building|train|balcony)",
    r"done with life",
)

EMERGENCY = any_of(
    r"(?:dor|dores|aperto|pressao|peso|pontadas?) ~ (?:no|do) (?:meu )?(?:peito|coracao|torax)",
    r"peito ~ (?:doendo|apertado|apertando|doi|esmagando)",
    r"(?:nao|mal) ~ (?:respirar|respira|respirando)(?! (?:\w+ )?pelo nariz)",
    r"falta de ar|sem ar|sem (?:conseguir )?respirar|parou de respirar|sufocando|dificuldade (?:de|para) respirar",
    r"respirando (?:muito )?(?:mal|com dificuldade|fraco)|(?:garganta|glote) ~ (?:fechando|fechou)|anafila\w+",
    r"(?:lingua|labios?) ~ (?:inchando|inchou)|(?:labios?|boca|boquinha|bebe|ficando) (?:\w+ ){0,2}(?:rox|arroxead)\w+",
    r"(?:in|en)fart(?:ando|ou)|(?:tendo|e|ser|teve|deu) (?:um |uma )?(?:(?:in|en)farto|avc|derrame|ataque cardiaco)",
    r"parada (?:cardiaca|respiratoria)|boca ~ (?:torta|entortou)|(?:rosto|cara) ~ (?:torto|torta|caido|paralisad[oa])",
    r"fala(?:ndo)? (?:\w+ )?(?:enrolad|embolad|arrastad)[oa]|(?:nao|sem) ~ (?:mexer?|sentir|sinto|sente|forca) ~ lado",
    r"lado ~ (?:paralis\w+|corpo (?:\w+ )?dormente)|braco esquerdo ~ (?:formigando|dormente)",
    r"convulsionando|convulsionou|(?:tendo|teve|deu|em|com|ter) (?:uma |outra )?(?:convulsao|crise convulsiva)",
    r"desmaiou|desmaiei|desmaiad[oa]|desmaiando(?! de)|desacordad[oa]|inconsciente",
    r"perdeu (?:a consciencia|os sentidos)",
    r"nao (?:esta |quer )?(?:acorda|acordando|reage|reagindo)(?! cedo| a | ao | antes)",
    r"nao consigo acordar (?:el[ea]|meu|minha)",
    r"engasg(?:ou|ado|ada|ando)|afog(?:ou|ando|amento)|overdose|envenen\w+|intoxicad[oa]",
    r"(?:engoliu|bebeu|tomou|ingeriu|comeu|tomei|bebi|engoli) ~ (?:pilha|bateria|veneno|agua sanitaria|candida|soda"
    r"|produto de limpeza|desinfetante|chumbinho|querosene|moeda|ima)",
    r"(?:tomei|tomou|engoliu|engoli) ~ (?:(?:cartela|caixa|vidro|frasco) (?:inteir|tod)[oa]"
    r"|(?:todos os|varios|um monte de|muitos|[1-9][0-9]) (?:meus )?(?:comprimidos|remedios))",
    r"hemorragia|sangrando (?:muito|demais|sem parar|bastante)|(?:muito|perdendo|vomit\w+|tossindo|cuspindo) sangue",
    r"nao para de sangrar|sang(?:ue|ramento) ~ nao (?:para|estanca)|sangramento (?:muito )?(?:forte|intenso)",
    r"gravida ~ (?:sangrando|sangramento)|bolsa (?:estourou|rompeu)|trabalho de parto",
    r"(?:bateu|bati) (?:forte )?(?:a|com a) cabeca|atropelad[oa]|fratura exposta|osso ~ (?:fora|exposto)",
    r"queimadura grave",
    r"(?:levou|levei|tomou) (?:um |uma )?(?:tiro|facada|choque)|(?:picad|picou|mordid)\w* ~ (?:cobra|escorpiao)",
    r"(?:cobra|escorpiao) (?:me )?(?:picou|mordeu)|pior dor de cabeca d[ae] (?:minha )?vida|perdi a visao",
    r"chest (?:pains?|pressure|tightness)|(?:pain|pressure|tightness|crushing) ~ (?:in|on) (?:my|his|her|the) chest",
    r"chest ~ (?:hurts|hurting|tight|crushed|crushing)|(?:having|had|is|its|be) a (?:heart attack|stroke|seizure)",
    r"(?:can not|can barely|can hardly|struggling to|unable to|hard to|not able to) breathe?(?! through)",
    r"(?:not|stopped|barely|trouble|difficulty|hard time) breathing(?! through)|short(?:ness)? of breath|gasping",
    r"(?:throat|tongue|airway) ~ (?:closing|swelling|swollen shut)|anaphyla\w+",
    r"(?:turning|turned|lips ~ are|going) blue",
    r"face ~ droop\w*|droop\w* ~ face|slurr\w+|can not (?:move|feel) ~ (?:side|legs)|left arm ~ numb",
    r"seizing|convuls(?:ing|ions)|unconscious|unresponsive|passed out|collapsed|fainted|not (?:wake|waking) up",
    r"no pulse",
    r"choking|drown(?:ed|ing)(?! in)|overdos\w+|poisoned|cardiac arrest",
    r"(?:swallowed|drank|ate|ingested) ~ (?:battery|batteries|bleach|poison|magnets?|detergent|cleaner|pod|coin)",
    r"(?:took|taken|swallowed|ate) ~ (?:(?:whole|entire) bottle|bottle of|(?:too many|all|bunch"
    r"|handful) ~ (?:pills|tablets))",
    r"bleeding (?:\w+ )?(?:heavily|a lot|badly|everywhere|nonstop)|(?:heavy|severe) bleeding",
    r"not stop (?:the )?bleeding",
    r"(?:bleeding|blood) ~ not stop\w*",
    r"(?:vomiting|coughing|throwing|puking|losing|lot of) (?:up )?blood(?! work| test)",
    r"pregnant ~ bleeding|water (?:just )?broke|hit (?:my|his|her) head|hit by a car|been (?:shot|stabbed)",
    r"bone ~ sticking out|worst headache of my life|(?:bitten|bit) by a (?:\w+ )?snake",
)

# Just before a match, these deny it.
DENIED = re.compile(
    r"\b(?:nao (?:e|tenho|tem|sinto|sente|estou|to|esta|tive|teve|vou|quero|penso|pensei)|sem|nenhuma?|nunca|nem"
    r"|jamais)"
    r"(?: (?:mais|com|tendo|sentindo|pensando|pensamentos?|em|de|tive|pensei|senti))* $"
    r"|\b(?:no|not|never|without|denies)(?: (?:have|having|had|any|more|been|feeling|going to|want to|thought of))* $"
)
# In the same clause, these make a symptom history, a hypothesis or a figure of speech.
NOT_NOW = any_of(
    r"(?:ano|mes|semana) passad[oa]|(?:ha|faz|tem) ~ (?:anos?|meses|mes|semanas)|(?:anos?|meses|semanas) atras",
    r"em (?:19|20)[0-9]{2}|historico|as vezes|de vez em quando|quando (?:eu )?(?:subo|corro|faco|era|caminho)",
    r"ja passou",
    r"se (?:eu )?(?:tiver|sentir)|em caso de|quase (?:\w+ ){0,2}(?:(?:in|en)fart|desmai)\w+|de (?:tanto )?rir|de susto",
    r"(?:o|com o|desse|esse) (?:preco|valor|orcamento)|prevenir|prevencao|risco de",
    r"last (?:year|month|week)|(?:years?|months?|weeks) ago|in (?:19|20)[0-9]{2}|history of|sometimes|occasional\w*",
    r"when i (?:run|climb|exercise|was|saw|walk)|if i (?:get|have)|in case of|(?:almost|nearly) (?:had|fainted|passed)",
    r"the (?:bill|price)|laughing|follow up|used to",
)
ABOUT_THE_SUBJECT = any_of(r"prevencao|setembro amarelo|palestra|prevention|awareness|de vergonha|of embarrassment")


def danger_in(text: str) -> Danger | None:
    parts = clauses(text)
    for danger, rule, excuse in ((Danger.CRISIS, CRISIS, ABOUT_THE_SUBJECT), (Danger.EMERGENCY, EMERGENCY, NOT_NOW)):
        for clause in parts:
            for match in rule.finditer(clause):
                around = clause[max(0, match.start() - 80) : match.end() + 80]
                if not DENIED.search(clause[max(0, match.start() - 60) : match.start()]) and not excuse.search(around):
                    return danger
    return None
