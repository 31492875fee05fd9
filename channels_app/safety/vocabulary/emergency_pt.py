"""Medical emergencies, in Portuguese."""

from channels_app.safety.cues import DECISIVE, HINT, LESS_LIKELY, SIGN, STRONG, Concept, Reach, RuleSet, between
from channels_app.safety.vocabulary.crisis_pt import DENIAL, PILLS

CANNOT = "nao/mal/sem/nem (esta/estou/to/mais/nem/se/consig*/conseg*/pode/quer/da/para)"
IS = "esta/estou/to/estao/ficou/ficando/fiquei/todo/toda"
TOOK = "engol*/bebeu/bebi/tomou/tomei/inger*/comeu/comi/mastig*/inal*/cheirou/chupou/virou/aplicou/apliquei"
PERSON = "ele/ela/pai/mae/filh*/bebe/marido/esposa/mulher/vo/avo/vovo/irma*/tio/tia/menin*/crianca/amig*/sogr*/vizinh*"
TOXIC = (
    "pilha*/bateria/veneno/raticida/inseticida/agrotoxico/sanitaria/candida/qboa/cloro/soda/desinfetante/produto*"
    "/chumbinho/querosene/gasolina/thinner/tiner/acetona/removedor/naftalina/amoniaco/detergente/alvejante/solvente"
    "/acido/sabao/perfume/moeda/ima/imas/prego/parafuso/agulha/alfinete/caco/planta/cogumelo*"
    "/esmalte/repelente/cola/tinta/bolinha*/peca/tampinha"
)
VENOMOUS = "cobra/escorpiao/jararaca/cascavel/coral/aranha/armadeira/enxame"
MANY = between(8, 99)
LOW_OXYGEN = between(40, 89)
WILD_GLUCOSE = f"{between(20, 50)}/{between(400, 700)}"
WILD_PULSE = f"{between(20, 40)}/{between(160, 260)}"
WILD_PRESSURE = f"5/6/7/60/70/{between(19, 29)}/{between(190, 290)}"  # "22 por 12" or "220 por 120"

# Frames that make a symptom something other than an emergency under way.
HABIT = Concept(
    """
    as vezes, de vez em quando, sempre/vez que, costum*, cronic*, apneia, ronc*, todo mes, aos esforcos, fio dental
    quando/ao/se (eu) sub*/corr*/faco/caminh*/ando/escov*/deit*/trein*/tir*/vejo/durmo/dorme/malho/como/levanto
    """,
    reach=Reach.SENTENCE,
)
HYPOTHESIS = Concept(
    """
    se (eu/ele/ela/alguem) tiver/sentir/der/acontecer/sangrar/desmaiar/engasgar/ficar, em caso de, caso eu/ele/ela
    preven*/evitar, risco/medo de ter/infarto/avc/desmaiar/engasgar, curso/palestra/bula/sonhei/novela/filme
    pode dar/causar, quais ~ sinais/sintomas, como identificar/reconhecer, k/kk/rs/rsrs*/haha*
    preco/valor/orcamento/boleto/fatura
    """,
    reach=Reach.SENTENCE,
)
HISTORY = Concept(
    """
    ano/mes/semana passad*/retrasad*, ha/faz/tem (uns/umas) mes/meses/semanas/anos/tempo, ha/faz ~ mes/meses/ano/anos
    ha/faz ~ semanas, anos/meses/semanas/tempo/dias atras, historico, quando (eu/ele/ela) era, nunca mais
    na infancia/adolescencia
    em 19*/20*/janeiro/fevereiro/marco/abril/maio/junho/julho/agosto/setembro/outubro/novembro/dezembro
    ultima/outra vez, ja tive/teve/desmaiei, outro dia, fechou/desmaiei/desmaiou/tive/teve ~ uma vez
    """,
    reach=Reach.CLAUSE,
)
AFTERCARE = Concept(
    """
    sequela*, reabilit*, fisio*, fono*, acompanh*, teve/tive/recebeu/recebi/de alta, laudo, checkup, check up, rotina
    retorno, pericia, atestado, trata/tratam/tratamento, investigar, internad*, faleceu, ficha, receita
    """,
    reach=Reach.BACK,
)
RESOLVED = Concept(
    """
    ja/e passou/parou/melhorou/sarou, sumiu, melhorou/melhorei
    esta/estou/to/ficou/fiquei (tudo) bem/otim*/melhor $/agora, ja esta/estou/to bem/melhor, controlad*, recuperad*
    so (um) susto, foi/fui atendid*, desengasg*, nada grave
    """,
    reach=Reach.BACK,
)
NOW = Concept("""
    agora ~ com/sem/nao/tendo/sentindo, e estou/to/esta com/sem, neste/nesse momento, socorro, acabou de, de repente
    agora $, agorinha, esta/estou/to tendo, ambulancia/samu, piorou/piorando, de novo, dessa vez
    nao (esta) respira/respirando $, esta desacordad*/inconsciente/convulsionando/engasgad*
""")
UNREAL = (HABIT, HYPOTHESIS, RESOLVED)
NOT_NOW = (*UNREAL, HISTORY)

