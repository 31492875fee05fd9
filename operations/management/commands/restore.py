from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from django.core.management.base import BaseCommand, CommandError, CommandParser

from operations.backups import restore


class Command(BaseCommand):
    help = "Load a backup into an empty install, on SQLite or PostgreSQL."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            restore(file)
        except (OSError, BadZipFile) as error:
            raise CommandError(f"Cannot read {file}: {error}. Nothing was restored.") from error
        self.stdout.write("Restored. Stop the old install before you start this one, or both will send reminders.")
