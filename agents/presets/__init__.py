"""A trade's starting point, from one data file each: its services, what to ask, and the assistant's rules."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from django.db import transaction
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from agents.models import Assistant
from common.errors import Refusal
from common.text import fold, paragraphs
from scheduling.catalog.records import save_service
from scheduling.models import Service
from tenants.scope import current_clinic


@cache
def _presets() -> dict[str, dict[str, Any]]:
    files = sorted(Path(__file__).parent.glob("*.toml"))
    return {file.stem: tomllib.loads(file.read_text(encoding="utf-8")) for file in files}


def preset_choices() -> list[tuple[str, str]]:
    return [(key, _in(get_language(), preset["name"])) for key, preset in _presets().items()]


def _in(language: str | None, value: Any) -> Any:
    """A preset's value in `language`. A text is stored as a table of its translations."""
    return value["pt" if language == "pt-br" else "en"].strip() if isinstance(value, dict) else value


@transaction.atomic
def apply_preset(key: str) -> None:
    """Add to the clinic in scope what it does not have yet. Nothing is overwritten."""
    preset, language = _presets().get("-".join(key.lower().replace("_", " ").split())), current_clinic().language
    if preset is None:
        raise Refusal(_("Unknown preset. Use one of: %(names)s.") % {"names": ", ".join(_presets())}, field="preset")
    names = {fold(name) for name in Service.objects.values_list("name", flat=True)}
    for fields in preset["services"]:
        service = Service(**{name: _in(language, value) for name, value in fields.items()})
        if fold(service.name) not in names:
            save_service(service)
    assistant, rules = Assistant.current(), _in(language, preset["rules"])
    if rules not in assistant.instructions:
        assistant.instructions = paragraphs(assistant.instructions, rules)
        assistant.save()
