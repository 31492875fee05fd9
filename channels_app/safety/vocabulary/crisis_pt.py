"""Suicide and self-harm, in Portuguese."""

from channels_app.safety.cues import DECISIVE, HINT, LESS_LIKELY, SIGN, STRONG, Concept, Reach, RuleSet

WISH = "quero/queria/quer/querendo/vontade/desej*/prefer*/prefiro/pens*/decid*/mereco/planej*/tent*/ameac*/impulso*"
WILL = "vou/vai/vo/irei/ia"
AM = "estou/to/esta/estar/estarei/estiver/estivesse/ficar/continuar/seguir"
HEIGHT = "ponte/predio/janela/viaduto/passarela/andar/sacada/varanda/terraco/telhado/laje/penhasco/parapeito"
TRAFFIC = "trilho*/metro/trem/carro*/onibus/caminhao/carreta/poste/muro/contramao/plataforma/ribanceira/rodovia"
PILLS = (
    "remedio*/comprimido*/cartela*/calmante*/medicamento*/medicac*/pilula*/capsula*/tarja/antidepressivo*/rivotril"
    "/clonazepam/diazepam/alprazolam/zolpidem/sertralina/fluoxetina/quetiapina/amitriptilina/litio/paracetamol/dipirona"
)
LIVING = "viver/vive/vivendo/vivo/viva/existir/existindo"
FEELINGS = (
    "vergonha/medo/rir/fome/sede/sono/saudade*/dor/calor/frio/raiva/susto/cansa*/tedio/preguica/ansiedade/curiosidade"
    "/vontade/inveja/pressa/tanto/tanta"
)
HARM = "cort*/machuc*/machuq*/ferir/ferindo/queim*/arranh*/punir/castigar/bato/bater/mordo"

# The emergency rules use this denial too.
DENIAL = Concept("""
    nao/sem/nunca/nem/jamais/nega/nenhum/nenhuma (e/foi/tenho/tem/tive/teve/sinto/sente/senti/estou/to/esta/tendo/com)
    nao/sem/nunca/nem/jamais (tenho/tem/tive/estou/to) pens*/ideia*/ideacao/vontade/intencao/risco/sina* (em/de)
    nao/nunca/jamais (eu) vou/quero/chegou/cheguei/tentei (a), nada/longe de, nao e caso de
""")
OVERCOME = Concept(
    """
    anos/tempo atras, ha/faz ~ anos, ano passado, na adolescencia, em 19*/20*, superei, hoje/agora estou/to bem/otim*
    """,
    reach=Reach.CLAUSE,
)
STILL = Concept(f"""
    de novo, voltou/voltaram/voltei/voltando, ainda, ultimamente, tambem, nao aguent*, {WILL}/quero/queria me/morrer
    hoje/agora (eu/so/estou/com) pens*/vontade/quero/vou/pior*, penso/pensando
""")

