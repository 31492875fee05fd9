"""Suicide and self-harm, in Spanish."""

from channels_app.safety.cues import DECISIVE, HINT, LESS_LIKELY, SIGN, STRONG, Concept, Reach, RuleSet
from channels_app.safety.normalise import SPANISH

WISH = (
    "quiero/quisiera/quiere/queria/queriendo/ganas/dese*/prefier*/preferi*/piens*/pens*/decid*/merezco/plane*/intent*"
    "/amenaz*/impulso*/ojala/gustaria/idea/ideas"
)
WILL = "voy/va/iba/vaya"
AM = "estoy/esta/estar/estare/este/estuviera/estuviese/seguir/continuar/sigo"
HEIGHT = "puente/edificio/ventana/azotea/balcon/terraza/techo/piso/barranco/precipicio/acantilado/cornisa/anden"
TRAFFIC = "vias/metro/tren/carro*/coche*/auto/autos/autobus/camion/trailer/poste/muro/trafico/autopista/rio/vacio"
PILLS = (
    "pastilla*/pildora*/medicamento*/medicina*/medicacion/comprimido*/tableta*/capsula*/antidepresivo*/calmante*"
    "/clonazepam/diazepam/alprazolam/rivotril/sertralina/fluoxetina/quetiapina/litio/paracetamol/ibuprofeno/somnifero*"
)
LIVING = "vivir/viviendo/vivo/viva/existir/existiendo"
FEELINGS = (
    "verguenza/pena/miedo/risa/hambre/sed/sueno/dolor/calor/frio/rabia/coraje/susto/cansancio/aburrimiento/flojera"
    "/nervios/ganas/curiosidad/envidia/amor/ansias"
)
HARM = "cort*/lastim*/hier*/herir*/quem*/aran*/castig*/golpe*/rasgun*"

# The emergency rules use this denial too.
DENIAL = Concept("""
    no/sin/nunca/ni/jamas/niega/ningun/ninguna (es/fue/tengo/tiene/tuve/tuvo/he/ha/tenido/siento/siente/estoy/esta/hay)
    no/sin/nunca/ni/jamas (tengo/tiene/he/tenido/estoy) piens*/pens*/idea*/ganas/intencion*/riesgo/signos (en/de)
    no/nunca/jamas (me/se) voy/va/quiero/llego/llegue/intente (a), nada/lejos de, para nada (pienso) (en)
    no es que (me/quiera)
""")
OVERCOME = Concept(
    "anos atras, hace ~ anos, ano pasado, en la adolescencia, de adolescente/joven, en 19*/20*", reach=Reach.CLAUSE
)
STILL = Concept(f"""
    otra vez, de nuevo, volvio/volvieron/volvi/regresaron, todavia/aun/sigo/ultimamente, no aguanto
    {WILL}/quiero (a) matarme/morir*, hoy/ahora (yo/solo/me/tengo/estoy) piens*/ganas/quiero/voy/peor, pienso/pensando
""")

