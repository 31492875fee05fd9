import json
from dataclasses import asdict
from typing import Any

from cryptography.fernet import InvalidToken
from django.core.management.base import BaseCommand, CommandError, CommandParser

from operations.doctor.clinic import examine_clinic
from operations.doctor.finding import Finding
from operations.doctor.install import examine_install
from tenants.models import Clinic
from tenants.scope import clinic_scope

MARKS = {"good": "ok", "warn": "note", "bad": "PROBLEM"}
WRONG_KEY = Finding("encryption_keys", "bad", "No key in ENCRYPTION_KEYS opens its stored secrets.")


class Command(BaseCommand):
    help = "Try the public address, the background work, and each clinic's numbers and model. Exits 1 on a problem."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--clinic", type=int, help="only the clinic with this id")
        parser.add_argument("--json", action="store_true", help="print one JSON list")

    def handle(self, *args: Any, **options: Any) -> None:
        clinics = Clinic.objects.filter(pk=options["clinic"]) if options["clinic"] else Clinic.objects.all()
        if options["clinic"] and not clinics:
            raise CommandError(f"No clinic has id {options['clinic']}.")
        findings: list[dict[str, Any]] = [{"clinic": None, **asdict(finding)} for finding in examine_install()]
        for clinic in clinics:
            with clinic_scope(clinic):
                try:
                    found = list(examine_clinic())
                except InvalidToken:
                    found = [WRONG_KEY]
            findings += [{"clinic": clinic.name, **asdict(finding)} for finding in found]

        lines = [f"{MARKS[each['level']]:8}{each['clinic'] or 'Install'}: {each['text']}" for each in findings]
        self.stdout.write(json.dumps(findings, ensure_ascii=False) if options["json"] else "\n".join(lines))
        if problems := sum(each["level"] == "bad" for each in findings):
            raise CommandError(f"Problems found: {problems}.")
