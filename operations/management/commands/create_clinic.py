import json
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from agents.presets import preset_choices
from agents.reselling.clinics import open_clinic
from common.errors import Refusal


class Command(BaseCommand):
    help = "Make a clinic, its owner's account and an API key. The password and the key are shown only once."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--timezone", default="America/Sao_Paulo")
        parser.add_argument("--language", default="pt-BR", help="pt-BR or en")
        parser.add_argument("--preset", default="", help=", ".join(key for key, _name in preset_choices()))
        parser.add_argument("--json", action="store_true", help="print one JSON object")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            made = open_clinic(options["name"], **{name: options[name] for name in ("timezone", "language", "preset")})
        except Refusal as refusal:
            raise CommandError(refusal) from refusal
        facts = {"id": made.clinic.pk, "api_key": made.api_key, "username": made.username, "password": made.password}
        lines = [json.dumps(facts)] if options["json"] else [f"{name}: {value}" for name, value in facts.items()]
        self.stdout.write("\n".join(lines))