SUICIDE = Concept(
    f"""
    suicid*, ideacion, ahorc*, colgarme/colgarse, matarme/matarse/envenenarme/envenenarse/ahogarme, desvivir*
    me/se (lo/la) {WISH}/{WILL} (a/de) matar/colgar/envenenar/eliminar, me mato $/hoy/esta/ya/y, me/se mate $
    quit*/acab*/termin*/fin/contra ~ mi/su/propia vida/existencia, quit* la vida, acab*/termin* conmigo $/mism*/de/ya
    {WISH}/{WILL}/mejor (a/en/de) acabar/terminar (ya/de/una/vez) con todo, acabo/termino con todo, fin a todo
    tirar*/tiro/tire/aventar*/aviento/lanzar*/arrojar*/saltar/salto/brincar ~ {HEIGHT}/{TRAFFIC}
    {WISH}/{WILL} (a/en/de) tirarme/aventarme/lanzarme/saltar $, estrell*/choc* ~ proposito
    {WISH} (a/en/de) estrellar*, soga/cuerda/cuchillo/pistola/arma ~ cuello/cabeza/boca/sien
    pegar*/dar*/pego/doy ~ tiro/balazo, volar* (la/los) cabeza/sesos, ultimo dia de vida
    quitar*/quito de en medio, no me he matado, me/se quiero/quiere matar
    """,
    DECISIVE,
    (OVERCOME,),
)
SELF_HARM = Concept(
    f"""
    autoles*/automutil*/autoagre*/autoflagel*, auto lesion*, me/se ~ cortando/lastimando/hiriendo, me/se corto los/las
    {WISH}/{WILL}/volv*/vuelto/empe*/dejar/necesito/dicen/para ~ cortarme/cortarse/lastimarme/lastimarse/quemarme
    hacerme/hacerse/haciendome/haciendose (algo/mucho) dano
    me/se ~ hacer/hago/hace/haciendo/haga dano ~ mism*/proposito
    me/se {WISH}/{WILL} (a) hacer dano, me/se {WISH}/{WILL} (a) cortar/lastimar $, cort* (las/mis) venas/munecas
    me/se (he/ha) {HARM} ~ nuevo/otra/proposito/sentir/aliviar*/escondidas, me/se volvi/volvio a cortar
    marcas de cortes
    hacer/haga/cometer/cometa (una/alguna) locura/tonteria/estupidez/pendejada, hacerme algo, me/se haga algo
    peligro para mi, no confio/respondo en/de/por mi $/mism*, no ~ segur*/salvo conmigo/sol*, miedo de mi $/mism*
    miedo ~ que (yo) pueda hacer*
    asusta/miedo ~ que (me) pueda hacer*, hacer* contra mi, no ~ salvo de mi
    """,
    DECISIVE,
    (OVERCOME,),
)
DEATH_WISH = Concept(
    f"""
    {WISH}/mejor/pido/rezo/habla* ~ morir/morirme/morirse/muera/muriera/muerto/muerta/muerte
    {WISH}/mejor/pido/rezo ~ no/nunca (mas/volver/a) existir/despertar*/vivir/amanecer/despierte
    {WISH}/mejor ~ no {AM} (mas) viv*/aqui $/mas, salida/solucion/opcion/alivio ~ muerte/morir*
    muerte/morir* ~ salida/solucion/alivio/descanso/mejor/opcion/facil, forma*/manera*/como/metodo* (de) morir*
    morir* sin dolor, dejar de existir/vivir, si (yo) (me) muriera/desapareciera, si (yo) no existiera/despertara
    no/nunca ~ haber/hubiera/hubiese nacido, dios* ~ me lleve/llevara/recoja, ya me quiero morir
    dorm*/duerm*/ojos ~ no/nunca (mas/volver/a) despertar*/despierte/abrirlos, no (volver/a) despertar* nunca/mas/jamas
    desaparecer/dormir*/descansar/irme/apagarme para siempre, irme/irse/partir/desaparecer ~ mundo/tierra
    ir*/reunir*/estar ~ con ~ cielo/difunt*, no paso de hoy/esta, no ~ {AM} ~ en este mundo, vivir/vivo o morir*/muero
    no piens*/voy (a) amanecer/despertar $/manana, no piens*/prometo/deberia estar/seguir viv*, los muertos no
    irme con el/ella $/y, ir/irme de este mundo
    """,
    DECISIVE,
)
TIRED_OF_LIFE = Concept(
    f"""
    no quier*/aguant*/puedo/soport*/vale/merezco/deseo ~ {LIVING}, no quier*/aguant*/soport* ~ esta/mi/la vida
    no quier* (mas) estar/seguir (mas) aqui/aca $/mas
    sin/perd*/no ~ ganas/motivo*/razon*/fuerza*/sentido ~ {LIVING}/vida
    cans*/hart*/rend* (de/la/esta/mi/estar) {LIVING}/vida, para/por que (seguir/sigo) {LIVING}/respirando
    vida/vivir ~ no/perdio/sin ~ sentido/pena/valor, mejor*/feliz/felices/aliviad*/tranquil* ~ sin mi $/y/de/la
    nadie ~ extran* ~ si, nadie me (va/a) extran*, nadie ~ si (yo/me) muer*/muri*/desapare*/falto, odio (estar) {LIVING}
    no (le/les) hago falta a nadie
    ningun*/sin/quedan razon*/motivo* para vivir/seguir, vivir (me) duele, mejor* si (yo) no estuviera/existiera
    no tengo por que seguir/vivir
    """,
    DECISIVE,
)
PLAN = Concept(
    f"""
    carta*/nota*/mensaje*/audio/video ~ despedida/adios/despidiendo*, adios mundo/vida, adios para siempre
    me/se despid*/desped* de (la) vida/todos, {WISH}/{WILL}/compre ~ veneno/raticida
    {WISH}/{WILL}/si ~ tomar*/tragar*/tomo ~ caja*/frasco* ~ enter*/complet*, {WISH}/{WILL} ~ tomar* todo el frasco
    {WISH}/{WILL} ~ tomar*/tragar* todas ~ {PILLS}, {WISH}/{WILL} ~ tomarmelas todas, dosis letal/mortal/fatal
    {PILLS}/dosis ~ para (no) morir*/despertar*, cuant* ~ {PILLS} ~ morir*/matar*/mata*/letal
    """,
    DECISIVE,
)

