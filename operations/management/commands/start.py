import os
import sys
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandParser
from django.db import connections

from operations import processes


class Command(BaseCommand):
    help = "Migrate, then run web, worker and beat in the foreground until SIGTERM."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--demo", action="store_true", help="also load a large, made-up clinic")

    def handle(self, *args: Any, **options: Any) -> None:
        processes.exit_on_sigterm()
        call_command("setup", demo=options["demo"], stdout=self.stdout)
        connections.close_all()

        if settings.REDIS_URL:
            self._say(f"Balcão is starting at {settings.PUBLIC_BASE_URL}/admin/")
            # Afresh, so that the parts inherit none of the set-up's connections or memory.
            os.execv(sys.executable, [sys.executable, sys.argv[0], "run", *processes.PARTS])

        with suppress(KeyboardInterrupt):
            server = processes.web_server()
            with processes.embedded_worker_and_beat():
                self._say(f"Balcão is running at {settings.PUBLIC_BASE_URL}/admin/")
                server.run()

    def _say(self, text: str) -> None:
        self.stdout.write(text)
        self.stdout.flush()
