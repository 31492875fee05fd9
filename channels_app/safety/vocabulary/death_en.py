"""News of a death, in English."""

from channels_app.safety.cues import DECISIVE, Concept, RuleSet

PERSON = "he/she/patient/dad/father/mom/mum/mother/son/daughter/baby/husband/wife/partner/grand*/brother/sister"
DIED = Concept(
    f"""
    passed away/on, deceased, died, {PERSON} (has/just/recently/sadly) passed $/last/on/in/yesterday/this/a/two/three
    {PERSON} is dead/gone $, no longer (with) us/alive/living, lost my/our {PERSON}, his/her death/passing/funeral
    lost his/her battle/fight, my late {PERSON}, death/passing of my/our, laid ~ to rest, {PERSON} was killed
    """,
    DECISIVE,
)
HARMLESS = Concept("""
    phone/battery/car/nerve/tooth/plant/laptop/computer/truck/call/i ~ died, almost/nearly died, died laughing/down
    passed on the/your/my/that, no one died
""")

RULES = RuleSet((DIED,), HARMLESS, denial=Concept("not/never"))
