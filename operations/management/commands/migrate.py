from typing import Any

from django.core.management.commands import migrate

from common.migration_batch import batch_new_tables
from operations.backups import schema


class Command(migrate.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        schema.refuse_half_squashed(schema.applied_migrations(), "This database")
        super().handle(*args, **options)

    def migration_progress_callback(self, action: str, migration: Any = None, fake: bool = False) -> None:
        batch_new_tables(action, migration)
        super().migration_progress_callback(action, migration, fake)
