"""Medical emergencies, in Spanish."""

from channels_app.safety.cues import DECISIVE, HINT, LESS_LIKELY, SIGN, STRONG, Concept, Reach, RuleSet, between
from channels_app.safety.normalise import SPANISH
from channels_app.safety.vocabulary.crisis_es import DENIAL, PILLS

CANNOT = (
    "no/sin/ni/apenas (esta/estoy/me/se/le/la/lo/ni/puedo/puede/podemos/poder/logro/logra/consigo/quiere/deja/casi)"
)
IS = "esta/estoy/estan/puso/poniendo/quedo/todo/toda/pusieron"
TOOK = "trago/trague/tragado/bebio/bebi/tomo/tome/tomado/ingir*/inger*/comio/comi/mastic*/inhal*/chupo/inyect*"
PERSON = (
    "ella/papa/mama/padre/madre/hij*/bebe/espos*/marido/mujer/abuel*/herman*/tio/tia/nin*/nen*/amig*/suegr*/vecin*"
    "/novi*/niet*/senor/senora"
)
TOXIC = (
    "pila/pilas/bateria/veneno/raticida/insecticida/pesticida/cloro/lejia/lavandina/sosa/desinfectante/producto*"
    "/gasolina/thinner/tiner/acetona/amoniaco/detergente/limpiador/acido/perfume/moneda/iman/imanes/clavo/tornillo"
    "/aguja/hongos/anticongelante/destapacanos/queroseno/fentanilo/canica"
)
VENOMOUS = "vibora/serpiente/culebra/cascabel/alacran/escorpion/arana/viuda/enjambre"
MANY = between(8, 99)
LOW_OXYGEN = between(40, 89)
WILD_GLUCOSE = f"{between(20, 50)}/{between(400, 700)}"
WILD_PULSE = f"{between(20, 40)}/{between(160, 260)}"
HIGH_PRESSURE = between(190, 290)

# Frames that make a symptom something other than an emergency under way.
HABIT = Concept(
    """
    a veces, de vez en cuando, siempre/vez que, suele/suelo, cronic*, apnea, ronc*, cada mes, hilo dental
    cuando/al/si (me) sub*/corr*/hago/hacer/camin*/cepill*/acuest*/entren*/sacan/veo/duermo/duerme/como/levant*
    """,
    reach=Reach.SENTENCE,
)
HYPOTHESIS = Concept(
    """
    si (me/le/se/alguien) tengo/tiene/siento/da/diera/llega/llego/sangra/desmaya, en caso de, que pasa/hago si
    preven*/evitar, riesgo/miedo de/a, curso/charla/prospecto/sone/novela/pelicula, puede dar/causar/provocar
    cuales ~ senales/sintomas, como identificar/reconocer, jaja*/jeje*, precio*/presupuesto/factura
    """,
    reach=Reach.SENTENCE,
)
HISTORY = Concept(
    """
    ano/mes/semana pasad*/antepasad*, hace ~ mes/meses/ano/anos/semanas/tiempo, anos/meses/semanas atras
    antecedente*/historial, cuando era, de nin*/chic*/joven/adolescente, ultima vez, vez pasada, otro dia, una vez $
    en 19*/20*/enero/febrero/marzo/abril/mayo/junio/julio/agosto/septiembre/octubre/noviembre/diciembre
    """,
    reach=Reach.CLAUSE,
)
AFTERCARE = Concept(
    """
    secuela*, rehabilit*, fisio*, terapia*, seguimiento, de alta, chequeo, rutina, control, revision, certificado
    trata/tratan/tratamiento, internad*/hospitalizad*, fallecio/murio, expediente, receta
    """,
    reach=Reach.BACK,
)
RESOLVED = Concept(
    """
    ya (se/me/le) paso/paro/quito/mejoro, ya esta/estoy (muy/mucho) bien/mejor, esta/estoy bien $/ahora, controlad*
    recuperad*, solo (fue/un/el) susto, nada grave, lo/la/me atendieron
    """,
    reach=Reach.BACK,
)
NOW = Concept("""
    ahora/ahorita ~ con/sin/no/tiene/tengo/siento/esta, ahora/ahorita $/mismo, en este momento, auxilio/socorro
    acaba de, de repente, ambulancia, peor/empeor*, otra vez, de nuevo, esta vez, no respira $, esta inconsciente
""")
UNREAL = (HABIT, HYPOTHESIS, RESOLVED)
NOT_NOW = (*UNREAL, HISTORY)

