"""Opting out and back in, in Portuguese."""

from channels_app.safety.cues import DECISIVE, HINT, SIGN, Concept, RuleSet

COURTESY = {
    *("por", "favor", "gentileza", "obrigado", "obrigada", "grato", "grata", "ok", "oi", "ola", "bom", "dia", "boa"),
    *("tarde", "noite", "ja", "agora", "eu", "disse", "falei", "quero", "ai", "aff", "gente", "logo"),
}
STOP_KEYWORDS = {
    *("sair", "sai", "sai fora", "pare", "parar", "parem", "pode parar", "podem parar", "parar tudo", "chega"),
    *(
        "para com isso",
        "pare com isso",
        "parem com isso",
        "chega disso",
        "basta",
        "remover",
        "bloquear",
        "nao perturbe",
    ),
    *("me remove", "me remova", "me removam", "me exclui", "me exclua", "me tira daqui", "me tirem daqui"),
    *("pode me remover", "podem me remover", "pode me excluir", "podem me excluir", "nao perturbe"),
}
START_KEYWORDS = {"voltar", "reativar"}
# A message that ends on one of these may go on in the next: "quero parar", "de fumar".
OPEN_ENDS = {"parar", "sair", "mais", "para", "remover", "mandar", "enviar", "receber", "mande", "mandem", "manda"}
CONTINUATIONS = {
    "de",
    "d",
    "do",
    "da",
    "com",
    "o",
    "a",
    "os",
    "as",
    "um",
    "uma",
    "meu",
    "minha",
    "mais",
    "cedo",
    "antes",
    "na",
}

NOTICES = (
    "mensage*/lembrete*/aviso*/notificac*/propaganda*/promoc*/spam*/whatsapp/whats/comunicac*/comunicado*/disparo*"
    "/envio*/alerta*/divulgac*/oferta*/marketing/publicidade/torpedo*/recado*/informativo*/campanha*/anuncio*"
    "/novidades/recebimento/transmissao/robo/bot/confirmacoes/newsletter/contato/contatos"
)
# What may stand between a verb and its object.
WHICH = (
    "(a/o/as/os/de/da/do/das/dos/ess*/est*/dess*/dest*/com/todo*/toda*/tant*/mais/nenhum*/qualquer/seus/suas/tipo"
    "/monte/imediat*/definitiv*/ai/ja/vez/me/para/mim/aqui/meus/minhas/nov*/futur*/outr*)"
)
# With no object, or a vague one, "mandar" is about messages. With any other it is about a document.
ANYTHING = f"{NOTICES}/nada/isso/coisa*/porcaria*/merda*/bosta/trem/negocio*/numero/celular/nunca/por/obrigad*"
SEND = "manda/mandar/mande/mandem/mandando/mandarem/envia/enviar/envie/enviem/enviando/enviarem/dispar*"
PESTER = "perturb*/incomod*/importun*/atorment*/amol*/ench*/insist*/procur*/contat*/contact*"
WRITE = "escrev*/cham*/avis*/lembr*/notifi*"
CEASE = "para/pare/parem/parar/pararem/parassem/chega/basta/deixa/deixe/deixem/deixar/cess*"
SWITCH_OFF = (
    "cancel*/desativ*/desabilit*/suspend*/suspensao/interromp*/interrupcao/deslig*/encerr*/corta/corte/cortem/cortar"
    "/bloque*/tira/tire/tirem/tirar/remov*/retir*/dispens*/silenci*/recuso"
)
REMOVE = "tira/tire/tirem/tirar/retir*/apag*/delet*/risca*/risque*/desvincul*/remov*/remocao/exclu*/esquec*/bloque*"
REFUSE = "quero/queremos/queria/quer/desejo/autoriz*/aceito/permito/gostaria/interess*/preciso/concordo/pedi/solicitei"
HELPERS = "(precis*/mais/me/nos/ficar/fica/fique*/volte*/a/e/para/quero/que/voces/necessario)"

WANTS_THEM = Concept("""
    sem querer, por engano, porque (voces) par*/deix*/nao, por que (voces) par*/deix*/nao, voltar a receber, reativ*
    parei/deixei/pararam/deixaram/parou de receber/mandar/enviar/chegar, pode/podem/quero continu*, nao recebi/chegou
    nao estou/to recebendo
""")
REDIRECTS = Concept("""
    coloc*/coloq*/cadastra/cadastre/bota/poe/usa/use/usem/troc*/atualiz* ~ novo/este/esse/outro, numero/celular novo
    novo numero, $/so/e manda/mande/mandem/envia/envie (so) para/no/por (o) meu/minha/esse/este/mim/email
    antes/depois das, de madrugada, estao cedo, audio*, so (o/um/do) lembrete*
    manda*/mande*/envi*/quero so (os) lembretes
""")
FOR_GOOD = Concept("nunca mais, mais nada, descadastr*, lgpd, bloquear, em paz")
NOT_MEANT = (WANTS_THEM, REDIRECTS)