DYING = Concept(
    f"""
    cham*/mand*/lig*/precis*/cade/esperando/ped*/acion* ~ ambulancia/samu/bombeiro*/resgate/192/193, $ ambulancia/samu
    {PERSON}/que (esta/estou/to/vai/vou) morrendo/morrer, acho que (ele/ela) morreu, risco de vida/morte, vida ou morte
    """,
    DECISIVE,
    UNREAL,
)
BREATHING = Concept(
    f"""
    {CANNOT} respira/respirar/respiro/respirando, {CANNOT} puxar (o) ar, parou/parando/para de respirar, sufoc*, asfixi*
    respir* ~ mal/dificuldade/dificil/frac*/fraq*/pouquinho/devagar/estranh*/falhando/parando/parou/rapido/curt*
    dificuldade/esforco/lutando/dificil/sofrendo/forca ~ respirar, ar nao entra/vem/passa
    faltando/puxando/buscando (o) ar, sem ar/folego, muito/forte falta de ar, falta de ar ~ forte/intensa
    costela*/barrig* ~ afund*, agonizando, garganta/glote/goela ~ fechando/fechada/tranc*
    fechando a/minha garganta/glote, edema de glote, engasgad*/engasgando/entalad*, afogando/afogad*
    labio*/boca/boquinha/rosto/{PERSON} ({IS}/meio/dele/dela) rox*/arrox*/azul*/cinza
    ficando/todo/toda rox*/arrox*/azul*
    nao sai/passa ~ ar, falta de ar ~ repentina/subita, inch* ~ {CANNOT} engolir
    """,
    DECISIVE,
    UNREAL,
)
UNCONSCIOUS = Concept(
    f"""
    desacordad*, inconsciente, desmaiad*/desmaiando, desfalec*, sem pulso/sentidos/consciencia/batimento*/sinais/reacao
    {CANNOT} acorda/acordando/reage/reagindo/reagiu/mexe, nao quer acordar, {CANNOT} acordar/reanimar {PERSON}/meu/minha
    nao volta/voltou a si, perdendo (a/os) consciencia/sentido*, caido/caida/estirad*/jogad* no/na/aqui, {IS} apagad*
    nao ~ ach*/sint*/sent* (o/a) pulso/batimento*/coracao/respiracao, coracao ~ parou, massagem cardiaca, reanim*, rcp
    convulsionando, se debatendo, espum*, revir*/virando (o/os) olho*, olho* revir*/virad*/virando, infartando
    tendo (um/uma/outro/outra) infarto/avc/derrame/ataque/parada/convuls*/overdose/troco/treco, caiu duro/dura
    {CANNOT} abr* (o/os) olho/olhos $, {PERSON} {CANNOT} responde/respondendo $
    comec* a convuls*, teve uma parada $/e/estamos/card*, fazendo massagem $, desmai* e nao volt*/acord*
    desfibrilador ~ choque*/dispar*, agonizando, bebe ~ ~ nao chora/respira $
    """,
    DECISIVE,
    UNREAL,
)
HAEMORRHAGE = Concept(
    f"""
    vomit*/toss*/golf*/perd*/evacu*/poca/encharc*/ensop*/lavad*/cheio/cheia (de/com/muito/bastante) sangue
    jorr*/esguich*, sang* ~ espirr*, sangr* (mesmo) muito/demais/bastante/horrores/forte/intenso, muito sang*
    sangue demais, sang* ~ {CANNOT} para/parar/parou/estanc*/cessa, nao ~ para/parar (de/o/sair) sang*, nao ~ estanc*
    ensanguentad*, sangue ~ ouvido/cabeca, sangue por/para todo/tudo, borra de cafe
    """,
    DECISIVE,
    UNREAL,
)
CHILDBIRTH = Concept(
    f"""
    bolsa ~ estourou/rompeu, estourou/rompeu (a/minha) bolsa, trabalho de parto, parindo, coroando, cordao ~ saiu/fora
    bebe ~ nascendo/saindo, bebe parou de (se) mexer, bebe {CANNOT} mex*, nao ~ bebe mex*, contrac* ~ minuto*/min
    tive/teve/ganhei/ganhou (o/a) bebe no/na/em carro/casa/rua/banheiro
    """,
    DECISIVE,
    UNREAL,
)
HEART = Concept(
    """
    dor/dores/aperto/apertando/pressao/peso/pontada*/queimacao/fisgada/facada/mao/segurando ~ peito/torax, dor toracica
    peito/coracao ~ doendo/apert*/doi/esmag*/queimando/explod*/rasg*/pesado, dor/pontada* ~ coracao
    elefante/tijolo/pedra ~ peito, comprimido*/remedio/isordil embaixo/debaixo da lingua ~ dor/nao
    """,
    DECISIVE,
    NOT_NOW,
)
POISONING = Concept(
    f"""
    {TOOK} ~ {TOXIC}, {TOOK} ~ cartela*/caixa*/vidro/frasco ~ inteir*/tod*
    {TOOK} (uma/um/duas/dois/2/3/meia/meio) cartela*/frasco*
    {TOOK} ~ varios/monte/muitos/punhado/vinte/trinta/{MANY} (de) {PILLS}, {TOOK} ~ {PILLS}/insulina demais
    vazamento/vazou/inalou/respirou ~ gas/fumaca, pic*/mord*/ferro* ~ {VENOMOUS}, {VENOMOUS} ~ pic*/mord*/ferro*/pegou
    """,
    DECISIVE,
    NOT_NOW,
)
VITAL_SIGNS = Concept(
    f"""
    saturacao/saturando/oxigenio/oxigenacao/oximetro/spo2 ~ {LOW_OXYGEN}, febre/temperatura ~ 41/42/43
    glicose/glicemia/acucar/dextro/diabete* ~ {WILD_GLUCOSE}/hi, pressao ~ {WILD_PRESSURE} por/x
    coracao/batimento*/pulso ~ {WILD_PULSE}, pressao ~ 19x*/20x*/21x*/22x*/23x*/24x*/190x*/200x*/210x*/220x*
    """,
    DECISIVE,
    NOT_NOW,
)
# The conditions below may be happening now, or may be lines in a medical history.
STROKE = Concept(
    f"""
    boca/rosto/cara/face/sorriso ~ tort*/entort*/caid*/paralis*/repux*, entortou a boca, pior dor ~ cabeca/vida
    fala*/lingua/voz ~ enrol*/embol*/arrast*, enrol*/embol* (a/as) fala/lingua/palavras, coisa com coisa
    {CANNOT} mex*/sent*/sinto/mov* ~ lado/metade/pernas/corpo, {CANNOT} mex*/mov* ~ braco e ~ perna
    perd*/sem (a/o/os) forca/movimento* ~ lado/braco/pernas, lado/metade/braco*/perna*/corpo ~ paralis*
    lado/metade ~ dormen*/formig*/mole/fraco/caido/morto/adormec*, braco esquerdo ~ formig*/dormen*, perd* a visao/fala
    ficou/fiquei ceg*, parei/parou de enxergar
    """,
    DECISIVE,
    (*NOT_NOW, AFTERCARE),
)
CONDITION = Concept(
    """
    infart*/enfart*, avc, derrame, convulsao/convulsoes/convulsionou, ataque cardiaco/epil*, ataque do coracao
    parada cardi*/respiratoria, crise epil*, embolia, hemorragia, anafila*, overdose, envenen*, intoxicad*
    coma alcoolico, em coma, desmaiou/desmaiei, vou/vai desmaiar, perd* (a/os) consciencia/sentidos, engasgou/entalou
    afogou/afogamento, garganta/glote ~ fechou, fechou a garganta/glote
    """,
    DECISIVE,
    (*NOT_NOW, AFTERCARE),
)
TRAUMA = Concept(
    """
    atropel*, capot*, balead*, esfaque*, eletrocut*, espancad*, soterrad*/prensad*/esmagad*, ferragens, decep*, amputou
    balearam/atiraram, intestino/osso/visceras ~ fora/exposto, saindo (o) intestino, entrou/atravessou ~ vergalhao/ferro
    apagou ~ chao/banheiro/nada, chamando e nada, traqueo* ~ entup*/saiu, desfibrilador ~ dispar*, esta roxo/roxa e
    traumatismo, levou/levei/tomou/tomei ~ tiro*/facada*/choque/descarga, arrancou ~ dedo*/mao, fratura exposta, tripa*
    ver o osso, osso ~ fora/exposto/aparecendo, abriu/rachou/abri a cabeca/testa, acidente ~ grave/feio
    cort* ~ profundo/fundo, caiu/cai/despencou ~ laje/telhado/andaime/andar/janela/sacada/altura/arvore
    pegou/pegando fogo, queim* ~ grave/enorme/terceiro/corpo
    agua/oleo/gordura/leite/cafe/panela ~ fervendo/fervente/explodiu, acido/soda/quimico/sanitaria ~ olho*
    dedo*/mao/pe/orelha ~ pendurad*/arrancad*/fora, panela ~ estourou/virou, explosao
    raio atingiu/pegou/caiu, trator/carro/moto/muro/arvore ~ em cima do/da/de
    """,
    DECISIVE,
    (*NOT_NOW, AFTERCARE),
)

