"""Spanish, as Latin America and the US write it. `en.py` says what each name is for."""

# Spelling

SPELLINGS = {
    "que": "k ke",
    "por": "x",
    "porque": "xq xk",
    "por favor": "porfa porfis xfa xfavor porfavor",
    "pra": "pa xa",
    "quiero": "kiero qiero",
    "necesito": "nesesito nesecito necesitaria ocupo",
    "cita": "sita",
    "hoy": "oy",
    "manana": "manan mnn maniana",
    "despues": "dsp desp",
    "tambien": "tmbn tbn",
    "dra": "doctora",
    "gracias": "grax grs grasias",
}
OFTEN_MISTYPED = "reprogramar miercoles viernes jueves direccion estacionamiento gracias"
LOOKALIKES = "nueves"

# Short answers

YES = r"si+|sip|dale|de acuerdo|vale|listo|correcto|exacto|perfecto|por supuesto|asi es|esta bien|adelante|confirmo"
GO_AHEAD = r"si(?=$| (?:por|gracias|esta|claro))|adelante|de acuerdo|me sirve"
YES_LETTER = "s"
NO = r"no gracias|mejor no|ahora no"
YES_TO = {
    "book": r"(?:agende|reserve|agenda|reserva)l[ao]",
    "move": r"cambiar|reprogramar|(?:cambie|cambia|mueva)l[ao]",
    "cancel": r"(?:quiero |necesito )?(?:cancelar|anular)(?:l[ao])?|cancel[ea]l[ao]",
    "block": r"bloquee",
    "send": r"envie(?:l[ao])?",
    "pause": r"pause",
    "resume": r"reanudar",
    "take_offer": r"me lo quedo|me la quedo|acepto|l[ao] (?:quiero|tomo)",
    "confirm": r"(?:ahi|alli|alla) (?:estare|estaremos|nos vemos)|voy|ire|asistire|nos vemos",
}
ONLY_MOVE = r"(?:quiero |necesito )?(?:reprogramar|cambiar)(?:l[ao])?"
ONLY_CANNOT_COME = r"no (?:puedo|podre|voy)(?: a poder)?(?: ir| asistir)?"
COURTESY = r"(?:muchas )?gracias|porfa"
HELLO = r"hola|buen(?:os)? dias?|buenas(?: tardes| noches)?"
MENU = r"volver"
CHOOSING = r"quiero|prefiero|puede ser|el|la|opcion"
OPTION = r"opcion"
ORDINALS = [r"primer[oa]", r"segunda opcion", r"tercer[oa]"]
CARDINALS = "uno dos tres cuatro cinco seis siete ocho nueve diez"

# Days and times

