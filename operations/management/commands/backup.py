import signal
from pathlib import Path
from typing import Any

from cryptography.fernet import InvalidToken
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from operations.backups.writing import back_up


class Command(BaseCommand):
    help = "Write every row and file to a new zip. It is safe while Balcão runs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the unfinished zip is removed
        try:
            missing = back_up(file)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror or error}.") from error
        except InvalidToken as error:
            raise CommandError("A stored secret cannot be read. Set ENCRYPTION_KEYS as the server has it.") from error
        for name in missing:
            self.stderr.write(f"The storage has no file {name}.")
        self.stdout.write(
            f"Wrote {file}. It holds patients' data unencrypted, and no key. To restore it you also need "
            f"ENCRYPTION_KEYS or, where that is not set, {settings.DATA_DIR / 'encryption.key'}. Keep them apart."
        )