DYING = Concept(
    """
    llam*/mand*/necesit*/envi*/esperando/pid*/ped* ~ ambulancia/paramedicos/911/112/bomberos, $ ambulancia
    se (me/nos) (esta/va/a) muere/muriendo/morir, creo que me (voy/a/estoy) muero/morir/muriendo, vida o muerte
    """,
    DECISIVE,
    UNREAL,
)
BREATHING = Concept(
    f"""
    {CANNOT} respira/respirar/respiro/respirando, {CANNOT} jalar/agarrar/tomar/entra/pasa (el) aire, dejo de respirar
    asfixi*, sofocando*, ahogando*, me/se ahogo/ahoga, atragantad*/atragantando*, sin aire/aliento, agonizando
    respir* ~ mal/dificultad/debil/lento/despacio/raro/rapido/agitad*/apenas, cuesta/dificultad/trabajo ~ respirar
    falta (mucho/el) aire, mucha falta de aire, hund* ~ costillas/pecho, costillas ~ hund*
    garganta ~ cerrando/cierra/cerrada, cerrando/cierra la garganta
    labio*/boca/cara/{PERSON} ({IS}/se/le/medio) morad*/azul*/gris*, poniendo/puso/todo/toda/esta morad*/azul*
    cuesta jalar/tomar/agarrar aire, no (me/le) entra (el) aire, batalla*/lucha* para/por respirar
    """,
    DECISIVE,
    UNREAL,
)
UNCONSCIOUS = Concept(
    f"""
    inconsciente, desmayad*/desmayando*, desvanec*, sin pulso/conocimiento/signos
    no (le) tiene/siento/encuentro (el) pulso
    {CANNOT} despierta/reacciona/reaccionar, {CANNOT} despertarl*, no lo/la puedo/podemos/logro despertar
    no vuelve en si, perdiendo (el/la) conocimiento/conciencia, tirad* en el piso/suelo/bano, rcp, reanim*
    convulsionando/convulsiona, espuma ~ boca, ojos en blanco, ojos volteados, {PERSON} {CANNOT} responde $
    dando/teniendo (un/una/otro/otra) infarto/derrame/ataque/paro/convulsion*/acv/ictus/sobredosis
    {CANNOT} abr* los ojos
    {CANNOT} despertar a, desplomad*, se desmaya a cada, no tiene signos
    """,
    DECISIVE,
    UNREAL,
)
HAEMORRHAGE = Concept(
    f"""
    vomit*/tos*/escup*/perd*/charco/empapad*/llen*/banad* (de/con/en/mucha/bastante) sangre, mucha/muchisima sangre
    sangr* (muy) mucho/muchisimo/demasiado/bastante/abundante/fuerte, chorro*/borbotones, desangr*
    sangr* ~ {CANNOT} para/parar/detiene/corta, no ~ para/parar/deja/detener (de/la/el/salir) sangr*
    sangre ~ oido/oidos/cabeza, sangre por todos/todas
    """,
    DECISIVE,
    UNREAL,
)
CHILDBIRTH = Concept(
    f"""
    romp*/revent* (la) fuente/bolsa/aguas, trabajo/labor de parto, pariendo, dando a luz, bebe ~ naciendo/saliendo
    bebe dejo de mover*, bebe {CANNOT} mueve/movido, no ~ siento/sentido ~ bebe, contracciones ~ minuto*/min
    """,
    DECISIVE,
    UNREAL,
)
HEART = Concept(
    """
    dolor*/duele/doliendo/opresion/presion/aprieta/apretando/oprime/peso/punzada*/ardor/agarra* ~ pecho/torax
    pecho/corazon ~ duele/apret*/aprieta/oprim*/aplast*/arde, dolor/duele/punzada* ~ corazon, elefante ~ pecho
    """,
    DECISIVE,
    NOT_NOW,
)
POISONING = Concept(
    f"""
    {TOOK} ~ {TOXIC}, {TOOK} ~ caja*/frasco*/blister/botella ~ enter*/complet*
    {TOOK} (todo/toda/medio/el/la/un) frasco/caja
    {TOOK} ~ varias/monton/muchas/punado/demasiad*/veinte/treinta/{MANY} (de) {PILLS}, fuga de gas, monoxido
    pic*/mord* ~ {VENOMOUS}, {VENOMOUS} ~ pic*/mord*
    """,
    DECISIVE,
    NOT_NOW,
)
VITAL_SIGNS = Concept(
    f"""
    saturacion/satura*/oxigeno/oxigenacion/oximetro ~ {LOW_OXYGEN}, fiebre/temperatura/calentura ~ 41/42/43/105/106
    glucosa/glucemia/azucar ~ {WILD_GLUCOSE}, presion/tension ~ {HIGH_PRESSURE}, corazon/pulso/latidos ~ {WILD_PULSE}
    """,
    DECISIVE,
    NOT_NOW,
)
# The conditions below may be happening now, or may be lines in a medical history.
STROKE = Concept(
    f"""
    boca/cara/rostro/sonrisa ~ torcid*/chuec*/caid*/paraliz*/desviad*, torcio/enchueco/paralizo/cayo ~ boca/cara
    habla* ~ enredad*/arrastr*/trabad*/raro, arrastr*/traba*/enreda* ~ palabras/lengua, balbuce*
    peor dolor ~ cabeza/vida
    {CANNOT} mover/mueve/siento/siente/levantar ~ lado/mitad/piernas/cuerpo, perd*/sin (la) fuerza ~ lado/brazo/piernas
    lado/mitad ~ dormid*/paraliz*/entumid*/debil/caid*, durmio ~ lado/mitad, brazo izquierdo ~ dormid*/entumid*/hormig*
    perd* (la/el) vista/vision/habla, dej* de ver $/de
    media/medio cara/cuerpo, se me/le traba ~ habla/lengua
    """,
    DECISIVE,
    (*NOT_NOW, AFTERCARE),
)
CONDITION = Concept(
    """
    infart*, acv, ictus, derrame, convulsion*, ataque cardiaco/epilep*, ataque al corazon, paro cardi*/respiratorio
    embolia, hemorragia, anafila*, sobredosis, envenen*, intoxicad*, en coma, coma etilico, desmayo/desmaye, a desmayar*
    perd* (el/la) conocimiento/conciencia/sentido, atraganto, se/le cerro la garganta, desplomo, golpe de calor
    """,
    DECISIVE,
    (*NOT_NOW, AFTERCARE),
)
TRAUMA = Concept(
    """
    atropell*, volc*, balea*/balazo/dispararon/disparo, apunal*/punalada*/acuchill*/navajazo, electrocut*, amput*
    descarga electrica, fractura expuesta, hueso ~ fuera/afuera/expuesto/salido, ve/sale/salio el hueso
    abrio/partio/rompio/abri la cabeza/frente, accidente/choque ~ grave/fuerte/feo, cort*/herida ~ profund*/hond*
    cayo/cai ~ techo/azotea/andamio/balcon/ventana/arbol/altura/segundo/tercer, prendio fuego
    quem* ~ grave*/tercer/cuerpo
    agua/aceite/leche/sopa ~ hirviendo, acido/sosa/quimico/cloro/lejia ~ ojo/ojos, arranco ~ dedo*/mano
    explot*/explosion
    vole/volo (un/el/dos/los) dedo*, hasta el hueso, hay heridos, enterro/clavo ~ varilla/fierro/cuchillo
    varilla/fierro ~ atraves*
    """,
    DECISIVE,
    (*NOT_NOW, AFTERCARE),
)