WEEKDAYS = [
    r"lunes|lun",
    r"martes",
    r"miercoles|mierc?|mie",
    r"jueves|juev?",
    r"viernes|vier?",
    "sabados?",
    "domingos?",
]
DAYS_AHEAD = [r"hoy|esta (?=tarde|manana|noche)", r"(?<!\bla )(?<!pasado )(?<!esta )(?<!\bde )manana", r"pasado manana"]
MONTHS = [
    *("enero", "febrero", "marzo", "abril", "mayo", "junio", "julio", "agosto"),
    *("sep?tiembre", "octubre", "noviembre", "diciembre"),
]
HOURS_SPELLED = "una dos tres cuatro cinco seis siete ocho nueve diez once doce"
ALSO_NOT_NUMBERS = "una|dos|once|doce"
AT = r"las|a la"
HALF = r"media|treinta"
AM, PM = r"de la manana", r"de la (?:tarde|noche)"
NOON = r"medio ?dia"
THE_DAY = r"d?el(?= \d\d?\b(?![:.h]))"
UNITS = r"veces|pesos|dolares|sesiones|cuotas"
PARTS_OF_THE_DAY = {
    "early": r"(?<!mas )tempran(?:o|ito)|primera hora",
    "late_morning": r"(?:fin|final) de la manana|media manana",
    "morning": r"(?:la|de|las|(?<=esta )) ?mananas?",
    "lunch": r"hora del? (?:almuerzo|comida)",
    "late_afternoon": r"(?:fin|final) de la tarde|tardecita|ultima hora",
    "afternoon": r"despues del? (?:almuerzo|comer|almorzar)",
    "evening": r"(?<!buenas )noches?|despues del trabajo",
}
SPANS = {
    "week_after": r"(?:en|dentro de) (?:dos|2) semanas",
    "next_week": r"semana (?:que viene|que entra|entrante|proxima|siguiente)|(?:otra|siguiente) semana",
    "this_week": r"esta misma semana",
    "weekend": r"fin(?:es)? de semana|finde",
    "next_month": r"mes (?:que viene|que entra|entrante|proximo)",
}
IN_SO_LONG = r"en"
NEXT = r"que viene|siguiente"
THIS = r"este"
EVERY = r"cualquier|los"
AFTER = r"despues|luego|salgo|pasadas"
ONWARDS = r"en adelante"
BEFORE = r"hasta|a mas tardar"
BETWEEN, AND, OR = r"entre", r"y", r"o(?= el| la| en| por|$)|sino"
THROUGH = r"hasta"
TO = r"al"
PAST = r"ayer|estuve|hice|naci\w*"
GONE_BY = r"pasad[ao](?! manana)"
RULING_OUT = (
    r"no (?:puedo|podre|puede|voy|llego|alcanzo|me (?:sirve|queda|funciona|viene))|excepto|salvo|en (?:vez|lugar)"
    r"|(?<!del )(?<!al )trabajo|clases?|se me complica"
)
BARE_NO = r"no$"
WISHING = r"puede|podria|tiene|tienen|tendra|hay|solo|prefiero|quiero|quisiera|puedo|mejor|cambiar|cambiarla"
INSTEAD = r"en ve[sz]|en lugar"
SAME_TIME = r"mism[ao] (?:hora|horario)"
SAME_DAY = r"(?:mismo|ese) dia"
A_WEEK_LATER = r"(?:una|1) semana (?:despues|mas)"
LATER, EARLIER = r"mas tarde", r"mas temprano"
ANOTHER_TIME = r"otr[oa]s? (?:dias?|horarios?|horas?|fechas?|opcion(?:es)?)|ningun[oa]"
SOONEST = r"lo (?:antes|mas pronto)|cuanto antes|(?:el|la) primer[oa]"
LAST = r"ultim[oa]"

# What is wanted

BOOK = (
    r"(?:agend|reserv|(?<!eu me )(?<!ra me )program|apart)(?:ar|e|a)(?:me|l[aeo]|mel[ao])?"  # not "pra me programar"
    r"|(?:sacar|pedir|hacer|solicitar)(?: una?)? (?:cita|turno|hora)"
)
WANTING = r"quiero|quisiera|necesit\w+|ocupo|busco|buscando|gustaria|ver"
WANTING_A_VISIT = (
    r"(?:tienen?|tendran?|hay|habra|queda)(?: \w+){0,2} (?:citas?|turnos?|espacios?|lugar|cupos?|huecos?|horarios?|hora"
    r"|disponib\w+|algo|campo)|(?:quiero|quisiera|queria|necesito|necesita|gustaria|busco|dar|da)(?: \w+){0,3}"
    r" (?:cita|turno|consulta|sesion|examen|estudio|hora|ver|hacerme|control|chequeo)"
)
MOVE = (
    r"(?:cambi|reprogram|reagend|adelant|aplaz)(?:ar|e|a)(?:me|l[ao]|mel[ao])?|(?:mover|mueva|posponer|recorrer"
    r"|correr)(?:me|l[ao]|mel[ao])?|pas(?:ar|a|e)(?:l[ao]|mel[ao])|pasar(?: \w+){1,5}? (?:pra|al)"
)
CANCEL = (
    r"(?:cancel|anul)(?:ar|e|a|en)(?:me|l[ao]|mel[ao])?|cancelacion|d(?:ar|en?|a) de baja (?:mi|la|el) (?:cita|turno)"
)
CANNOT_COME = (
    r"no (?:puedo|podre|podra|puede|podemos|voy|va|vamos|alcanzo)(?: (?:a|poder))*(?: (?:ir|asistir|llegar|acudir"
    r"|llevar\w*)|$)|no (?:voy|va|vamos) a poder|ya no (?:la |lo )?(?:necesito|voy|puedo)|no (?:ire|asistire|llego)"
)
NOT_WANTING = r"(?:no|sin)(?: (?:quiero|necesito|l[ao]|me|hace falta))*"
FOR_LATER = (
    r"(?:despues|luego|mas adelante|yo) (?:\w+ ){0,2}(?:llamo|escribo|aviso|agendo|reagendo|reprogramo"
    r"|pido)(?: \w+){0,4}"
)
SUPPOSING = r"si (?:necesito|tengo que|no puedo)|en caso de|(?:multa|cargo|cobran) (?:por|si)"
STAYS = r"se queda|sigue igual|mantengo"
NEVER_MIND = (
    r"olvid[ea]lo|dej[ea]l[oa]|dejemosl[oa]|mejor no|cambie de (?:idea|opinion)|no importa|no gracias|manten\w+"
    r"|ya no$|dej[eao] (?:\w+ )?(?:asi|como esta)"
)
THINKING = (
    r"(?:dej[ea]me|voy a|tengo que) (?:ver|pensar\w*|revisar|checar|consultar\w*)|le (?:aviso|confirmo)|un momento"
    r"|tal vez|quizas?|no se$|lo pienso"
)
CONFIRM = r"(?:ahi|alli|alla) (?:estare|estaremos|estara|nos vemos)|si (?:voy|vamos|va|ire)|asistir[ea]|asistencia"
WAIT = r"si (?:alguien cancela|se (?:libera|desocupa|abre))"
SQUEEZE_IN = r"sobreturno|sobrecupo"
ALSO = r"tambien|ademas|de paso|aprovech\w+|otra cita"
ALL_OF_THEM = r"(?<!a )las (?:dos|2)(?! de| y)|los dos|todas (?:mis|las) citas"
WEEKLY = r"cada semana|todas las semanas|(?:cada|todos los) (?:lunes|martes|miercoles|jueves|viernes)"
ORDERED = r"pidio|ordeno|indico|mando"
ONLY = r"solo|solamente|nada mas"
LEAVING_OUT = r"quit(?:a|ar|e)|sin (?:el|la)|no (?:quiero|necesito) (?:el|la)"
ONE_AT_A_TIME = r"separad\w+|un[oa] a la vez|dias distintos"
ONLY_ONCE = r"solo (?:una|esta)"
WHOLE_SERIES = r"(?:dejar|terminar) (?:la |el |las )?(?:terapia|tratamiento|sesiones)"
PRIVATE = r"privad[oa]|sin seguro|no tengo seguro|por mi cuenta|de mi bolsillo"
ANYONE = r"cualquiera|(?:el|la|quien) que (?:sea|este|tenga)|da (?:igual|lo mismo)|quien sea"
ANOTHER_PROFESSIONAL = r"otr[oa] (?:dra?|doctor|medic[oa]|profesional)"
MY_VISIT = r"mi (?:cita|turno|consulta|sesion|hora|examen)|tengo (?:una? )?(?:cita|turno)"

