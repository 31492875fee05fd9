"""What the rules can recognise, and the word lists for each in every language."""

from enum import StrEnum

from channels_app.safety.cues import Concept, RuleSet
from channels_app.safety.vocabulary import (
    consent_en,
    consent_es,
    consent_pt,
    context,
    crisis_en,
    crisis_es,
    crisis_pt,
    death_en,
    death_es,
    death_pt,
    emergency_en,
    emergency_es,
    emergency_pt,
)

# Each tuple has a module for each of these, in this order.
LIST_LANGUAGES = ("pt-br", "en", "es")
CRISIS = (crisis_pt, crisis_en, crisis_es)
EMERGENCY = (emergency_pt, emergency_en, emergency_es)
CONSENT = (consent_pt, consent_en, consent_es)
DEATH = (death_pt, death_en, death_es)


class Subject(StrEnum):
    """What the classifier decides. Each is also a label of the phrases that it learns from."""

    CRISIS = "crisis"
    EMERGENCY = "emergency"
    OPT_OUT = "opt_out"
    FEWER = "fewer"
    DEATH = "death"


RULE_SETS: dict[Subject, list[RuleSet]] = {
    Subject.CRISIS: [language.RULES for language in CRISIS],
    Subject.EMERGENCY: [language.RULES for language in EMERGENCY],
    Subject.OPT_OUT: [language.OPT_OUT for language in CONSENT],
    Subject.FEWER: [language.FEWER for language in CONSENT],
    Subject.DEATH: [language.RULES for language in DEATH],
}
OPT_IN: list[RuleSet] = [language.OPT_IN for language in CONSENT]
CONTEXT: list[RuleSet] = [context.RULES, *OPT_IN]
WORSENING: list[RuleSet] = [language.WORSENING for language in EMERGENCY]
# A concept has the same name in each language, so what the classifier learns of it in one serves in all.
NAMES = {
    concept: name
    for module in (*CRISIS, *EMERGENCY, *CONSENT, *DEATH, context)
    for name, concept in vars(module).items()
    if isinstance(concept, Concept)
}
