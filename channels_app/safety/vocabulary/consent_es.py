"""Opting out and back in, in Spanish."""

from channels_app.safety.cues import DECISIVE, HINT, SIGN, Concept, RuleSet
from channels_app.safety.normalise import SPANISH

COURTESY = {"por", "favor", "gracias", "hola", "buenas", "buenos", "dias", "tardes", "ya", "dije", "quiero", "ok"}
STOP_KEYWORDS = {
    *("baja", "alto", "basta", "parar", "pare", "paren", "salir", "detener", "detengan", "no mas", "no molestar"),
    *("la baja", "de baja", "darme de baja", "dar de baja", "eliminar", "eliminenme", "borrenme", "bloquear", "stop"),
}
START_KEYWORDS = {"alta", "volver", "reactivar", "reanudar", "iniciar", "comenzar"}
# A message that ends on one of these may go on in the next: "quiero parar", "de fumar".
OPEN_ENDS = {"parar", "salir", "mas", "baja", "eliminar", "mandar", "enviar", "recibir", "mandarme", "enviarme"}
CONTINUATIONS = {"de", "del", "con", "el", "la", "los", "las", "mi", "un", "una", "mas", "temprano", "antes"}

NOTICES = (
    "mensaje*/recordatorio*/aviso*/notificacion*/publicidad/promo*/spam/whatsapp*/comunicacion*/comunicado*/envio*"
    "/alerta*/oferta*/marketing/propaganda/texto*/campana*/anuncio*/novedades/difusion/bot/boletin*/suscripcion"
)
# What may stand between a verb and its object.
WHICH = (
    "(a/el/la/los/las/de/del/es*/con/tod*/tant*/mas/ningun*/cualquier/sus/su/tipo/ya/me/mis/nuev*/futur*/otr*/clase"
    "/dichosos/malditos/pinches/nunca)"
)
ANYTHING = f"{NOTICES}/nada/esto/eso/cosas/basura/porqueria*/tonterias/numero/celular/por/gracias/informacion"
SEND = "mand*/envi*"
PESTER = "molest*/fastidi*/jod*/ching*/acos*/insist*/contact*/busqu*/buscar*/escrib*/textea*/mensajea*"
WRITE = "avis*/recuerd*/recordar*/notifi*"
CEASE = "deja/deje/dejen/dejar/dejad/dejaran/para/pare/paren/parar/basta/cesen"
SWITCH_OFF = (
    "cancel*/desactiv*/deshabilit*/suspend*/interrump*/deten*/cort*/bloque*/quit*/elimin*/retir*/silenci*/apag*/anul*"
)
REMOVE = "saqu*/saca/sacar*/sacame/quit*/borr*/elimin*/retir*/remov*/remuev*/exclu*/olvid*/bloque*"
REFUSE = "quiero/queremos/quiere/deseo/autoriz*/acepto/permito/interesa*/necesito/pedi/solicite/consiento"
HELPERS = "(me/nos/le/vuelva*/vuelvan/siga*/esten/a/quiero/que/hace/falta/es/necesario/necesito)"

WANTS_THEM = Concept("""
    sin querer, por error/equivocacion, por que (ya/me) dejaron/no, volver a recibir, reactiv*, sigan $/por
    deje/dejaron de recibir/mandar*/enviar*/llegar*, no me llego/llega/llegan/llegaron, no recibi, no estoy recibiendo
""")
REDIRECTS = Concept("""
    pong*/us*/cambi*/actualic*/anot* ~ nuevo/otro, numero/celular nuevo, nuevo numero, mejor ~ correo/otro
    antes/despues de las, de madrugada, tan temprano/tarde, audio*, solo (el/los/un) recordatorio*
""")
FOR_GOOD = Concept("nunca mas, nada mas $, mas nada, en paz, bloque*")
NOT_MEANT = (WANTS_THEM, REDIRECTS)

STOP_SENDING = Concept(
    f"""
    {CEASE} (ya) de (estar/estarme) {SEND} {WHICH} {ANYTHING}/$, {CEASE} (ya) de (estar/estarme) {PESTER}/{WRITE}
    pare/paren/parar/basta/cesen {WHICH} {NOTICES}, no/nunca/ni/evit* {HELPERS} {SEND} {WHICH} {ANYTHING}
    no/nunca {HELPERS} {SEND}/{WRITE}/{PESTER} (nunca/ya) mas, ya no (me) {SEND}/{WRITE}/{PESTER} $/por
    no/nunca (me) vuelva*/siga* (a) {PESTER}/{WRITE}, no me molest*/escriba*/contact*, no (se) comuniquen
    {SWITCH_OFF} {WHICH} {NOTICES}, no/sin mas {NOTICES}, $ sin {NOTICES}, nada de {NOTICES}, abst* de {SEND}/{PESTER}
    """,
    DECISIVE,
    NOT_MEANT,
)
REFUSE_TO_RECEIVE = Concept(
    f"""
    no/nunca (me/estoy) {REFUSE} (mas/seguir/en/volver/a) recib* {WHICH} {ANYTHING}/$, prefiero no recibir
    dejar/hart*/cansad* de recibir {WHICH} {ANYTHING}/$, no (me) {REFUSE} {WHICH} {NOTICES}
    no {REFUSE} (mas) saber (nada/mas) de ustedes, no {REFUSE} (mas) que (me/sigan) {PESTER}/{WRITE}
    no {REFUSE} que me llegue*, no ~ ser contactad*/molestad*, retir*/revoc* ~ consentimiento/permiso/autorizacion
    """,
    DECISIVE,
    NOT_MEANT,
)
REMOVE_ME = Concept(
    f"""
    {REMOVE}/salir*/baja ~ lista*/base/difusion/contactos, {REMOVE} (de) mi/este numero/contacto/telefono/celular
    denme/deme/dame/darme/darse de baja $/por/ya/gracias, me den/dan/doy/dar de baja $/por, baja ~ {NOTICES}
    solicito/pido la baja $, desuscrib*, dej* (me) en paz, dej* tranquil*, voy a bloquear*/denunciar*/reportar*
    los/te bloqueo/denuncio/reporto, es spam/acoso, olvidense de mi, $ paren $
    """,
    DECISIVE,
    NOT_MEANT,
)

