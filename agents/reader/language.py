"""Telling Portuguese from English by their commonest words."""

from agents.reader.phrases import words

COMMON = {
    "pt-br": "de que e da em um uma para pra com nao voce por mais sim ola oi sua seu temos esta posso na bom obrigada",
    "en": "the is are you your we our to of and for with it can not yes hello hi have at on in please thanks how",
}
WORDS = {language: set(common.split()) for language, common in COMMON.items()}
LEAD_NEEDED = 2


def language_of(text: str) -> str | None:
    """None if the text is too short or too mixed to tell."""
    said = set(words(text).split())
    (best, language), (second, _other), *_rest = sorted(
        ((len(said & own), name) for name, own in WORDS.items()), reverse=True
    )
    return language if best - second >= LEAD_NEEDED else None
