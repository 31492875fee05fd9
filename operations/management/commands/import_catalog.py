from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from common.errors import Refusal
from operations.management.imported_file import add_file_arguments, clinic_and_file
from scheduling.imports.catalog.rows import Catalog, catalog_in
from scheduling.imports.catalog.saving import save_catalog
from scheduling.imports.jobs import tally
from tenants.scope import clinic_scope

SUMMARY = "{total} rows: {added} new, {known} already on file, {updated} updated, {refused} with problems."


class Command(BaseCommand):
    help = "Import services, professionals, prices and coverage from a CSV or xlsx file, and print what each row sets."

    def add_arguments(self, parser: CommandParser) -> None:
        add_file_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        clinic, data = clinic_and_file(options)
        try:
            with clinic_scope(clinic):
                catalog = catalog_in(data)
                if catalog is None:
                    raise Refusal("The headings are not those of services, professionals or prices.")
                save_catalog(catalog.rows, is_preview=options["dry_run"])
        except Refusal as refusal:
            raise CommandError(refusal) from refusal
        self._print(catalog)
        counts = tally(catalog.rows)
        summary = SUMMARY.format(total=len(catalog.rows), **counts)
        self.stdout.write(summary + " Nothing was saved." * options["dry_run"])
        if counts["refused"]:
            raise CommandError("The rows with problems were left out.")

    def _print(self, catalog: Catalog) -> None:
        if catalog.left_out:
            self.stderr.write(f"Not imported: {', '.join(catalog.left_out)}")
        for row in catalog.rows:
            if remark := row.problem or row.note:
                self.stderr.write(f"{row.sheet} row {row.line}: {remark}".strip())
            if not row.problem:
                self.stdout.write("\t".join([row.outcome, row.name, *row.facts]))
