from contextlib import suppress
from typing import Any

from celery import current_app as app
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import OperationalError, connections

from channels_app.inbound.backlog import note_start
from operations import processes
from operations.together import run_together


class Command(BaseCommand):
    help = "Run parts in the foreground, each in a process. Run any number of web, worker and media, and one beat."
    requires_system_checks = []  # `setup` has run them, and they import every page

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("parts", nargs="+", choices=processes.PARTS)

    def handle(self, *args: Any, parts: list[str], **options: Any) -> None:
        if not settings.REDIS_URL:
            raise CommandError("Separate processes need REDIS_URL. Use `start` to run everything in one.")
        if parts.count("web") > 1 or parts.count("beat") > 1:
            raise CommandError("Name web and beat at most once each: a second web process needs its own PORT.")
        processes.exit_on_sigterm()
        processes.load_ahead(parts)
        if len(parts) > 1:
            run_together(parts)
        else:
            self._run(*parts)

    def _run(self, part: str) -> None:
        processes.set_up_connections(part)
        if part in ("web", "worker"):
            with suppress(OperationalError):  # start all the same: the heartbeat will show the database's outage
                note_start()
            connections.close_all()
        if part == "web":
            processes.web_server().run()
        elif part == "worker":
            processes.run_worker(app.conf.task_default_queue, settings.WORKER_THREADS)
        elif part == "media":
            processes.run_worker(settings.MEDIA_QUEUE, settings.MEDIA_THREADS)
        else:
            processes.run_beat()
