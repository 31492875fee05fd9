"""What else a message speaks of, in every language. These raise no alarm: the classifier learns what each is worth."""

from channels_app.safety.cues import NOTHING, Concept, RuleSet

LONG_AGO = Concept("""
    ha/faz/hace ~ anos/meses, anos atras, ano/mes passado/pasado, na infancia/adolescencia/juventude
    quando (era) crianca
    de/desde nino/nina/chico/chica/adolescente/joven/pequen*, cuando era, quando era, years/months ago/back
    last year/month
    as a kid/child/teen*/baby, when i was, used to, em/en/in 19*/200*/201*/202*, years clean/free/sober
    anos sem/sin/limp*
""")
RECORDS = Concept("""
    histori*, antecedente*, history, ficha, prontuario, expediente, records, chart, form/forms, formulario, questionario
    cuestionario, questionnaire, heredit*, laudo, atestado, constancia, certifica*, anot*, relatorio, informe
""")
WELL_NOW = Concept("""
    estou/esta/estoy/am/is/doing/feeling (muito/muy/much) bem/bien/otim*/feliz/melhor/mejor/well/fine/great/better
    controlad*, controlled, estavel, estable, stable, recuperad*, recovered, ja passou/parou, ya paso/paro
""")
ROUTINE = Concept("""
    rotina, rutina, routine, checkup, check up, chequeo, retorno, control, follow up, revisao, revision, review
    screening
    preven*, acompanhamento, seguimiento, receita, receta, refill, prescription, exame/exames/examen/analisis/test/labs
    fisio*, physio*, rehab*, reabilit*, vacina*, vacuna*, vaccin*, curso, course, palestra, charla, especialista
    specialist
""")
MONEY = Concept("""
    preco*, precio*, price*, valor, conta, cuenta, bill/bills, boleto*, factura*, copa*, orcamento, presupuesto, quote
    caro/caros/expensive, custa, cuesta $, cost/costs, parcel*, cuota*, mensalidade, fee/fees, convenio, dinheiro
    dinero
""")
DAILY_LIFE = Concept("""
    transito, trafico, traffic, chefe, jefe/jefa, boss, academia, gimnasio, gym, correria, busy, ocupad*, mudanca
    mudanza
    ferias, vacaciones, vacation, holiday*, viaj*, viagem, trip, travel*, aeroporto, aeropuerto, airport, mudo/moving
    atras*, late, llego, chego, vergonha, verguenza, embarrass*, calor, prova, deadline*, reuniao, reunion, meeting
""")
LAUGHTER = Concept("k/kk/rs/rsrs*/haha*/jaja*/jeje*/lol/lmao")
SLIGHT = Concept("""
    leve*, pouco/pouquinho, poco/poquito/tantito, mild*, slight*, little, bit, minor, ralou, raspo*, scrape*
    as/a vezes/veces
    sometimes, de vez em/en quando/cuando, occasional*
""")
PET = Concept("cachorr*, cadela, gato/gata/gatinh*/gatit*, perro/perra/perrit*, dog/cat/pet/puppy/hamster, mascota")
ONLY_SOME = Concept("so/somente/apenas/solo/solamente/only/except/menos/exceto/excepto, keep, mantem/manten*, instead")
AN_AMBULANCE = Concept(
    "ambulanc*, samu, 911/192/112, $ socorro/auxilio $, rapido $, hurry, por/pelo (amor/de) dios/deus"
)

RULES = RuleSet(
    (LONG_AGO, RECORDS, WELL_NOW, ROUTINE, MONEY, DAILY_LIFE, LAUGHTER, SLIGHT, PET, ONLY_SOME, AN_AMBULANCE),
    harmless=NOTHING,
    denial=NOTHING,
)
