import json
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import transaction

from agents.presets import apply_preset, preset_choices
from common.errors import Refusal
from tenants.clinics.records import create_clinic
from tenants.scope import clinic_scope


class Command(BaseCommand):
    help = "Make a clinic, its owner's account and an API key. The password and the key are shown only once."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--timezone", default="America/Sao_Paulo")
        parser.add_argument("--language", default="pt-BR", help="pt-BR or en")
        parser.add_argument("--preset", help=", ".join(key for key, _name in preset_choices()))
        parser.add_argument("--json", action="store_true", help="print one JSON object")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            with transaction.atomic():
                made = create_clinic(options["name"], timezone=options["timezone"], language=options["language"])
                if options["preset"]:
                    with clinic_scope(made.clinic):
                        apply_preset(options["preset"])
        except Refusal as refusal:
            raise CommandError(refusal) from refusal
        facts = {"id": made.clinic.pk, "api_key": made.api_key, "username": made.username, "password": made.password}
        lines = [json.dumps(facts)] if options["json"] else [f"{name}: {value}" for name, value in facts.items()]
        self.stdout.write("\n".join(lines))