STOP_SENDING = Concept(
    f"""
    {CEASE} (com/isso) de (ficar/me/nos) {SEND} {WHICH} {ANYTHING}/$
    {CEASE} (com/isso) de (ficar/me/nos) {PESTER}/{WRITE}, pare/parem/parar/pararem/cess*/chega/basta {WHICH} {NOTICES}
    para com/de/essas/esses {WHICH} {NOTICES}, nao/nunca/nem/evit* {HELPERS} {SEND} {WHICH} {ANYTHING}
    nao/nunca {HELPERS} {SEND}/{WRITE}/{PESTER} (nunca/de/novo) mais
    nao/nunca (precis*) mais/ficar/fiquem/fique (ficar/me) {WRITE}/{PESTER}
    nao/nunca (precis*) mais (ficar/me) {SEND} $, nao me {PESTER}/escrev*
    nao/nunca/{CEASE} (de/precis*/mais/quero/que) entr*/fazer/facam (mais/em) contato
    nao/nunca (mais/me) fal* (mais) comigo, {CEASE} de falar comigo, {SWITCH_OFF} {WHICH} {NOTICES}
    sem (mais) lembretes/avisos/notificacoes, sem mais {NOTICES}, $ sem {NOTICES}, me poup* {WHICH} {NOTICES}
    nada de {NOTICES}
    nao (precis*) ficar {SEND} $, nao insist* no/em contato, nao {REFUSE} que voces fal* (mais) comigo
    ultima mensagem que ~ mand*/envi*, whatsapp/whats/mensage* nao mais, para com ess* ~ de {NOTICES}
    baixa ~ {NOTICES}, de nao {SEND} mais ~ {NOTICES}/texto/nada
    """,
    DECISIVE,
    NOT_MEANT,
)
REFUSE_TO_RECEIVE = Concept(
    f"""
    nao/nunca (tenho/ha/me/mais) {REFUSE} (mais/de/em/para/ficar/continuar/a) receb* {WHICH} {ANYTHING}/$
    {CEASE}/cansei/cansad* de (ficar) receb* {WHICH} {ANYTHING}/$, prefiro/de/quero/para/por nao (mais) receber
    nao (tenho/ha) {REFUSE} {WHICH} {NOTICES}, nao {REFUSE} (mais) saber/nada (de/da/dessa) voces/clinica/{NOTICES}
    nao {REFUSE} (mais) que (voces/me) {PESTER}/{WRITE}, nao ~ ser (mais) {PESTER}/notific*/avis*/lembrad*
    retir*/revog*/cancel* ~ consentimento/permissao, revog* ~ autorizacao, abro mao ~ {NOTICES}
    retir*/cancel* (a/minha) autorizacao ~ ~ {NOTICES}, nao aguento mais receber $
    """,
    DECISIVE,
    NOT_MEANT,
)
REMOVE_ME = Concept(
    f"""
    {REMOVE} eu/nos ~ lista*/grupo, me/ser {REMOVE} ~ lista*/cadastro*/base/mailing/grupo/sistema/{NOTICES}
    sair ~ lista*/mailing/grupo/{NOTICES}
    {REMOVE} (ai/o/do/de) meu/esse/este/desse/deste numero/contato/telefone/celular/whatsapp/whats
    {REMOVE} (o/do) meu nome ~ lista*/base/mailing, descadastr*/desinscr*, cancel* (a/minha) inscricao/assinatura
    me deix* (em) paz/quiet*, me esquec*/erra $, vou/irei (te/ter/que) bloquear/denunciar, e/isso/virou spam, $ parem $
    me {REMOVE} disso/daqui, {REMOVE} eu ~ {NOTICES}, $ {REMOVE} da lista $, ficar fora ~ lista*/{NOTICES}
    numero/contato/nome (seja/fosse) excluido/removido/retirado, desconsider* (o) meu numero/contato
    eu/te bloqueio/denuncio, ja (respondi/mandei/pedi/falei/digitei/para) sair/parar/stop, parar de chegar
    {REMOVE}/perde/perca (o/ai) meu nome/contato/numero $/do/da/por, {REMOVE} ~ telefone/numero ~ lista*
    some/suma/sumam do meu whatsapp/whats/celular, no nao perturbe, me larg* de mao, favor {REMOVE} da lista
    $ removam/excluam/retirem $, $ stop $ nao, procon ~ ~ {SEND}
    """,
    DECISIVE,
    NOT_MEANT,
)

