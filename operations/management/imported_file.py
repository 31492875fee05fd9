"""The arguments that the import commands share."""

from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from scheduling.imports.reading.sheets import MAX_MEGABYTES, MEGABYTE
from tenants.models import Clinic


def add_file_arguments(parser: CommandParser) -> None:
    parser.add_argument("file", type=Path)
    parser.add_argument("--clinic", type=int, required=True, metavar="ID")
    parser.add_argument("--dry-run", action="store_true", help="save nothing")


def clinic_and_file(options: dict[str, Any]) -> tuple[Clinic, bytes]:
    clinic = Clinic.objects.filter(pk=options["clinic"]).first()
    if clinic is None:
        raise CommandError(f"There is no clinic {options['clinic']}.")
    try:
        with options["file"].open("rb") as file:
            return clinic, file.read(MAX_MEGABYTES * MEGABYTE + 1)
    except OSError as error:
        raise CommandError(f"Cannot read {options['file']}: {error.strerror}.") from error
