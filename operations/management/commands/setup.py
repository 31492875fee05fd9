import logging
from typing import Any

from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandParser

from agents.engine.recovery import release_work_of_the_dead
from channels_app.inbound.backlog import note_start
from operations.first_run import OPERATOR, set_up_if_new
from operations.health import WRONG_KEYS, keys_open_secrets


class Command(BaseCommand):
    help = "Migrate and, on a new install, make the operator's account. Run it before the parts of each release."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--demo", action="store_true", help="also load a large, made-up clinic")

    def handle(self, *args: Any, **options: Any) -> None:
        call_command("migrate", verbosity=0, interactive=False)
        if options["demo"]:
            from operations.demo.clinic import NAME, load_demo  # only a demo pays for importing it

            self.stdout.write(f"Loading {NAME}, which takes about a minute the first time.")
            self.stdout.flush()
            logging.disable(logging.INFO)  # or its made-up messages would bury the password
            load_demo()
            logging.disable(logging.NOTSET)
        if password := set_up_if_new():
            self.stdout.write(f"Username: {OPERATOR}\nPassword: {password}\nThe password is shown only this once.")
            self.stdout.flush()
        if not keys_open_secrets():
            self.stderr.write(f"{WRONG_KEYS} Until it is set to the right key, no number can receive or send.")
        note_start()
        release_work_of_the_dead()
