from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import OperationalError

from operations.backups.restoring import restore

HELD = """\
Work that was queued or had fallen due is not done again. Items left for staff in "Needs attention": {items}.
Reminders and other notices are on hold in every clinic. Its owner or a receptionist must check the agenda, then \
release them from the banner in the admin. Patients who write are still answered."""
MOVED = "Queued work and reminders go on from where they stopped."


class Command(BaseCommand):
    help = "Load a backup of this release or an earlier one into an empty install, on SQLite or PostgreSQL."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--moving",
            action="store_true",
            help="The old install was stopped before this backup and has not run since, so hold nothing back.",
        )

    def handle(self, *args: Any, file: Path, moving: bool, **options: Any) -> None:
        try:
            restored = restore(file, is_a_move=moving)
        except CommandError as error:
            raise CommandError(f"{error} Nothing was restored.") from error
        except (OSError, OperationalError) as error:
            raise CommandError(f"Cannot restore {file}: {error}. Nothing was restored.") from error
        for name in restored.missing_files:
            self.stderr.write(f"The backup has no file {name}.")
        self.stdout.write("Restored. Stop the old install before you start this one, or both will answer and remind.")
        self.stdout.write(MOVED if moving else HELD.format(items=restored.items_for_staff))