# Besides a booking

ASKING_TO_BOOK = r"(?<!no )(?:quiero|quisiera|necesito|puedo) (?:agendar|reservar|(?:sacar |pedir )?una cita)"
_PERSON = (
    r"(?:un |una |el |la |alguna )?(?:persona(?: real)?|humano|agente|asesora?|operadora?|recepcion(?:ista)?|alguien)"
)
ONLY_A_PERSON = r"(?:quiero |necesito )?(?:un |una )?(?:agente|asesora?|operadora?|representante|persona real)"
TO_TALK = rf"(?:hablar|comunicarme|platicar) con {_PERSON}|(?:me )?(?:pas|comuni[cq]u?)[ae](?:me)? con {_PERSON}"
POLITE = r"hola|ahora|^(?:quiero|quisiera|necesito|puedo)(?= hablar)"
NOT_OURS = r" del |\bprimero\b"
NOT_ASKING = r"no (?:quiero|necesito)|sin hablar|ya hable|voy a hablar"
NOT_DONE = r"no|ni"
RUNNING_LATE = (
    r"(?:voy a llegar|llego|llegare|voy) (?:\w+ ){0,3}(?:tarde|retrasad[oa]|atrasad[oa])"
    r"|me (?:voy a )?(?:retras|demor)\w+"
    r"|en el trafico"
)
WRONG_NUMBER = r"^(?:numero )?equivocado$|tienen? el numero equivocado|no (?:conozco a|soy) (?:esa|esta) persona"
NEW_NUMBER = r"cambie (?:de|mi) (?:numero|celular|telefono)|mi (?:nuevo numero|numero nuevo)"

# Questions

