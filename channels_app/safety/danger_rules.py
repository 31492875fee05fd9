"""Recognising a crisis or a medical emergency. docs/contributor/safety-rules.md has the measured errors."""

from enum import StrEnum

from channels_app.safety.classifier import subjects_of
from channels_app.safety.cues import SIGN
from channels_app.safety.normalise import sentences
from channels_app.safety.subjects import NAMES, RULE_SETS, WORSENING, Subject


class Danger(StrEnum):
    # A crisis comes first: its text gives the emergency number too.
    CRISIS = "crisis"
    EMERGENCY = "emergency"


def danger_in(text: str) -> Danger | None:
    return next((danger for danger in Danger if Subject(danger) in subjects_of(text)), None)


def signs_in(text: str) -> set[str]:
    """The names of the warning signs that `text` tells of, whether or not they would raise an alarm by themselves."""
    parts = sentences(text)
    rule_sets = (*RULE_SETS[Subject.CRISIS], *RULE_SETS[Subject.EMERGENCY], *WORSENING)
    cues = (cue for rules in rule_sets for cue in rules.cues_in(parts))
    return {NAMES[cue.concept] for cue in cues if cue.concept.weight >= SIGN and not cue.is_framed}
