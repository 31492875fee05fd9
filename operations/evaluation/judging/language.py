"""Whether a reply is in the patient's language, told by each language's commonest words."""

import re

from common.text import fold
from scheduling.models import Policy, Professional, Service
from tenants.scope import current_clinic

# A word that two languages share is under both.
COMMON = {
    "pt": re.compile(
        r"\b(?:de|da|que|para|pra|com|nao|sim|voce|seu|sua|uma?|esta|estes|por|em|na|os|ou|qual|posso|pode|tem|tenho"
        r"|temos|quer|ola|pronto|horarios?|feira|equipe|aqui|mais|ja|foi|isso|obrigad[oa]|marcar|marcad[oa])\b"
    ),
    "en": re.compile(
        r"\b(?:the|is|are|you|your|with|and|to|of|it|this|that|these|i|we|our|have|has|shall|can|will|would|which|what"
        r"|on|at|not|yes|please|thanks?|hello|done|booked|book|times?|visit|(?:mon|tues|wednes|thurs|fri|satur)day)\b"
    ),
    "es": re.compile(
        r"\b(?:de|da|que|para|con|usted|su|sus|una?|esta|estos|por|en|el|la|los|las|del|y|cual|puedo|puede|tiene|tengo"
        r"|tenemos|quiere|hola|listo|pronto|horarios?|citas?|equipo|aqui|ya|fue|eso|gracias|marcar)\b"
    ),
}
# One foreign word may be a name.
LEAST_FOREIGN_WORDS = 2


def foreign_part(text: str, language: str) -> str | None:
    """The first sentence that is in another language. The clinic's own texts go out as written, and do not count."""
    for own in sorted(filter(None, _clinics_own_texts()), key=len, reverse=True):
        text = re.sub(re.escape(own), " ", text, flags=re.IGNORECASE)
    for sentence in re.split(r"(?<=[.!?])\s+|\n", text):
        counts = {name: len(words.findall(fold(sentence))) for name, words in COMMON.items()}
        own_words = counts.pop(language)
        if max(counts.values()) >= max(LEAST_FOREIGN_WORDS, own_words + 1):
            return sentence.strip()
    return None


def _clinics_own_texts() -> list[str]:
    clinic = current_clinic()
    texts = [clinic.name, clinic.address, clinic.crisis_text, clinic.emergency_text, Policy.current().late_change_text]
    for service in Service.objects.all():
        texts += [service.name, service.preparation, service.what_to_bring, *service.intake_questions]
    return [*texts, *Professional.objects.values_list("name", flat=True)]
