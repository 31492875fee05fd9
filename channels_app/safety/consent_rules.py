"""Recognising "stop writing to me" and its reverse. docs/contributor/safety-rules.md has the measured errors."""

from channels_app.safety.normalise import clauses
from channels_app.safety.vocabulary import consent_en, consent_pt

COURTESY = consent_pt.COURTESY | consent_en.COURTESY
STOP_KEYWORDS = consent_pt.STOP_KEYWORDS | consent_en.STOP_KEYWORDS
START_KEYWORDS = consent_pt.START_KEYWORDS | consent_en.START_KEYWORDS


def asks_to_stop(text: str) -> bool:
    parts = clauses(text)
    return _bare(parts) in STOP_KEYWORDS or consent_pt.OPT_OUT.fires_on(parts) or consent_en.OPT_OUT.fires_on(parts)


def asks_to_start(text: str) -> bool:
    parts = clauses(text)
    return _bare(parts) in START_KEYWORDS or consent_pt.OPT_IN.fires_on(parts) or consent_en.OPT_IN.fires_on(parts)


def _bare(parts: list[str]) -> str:
    """The message without courtesies and repeats. Keywords are everyday words, so they count only as all of it."""
    return " ".join(dict.fromkeys(word for part in parts for word in part.split() if word not in COURTESY))
