from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from tenants.accounts import two_factor
from tenants.models import User


class Command(BaseCommand):
    help = "Turn off an account's two-factor log-in, for an operator who lost both phone and recovery codes."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, **options: Any) -> None:
        user = User.objects.filter(username=options["username"]).first()
        if user is None:
            raise CommandError(f"There is no account {options['username']}.")
        two_factor.turn_off(user)
        self.stdout.write(f"Two-factor log-in is off for {user.username}.")
