"""The clinic's own texts for patients, in its other languages."""

from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.db import transaction
from django.utils.translation import get_language

from tenants.models import Clinic, Translated
from tenants.scope import current_clinic


def own_text(row: Translated, field: str) -> str:
    """The clinic's text if it has one in the active language, and otherwise "", for ours to take its place."""
    return getattr(row, field) if get_language() == current_clinic().language else row.translation(field)


def texts_to_translate() -> Iterator[tuple[Translated, str]]:
    """Each row of the clinic in scope with each of its fields that holds a text."""
    for model in (model for model in apps.get_models() if issubclass(model, Translated)):
        for row in [current_clinic()] if model is Clinic else model._default_manager.order_by("pk"):
            yield from ((row, field) for field in row.TRANSLATED if getattr(row, field))


@transaction.atomic
def save_translation(row: Any, field: str, language: str, text: str, *, version: str) -> None:
    """`version` is that of the original which the translator saw. An empty text removes the translation."""
    stored = type(row).objects.select_for_update(no_key=True).get(pk=row.pk)
    by_language = stored.translations.setdefault(field, {})
    by_language.pop(language, None)
    if text:
        by_language[language] = {"text": text, "version": version}
    stored.save(update_fields=["translations"])