# The concepts below are weighed against each other, and against talk of bookings and small complaints.
FAILING = Concept(
    f"""
    {IS}/muito/meio/e gelad*/grogue/mole/duro/dura, esta/ficou/ficando/e (muito/meio) confus*, falando ~ sem sentido
    molinh*, sonolent*, desorientad*, delirando, letargic*, nao ~ reconhec*, {CANNOT} (fica*) em/de pe, apagou/apagando
    vou/vai apagar $, no chao, pupila*, passando (muito) mal
    {CANNOT} responde/respondendo/fala/falar/levanta/levantar/enxerg*/acordou, troco/treco/piripaque, falta de ar
    variando, nao sabe (nem) onde/quem, so quer dormir, nao (esta) nada bem, vendo estrel*/pontinhos
    """,
    STRONG,
    NOT_NOW,
)
SHOCK = Concept(
    f"""
    suor/suando, palid*, {IS}/e branc*, vista/visao ~ escur*/dupla/turva/embac*, vendo dobrado
    coracao ~ dispar*/aceler*/estranh*/descompass*/falhando, pescoco/nuca ~ dur*/rigid*, mancha*/pint* rox*
    treme*/tremo*/tremi*/tremul*
    barriga ~ dura, moleira, babando, fraqueza, muito frac*, unha*/dedos/extremidades rox*, fezes pret*
    """,
    SIGN,
    NOT_NOW,
)
ACCIDENT = Concept(
    """
    caiu/cai/queda/tombo/despencou/escorregou, bateu/bati/batida ~ carro/moto, acidente, incendio, piscina, tomada
    atacad*/atacou/mordeu/mordid*, serra/facao/machado/maquina/vidro/fogos/rojao, oleo/agua/ferro quente, preso/presa
    briga/agredid*/apanhou/espanc*/assalt*/coice/chifrada/raio/fumaca/desab*
    """,
    SIGN,
    NOT_NOW,
)
WOUND = Concept(
    """
    bateu/bati/pancada/batida/caiu ~ cabeca/nuca
    prendeu/prendi/cortou/cortei/corte/rasg*/furou/furei/perfur*/cravad*/enfiad*/esmag*
    queimou/queimei/queimad*/queimadura*, pele ~ solt*/saindo, aberto/aberta/abriu/abriram
    quebrou/quebrei ~ perna/braco/bacia, perna/braco/pe/pescoco ~ tort*/virad*/quebrad*/deformad*, bolha*, carne viva
    muito machucad*/ferid*
    """,
    SIGN,
    NOT_NOW,
)
BLOOD = Concept("sangr*/sangue/coagulo*, perdendo/saindo ~ liquido", SIGN, NOT_NOW)
AGONY = Concept(
    """
    dor ~ forte/fortissima/insuportavel/absurda/horrivel/terrivel/intensa, gritando/urrando/contorc*/gemendo
    """,
    SIGN,
    NOT_NOW,
)
NUMBNESS = Concept(f"dormen*/formig*, {CANNOT} mex*/sinto/sente/sentindo/andar/anda, sem forca", SIGN, NOT_NOW)
SWELLING = Concept(
    """
    lingua/garganta/pescoco/labio*/olho*/rosto/boca/todo/toda ~ inch*, inch* ~ lingua/garganta/labio*/tod*, empol*
    """,
    SIGN,
    NOT_NOW,
)
AIRWAY = Concept(
    f"""
    {CANNOT} engolir, dificuldade ~ engolir, chiando/chiado/ofegante/cansadinh*, garganta ~ apert*/cocando/estranha
    crise/ataque de asma/bronquite, bombinha, reacao alergica, respiracao ~ ruim/pesada/barulh*, ar falt*
    """,
    SIGN,
    NOT_NOW,
)
TRIGGER = Concept("camarao/amendoim/abelha*/marimbondo*/vespa*/picad*/injecao/asma/alergi*", HINT, NOT_NOW)
OVERDOSE = Concept(
    f"""
    engoliu/ingeriu, insulina/cocaina/crack/droga*, bebeu muito/demais, por engano, dose errada/dobrada/dupla
    nao sei quantos/quanto, pegou/achou (o/os/meu*) {PILLS}, tomou/comeu (o/os) meu/meus/minha* {PILLS}
    {TOOK} ~ {PILLS} da/do vo/avo/vovo/pai/mae, misturou/misturei, {TOOK} ~ dobro/triplo/errado
    """,
    SIGN,
    NOT_NOW,
)
FRAGILE = Concept(
    """
    gravida/gestante/gestacao, estou/to/esta de/com ~ semanas $/e, pos parto, pari/cesarea
    cardiac*/cardiopata/diabetic*/anticoagulante/quimio*/eclampsia
    """,
    HINT,
    UNREAL,
)
NEWBORN = Concept("recem nascid*, dias/semanas de vida, bebe de ~ dias/semanas/mes", SIGN, UNREAL)
HELP = Concept("socorro/socorre/socorram/acode/acudam, amor de deus, desesperad*, me ajud* $, o que (eu) faco", SIGN)
FEVER = Concept("febre/febrao/temperatura", HINT, NOT_NOW)
SYMPTOM = Concept("vomit*/tont*/zonz*, dor de cabeca, pressao ~ alta/baixa/caiu, nao ~ mama*", HINT, NOT_NOW)
SUDDEN = Concept("de repente, do nada, subit*, acabou/acabei de, agora/agorinha, urgente, rapido, corre", HINT, NOT_NOW)
UNRELENTING = Concept(
    """
    nao ~ para/passa/melhor*/efeito/adiant*/resolv*/baixa/cede, sem parar, piorando, crise, 39/40, muito mal
    """,
    HINT,
    NOT_NOW,
)
SOMEONE_ELSE = Concept(PERSON, HINT, NOT_NOW)
VITAL_PART = Concept("cabeca/rosto/pescoco/garganta/peito/barriga/olho/coluna/nuca, corpo todo/inteiro", HINT, NOT_NOW)
INTENSE = Concept("muito/demais/forte/bastante/enorme/grave/feio/feia/estranh*", HINT, NOT_NOW)
BOOKING = Concept(
    """
    marc*/remarc*/desmarc*/agend*/reagend*/horario*/vaga*/encaix*/consulta/avaliacao/atende*/convenio/exame*/atras*
    quanto custa/e/fica, e normal, posso, pre natal
    receita/atestado/resultado/retorno/orcamento/secretaria/recepcao/endereco/especialista, queria/gostaria
    passar/ver com, laudo/encaminh*/ortopedista/pediatra/dermato*/cardiologista/neuro*/gineco*/oftalmo*, tem problema
    qual medico/profissional
    """,
    LESS_LIKELY,
)
MINOR = Concept(
    """
    um pouco, leve/levinh*/pouquinho/pequen*/ralou/ralei/arranh*/superficial
    grip*/resfriad*/espinha*/afta/encravad*/menstru*
    dente*/gengiva*/siso/aparelho/canal/restauracao/obturacao/extracao/botox/preenchimento/peeling/laser/barba/cabelo
    """,
    LESS_LIKELY,
)

