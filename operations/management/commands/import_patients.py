from argparse import ArgumentTypeError
from collections import Counter
from itertools import chain
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from common.errors import Refusal
from common.text import fold
from operations.management.imported_file import add_file_arguments, clinic_and_file
from scheduling.imports.catalog.rows import catalog_in
from scheduling.imports.choices import FIELDS, Answers, Kind, options_for, remember
from scheduling.imports.jobs import UndecidedColumns, check_decided, counts_of, facts_of
from scheduling.imports.reading.cells import OtherDateOrder
from scheduling.imports.reading.columns import spelling_of
from scheduling.imports.reading.files import Reading
from scheduling.imports.records import Record
from scheduling.imports.saving.batches import Saver, in_batches
from scheduling.models import DateOrder, Import
from scheduling.patients.values import OF_A_RECORD
from tenants.scope import clinic_scope

EXAMPLES = {
    Kind.COLUMN: f"'Fone 2=phone'. The fields are {', '.join([*FIELDS, *OF_A_RECORD])}, and field_ID",
    Kind.STATUS: "'Atendido=completed'",
    Kind.PROFESSIONAL: "'HELENA P=Dra. Helena'",
    Kind.SERVICE: "'CONS=Consulta'",
}


class Command(BaseCommand):
    help = "Import patients and visits from a CSV, xlsx or vCard file, and print each row as it was understood."

    def add_arguments(self, parser: CommandParser) -> None:
        add_file_arguments(parser)
        parser.add_argument("--dates", choices=DateOrder.values, default="", help="default: by the clinic's country")
        parser.add_argument("--remind", action="store_true", help="send the usual reminders before future visits")
        parser.add_argument("--overbook", action="store_true", help="fit in future visits whose time is not free")
        parser.add_argument("--update", action="store_true", help="take changed times and statuses from the file")
        for kind, example in EXAMPLES.items():
            parser.add_argument(
                f"--{kind}", type=_pair, action="append", default=[], metavar="THEIRS=OURS", help=f"as {example}"
            )

    def handle(self, *args: Any, **options: Any) -> None:
        clinic, data = clinic_and_file(options)
        job = Import(clinic=clinic, name=options["file"].name[:120], state=Import.State.DONE)
        job.reminds, job.overbooks, job.updates = options["remind"], options["overbook"], options["update"]
        try:
            with clinic_scope(clinic):
                if catalog_in(data):
                    raise Refusal("This file holds services, professionals or prices. Use import_catalog.")
                self._import(job, Reading(data, options["dates"], _answers(options)), options)
        except OtherDateOrder as refusal:
            raise CommandError(f"{refusal} Pass --dates day-first or --dates month-first.") from refusal
        except UndecidedColumns as refusal:
            raise CommandError(f"{refusal} Pass --column 'HEADING=FIELD', or --column 'HEADING=none'.") from refusal
        except Refusal as refusal:
            raise CommandError(refusal) from refusal

    def _import(self, job: Import, reading: Reading, options: dict[str, Any]) -> None:
        # A file that is refused whole saves nothing.
        saver = Saver(job, reading.survey(), is_preview=options["dry_run"])
        check_decided(reading.questions())
        if left_out := reading.left_out():
            self.stderr.write(f"Not imported: {', '.join(left_out)}")
        if not saver.is_preview:
            job.save()  # so that the owner can undo it
            remember(reading.questions())
        counts = Counter[str]()
        for batch in chain(in_batches(reading), saver.second_tries()):
            saver.save(batch)
            waiting = set(map(id, saver.clashing))
            counts.update(self._print([record for record in batch if id(record) not in waiting]))
        counts.update(self._print(saver.clashing))
        for record in saver.missing():
            self.stderr.write(f"{record.name}: {record.note}")
        if not saver.is_preview:
            job.update(total=saver.survey.rows, **counts)
        updated = f", {counts['updated']} updated" if job.updates else ""
        summary = f"{saver.survey.rows} rows: {counts['added']} new, {counts['known']} already on file{updated}"
        self.stdout.write(f"{summary}, {counts['refused']} with problems." + " Nothing was saved." * saver.is_preview)
        if counts["refused"]:
            raise CommandError("The rows with problems were left out.")

    def _print(self, records: list[Record]) -> dict[str, int]:
        for record in records:
            if remark := record.problem or record.note:
                self.stderr.write(f"{record.sheet} row {record.line}: {remark}".strip())
            if not record.problem:
                self.stdout.write("\t".join([record.outcome, *facts_of(record).values()]).rstrip("\t"))
        return counts_of(records)


def _pair(text: str) -> tuple[str, str]:
    theirs, equals, ours = text.rpartition("=")
    if not equals:
        raise ArgumentTypeError(f"“{text}” is not THEIRS=OURS.")
    return theirs, ours.strip()


def _answers(options: dict[str, Any]) -> Answers:
    """A professional or a service may be given by its name or its id."""
    answers: Answers = {}
    for kind in EXAMPLES:
        allowed = options_for(kind)
        for theirs, ours in options[kind]:
            found = [value for value, label in allowed.items() if fold(ours) in (value, fold(str(label)))]
            if len(found) != 1:
                names = allowed if kind in (Kind.COLUMN, Kind.STATUS) else map(str, allowed.values())
                raise Refusal(f"--{kind}: “{ours}” is not one of: {', '.join(names)}.")
            answers.setdefault(kind, {})[spelling_of(theirs)] = found[0]
    return answers