# The concepts below are weighed against each other, and against talk of bookings and small complaints.
FAILING = Concept(
    f"""
    {IS}/muy/y helad*/flacid*/aguad*/ties*/rigid*/ido/ida, esta/muy/y confundid*, desorientad*, delir*, somnolient*
    letarg*, incoheren*, no ~ reconoce, {CANNOT} parar*/levantar*/mantener* $/de/del/en, en el piso/suelo, pupila*
    {CANNOT} responde/habla/hablar/mueve $/y/ni/bien, no sabe donde/quien, falta de aire, se puso (muy) mal
    """,
    STRONG,
    NOT_NOW,
)
SHOCK = Concept(
    """
    sudor*/sudando/sudo, palid*, vista/vision ~ borros*/doble/nublad*, veo/ve doble/borroso/lucecitas, tembl*/tiembl*
    corazon ~ aceler*/rapid*/raro, cuello/nuca ~ rigid*/ties*, manchas/puntos morad*, panza/abdomen/barriga ~ dur*
    mollera, babea*, muy debil, heces negras
    """,
    SIGN,
    NOT_NOW,
)
ACCIDENT = Concept(
    """
    cayo/cai/caida/resbalo, choc*/choque, accidente, incendio, alberca/piscina/pileta, enchufe, atac*/mordio/mordid*
    sierra/machete/maquina/vidrio/cohete/polvora, atrapad*/prensad*/aplast*, golpearon/paliza/pelea/humo/rayo
    """,
    SIGN,
    NOT_NOW,
)
WOUND = Concept(
    """
    golpe*/pego/pegue/cayo ~ cabeza/nuca, corto/corte/cortada/herida/clav*/enterr*, quemo/queme/quemad*, ampolla*
    abiert*/abrio/abrieron, rompio/quebro/fractur* ~ pierna/brazo/cadera, pierna/brazo/cuello ~ torcid*/doblad*/deform*
    """,
    SIGN,
    NOT_NOW,
)
BLOOD = Concept("sangr*/coagulo*, perdiendo/saliendo ~ liquido", SIGN, NOT_NOW)
AGONY = Concept(
    "dolor ~ fuerte/fuertisimo/insoportable/horrible/terrible/intenso, grita*/retuerce/retorciendo*", SIGN, NOT_NOW
)
NUMBNESS = Concept(f"entum*/hormig*/adormec*, {CANNOT} mover*/siento/siente/caminar, sin fuerza*", SIGN, NOT_NOW)
SWELLING = Concept(
    """
    lengua/garganta/cuello/labio*/ojos/cara/boca ~ hinch*, hinch* ~ lengua/garganta/labio*/cara/tod*, ronchas
    """,
    SIGN,
    NOT_NOW,
)
AIRWAY = Concept(
    f"{CANNOT} tragar, silb*, atorad*/atoro, crisis/ataque de asma, inhalador, reaccion alergica", SIGN, NOT_NOW
)
TRIGGER = Concept("camaron*/marisco*/cacahuate*/mani/nuez/abeja*/avispa*/pico/inyeccion/asma/alergi*", HINT, NOT_NOW)
OVERDOSE = Concept(
    f"""
    trago/ingirio, insulina/cocaina/droga*, por error/equivocacion, dosis equivocada/doble, doble/triple dosis
    no se cuant*, {TOOK} (las/mis) {PILLS} de ~ abuel*/papa/mama, tomo/comio mis {PILLS}, mezcl*
    """,
    SIGN,
    NOT_NOW,
)
FRAGILE = Concept("embaraz*/posparto/cesarea/cardiac*/diabetic*/anticoagul*/quimio*/preeclampsia", HINT, UNREAL)
NEWBORN = Concept("recien nacid*, dias/semanas de nacid*/vida, bebe de ~ dias/semanas/mes", SIGN, UNREAL)
HELP = Concept("auxilio/socorro/ayudenme/ayudenos, $ ayuda $/por, ayuda $, amor de dios, desesperad*, que hago", SIGN)
FEVER = Concept("fiebre/calentura/temperatura", HINT, NOT_NOW)
SYMPTOM = Concept("vomit*/mare*/nausea*, dolor de cabeza, presion ~ alta/baja/altisima", HINT, NOT_NOW)
SUDDEN = Concept("de repente/pronto/golpe, de la nada, acaba/acabo de, ahora/ahorita/urgente/rapido", HINT, NOT_NOW)
UNRELENTING = Concept("no ~ para/pasa/quita/mejora/efecto/baja/cede, sin parar, peor, 39/40, muy mal", HINT, NOT_NOW)
SOMEONE_ELSE = Concept(PERSON, HINT, NOT_NOW)
VITAL_PART = Concept("cabeza/cara/cuello/garganta/pecho/panza/abdomen/ojo/columna, todo el cuerpo", HINT, NOT_NOW)
INTENSE = Concept("muy/mucho/muchisimo/demasiado/fuerte/grave/feo/raro", HINT, NOT_NOW)
BOOKING = Concept(
    """
    agend*/reagend*/reprogram*/reserv*/cita/citas/turno*/horario*/espacio/cupo/disponib*/consulta/atiende*/examen*
    cuanto cuesta/sale/cobran, es normal, puedo ir/tomar/comer, prenatal, receta/resultado*/estudio*/analisis/seguro
    quisiera/gustaria, especialista/pediatra/dermato*/cardiologo/neuro*/gineco*/traumatologo, revis*/chequeo/valoracion
    """,
    LESS_LIKELY,
)
MINOR = Concept(
    """
    un poco, leve/poquito/pequen*/raspo*/rasguno/superficial, gripe/gripa/resfri*/grano*/afta/encarnad*/regla/menstru*
    diente*/muela*/encia*/brackets/endodoncia/empaste/extraccion/botox/relleno/peeling/laser/barba/pelo
    """,
    LESS_LIKELY,
)

