import json
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from common.errors import Refusal
from tenants.clinics import create_clinic


class Command(BaseCommand):
    help = "Make a clinic, its owner's account and an API key. The password and the key are shown only once."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--timezone", default="America/Sao_Paulo")
        parser.add_argument("--language", default="pt-BR", help="pt-BR or en")
        parser.add_argument("--json", action="store_true", help="print one JSON object")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            made = create_clinic(options["name"], timezone=options["timezone"], language=options["language"])
        except Refusal as refusal:
            raise CommandError(refusal) from refusal
        facts = {"id": made.clinic.pk, "api_key": made.api_key, "username": made.username, "password": made.password}
        lines = [json.dumps(facts)] if options["json"] else [f"{name}: {value}" for name, value in facts.items()]
        self.stdout.write("\n".join(lines))
