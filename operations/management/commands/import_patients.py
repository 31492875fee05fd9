from collections import Counter
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from common.errors import Refusal
from scheduling.imports.batches import Saver, in_batches
from scheduling.imports.cells import OtherDateOrder
from scheduling.imports.jobs import as_understood
from scheduling.imports.records import Reading, Record
from scheduling.imports.sheets import MAX_MEGABYTES, MEGABYTE
from scheduling.models import DateOrder, Import
from tenants.models import Clinic
from tenants.scope import clinic_scope


class Command(BaseCommand):
    help = "Import patients and visits from a CSV or xlsx file, and print each row as it was understood."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--clinic", type=int, required=True, metavar="ID")
        parser.add_argument("--dry-run", action="store_true", help="save nothing")
        parser.add_argument("--dates", choices=DateOrder.values, default="", help="default: by the clinic's country")
        parser.add_argument("--remind", action="store_true", help="send the usual reminders before future visits")
        parser.add_argument("--overbook", action="store_true", help="fit in future visits whose time is not free")

    def handle(self, *args: Any, **options: Any) -> None:
        clinic = Clinic.objects.filter(pk=options["clinic"]).first()
        if clinic is None:
            raise CommandError(f"There is no clinic {options['clinic']}.")
        job = Import(clinic=clinic, reminds=options["remind"], overbooks=options["overbook"])
        try:
            with options["file"].open("rb") as file:
                data = file.read(MAX_MEGABYTES * MEGABYTE + 1)
        except OSError as error:
            raise CommandError(f"Cannot read {options['file']}: {error.strerror}.") from error
        try:
            with clinic_scope(clinic):
                self._import(Reading(data, options["dates"]), Saver(job, is_preview=options["dry_run"]))
        except OtherDateOrder as refusal:
            raise CommandError(f"{refusal} Pass --dates day-first or --dates month-first.") from refusal
        except Refusal as refusal:
            raise CommandError(refusal) from refusal

    def _import(self, reading: Reading, saver: Saver) -> None:
        total = reading.count()  # a file that is refused whole saves nothing
        if reading.left_out:
            self.stderr.write(f"Not imported: {', '.join(reading.left_out)}")
        counts = Counter[str]()
        for batch in in_batches(reading):
            saver.save(batch)
            counts.update(map(self._print, batch))
        summary = f"{total} rows: {counts['new']} new, {counts['known']} already on file, {counts['bad']} with problems"
        self.stdout.write(f"{summary}. Nothing was saved." if saver.is_preview else f"{summary}.")
        if counts["bad"]:
            raise CommandError("The rows with problems were left out.")

    def _print(self, record: Record) -> str:
        if record.problem:
            self.stderr.write(f"{record.sheet} row {record.line}: {record.problem}".strip())
            return "bad"
        facts = as_understood(record)
        outcome = "new" if facts.pop("is_new") else "known"
        self.stdout.write("\t".join([outcome, *facts.values()]).rstrip("\t"))
        return outcome