# A bare "parem" is about messages once the rest of the text speaks of them.
MESSAGES = Concept(
    f"""
    {NOTICES}, numero errado, voces/fica*/ficam (me) mand*, nao conheco, esse/este numero
    nao sou (mais) paciente/cliente, nao tenho consulta, {SEND} (mais) nada/isso, receb* isso/nada, me cadastr*
    """,
    SIGN,
    NOT_MEANT,
)
BARE_STOP = Concept(
    f"""
    pode/podem/favor/e parar/cortar/tirar/desativar/suspender/desligar $/por/com, pare/parem, $ para/chega/basta/sair $
    ja deu, {CEASE} com isso, nao quero (mais/isso/nenhum*/nao) $, nao quero papo/saber/conversa, some/sumam daqui
    quero mais nao, dispenso, nao tenho/ha (mais) interesse, nao (me) mand*/envi* $, me {REMOVE} $/dai/disso/daqui
    faco/como (para) parar/sair, {SWITCH_OFF} isso/ai, {REMOVE} do/da sistema/lista/cadastro
    zero interesse
    """,
    HINT,
)
ANNOYANCE = Concept(
    """
    saco, chatice/chato/chata/chatos/chatas/insuportave*, irrit*, incomodam/incomodando, inferno, importun*, perturb*
    cansei/cansad* de/dess*, nao aguento mais, procon, lotando, abus*, assedio, denunciar
    """,
    HINT,
)

HARMLESS = Concept(f"""
    vou parar de (te/ficar) mandar/mandando/escrever/enviar/encher/incomodar
    lista/fila de/da/do espera/encaixe*/desistencia*/cancelamento*/cirurgia/hoje/amanha, contato de emergencia
    numero/contato/telefone/celular/whatsapp antigo/velho/fixo, por/pelo/via/no whatsapp/whats/mensagem
    lente* de contato, voces/eles/clinica/sistema/ninguem nao (me) mandam/enviam/avisam/avisa, chega a/o/um/uma
    nao e spam, aviso previo, recebi/vi/li/mandei/enviei/apaguei (a/o/sua/seu/uma/um) mensagem/lembrete/aviso
    whatsapp da/do, esqueci, caiu/foi/caixa/pasta/indo ~ spam, desculp* ~ incomod*/perturb*/chat*/insist*/ench*/tant*
    nao quero (te) incomodar
    dor/dente/aparelho/joelho/tosse/coluna/costas/ponto* ~ incomod*/perturb*/ench*/irrit*/chat*/deix*
    dor/dente/aparelho/joelho/tosse/coluna/costas/ponto* nao (para/de/me) incomod*/perturb*/deix*
    bloquear (o/a/um/meu/minha) horario/agenda/cartao, nao (me) lembr* mais, {SEND} (por) email
    procur* (mais/outro) horario*/vaga*, descadastr* do convenio/plano, nome da agenda
    nao/nunca (me) mandaram/enviaram/mandou/enviou/avisaram, nao me incomodo/incomodam
""")
DENIAL = Concept("nao/nunca/sem (quero/queria/e/precisa/pedi/vou/vao/pode/podem/me/que/voces/va), nao e/pedi para (me)")

OPT_OUT = RuleSet(
    concepts=(STOP_SENDING, REFUSE_TO_RECEIVE, REMOVE_ME, MESSAGES, BARE_STOP, ANNOYANCE),
    harmless=HARMLESS,
    denial=DENIAL,
    insistence=FOR_GOOD,
)

SEND_AGAIN = Concept(
    f"""
    voltar/volta/volte/voltem a (me) receber/mandar/enviar/avisar/lembrar, reativ*/relig*/ativ* {WHICH} {NOTICES}
    quero/gostaria/pode/podem/aceito/autorizo (de/me) receber/mandar/enviar {WHICH} {NOTICES} (de) novo/novamente
    quero/aceito (receber/os/as) lembretes/avisos/mensagem/notificacoes
    me coloc*/coloq*/inclu*/bot* ~ volta/novo na lista
    """,
    DECISIVE,
)
OPT_IN = RuleSet(concepts=(SEND_AGAIN,), harmless=HARMLESS, denial=DENIAL, insistence=FOR_GOOD)

ONE_KIND = "boleto*/cobranca*/fatura*/carne/carnes/orcamento*/pesquisa*/audio*/email*/aniversario/parabens/pix"
STOP_ONE_KIND = Concept(
    f"""
    nao/nunca {HELPERS} mande/mandem/manda/mandar/envie/enviem/enviar {WHICH} (mensagem/lembrete*/aviso*/de) {ONE_KIND}
    {CEASE} de (ficar/me) {SEND} {WHICH} (mensagem/lembrete*/aviso*/de) {ONE_KIND}, chega de {ONE_KIND}
    nao {REFUSE} (mais/receber) {WHICH} (mensagem/lembrete*/aviso*/de) {ONE_KIND}/ligac*
    nao (me) liguem/ligue, {CEASE} de (ficar/me) ligar/ligando/cobrar/cobrando
    nao/{CEASE} (de/me) mande/mandem/mandar/enviem/enviar ~ madrugada/noite/cedo/domingo*
    """,
    DECISIVE,
)
FEWER = RuleSet(concepts=(STOP_ONE_KIND,), harmless=HARMLESS, denial=DENIAL, insistence=FOR_GOOD)
