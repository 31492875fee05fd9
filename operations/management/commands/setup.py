from typing import Any

from django.core.management import call_command
from django.core.management.base import BaseCommand

from channels_app.inbound.backlog import note_start
from operations.first_run import OPERATOR, set_up_if_new


class Command(BaseCommand):
    help = "Migrate and, on a new install, make the operator's account. Run it before the parts of each release."

    def handle(self, *args: Any, **options: Any) -> None:
        call_command("migrate", verbosity=0, interactive=False)
        if password := set_up_if_new():
            self.stdout.write(f"Username: {OPERATOR}\nPassword: {password}\nThe password is shown only this once.")
            self.stdout.flush()
        note_start()
