"""An uploaded file's life: previewed, confirmed, imported, perhaps undone, and forgotten.

A worker that dies is taken over.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from datetime import timedelta
from itertools import islice
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from common.errors import Conflict, Refusal
from common.wakeups import wake
from scheduling.imports.catalog.rows import Catalog, Row, catalog_in
from scheduling.imports.catalog.saving import save_catalog
from scheduling.imports.choices import Answers, Kind, Question, remember
from scheduling.imports.reading.cells import OtherDateOrder
from scheduling.imports.reading.files import Reading
from scheduling.imports.reading.sheets import check_size
from scheduling.imports.records import Outcome, Record
from scheduling.imports.saving.batches import Saver, in_batches
from scheduling.imports.undo import undo_some
from scheduling.models import Import, ImportProblem
from tenants.accounts.acting import acting_as
from tenants.scope import all_clinics

State = Import.State
LEASE = timedelta(minutes=5)
MAX_ATTEMPTS = 3
SAMPLE_ROWS = 20
SAMPLE_CHANGES = 300
KEPT_FOR = timedelta(days=7)
COUNTS = ["added", "known", "updated", "refused", "new_patients"]


class TakenOver(Exception):
    """Another worker has the job now."""


class UndecidedColumns(Refusal):
    pass


@transaction.atomic
def upload(job: Import, file: UploadedFile) -> None:
    check_size(file.size or 0)
    job.name, job.language = (file.name or "")[:120], translation.get_language() or "en"
    job.bind_to_scope()  # the file goes in the clinic's folder
    job.file.save("upload", file)
    _start(job, State.CHECKING)


@transaction.atomic
def check_again(job: Import, answers: Answers, **options: Any) -> None:
    """`answers` are added to the earlier ones. `options` are the job's own, such as its `date_order`."""
    _expect(job, State.READY, State.FAILED)
    choices = {kind: {**job.choices.get(kind, {}), **answers.get(kind, {})} for kind in Kind.values}
    _start(job, State.CHECKING, choices=choices, total=0, sample=[], **options)


@transaction.atomic
def confirm(job: Import) -> None:
    _expect(job, State.READY)
    questions = questions_of(job)
    check_decided(questions)
    remember(questions)
    _start(job, State.IMPORTING)


@transaction.atomic
def undo(job: Import) -> None:
    """One that stopped part of the way can be undone too."""
    finished = Import.objects.filter(pk=job.pk, state__in=[State.DONE, State.FAILED], is_catalog=False)
    if not finished.select_for_update().exists():
        raise Conflict(_("This import has already moved on."))
    job.update(state=State.UNDOING, due_at=timezone.now(), attempts=0, failure="")
    wake("scheduling.tasks.run_import", job.clinic_id, job.pk)


def questions_of(job: Import) -> list[Question]:
    return [Question(**each) for each in job.questions]


def undecided_columns(questions: list[Question]) -> list[Question]:
    return [question for question in questions if question.kind == Kind.COLUMN and not question.value]


def check_decided(questions: list[Question]) -> None:
    if columns := undecided_columns(questions):
        text = _(
            "These columns seem to hold a status, a date or a phone. Say what each is, or leave it out: %(columns)s."
        )
        raise UndecidedColumns(text % {"columns": ", ".join(f"“{column.text}”" for column in columns)})


def _expect(job: Import, *states: str) -> None:
    locked = Import.objects.select_for_update().filter(pk=job.pk, state__in=states).exclude(file="")
    if not locked.exists():
        raise Conflict(_("This import has already moved on."))
    job.refresh_from_db()


def _start(job: Import, state: str, **values: Any) -> None:
    job.problems.all().delete()
    counts = dict.fromkeys([*COUNTS, "attempts"], 0)
    job.update(state=state, due_at=timezone.now(), failure="", asks_date_order=False, **counts, **values)
    wake("scheduling.tasks.run_import", job.clinic_id, job.pk)


def run(job_id: int) -> None:
    with transaction.atomic():
        job = Import.objects.select_for_update().filter(pk=job_id, due_at__lte=timezone.now()).first()
        if job is None:
            return
        job.update(due_at=timezone.now() + LEASE, attempts=job.attempts + 1)
    try:
        with translation.override(job.language), suppress(TakenOver):
            if job.attempts > MAX_ATTEMPTS:
                raise Refusal(_("The import stopped part of the way. Send the file again: no row is added twice."))
            (_undo if job.state == State.UNDOING else _read)(job)
    except Refusal as refusal:
        is_about_dates = isinstance(refusal, OtherDateOrder)
        job.update(state=State.FAILED, due_at=None, failure=str(refusal), asks_date_order=is_about_dates)


@contextmanager
def _holding(job: Import) -> Iterator[None]:
    """One transaction of the job's, which renews its lease."""
    with transaction.atomic():
        if not Import.objects.select_for_update().filter(pk=job.pk, attempts=job.attempts).exists():
            raise TakenOver
        yield
        job.update(due_at=timezone.now() + LEASE)


def _undo(job: Import) -> None:
    has_more = True
    while has_more:
        with _holding(job), acting_as(job.user):
            has_more = undo_some(job)
    job.update(state=State.UNDONE, due_at=None)


