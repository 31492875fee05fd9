"""The languages in which patients are served, and what differs between them apart from the catalogue's texts."""

from dataclasses import dataclass

from django.utils.translation import get_language


@dataclass(frozen=True)
class Language:
    # As Django names it, and as it is stored.
    code: str
    own_name: str
    # As a model is told it.
    english_name: str
    # For Babel's dates, prices and cities.
    locale: str
    day_pattern: str
    has_24_hour_clock: bool
    # The `holidays` package's name for it.
    holidays_locale: str
    # As speech services name it.
    speech_tag: str

    @property
    def short_code(self) -> str:
        return short_code(self.code)


LANGUAGES = {
    language.code: language
    for language in [
        Language(
            code="pt-br",
            own_name="Português",
            english_name="Brazilian Portuguese",
            locale="pt_BR",
            day_pattern="EEEE, d 'de' MMMM",
            has_24_hour_clock=True,
            holidays_locale="pt_BR",
            speech_tag="pt-BR",
        ),
        Language(
            code="en",
            own_name="English",
            english_name="English",
            locale="en_US",
            day_pattern="EEEE, MMMM d",
            has_24_hour_clock=False,
            holidays_locale="en_US",
            speech_tag="en",
        ),
        Language(
            code="es",
            own_name="Español",
            english_name='Latin American Spanish, with "usted"',
            locale="es_US",
            day_pattern="EEEE d 'de' MMMM",
            has_24_hour_clock=False,
            holidays_locale="es",
            speech_tag="es-419",
        ),
    ]
}


def short_code(tag: str) -> str:
    """The language of a tag without its region: "pt" for "pt-br" or "pt_BR"."""
    return tag.strip().lower().replace("_", "-").partition("-")[0]


def code_for(tag: str) -> str | None:
    """Our code for a tag such as "pt", "pt_BR" or "es-MX", or None if patients are not served in that language."""
    return next((code for code in LANGUAGES if short_code(code) == short_code(tag)), None)


def language_choices() -> list[tuple[str, str]]:
    return [(code, language.own_name) for code, language in LANGUAGES.items()]


def active_language() -> Language:
    return LANGUAGES[get_language() or "en"]