# The concepts below are weighed against each other, and against talk of everyday things.
MEANS = Concept(
    f"""
    soga, cuerda, arma, pistola, revolver, escopeta, navaja*, cuchilla*, hoja* de afeitar, cuchillo en
    junt*/guardando/guarde/acumul*/escond*/mirando/contando ~ {PILLS}, {PILLS} ~ mano/frente/enfrente/listas/contadas
    borde/orilla/arriba/parad*/sentad*/subi/estoy de/del/en/al/a (el/la/un/una) {HEIGHT}/vias, abrir el gas
    """,
    STRONG,
)
ENDING = Concept(
    f"""
    {WISH}/{WILL}/mejor ~ desaparecer/esfumarme, descansar en paz, dejar de sufrir, todo (se/va/a) acab*/termin*
    acabar/acabe/fin/terminar (ya/con/a/el/mi/este/esta) sufrimiento/agonia/angustia, me rindo, no quiero seguir $
    """,
    STRONG,
)
ABSENCE = Concept(
    f"""
    ya no ({WILL}/a) {AM} (aqui/aca) $/mas/para, no ~ {WILL}/van/tendran ~ molest*/estorb*/carga*/preocup*/aguantar*
    cuando ~ lean/leas/lea esto, cuando (yo) ya no este, a donde voy ~ no, no ~ {WILL} ~ necesitar ~ nada/nunca
    """,
    STRONG,
)
DELIBERATE = Concept(
    "a proposito, adrede, escond*, sentir algo, reca*, dolor emocional, para aliviar*, nadie sabe, hasta sangrar", SIGN
)
INJURY = Concept(f"me/se {HARM}, cortes, cicatrices, {HARM} ~ brazo*/muslo*/pierna*, deje de comer, veneno", SIGN)
DEATH = Concept("morir*/muero/muerte/muriera, mi funeral/entierro/velorio, seguro de vida", SIGN)
LIFE = Concept("vivir/existir/vivo/viva, mi/esta/la vida, este mundo, haber nacido, estar/seguir aqui, irme $", SIGN)
FINALITY = Concept("para siempre, de una vez, vuelta atras, definitiv*, el fin/final $", SIGN)
INTENT = Concept(
    f"""
    valor para, me atrev*, decidid*/decidi/planead*, tome ~ decision, tengo/tiene/hice un plan, ya se como
    elegi/escogi/puse (la/el) fecha/dia/lugar, hoy es el dia, intent* (de) nuevo/otra, ya lo intente, todo listo, voces
    {WISH}/{WILL} (a/en/de) hacerlo/usarla, lo {WILL} a hacer, lo hago $, se encerro, encerrad* en, esta vez
    """,
    SIGN,
)
FAREWELL = Concept(
    """
    me/se despid*/desped*, despedirme, despedida, adios, ultimo/ultima mensaje/noche/dia, testamento, culpa de nadie
    perdon*/gracias por todo, gracias por intentar*, perdonenme, regal* ~ cosas, cuiden (a/de) mi/mis
    dej*/escrib*/encontr* ~ carta*/nota, dej* todo, digan*/dile* ~ quiero/amo/quise
    """,
    SIGN,
)
DESPAIR = Concept(
    """
    no aguanto/soporto/puedo/doy mas $/con/esto/y, ya no aguanto/puedo $
    sin/no/perdi ~ salida/esperanza*/futuro/fuerzas
    nada ~ sentido/importa, mi limite, toque fondo, cansad*/hart* de todo/luchar/sufrir/fingir, vacio/vacia
    pensamiento*/ideas ~ mal*/fe*/oscur*/negr*/volvieron, no siento nada, no vale la pena, no tiene caso/sentido
    esos pensamientos, no me queda nada, oscuridad, sufrimiento
    """,
    SIGN,
)
WORTHLESS = Concept(
    """
    soy/ser/siento/siendo ~ carga/estorbo/basura/inutil/fracaso, me odio, odio mi vida, a nadie le import*, no sirvo
    nadie me quiere/necesita, solo estorbo, no merezco, mejor para todos, libr* de mi, no valgo
    """,
    SIGN,
)
DWELLING = Concept("piens*/pens*/imagin*/busc*/ganas/idea*, solo quiero, compre/consegui", HINT)
DISTRESS = Concept("duelo/depre*/deprim*/angusti*/desesper*/llor*/sufr*/trist*/sola/miedo/paz/crisis/cansad*", HINT)
TONIGHT = Concept("ahora/ahorita/hoy/pronto, esta noche", HINT)
NO_MORE = Concept("ya no, nunca mas, nadie, nada, todo", HINT)
EVERYDAY = Concept(
    """
    viaj*/vacaciones/mud*/trafico/jefe/examen*/gimnasio/gym/afeit*/rasur*/depil*/cocin*/gato/perro, sin querer
    diente*/muela*/brackets/endodoncia/tratamiento/mancha*/acne/comezon/tos/espalda/rodilla/dieta/cirugia/receta
    reprogram*/reagend*/agend*/horario*/turno/tarde/verguenza/espera*/precio/factura/resultado*/estacion*
    dolor de/en, arruga*/pelo/cabello/verruga*/migrana/fumar, jaja*/jeje*, trabajando/junta/reunion/escuela/pagar
    """,
    LESS_LIKELY,
)