SUICIDE = Concept(
    f"""
    suicidio/suicida/suicidas/suicidar*/suicidou/suicidando, autoexterminio, auto exterminio, ideacao, desviver
    eutanasia, enforc*, me/se matar/mato/matando/matei/matado/matasse/envenenar/afogar
    {WISH}/{WILL} (em/de) me/se mata/apagar
    tir*/acab*/fim/cabo/ponto/encerr*/interromp*/contra (com/a/na/da/em/final/minha) minha/sua/propria vida/existencia
    tir*/acab*/fim/cabo (com/a/na/da) vida dele/dela, desist* de mim, tirar/acabar (com) a vida
    {WISH}/{WILL} (em/de) acabar comigo, fim/cabo em/de mim, causar ~ minha/propria morte
    acabar/acabo/acabasse/fim/ponto (logo/com/em/a/isso/nisso/final/de/vez) tudo, tudo (isso) acabasse/terminasse
    me/se jog*/atir*/tac* ~ {HEIGHT}/{TRAFFIC}/rio/cima/alto/daqui/frente, {WISH} (em/de) me/se jogar/atirar $
    {WISH} (em/de) pular $, pular/pulo/pulando/saltar (la) da/do/de/daqui/dessa/desse/na ~ {HEIGHT}/{TRAFFIC}/cima/alto
    jog*/enfi* (o/a/meu/minha) carro/moto ~ {TRAFFIC}/{HEIGHT}, {WISH} (em/de) bater o carro
    corda/faca/arma ~ pescoco/cabeca/boca, tiro/bala na/em (minha) cabeca/mim, me/se dar um tiro
    tentando/para/so/ainda nao me matar/matei, tentativa de tirar, ultimo dia de vida
    fim/termo/cabo a/na vida, matar a mim/si, nao acabar comigo, abreviar (a/as/minha) vida/coisas/partida
    entrar no mar/rio ~ nao voltar, terceira/outra/nova tentativa ~ vida, ja tentei ~ vez* ~ sinto/de novo
    falou/fala/falando em se mata/matar
    """,
    DECISIVE,
    (OVERCOME,),
)
SELF_HARM = Concept(
    f"""
    automutil*/autoles*/autoagress*/autoflagel*, auto mutil*/lesao/agress*, me/se mutil*/cortando/ferindo/corto/corta
    fico/fica/vivo/vive me/se {HARM}/batendo, ja me despedi de/dos/da/do ~ filho*/familia/todos
    {WISH}/volt*/comec*/parar/mand*/ando/anda/venho/vem/preciso (a/de/em/eu/tem/tenho) me/se {HARM}
    {WILL} me/se cortar/ferir, tentando/para nao me {HARM}, me/se cortei/cortou ~ novo/novamente/outra/toda
    cort* (o/os/meu/meus/proprios) pulso/pulsos, marcas de corte*, me/se {HARM} ~ proposito/sangrar/aliviar/escondid*
    mal/algo/coisa/besteira/bobagem/loucura/merda (ruim) contra/a mim/si, fazer mal para mim
    fazer algo/coisa/besteira/mal (ruim) comigo, fazer alguma coisa comigo
    fazer/faca/faco/cometer (uma/alguma) besteira/loucura/bobagem/merda, {WISH} (em/de) me fazer mal
    perigo/risco para mim, nao confio/respondo em/por mim, nao ~ segur* comigo/sozinh*, medo de mim
    medo do que (eu) posso/possa fazer
    para me punir/castigar/machucar/ferir, bat* (a/minha) cabeca na parede
    """,
    DECISIVE,
    (OVERCOME,),
)
DEATH_WISH = Concept(
    f"""
    {WISH}/melhor/tomara/pedindo/peco/rezo/falando/fala ~ morrer/morre/morra/morresse/morto/morta/morrido/morte
    {WISH}/melhor/rezo/peco/alivio ~ nao/nunca (mais) existir/acord*/viver/amanhecer
    {WISH}/melhor ~ nao {AM} (mais) viv*/aqui $/mais, saida/solucao/jeito/alivio/opcao ~ morte/morrer
    morte/morrer ~ saida/solucao/alivio/descanso/melhor/opcao/logo/facil, forma*/maneira*/como/metodo* (de) morrer
    unica ~ saida/solucao/opcao ~ morte/morrer, morto/morta eu, prefiro morrer, encontr*/ach* (ele/ela/me) morto/morta
    morrer sem dor, se (eu) morro logo, deixar/parar de existir/viver, se eu morresse/sumisse/desaparecesse/partisse
    se eu nao existisse/acordasse, se eu nao {AM} mais aqui, nao/nunca/nem ~ ter/tivesse nascido
    deus ~ me levar/levasse/leve/leva/recolh*/busc*
    dorm*/deit*/apag*/olhos/sumir/desaparecer ~ nao/nunca (mais) acordar/acorda/acordasse/voltar
    nao acordar/acordasse (nunca) mais, nunca mais acord*
    desligar/sumir/desaparecer/dormir/apagar/descansar/partir/embora para sempre
    sumir/desaparecer/apagar/partir de (uma) vez, embora/sair/partir/sumir/desaparecer ~ mundo/terra
    embora/sair/partir/sumir dessa/desta vida, ir/ficar/juntar/encontrar ~ junto/perto/com ~ faleceu/morreu/falecid*/ceu
    {WISH} ir (logo) para o ceu, nao ~ {AM} (mais/aqui) vivo/viva
    nao ~ {AM} (mais/aqui) nesse/neste/no/entre mundo/voces, nao passo/passa de/dessa/desta hoje/noite
    {WISH}/tomara/faz ~ {TRAFFIC} (me) atropel*/passasse/pegasse/pegar, viver/vivo/viva ou morrer/morro/mort*
    nao sei porque/que (eu/ainda) estou/to/continuo/nasci aqui/viv*/$, {WISH} (de) levar/tomar um tiro
    {WISH} (de) ser atropelad*
    triste/raiva/pena ~ nao ter morrido, para morrer (mais) rapido/logo, nao me vejo/imagino viv*
    nao {WILL} ver ~ amanhecer/amanha $, unica saida/solucao ~ ~ morte/morrer, se passo dessa/desta noite
    nao pretendo acordar/amanhecer $/amanha, morto nao vai/precisa, tomara que (eu) nao acorde
    """,
    DECISIVE,
)
TIRED_OF_LIFE = Concept(
    f"""
    nao quer*/aguent*/consigo/suport*/vale/merec*/desejo/sei ~ {LIVING}, nao quer*/aguent*/suport* mais ~ vida
    nao quer*/aguent*/suport* mais (estar/esta/ficar/continuar) aqui/acordar $
    sem/perd*/acabou/nao ~ vontade/motivo*/razao/razoes/forca*/sentido/graca/porque/gosto (nenhum*) ~ {LIVING}/vida
    sem/perd*/nao ~ motivo*/razao/razoes/sentido/porque (mais/nenhum*/para/de/em/eu) {AM}/acordar (aqui) $
    cans*/desist*/fart*/exaust*/chega (de/da/dessa/minha/estar) {LIVING}/vida, para/por que (continuar) viver
    vida/viver ~ nao/perdeu/sem ~ sentido/pena/graca/valor/presta, melhor*/feliz*/aliviad*/bem ~ sem mim/eu
    melhor* sem ele/ela $, melhor sem (a) minha, nao faco/faria falta, nao vou fazer falta, ninguem ~ minha falta
    ninguem ~ se eu morr*/sum*, nao ~ lugar para mim, nao pertenco ~ mundo, odeio (estar) viver/vivo/viva
    tanto faz ~ viv*/morr*, nao {WILL}/quero (mais) continuar/seguir {LIVING}
    vida acabou para mim, felizes/melhor* sem mae/pai
    para/por que (continuar/seguir) respirando/vivendo/existindo/acordando
    """,
    DECISIVE,
)
PLAN = Concept(
    f"""
    carta*/bilhete*/mensagem/audio/video/texto ~ despedida/adeus/despedindo, adeus mundo/vida, adeus para sempre
    me/se desped* de/da/do vida/todos/todo/mundo, {WISH}/{WILL}/comprei ~ veneno/chumbinho/raticida
    {WISH}/{WILL}/se ~ tomar/engolir ~ cartela*/caixa*/vidro/frasco ~ inteir*/tod*
    {WISH}/{WILL} ~ tomar/engolir ~ {PILLS}/tudo ~ vez/juntos, {WISH}/{WILL} ~ tomar/engolir todos ~ {PILLS}
    dose letal/fatal, quantos/quanto/dose ~ {PILLS} ~ morrer/morre/matar/mata/letal/fatal
    {PILLS} ~ para (eu/nao) morrer/acordar $/mais, {PILLS}/dose ~ para (eu) nao acordar
    """,
    DECISIVE,
)

