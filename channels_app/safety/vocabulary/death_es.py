"""News of a death, in Spanish."""

from channels_app.safety.cues import DECISIVE, Concept, RuleSet
from channels_app.safety.normalise import SPANISH

PERSON = "el/ella/paciente/papa/mama/padre/madre/hij*/bebe/espos*/marido/mujer/abuel*/herman*/tio/tia/suegr*/senor*"
DIED = Concept(
    f"""
    fallec*/fayecio, murio, ha muerto, defuncion, deceso, difunt*, nos dejo $/el/hace/la/en, enviude, quede viud*
    ya no esta con/entre nosotros, {PERSON} ya no vive $, descansa en paz, paso a mejor vida, se nos fue/adelanto
    perdi/perdimos a mi/nuestr* {PERSON}, su funeral/entierro/velorio/sepelio, {PERSON} ~ partio $/el/hace/con
    """,
    DECISIVE,
)
HARMLESS = Concept("""
    celular/bateria/pila/carro/coche/telefono/nervio/diente/planta/computadora ~ murio, casi se murio
    murio ~ celular/bateria/pila/carro/coche/telefono/nervio/planta/computadora/movil, murio de risa/verguenza/miedo
    se nos fue el/la, nadie (se) murio
""")

RULES = RuleSet((DIED,), HARMLESS, denial=Concept("no"), spelling=SPANISH)
