"""News of a death, in Portuguese."""

from channels_app.safety.cues import DECISIVE, Concept, RuleSet

PERSON = (
    "ele/ela/paciente/pai/mae/filh*/bebe/marido/espos*/mulher/vo/avo/vovo/irma*/tio/tia/sogr*/dona/senhor*/companheir*"
)
DIED = Concept(
    f"""
    faleceu/falecid*/falecimento/falecer/faleseu, obito, {PERSON} ~ morreu/partiu/descansou/desencarnou, morreu
    nos deixou, nao esta mais entre/conosco/viv*, nao resistiu, foi morar/para ~ deus/ceu, deus ~ levou/chamou/recolheu
    perdi/perdemos (o/a) meu/minha/nosso/nossa {PERSON}, enterr*/sepult*/velorio ~ dele/dela/{PERSON}, fiquei viuv*
    """,
    DECISIVE,
)
HARMLESS = Concept("""
    celular/bateria/carro/telefone/nervo/dente/planta/computador/assunto/chip/moto/internet ~ morreu/faleceu
    morreu de rir/vergonha/medo/fome/sono, quase morreu/faleceu, nos deixou esperando/na/sem, ninguem morreu
""")

RULES = RuleSet((DIED,), HARMLESS, denial=Concept("nao"))