def _read(job: Import) -> None:
    with job.file.open("rb") as file:
        data = file.read()
    is_preview = job.state == State.CHECKING
    if catalog := catalog_in(data):
        if not _save_catalog(job, catalog, is_preview):
            job.update(state=State.CHECKING, failure=_("The catalog has changed, so here is the preview again."))
            _read(job)
            return
    else:
        _save_patients(job, Reading(data, job.date_order, job.choices), is_preview)
    if not is_preview:
        job.file.delete(save=False)
    job.update(state=State.READY if is_preview else State.DONE, due_at=None, file=job.file)


def _save_catalog(job: Import, catalog: Catalog, is_preview: bool) -> bool:
    """False, with nothing saved, if it would do something other than its preview showed: it cannot be undone."""
    with _holding(job), acting_as(job.user):
        with transaction.atomic():
            save_catalog(catalog.rows, is_preview=is_preview)
            changes = [row for row in catalog.rows if row.facts and not row.problem][:SAMPLE_CHANGES]
            sample = [{"name": row.name, "facts": row.facts, "is_new": row.outcome == Outcome.NEW} for row in changes]
            if not is_preview and sample != job.sample:
                transaction.set_rollback(True)
                return False
        job.problems.all().delete()
        ImportProblem.objects.bulk_create(_remark(job, row) for row in catalog.rows if row.problem or row.note)
        left_out = ", ".join(dict.fromkeys(catalog.left_out))[:1000]
        job.update(is_catalog=True, total=len(catalog.rows), sample=sample, left_out=left_out, **tally(catalog.rows))
    return True


def _save_patients(job: Import, reading: Reading, is_preview: bool) -> None:
    if is_preview and job.done:  # what a preview knows of earlier rows died with its worker
        job.problems.all().delete()
        job.update(sample=[], **dict.fromkeys(COUNTS, 0))
    try:
        survey = reading.survey()
    finally:
        job.update(questions=list(map(asdict, reading.questions())), left_out=", ".join(reading.left_out())[:1000])
    job.update(total=survey.rows)
    if not is_preview:
        check_decided(reading.questions())
    saver = Saver(job, survey, is_preview=is_preview)
    for batch in in_batches(islice(reading, job.done, None)):
        _save(job, saver, batch)
    for batch in saver.second_tries():
        _save(job, saver, batch, is_second_try=True)
    with _holding(job):
        ImportProblem.objects.bulk_create(_remark(job, record) for record in saver.missing())


def _save(job: Import, saver: Saver, batch: list[Record], *, is_second_try: bool = False) -> None:
    if saver.is_preview:
        saver.save(batch)  # outside the transaction, so that SQLite's one writer is not kept waiting
    with _holding(job):
        if not saver.is_preview:
            saver.save(batch)
        if is_second_try:
            for record in batch:
                job.problems.filter(sheet=record.sheet, line=record.line).delete()
            job.refused -= len(batch)
        _count(job, batch, saver.is_preview)


def _count(job: Import, batch: list[Record], is_preview: bool) -> None:
    ImportProblem.objects.bulk_create(_remark(job, record) for record in batch if record.problem or record.note)
    shown = [record for record in batch if not record.problem][: SAMPLE_ROWS - len(job.sample)] if is_preview else []
    counts = {name: getattr(job, name) + more for name, more in counts_of(batch).items()}
    job.update(sample=[*job.sample, *map(as_understood, shown)], **counts)


def counts_of(batch: list[Record]) -> dict[str, int]:
    return {**tally(batch), "new_patients": sum(record.adds_a_patient for record in batch if not record.problem)}


def tally(rows: Sequence[Record | Row]) -> dict[str, int]:
    outcomes = Counter(row.outcome for row in rows if not row.problem)
    return {
        "added": outcomes[Outcome.NEW],
        "known": outcomes[Outcome.KNOWN],
        "updated": outcomes[Outcome.UPDATED],
        "refused": len(rows) - outcomes.total(),
    }


def _remark(job: Import, record: Record | Row) -> ImportProblem:
    where = {"sheet": record.sheet, "line": record.line, "name": record.name}
    return ImportProblem(job=job, text=record.problem or record.note, is_a_note=not record.problem, **where)


def facts_of(record: Record) -> dict[str, str]:
    facts = {
        "name": record.name,
        "phone": record.phone,
        "birth_date": record.birth_date.isoformat() if record.birth_date else "",
        "plan": record.plan,
        "id": record.external_id,
        **{"desk_notes" if key == "notes" else key: value for key, value in record.details.items()},
        **({"labels": ", ".join(record.labels)} if record.labels else {}),
    }
    if visit := record.visit:
        facts |= {
            "starts_at": visit.starts_at.isoformat(timespec="minutes"),
            "minutes": str(visit.minutes or ""),
            "professional": visit.professional.name,
            "service": visit.service.name,
            "status": str(visit.status),
            "notes": visit.notes,
        }
    return facts


def as_understood(record: Record) -> dict[str, Any]:
    is_new, is_updated = record.outcome == Outcome.NEW, record.outcome == Outcome.UPDATED
    return {**facts_of(record), "is_new": is_new, "is_updated": is_updated, "adds_a_patient": record.adds_a_patient}


def forget_old_imports() -> None:
    """Delete old imports, because their files and lists of problems hold patients' data."""
    with all_clinics():
        for job in Import.objects.filter(created_at__lt=timezone.now() - KEPT_FOR, due_at=None):
            job.file.delete(save=False)
            job.delete()