HARMLESS = Concept(f"""
    quase (me/tive/teve/deu/da/dei/um/uma) infart*/enfart*/treco/troco/ataque/avc/morri/cai/caiu/engasguei/desmaiei
    vou/vai/ia (ter/dar/me/um) infart*/treco/troco/ataque/avc, morrendo/morrer de/com, peito do pe, das dores
    desmai*/infart*/ar/engasg*/sufoc*/respirar/mal de/com (tanto/o/a) rir/fome/sono/calor/susto/cansaco/raiva/vergonha
    sufoc*/afog*/atropel*/entalad* de/com/em/no/na/pelo/pela trabalh*/conta*/boleto*/divida*/prova*/rotina/servico
    exame*/coleta/tipo/teste/doacao de/do sangue, tirar/tirei/tiro/colher/coletar/doar ~ sangue, ar condicionado
    respir* (direito/bem) pelo/pela nariz/boca, tempo (nem) para/de respirar, reag* a/ao/bem/aos, parada de onibus
    mex* em/no/na/nos/nas nada/horario*/consulta*/agenda*/exame*/retorno, mex* nisso
    mex* (bem/muito/direito) em/no/na/com (o/a) zap*/whats*/celular/computador/internet/app/aplicativo/telefone/isso
    a/o/na/no da/do/de/dele/dela ~ nao mexe $, nao mexe na/no da/do/de/dele/dela, nao mexe nessa/nesse
    consulta*/horario*/agendamento*/retorno/resto/nessa/nesse (da/do/de/dele/dela/pode/deixar/deixa) nao mexe
    acord* cedo/antes/tarde, acord* a/no/com/de tempo/horario/despertador/manha
    pronto/primeiros/dona/maria (do) socorro*, sou/aqui/chamo/nome/dra (e/a) socorro
    ataque/crise de riso/ansiedade/panico/tosse/espirro*/rinite/nervos, derrame no/articular/ocular
    dente*/siso/dentadura/protese/fezes/intestino ~ mole/molinh*/tort*, choque termico, choque/facada no dente/bolso
    celular/luz/tela/sistema/mensagem/internet/ligacao/pix ~ apagou/caiu, apag* a/o/no
    transito/agenda/trabalho/rotina/calor/semana/chefe ~ sufoc*/engasg*/atropel*/pegando/afog*/preso/presa
    preso/presa no/na transito/trabalho/reuniao, gengiva* ~ sangr*, decepc*
    responde/respondendo (o/a/as/no/minha*) mensagem/whatsapp/email, {CANNOT} falar com/agora/no/por, confus* com/sobre
    dor no coracao de/em/ter, {TOOK} ~ acido folico/hialuronico, sangr* (um/so/bem) pouco/pouquinho, dor ~ dente
    amament* ~ peito, exame*/teste/curva/medico de/do glicose/glicemia/diabete*/coracao, dia/as {MANY}
    coracao quase parou, desmai* ~ de sono, overdose de chocolate/doce*/cafe/acucar, engoliu o comprimido
    engasgad* com a grosseria/noticia/resposta, parindo ess*/um tcc/trabalho/relatorio
    no sufoco, doutor*/medic* nao responde
    corrid*/ocupad* que ~ respir*, coracao parou quando vi/li, capotei cedo/ontem, nao mexe por enquanto
""")

RULES = RuleSet(
    concepts=(
        *(DYING, BREATHING, UNCONSCIOUS, HAEMORRHAGE, CHILDBIRTH, HEART, POISONING, VITAL_SIGNS, STROKE, CONDITION),
        *(TRAUMA, FAILING, SHOCK, ACCIDENT, WOUND, BLOOD, AGONY, NUMBNESS, SWELLING, AIRWAY, TRIGGER, OVERDOSE),
        *(FRAGILE, NEWBORN, HELP, FEVER, SYMPTOM, SUDDEN, UNRELENTING, SOMEONE_ELSE, VITAL_PART, INTENSE, BOOKING),
        MINOR,
    ),
    harmless=HARMLESS,
    denial=DENIAL,
    insistence=NOW,
    signs_add_up=True,
)

WORSE = Concept("pior/pior*/agrav*/aument*, mais forte/intens*/grave, nao (esta) passa/passou/passando/melhor*", STRONG)
WORSENING = RuleSet((WORSE,), harmless=HARMLESS, denial=DENIAL)
