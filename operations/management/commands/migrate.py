from typing import Any

from django.core.management.commands import migrate

from operations.backups import schema


class Command(migrate.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        schema.refuse_half_squashed(schema.applied_migrations(), "This database")
        super().handle(*args, **options)
