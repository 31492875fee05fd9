"""Spanish abbreviations and misspellings, with no accents."""

SPELLINGS = {
    "que": "q k ke",
    "de": "d",
    "por": "x",
    "para": "pa",
    "porque": "xq pq xk porq",
    "por favor": "porfa porfavor xfa xfavor pls plis",
    "mas": "+",
    "estoy": "toy",
    "esta": "ta",
    "quiero": "kiero qiero qro kero",
    "aqui": "aki",
    "tambien": "tb tmb tambn",
    "ustedes": "uds ustds",
    "gracias": "grax grs",
    "mensajes": "msj msjs msg msgs sms mensages mnsjs",
    "whatsapp": "wasap wsp whats guasap watsap wpp",
    "numero": "num nro",
    "celular": "cel",
    "vivir": "bibir vibir bivir",
    "voy": "boy",
    "ayuda": "alluda aiuda",
    "de repente": "derrepente derepente",
    "desmayo": "desmallo",
    "ahogando": "aogando",
    "hacer": "aser acer haser",
    "hinchada": "inchada",
    "recibir": "resibir recivir resivir",
}
# Words that decide a rule and are long enough for a one-letter slip to be recognised.
OFTEN_MISSPELT = (
    *("suicidio", "suicidarme", "desaparecer", "convulsionando", "convulsion", "inconsciente", "conocimiento"),
    *("respirar", "respirando", "sangrando", "hemorragia", "garganta", "ambulancia", "pastillas", "reacciona"),
    *("despierta", "sobredosis", "recordatorios", "notificaciones", "escribirme", "fallecio", "cabeza"),
)
# One slip away from a word above, but meant as typed.
REAL_WORDS = {*OFTEN_MISSPELT, "respira", "pastilla", "recordatorio", "suicidame", "sangrado", "reaccion"}