ASKING = r"cual|cuales|cuando|donde|quien|a que hora|aceptan|atienden|ustedes|hay que"
ASKING_ANYWHERE = r"cuanta|a que hora|donde"
WANTING_TO_KNOW = r"pregunta|duda|me (?:dice|puede decir|pasa|manda|indica)|^(?:hay|tienen|puedo)"
TOPICS = {
    "paid": (
        r"ya pague|(?:hice|envie|mande|realice) (?:el |la )?(?:pago|deposito|transferencia)|acabo de pagar"
        r"|esta pagad[oa]"
    ),
    "list": (
        r"(?:cuando|que (?:dia|hora|fecha))(?: \w+){0,3} (?:mi|tengo|quedo)|mis (?:citas|turnos)|sigue en pie"
        r"|(?:que tengo |tengo (?:\w+ ){1,2})(?:agendad|programad|pendient)\w+"
        r"|(?:olvid\w+|recuerd[oa]|recordar\w*) (?:\w+ ){0,2}(?:hora|dia|fecha)"
    ),
    "price": r"precios?|costos?|cuesta|quanto (?:es|sale|vale|cobran?|seria|era|me (?:va|sale|cuesta))|tarifa",
    "payment": r"tarjetas?|efectivo|cuotas|formas? de pago",
    "plans": r"seguros?(?! que)|aseguranza|obra social|prepaga",
    "address": r"direccion|ubicacion|ubicad[oa]s?|donde (?:estan?|quedan?|es|se encuentran?)|como llego",
    "hours": (
        r"horarios? de atencion|abren|cierran|abiert[oa]s?|hasta que hora|(?:que|su) horario(?: tienen| manejan|\W*$)"
        r"|atienden (?:\w+ )?(?:sabados?|domingos?)"
    ),
    "prepare": (
        r"preparacion|vejiga|prepararme|ayunas?|ayuno|ayunar|puedo (?:comer|tomar|beber|desayunar)"
        r"|(?:debo|que|necesito) (?:llevar|traer)(?! a)|orden medica(?=.*\?)"
    ),
}
PLAN_BRANDS = r"osde|swiss medical|sanitas|colsanitas|mapfre"
FOR_STAFF = r"recetas?|facturas?|justificante|constancia|quejas?|reclamo|expediente"
COMPLAINT = r"pesimo|inaceptable|queja|falta de respeto"
THANKS = (
    r"gracias|agradezco|agradecid[oa]|adios|chau|chao|hasta (?:luego|pronto)|nos vemos|es todo|muy amable|entendido"
)
SMALL_TALK = r"como (?:esta|estan|estas|le va)|que tal|hola|buen(?:os)? dias?|buenas(?: tardes| noches)?"

# People

TITLES = r"licenciad[oa]|lic"
WITH = r"con(?: el| la)?"
INTRODUCING = r"(?:mi|su) nombre(?: completo)?(?: es)?|me llamo|se llama|a nombre de"
MAYBE_INTRODUCING = r"soy|habla"
OWN_NAME = r"mi nombre|me llamo|soy|habla"
CHILD = r"hij(?:[oa]|it[oa])|nin[oa]|nen[ea]|bebe|niet[oa]"
RELATIVE = r"mama|papa|madre|padre|espos[oa]|marido|abuel(?:it)?[oa]|herman[oa]|suegr[oa]|novi[oa]|pareja|sobrin[oa]"
MY = r"mi"
HE_OR_SHE = r"ella|pra el$"
FOR_MY = r"(?:pra|de|a|es|^) ?(?:mi|nuestr[oa])"
SOMEONE_ELSE = r"otra persona|no es pra mi"
ME_AND = r"pra mi y|y pra mi$|yo y|nosotr[oa]s dos"
MYSELF = r"pra mi(?! \w)|yo mism[oa]|soy yo|la mia"

# Names of things

