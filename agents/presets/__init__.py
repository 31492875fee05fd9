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
from scheduling.catalog.records import is_unused, remove_unused, save_service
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


def _preset(key: str) -> dict[str, Any]:
    preset = _presets().get("-".join(key.lower().replace("_", " ").split()))
    if preset is None:
        raise Refusal(_("Unknown preset. Use one of: %(names)s.") % {"names": ", ".join(_presets())}, field="preset")
    return preset


@transaction.atomic
def apply_preset(key: str) -> None:
    """Add to the clinic in scope what it does not have yet. Nothing is overwritten."""
    preset, language = _preset(key), current_clinic().language
    names = {fold(name) for name in Service.objects.values_list("name", flat=True)}
    for fields in preset["services"]:
        service = Service(**{name: _in(language, value) for name, value in fields.items()})
        if fold(service.name) not in names:
            save_service(service)
    assistant, rules = Assistant.current(), _in(language, preset["rules"])
    if rules not in _instructions(assistant):
        assistant.instructions = paragraphs(assistant.instructions, rules)
        assistant.save()


def presets_in_use() -> list[tuple[str, str]]:
    """The choices whose rules the assistant has or, since rules get edited, whose services are all there."""
    instructions, language = _instructions(Assistant.current()), current_clinic().language
    names = {fold(name) for name in Service.objects.values_list("name", flat=True)}
    return [
        (key, name)
        for key, name in preset_choices()
        if _in(language, _presets()[key]["rules"]) in instructions or _service_names(key) <= names
    ]


def _instructions(assistant: Assistant) -> str:
    return assistant.instructions.replace("\r\n", "\n")  # as a browser saves them


def services_brought_by(key: str) -> list[Service]:
    """The clinic's services that have one of the preset's names, except those that another preset in use also has."""
    shared = {name for other, _name in presets_in_use() if other != key for name in _service_names(other)}
    own = _service_names(key) - shared
    return [service for service in Service.objects.all() if fold(service.name) in own]


def _service_names(key: str) -> set[str]:
    return {fold(_in(current_clinic().language, fields["name"])) for fields in _preset(key)["services"]}


@transaction.atomic
def remove_preset(key: str) -> None:
    """Take out its rules, and those of its services that were never used."""
    for service in filter(is_unused, services_brought_by(key)):
        remove_unused(service)
    assistant, rules = Assistant.current(), _in(current_clinic().language, _preset(key)["rules"])
    assistant.instructions = paragraphs(*(part.strip() for part in _instructions(assistant).split(rules)))
    assistant.save()
