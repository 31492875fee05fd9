"""Reading a message with every language's words at once, since a short one does not show which it is in."""

import re
from functools import cache
from types import ModuleType
from typing import Any

from django.utils.translation import get_language

from agents.reader.vocabulary import en, es, pt

VOCABULARIES = {"pt-br": pt, "en": en, "es": es}


def own() -> ModuleType:
    """The patient's language alone, for words that mean something else in another."""
    return VOCABULARIES.get(get_language() or "", en)


def in_each(name: str) -> list[Any]:
    return [getattr(vocabulary, name) for vocabulary in VOCABULARIES.values()]


@cache
def either(name: str, key: str | int | None = None) -> str:
    """The expression for `name`, or for its entry at `key`."""
    return "(?:" + "|".join(words if key is None else words[key] for words in in_each(name)) + ")"


@cache
def pattern(name: str, key: str | int | None = None) -> re.Pattern[str]:
    return re.compile(rf"\b{either(name, key)}\b")


def says(name: str, text: str) -> bool:
    return bool(pattern(name).search(text))


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(" ".join(in_each(name)).split())
