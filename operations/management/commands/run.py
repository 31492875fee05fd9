from contextlib import suppress
from typing import Any

from celery import current_app as app
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import OperationalError, connections

from channels_app.inbound.backlog import note_start
from operations import processes


class Command(BaseCommand):
    help = "Run one part in the foreground. Run any number of web, worker and media processes, and one beat."
    requires_system_checks = []  # `setup` has run them, and they import every page

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("part", choices=processes.PARTS)

    def handle(self, *args: Any, part: str, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise CommandError("Separate processes need REDIS_URL. Use `start` to run everything in one.")
        processes.give_up_locks_if_frozen()
        if part in ("web", "worker"):
            with suppress(OperationalError):  # start all the same: the heartbeat will show the database's outage
                note_start()
            connections.close_all()
        if part == "web":
            processes.exit_on_sigterm()
            processes.web_server().run()
        elif part == "worker":
            processes.run_worker(app.conf.task_default_queue, settings.WORKER_THREADS)
        elif part == "media":
            processes.run_worker(settings.MEDIA_QUEUE, settings.MEDIA_THREADS)
        else:
            processes.run_beat()
