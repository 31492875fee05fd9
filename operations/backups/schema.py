"""The tables as a given set of migrations leaves them, and bringing the database to that set."""

from collections.abc import Collection
from typing import Any

from django.apps.registry import Apps
from django.core.management import CommandError, call_command
from django.core.management.commands import migrate
from django.db import connection
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import FileField

# The last commit that has, one by one, the migrations that `replaces` lists.
LAST_UNSQUASHED = "b6fc997"


def applied_migrations() -> list[str]:
    return sorted(map(".".join, MigrationRecorder(connection).applied_migrations()))


def unknown_among(migrations: Collection[str]) -> list[str]:
    loader = MigrationLoader(None)
    squashed = [key for migration in loader.disk_migrations.values() for key in migration.replaces]
    return sorted(set(migrations).difference(map(".".join, [*loader.disk_migrations, *squashed])))


def refuse_half_squashed(migrations: Collection[str], subject: str) -> None:
    """Django would skip a squashed migration of which only a part is applied, and report success."""
    for squashed in MigrationLoader(None).replacements.values():
        missing = [name for name in map(".".join, squashed.replaces) if name not in migrations]
        if 0 < len(missing) < len(squashed.replaces):
            raise CommandError(
                f"{subject} comes from an unreleased version: it has only some of the migrations that are now "
                f"{squashed}, and lacks {missing[0]}. Nothing was changed. "
                f"Bring it up to date with commit {LAST_UNSQUASHED} first."
            )


def _is_among(migration: Migration, migrations: Collection[str]) -> bool:
    """A database migrated before a squash lists only the migrations that were replaced."""
    parts = [".".join(key) for key in migration.replaces] or [str(migration)]
    return all(part in migrations for part in parts)


def models_after(migrations: Collection[str]) -> Apps:
    loader = MigrationLoader(None)
    return loader.project_state([key for key, each in loader.graph.nodes.items() if _is_among(each, migrations)]).apps


def tables_of(models: Apps) -> list[Any]:
    return [model for model in models.get_models() if not model._meta.proxy]


def file_names(models: Apps) -> list[str]:
    """Every stored file that a row points at."""
    names: list[str] = []
    for model in tables_of(models):
        for field in (field for field in model._meta.concrete_fields if isinstance(field, FileField)):
            names += filter(None, model._base_manager.values_list(field.name, flat=True))
    return names


def migrate_to(migrations: Collection[str]) -> None:
    """Undo the applied migrations that are not among these, and apply the rest."""
    for backwards in (True, False):
        executor = MigrationExecutor(connection)
        leaves, applied = executor.loader.graph.leaf_nodes(), executor.loader.applied_migrations
        every = [migration for migration, _ in executor.migration_plan(leaves, clean_start=True)]
        if backwards:
            steps = [each for each in every[::-1] if (each.app_label, each.name) in applied]
            steps = [each for each in steps if not _is_among(each, migrations)]
        else:
            steps = [each for each in every if (each.app_label, each.name) not in applied]
            steps = [each for each in steps if _is_among(each, migrations)]
        if steps:
            executor.migrate(leaves, plan=[(each, backwards) for each in steps])


class _MigrateInOneTransaction(migrate.Command):
    def migration_progress_callback(self, action: str, migration: Any = None, fake: bool = False) -> None:
        if action == "apply_success" and connection.vendor == "postgresql":
            connection.check_constraints()  # PostgreSQL alters no table whose foreign keys are still to be checked


def migrate_to_this_release() -> None:
    call_command(_MigrateInOneTransaction(), verbosity=0, interactive=False)