SYNONYMS = {
    "visit": r"citas?|turnos?|chequeo",
    "exam": r"examen(?:es)?|estudios?|analisis",
    "session": r"sesion(?:es)?",
    "first": r"primera(?= cita| consulta| vez| sesion)|nunca he (?:ido|venido)|paciente nuev[oa]",
    "general": r"medic(?:o|a|ina) general|medico de (?:cabecera|familia)",
    "return": r"seguimiento|control",
    "heart": r"corazon",
    "skin": r"piel",
    "children": r"medic[oa] de ninos",
    "therapy": r"sicolog\w+",
    "psychiatry": r"siquiatr\w+",
    "women": r"ginecolog\w+",
    "bones": r"traumatolog\w+",
    "eyes": r"optometr\w+",
    "ears": r"oido",
    "physio": r"kinesiolog\w+",
    "nutrition": r"dietista",
    "teeth": r"muelas?",
    "cleaning": r"limpieza",
    "ultrasound": r"sonograma|eco(?= de| abdom)",
    "x_ray": r"rayos(?: ?x| por)?|placa",
    "mri": r"resonancia",
    "ct": r"tac",
    "ecg": r"electro(?:cardiograma)?",
    "echo": r"eco del corazon",
    "abdomen": r"panza|estomago|vientre",
    "blood": r"sangre",
    "parking": r"parque(?:o|ar|adero)|aparca\w+|coche|auto",
    "wheelchair": r"silla de ruedas|acces(?:ible|ibilidad)|ascensor|escaleras?",
    "video": r"en linea|videollamada",
}
IN_MANY_NAMES = "salud sede sucursal"
EVERYDAY = (
    "primera primer segundo hora horas total completo medico edad privado prueba general parte nuevo orden precio"
)
STOP_WORDS = (
    "el la los las un una unos del al en con sin y pero si yo mi mis su sus usted ustedes le les lo es son estan hay"
    " tiene tienen tengo puede puedo pueden quiero quisiera necesito hacer hacen atiende atienden aceptan cual cuando"
    " donde quien algo ahi alli cerca tambien muy"
)
NOT_IN_A_NAME = "hola gracias si quiero necesito cita otro otra mi hijo hija es soy tengo con una quisiera"