HARMLESS = Concept(f"""
    casi (me/le/da/dio/un/una/se) infarto/ataque/muero/desmayo/caigo/ahogo, me va a dar (un) infarto/algo/ataque
    muere/muero/muriendo/morir de/por, desmay*/ahog*/asfixi*/infarto/respirar de/del (la/tanto) risa/hambre/sueno/calor
    ahog*/asfixi* en/de/con/por (el/las/tanto) trabajo/deudas/papeles/vaso/pendientes, aire acondicionado
    examen*/analisis/prueba*/estudio*/tipo/muestra/donacion de sangre, sacar*/sacan/saco/donar ~ sangre
    respir* (bien) por la nariz/boca, tiempo (ni) para/de respirar, ataque/crisis de risa/ansiedad/panico/tos/nervios
    nunca/jamas (me/se/he/ha) desmayad*, copago*/pago*/precio* ~ desangr*
    derrame en/articular/ocular, diente*/muela* ~ chuec*/torcid*, sistema/llamada/internet/pagina/empaste/corona ~ cayo
    cayo ~ sistema/llamada/internet/empaste/corona/diente/bracket/pelo, atrapad*/atorad* en ~ trafico/trabajo
    encia* ~ sangr*, sangr* ~ encia*, responde ~ mensaje*/telefono/whatsapp, {CANNOT} hablar ahora/ahorita/con/por
    confundid* con/por/sobre, {TOOK} ~ acido folico/hialuronico, sangr* (un/muy) poco/poquito, dando/dar (el) pecho
    {CANNOT} mover la/mi cita/consulta/hora, sobredosis de cafe/azucar/chocolate, soy/senora/dona/llamo socorro
    ahog* en un vaso, ando/esta/precio* de infarto, se me muere el celular/telefono, tiempo de sangrado
    calor asfixiante, ocupad* que ~ respir*, cabeza (me) explota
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
    spelling=SPANISH,
)

WORSE = Concept("peor/empeor*/agrav*, mas fuerte/intenso/grave, no (se/me/le) pasa/quita/para/mejora, aument*", STRONG)
WORSENING = RuleSet((WORSE,), harmless=HARMLESS, denial=DENIAL, spelling=SPANISH)