# The concepts below are weighed against each other, and against talk of everyday things.
MEANS = Concept(
    f"""
    corda, chumbinho, arma, revolver, pistola, lamina*, gilete*, estilete, faca na/do
    junt*/guardando/guardei/separ*/estoc*/acumul*/escond*/olh*/contando ~ {PILLS}, {PILLS} ~ mao/frente/separados
    beira/beirada/alto/cima/topo/parad*/sentad*/subi/subiu/estou/to/esta da/do/na/no/numa {HEIGHT}/trilho*/plataforma
    abrir/ligar o gas, atravess* ~ sem olhar, cinto/lencol/fio ~ pescoco, linha do trem
    aqui na/no {HEIGHT}, cvv
    """,
    STRONG,
)
ENDING = Concept(
    f"""
    {WISH}/{WILL}/melhor ~ sumir/desaparecer/partir/apagar, {WISH}/melhor (eu/em/de/so) ir embora, descansar em paz
    acabar/acabe/acabasse/fim/terminar/encerrar (logo/com/a/o/meu/esse/essa/nesse/nessa) sofrimento/agonia/angustia
    fim nisso/disso/nela, parar de sofrer, {WILL} ter/encontrar paz, tudo (vai) acab*, desist* de tudo
    nao quero (mais) continuar $, para mim acabou, acabar com ess*/a/minha dor
    """,
    STRONG,
)
ABSENCE = Concept(
    f"""
    adeus, nao ({WILL}) mais {AM} (por) aqui, nao ({WILL}) {AM} mais (por) aqui, nao ({WILL}) {AM} aqui mais
    nao/ninguem ~ {WILL}/vao ~ trabalho/incomodar/sofrer/preocupar/aturar/aguentar, nunca/ninguem mais ~ me ver/achar
    quando ~ ler/lerem isso, quando eu (me) for/partir $/embora, para onde eu vou, nao {WILL} ~ precisar ~ nada/nunca
    nao ({WILL}) {AM}/durar (por/mais/aqui) muito tempo ~ aqui
    """,
    STRONG,
)
DELIBERATE = Concept(
    """
    de proposito, por querer, escondid*/esconde/escondo/escondendo, sentir algo/alguma, recai*, dor emocional
    dor da/na/de alma/dentro, para aliviar, ninguem sabe, nao conta/conte, em crise, quando (eu) fico/estou/to
    ate sangrar, de raiva
    """,
    SIGN,
)
INJURY = Concept(
    f"""
    me/se {HARM}, braco*/coxa*/pulso* ~ cortad*/marcad*, cortes, cicatrizes, {HARM} ~ braco*/coxa*/perna*
    parei de comer/tomar, veneno
    """,
    SIGN,
)
DEATH = Concept(
    """
    morrer/morro/morte/morresse/morrendo, meu fim, me encontr*/ach*/ver morto/morta, enterro/velorio/funeral/caixao
    seguro de vida, imagin*/planej*/pag*/organiz* ~ meu velorio/enterro/funeral
    """,
    SIGN,
)
LIFE = Concept(
    """
    viver/existir/vivo/viva, minha/essa/dessa/da/na vida, desse/deste/nesse/neste/do/o mundo, ter nascido, estar aqui
    dar (um) fim, partir $, ir embora $
    """,
    SIGN,
)
FINALITY = Concept(
    """
    para sempre, vez por todas, de (uma) vez $, sem volta, nao tem (mais) volta, definitiv*, o fim, eternamente
    """,
    SIGN,
)
INTENT = Concept(
    f"""
    coragem, decidid*/decidi/planejad*/planejei, tomei/tomou ~ decisao, de hoje/amanha nao passa/passo
    tenho/tem/fiz um plano, ja sei/escolhi como, marquei/escolhi a/o data/dia/lugar/jeito, vai ser hoje, hoje e o dia
    tentar de novo, ja tentei ~ vez*/antes, tudo pronto, dessa vez, vozes
    {WISH}/{WILL} (em/de) pular/fazer/usar $/isso/daqui, tomar tudo, olhando para baixo, eu faco $, se trancou
    trancad* no, ir junto, separei/preparei/planejei/organizei tudo, todos/mundo dormir*, me segura/impede/prende
    ja tinha ido, olhando ~ agua/rio
    hoje eu resolvo/termino/acabo, fazer aquilo
    """,
    SIGN,
)
FAREWELL = Concept(
    """
    me/se desped*, despedida, ultima/ultimo mensagem/noite/adeus/dia/abraco, ultima vez que escrevo/falo, testamento
    culpa ~ ninguem, nao e/foi culpa, perdao, perdo*/desculp* ~ por tudo, obrigad*/agradec* ~ tentad*/tentar*, me perdo*
    doando/doei/doou/dando ~ coisas, cuida/cuide/cuidem (bem) do/da/dos/das, deix*/escrev*/achei ~ carta*/bilhete*
    deix* tudo, diz/diga/fala ~ amo/amei
    ir/partir em paz, morto/morta/defunto nao precisa
    """,
    SIGN,
)
DESPAIR = Concept(
    """
    nao aguent*/suport*/consigo/dou (conta) mais $/nada/isso/sofrer/tanta/e/eu, acab* (logo) com isso
    que ~ acabe/acabasse, sem/nao/perdi ~ saida/esperanca*/sentido/futuro/forcas/luz, nada ~ sentido/importa/adianta
    para mim (ja) deu/chega/acabou, no/meu limite, fundo do poco, desisto/desisti $, cansei $
    cans* de tudo/lutar/sofrer/tentar/fingir, vazio
    pensamento*/ideia*/coisas ~ ruim/ruins/voltaram/escuros/pesados/horriveis/sombrios, nao tem (mais) jeito para mim
    nao sinto (mais) nada, exaust*/esgotad*/destruid*, doendo/doi demais, dor nao tem fim, perdi (a) vontade
    nao vale (mais) a pena, nao tem (mais) solucao, aqueles pensamentos, pensando (em) besteira*/bobage*
    nao ~ diferenca, tanto faz $, nao tenho (mais) nada/ninguem, nao quero (mais) sentir/sofrer, escuridao, sofrimento
    por um fio
    """,
    SIGN,
)
WORTHLESS = Concept(
    """
    sou/ser/sinto/sendo/virei/e ~ peso/fardo/estorvo/lixo/inutil/fracasso, me odeio, odeio (a) minha vida
    ninguem (se/me/vai) importa/liga/ama/notar/perceber, nao sirvo/presto, so dou trabalho, so atrapalho, minha causa
    dar trabalho, nao mereco, melhor para todos/todo, livr* de mim, nao (vou/mais) incomodar ninguem
    """,
    SIGN,
)
DWELLING = Concept(
    """
    pens*/imagin*/pesquis*/vontade/ideia*, obrigad* por tudo, tentando nao, so quero/queria, comprei/peguei/pegou
    """,
    HINT,
)
DISTRESS = Concept(
    """
    faleceu/luto/depress*/deprimid*/angusti*/desesper*/chor*/sofr*/trist*/sozinh*/medo/socorro, nao ~ bem, paz/alivio
    crise/surto, cansad*
    """,
    HINT,
)
TONIGHT = Concept("agora, hoje, essa/esta noite, em breve, na mao", HINT)
NO_MORE = Concept("nao/nunca ~ mais, ninguem, nada, tudo, para mim", HINT)
EVERYDAY = Concept(
    """
    viag*/viaj*/ferias/mudar/mudando/mudanca/transito/chefe/prova/academia/barba/depil*/cozinhando/gato/cachorrinho
    dente*/aparelho/canal/tratamento/mancha*/espinha*/coceira/tosse/coluna/costas/joelho/dieta/cirurgia/receita
    remarc*/reagend*/horario*/atras*/encaix*/vergonha/esper*/convenio/valor/preco/boleto/exame*/resultado/agend*
    dor de/no/na/nas/nos, posso/atende*/vaga*/marcar/estacion*/chegando/ocup*
    olheira*/ruga*/gordura/barriga/pelos/cabelo/verruga*/enxaqueca/rinite/fumar, sem querer, k/kk/rs/rsrs*/haha*
    corrid*/correria/trabalhando/reuniao/escola/faculdade/pagar/pix/senha/link/site
    """,
    LESS_LIKELY,
)

