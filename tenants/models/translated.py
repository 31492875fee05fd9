from typing import ClassVar

from django.db import models
from django.utils.translation import get_language

from common.text import digest_of


class Translated(models.Model):
    """A row with texts that a clinic writes for patients, which it may also write in its other languages."""

    # The names of those texts' fields. Each field holds the text in the clinic's own language.
    TRANSLATED: ClassVar[tuple[str, ...]] = ()

    # By field, then by language: the `text`, and the `version` of the original that it translates.
    translations = models.JSONField(default=dict, editable=False)

    class Meta:
        abstract = True

    def version_of(self, field: str) -> str:
        return digest_of(" ".join(getattr(self, field).split()))[:16]

    def stored_translation(self, field: str, language: str) -> dict[str, str]:
        return self.translations.get(field, {}).get(language, {})

    def translation(self, field: str, language: str = "") -> str:
        """The translation, by default into the active language. It is "" once the original has changed."""
        stored = self.stored_translation(field, language or get_language() or "")
        return stored["text"] if stored and stored["version"] == self.version_of(field) else ""

    def translated(self, field: str) -> str:
        """The text in the active language if the clinic wrote it so, and otherwise as it is."""
        return self.translation(field) or getattr(self, field)
