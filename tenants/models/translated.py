from typing import ClassVar

from django.db import models
from django.utils.translation import get_language


class Translated(models.Model):
    """A row with texts that a clinic writes for patients, which it may also write in its other languages."""

    # The names of those texts' fields. Each field holds the text in the clinic's own language.
    TRANSLATED: ClassVar[tuple[str, ...]] = ()

    # By field, then by language.
    translations = models.JSONField(default=dict, editable=False)

    class Meta:
        abstract = True

    def translation(self, field: str) -> str:
        """The clinic's translation into the active language, or "" if it wrote none."""
        return self.translations.get(field, {}).get(get_language(), "")

    def translated(self, field: str) -> str:
        """The text in the active language if the clinic wrote it so, and otherwise as it is. Empty stays empty."""
        return getattr(self, field) and (self.translation(field) or getattr(self, field))