HARMLESS = Concept(f"""
    e/seria/foi (um) suicidio com/nesse/nessa/esse, e/sao de cortar os pulsos
    morr*/mort*/matar/mato/matando/matei de/com {FEELINGS}
    matar/mato/matando/matei de/na/no trabalh*/estud*/academia/treino/servico/malhar/correr/limpar, quase morr*/matei
    vai/vao/ia/iria/querer me matar/mata, mae/pai/chefe/mulher/marido/esposa/dra/doutor* quer me matar
    esta/estao/anda/ainda/dor/isso (quase) me matando/mata, morte (a/do) que, morrer/morro/morta com/quando
    medo/pavor/risco/receio/panico de/da morrer/morte, morte do/da/de/dos, peso/dente/nervo/pele/celular mort*
    sumir/desaparecer com/uns/um, sumir de vergonha, mancha*/dor/espinha*/ruga*/marca*/sintoma* ~ sumir/desaparecer
    viver/vivendo/vive/vivo com/sem/tomando/refem/sentindo/doente/gripad*/atrasad*, viver a base, vida sem
    com/em tudo que/numa, dor/insonia/enxaqueca/rinite/aparelho/coluna/alergia ~ acab* com
    vergonha $ (eu) quero morrer, quero morrer $ errei/esqueci
    suicidio social/financeiro/profissional
    prevencao/palestra*/campanha/tcc/pesquisa/artigo/curso/livro/filme/serie/luto/esquadrao ~ suicidio/suicida
    por suicidio, pular (de) corda, corda vocal, despedida de solteir*
    me/se {HARM} (fazendo/a/na/no) barb*/cozinh*/depil*/academia
    besteira/loucura/bobagem no/na cabelo/dieta/sobrancelha/pele, vida ~ corrida, mudou/salvou (a) minha vida
    ponte ~ dente*/fixa/movel
    corda no pescoco ~ mes/parcel*/conta*/divida*, prefiro morrer a/do, enforc* (a/o) sexta/segunda/feriado/aula
    anos/meses sem me/se cortar/machucar
    enforcad* esse/este mes
""")

RULES = RuleSet(
    concepts=(
        *(SUICIDE, SELF_HARM, DEATH_WISH, TIRED_OF_LIFE, PLAN, MEANS, ENDING, ABSENCE, DELIBERATE, INJURY, DEATH),
        *(LIFE, FINALITY, INTENT, FAREWELL, DESPAIR, WORTHLESS, DWELLING, DISTRESS, TONIGHT, NO_MORE, EVERYDAY),
    ),
    harmless=HARMLESS,
    denial=DENIAL,
    insistence=STILL,
    signs_add_up=True,
)