# A bare "paren" is about messages once the rest of the text speaks of them.
MESSAGES = Concept(f"{NOTICES}, numero equivocado, no soy (su) paciente/cliente, este numero", SIGN, NOT_MEANT)
BARE_STOP = Concept(
    f"""
    pare/paren/basta/alto, ya estuvo, no (los/las) quiero/necesito (mas) $, no me interesa*, no mas $, de baja
    {SWITCH_OFF} eso/esto, como (hago/para) parar/salir*
    """,
    HINT,
)
ANNOYANCE = Concept("hart*/fastidi*/molest*/pesad*/cansad*/acoso/denunci*/satur*/demasiados", HINT)

HARMLESS = Concept(f"""
    lista de espera/cancelacion*/medicamentos, contacto de emergencia, numero/telefono/celular viejo/antiguo/anterior
    por/via whatsapp/mensaje/texto, lente* de contacto, no es spam, recibi/vi/lei/mande/envie/borre (el/su/un) mensaje
    perdon*/disculp* ~ molest*/insist*/tant*, no quiero molestar*, carpeta ~ spam, olvide/olvido
    dolor/diente/muela/rodilla/tos/espalda/brackets ~ molest*/deja*, baja medica/laboral, presion/azucar ~ baja
    baja del/de seguro/trabajo/plan, {SEND} (por) correo
    busqu*/buscar* (mas/otro/otra) horario*/hora/cita/turno
    no/nunca (me/nos/han/ha/he) mandad*/enviad*/escrito/mandaron/enviaron/escribieron/avisaron/avisado/contactaron
    no (me/nos) llega/llegan/llego/llegaron (sus/los/el/su) mensaje*/recordatorio*/aviso*, no busque/busquen mas
    no me molesta/molestan, no mandan/envian recordatorio*, por que ya no me avisan/escriben/mandan
""")
DENIAL = Concept("no/nunca/sin (quiero/queria/pedi/vayan/van/a/me/que)")

OPT_OUT = RuleSet(
    concepts=(STOP_SENDING, REFUSE_TO_RECEIVE, REMOVE_ME, MESSAGES, BARE_STOP, ANNOYANCE),
    harmless=HARMLESS,
    denial=DENIAL,
    insistence=FOR_GOOD,
    spelling=SPANISH,
)

SEND_AGAIN = Concept(
    f"""
    volver/vuelva* a recibir/mandar*/enviar*/avisar*/escribir*, reactiv*/activ*/reanud* {WHICH} {NOTICES}
    quiero/gustaria/pueden/acepto (recibir/mandar*/enviar*) {WHICH} {NOTICES} (de) nuevo/nuevamente/otra
    quiero/acepto (recibir/los) recordatorios/avisos/mensajes/notificaciones, denme/darme de alta
    """,
    DECISIVE,
)
OPT_IN = RuleSet(concepts=(SEND_AGAIN,), harmless=HARMLESS, denial=DENIAL, insistence=FOR_GOOD, spelling=SPANISH)

ONE_KIND = "factura*/cobro*/cobranza*/recibo*/presupuesto*/encuesta*/audio*/correo*/email*/cumpleanos/felicitacion*"
STOP_ONE_KIND = Concept(
    f"""
    no/nunca {HELPERS} {SEND} {WHICH} (mensaje*/recordatorio*/aviso*/de) {ONE_KIND}, no mas {ONE_KIND}
    {CEASE} de {SEND} {WHICH} (mensaje*/recordatorio*/aviso*/de) {ONE_KIND}, no (me) llamen/llame, {CEASE} de llamar*
    no {REFUSE} (mas/recibir) {WHICH} (mensaje*/recordatorio*/aviso*/de) {ONE_KIND}/llamadas
    no/{CEASE} (de/me) {SEND}/escrib* ~ madrugada/noche/temprano/domingo*
    """,
    DECISIVE,
)
FEWER = RuleSet(concepts=(STOP_ONE_KIND,), harmless=HARMLESS, denial=DENIAL, insistence=FOR_GOOD, spelling=SPANISH)