# The check of a yes reads Spanish as Portuguese, which says these things in the same way. Each is the Portuguese, and
# the Spanish that it stands for. The longest that fits is taken.
AS_PORTUGUESE = {
    "sim": "si|zi|sii|siii|sip|sipi|simon|sisi|see|ya|aja|yes",
    "nao quero": "esa no|ese no",
    "pensando bem": "al final|ya resolvi",
    "nao": "no|noo|nop|nel|tampoco",
    "nem": "ni",
    "claro": "por supuesto|definitivamente|desde luego|como no|claro que si|obviamente|sin duda",
    "isso": "eso|asi es|eso es|asi mero|tal cual|exacto|exactamente|efectivamente|asi mismo",
    "ok": "va|sale|vale|orale|dale|hagale|andale|listo|hecho|okis|bueno|venga|de una|va que va|ya esta|joya|ni modo",
    "certo": "correcto|correcta|conforme|de acuerdo|trato hecho|afirmativo",
    "otimo": "perfecto|perfecta|genial|barbaro|buenisimo|chevere|estupendo|de lujo|de maravilla|magnifico|fenomenal",
    "ta bom": "esta bien|ta bien|esta bueno|muy bien|todo bien|me parece|me parece bien|me queda bien|me viene bien",
    "serve": "me sirve|me funciona|me conviene|me acomoda|me late|me va bien|me queda",
    "bem": "bien",
    "pode": "puede|puedes|pueden",
    "pode prosseguir": "adelante con|adelante|proceda|procedan|procede|hagalo|hazlo|hagamoslo|siga",
    "marcar": (
        "agendela|agendala|agendelo|agendalo|agendeme|agendame|agendemela|agendamela|agendarla|reservela|reservala"
        "|reservelo|reservemela|apunteme|apuntame|anoteme|anotame|apartela|apartemela|apartamela|confirmela|programela"
    ),
    "mudar": (
        "cambiela|cambiala|cambielo|cambialo|cambiemela|cambiamela|cambiarla|cambiar|cambie|cambia|muevala|muevela"
        "|moverla|pasela|pasala|pasemela|pasarla|reprogramela|reprogramar|reprogramarla|reagendela|haga el cambio"
    ),
    "cancelar": (
        "cancelela|cancelala|cancelelo|cancelalo|cancelemela|cancelamela|cancelarla|anulela|anulala|anular|borrela"
        "|quitela|eliminela|liberela|dela de baja|dalo de baja|dala de baja|delo de baja|cancelada entonces|libere"
        "|cancelen|canceles"
    ),
    "nao vou": "no llego|no asistire|no ire|no me la guarde",
    "presenca": "asistencia",
    "pagar": "pagarla|pagarlo",
    "adiar": "atraso|atrasarla|posponer|posponerla|aplazarla",
    "no nome do": "a nombre de",
    "essa mesmo": "esa misma|ese mismo",
    "isso que eu queria": "eso es lo que queria|eso queria",
    "porque": "es que|se me|me mude",
    "nao precisa mudar nada": "no le cambie nada|no cambie nada",
    "nao mudo mais": "no cambiarla mas",
    "nao tem problema": "no te preocupes|no se preocupe",
    "vejo": "veo|miro",
    "cartao": "tarjeta",
    "marido": "esposo|esposa",
    "cancelamento": "cancelacion",
    "mudanca": "cambio",
    "aceito": "me lo quedo|me la quedo|acepto|la tomo|lo tomo|me quedo con esa|me quedo con ese",
    "estarei la": "ahi estare|alli estare|alla estare|ahi estaremos|ahi nos vemos|alla nos vemos|ahi voy a estar",
    "obrigada": "gracias|muchas gracias|mil gracias|muchisimas gracias|grax|muy amable|se lo agradezco|bendiciones",
    "por favor": "porfa|porfis|porfavor|x favor|xfa|si es tan amable|si me hace el favor",
    "se deus quiser": "si dios quiere|primero dios|dios mediante",
    "sem problema": "no hay problema|sin problema|ningun problema",
    "nao tem jeito": "no hay de otra|no queda de otra|no me queda otra",
    "moca": "senorita|seno|mija|mijo|joven|senora|reina|corazon",
    "mas": "pero|aunque",
    "mais": "mas",
    "cedo": "temprano",
    "pior": "peor",
    "por mim": "por mi",
    "melhor": "mejor",
    "outro": "otro|otra|otros|otras",
    "so": "solo|solamente|nada mas",
    "so se": "solo si|solamente si|siempre y cuando|siempre que|unicamente si|con tal de que",
    "se": "y si|si es|si me|si hay|si fuera|si aceptan|si tienen|si lo cubre|si cubre",
    "quero": "quiero",
    "queria": "quisiera",
    "prefiro": "prefiero|preferiria",
    "posso": "puedo|podre|podria",
    "preciso": "necesito|ocupo",
    "tenho": "tengo",
    "tem": "tiene|tienen|hay|tendra|tendran|habra",
    "vou": "voy a|voy|ire",
    "ir": "asistir",
    "deixa": "dejela|dejala|dejelo|dejalo|dejemoslo|deje|deja|dejarla",
    "deixa eu": "dejeme|dejame|permitame",
    "espera": "aguanta|aguante|espere|espereme|esperame|aguarde|un momento|un momentito|un segundo|un ratito",
    "esquece": "olvidelo|olvidalo",
    "manter": "que siga en pie|sigue en pie|mantenga|mantengala|mantener|mantenerla|mantengo|conservar",
    "ainda": "todavia|aun",
    "talvez": "tal vez|quizas|quiza|a lo mejor|capaz|puede que",
    "acho": "creo|supongo",
    "nao sei": "no se|no estoy segura|no estoy seguro",
    "pensar": "pensarlo|lo pienso",
    "verificar": "revisar|checar|chequear|reviso|checo|preguntar|preguntarle|consultarlo",
    "te aviso": "le aviso|les aviso|le confirmo|les confirmo|le digo|le escribo",
    "errado": "equivocado|equivocada|me equivoque|incorrecto|esta mal|error",
    "na verdade": "en realidad|pensandolo bien",
    "em vez": "en vez|en lugar",
    "por enquanto": "por ahora|por el momento",
    "convenio": "seguro medico|mi seguro|el seguro|aseguranza",
    "consulta": "cita|turno",
    "depois": "despues|luego|al rato",
    "primeiro": "primero",
    "entao": "entonces|pues|nomas",
    "assim": "asi",
    "tudo": "todo",
    "muito": "muy|mucho",
    "ate": "hasta",
    "com": "con",
    "em": "en",
    "e": "y|es",
    "eu": "yo",
    "meu": "mi|mis",
    "o": "el|lo|los|al",
    "a": "la",
    "do": "del",
    "essa": "esa|ese",
    "as": "a las|las",
    "e meia": "y media",
    "dra": "doctora",
    "dr": "doctor",
    "quanto": "cuanto",
    "quando": "cuando",
    "qual": "cual",
    "onde": "donde",
    "quem": "quien",
    "lembrete": "recordatorio",
    "chegar": "llegar|llego",
    "filho": "hijo|hija|nino|nina|nieto|nieta",
    "mae": "mama|madre|papa|padre|abuela|abuelo|hermano|hermana",
    "hoje": "hoy",
    "amanha": "manana",
    "de manha": "en la manana|por la manana|a la manana",
    "da manha": "de la manana",
    "da tarde": "de la tarde|en la tarde|por la tarde",
    "segunda": "lunes",
    "terca": "martes",
    "quarta": "miercoles",
    "quinta": "jueves",
    "sexta": "viernes",
    "que vem": "que viene|que entra",
}