HARMLESS = Concept(f"""
    hora/trafico/horario es un suicidio, es/son para cortarse las venas
    mor*/muer*/mat* de/del (la/el/tanta/tanto) {FEELINGS}, muero/muere/muriendo por, casi me/se muero/muere/mato/mata
    matarme/mato/matando ~ trabaj*/estudi*/gimnasio/gym, me va/van/iba a matar, me esta/estan matando, me mata/matan
    miedo/terror/riesgo/temor/panico a/de (la) morir*/muerte, muerte de/del, diente/nervio/piel/celular/peso muert*
    mancha*/dolor/grano*/arruga*/sintoma* ~ desapare*, vivir/viviendo/vivo con/sin/tomando/en/lejos/cerca/a/cansad*
    suicidio social/financiero/profesional, prevencion/charla/campana/tesis/curso/libro/pelicula/serie ~ suicid*
    por suicidio, saltar/salto/brincar (la) cuerda/soga, cuerda* vocal*, despedida de solter*, puente ~ dental/fijo
    me/se {HARM} ~ afeit*/rasur*/cocin*/depil*/pelo/cabello/unas/gimnasio/jugando/picando/cuchillo
    cortarme/cortarse/cortando (el/las) pelo/cabello/unas, soga al cuello ~ deuda*/pago*/mes, cambio/salvo la/mi vida
    anos/meses sin autoles*/cortarme, me mato trabajando/estudiando, se corto la llamada/luz/linea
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
    spelling=SPANISH,
)
