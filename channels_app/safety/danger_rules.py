"""Recognising a crisis or a medical emergency. docs/contributor/safety-rules.md has the measured errors."""

from enum import StrEnum

from channels_app.safety.normalise import clauses
from channels_app.safety.vocabulary import crisis_en, crisis_pt, emergency_en, emergency_pt


class Danger(StrEnum):
    CRISIS = "crisis"
    EMERGENCY = "emergency"


# A crisis comes first: its text gives the emergency number too.
RULE_SETS = (
    (Danger.CRISIS, crisis_pt.RULES),
    (Danger.CRISIS, crisis_en.RULES),
    (Danger.EMERGENCY, emergency_pt.RULES),
    (Danger.EMERGENCY, emergency_en.RULES),
)


def danger_in(text: str) -> Danger | None:
    parts = clauses(text)
    return next((danger for danger, rules in RULE_SETS if rules.fires_on(parts)), None)
