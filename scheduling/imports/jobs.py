"""An uploaded file's life: previewed, confirmed, imported and forgotten. A worker that dies is taken over."""

from datetime import timedelta
from itertools import islice
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from common.errors import Conflict, Refusal
from common.wakeups import wake
from scheduling.imports.batches import Saver, in_batches
from scheduling.imports.cells import OtherDateOrder
from scheduling.imports.records import Reading, Record
from scheduling.imports.sheets import check_size
from scheduling.models import Import, ImportProblem
from tenants.scope import all_clinics

State = Import.State
LEASE = timedelta(minutes=5)
MAX_ATTEMPTS = 3
SAMPLE_ROWS = 20
KEPT_FOR = timedelta(days=7)


@transaction.atomic
def upload(job: Import, file: UploadedFile) -> None:
    check_size(file.size or 0)
    job.name, job.language = (file.name or "")[:120], translation.get_language() or "en"
    job.bind_to_scope()  # the file goes in the clinic's folder
    job.file.save("upload", file)
    _start(job, State.CHECKING)


@transaction.atomic
def check_again(job: Import, date_order: str) -> None:
    _expect(job, State.READY, State.FAILED)
    _start(job, State.CHECKING, date_order=date_order, total=0, sample=[])


@transaction.atomic
def confirm(job: Import) -> None:
    _expect(job, State.READY)
    _start(job, State.IMPORTING)


def _expect(job: Import, *states: str) -> None:
    if not Import.objects.select_for_update().filter(pk=job.pk, state__in=states).exclude(file="").exists():
        raise Conflict(_("This import has already moved on."))


def _start(job: Import, state: str, **values: Any) -> None:
    job.problems.all().delete()
    counts = dict.fromkeys(["added", "known", "refused", "attempts"], 0)
    job.update(state=state, due_at=timezone.now(), failure="", asks_date_order=False, **counts, **values)
    wake("scheduling.tasks.run_import", job.clinic_id, job.pk)


def run(job_id: int) -> None:
    with transaction.atomic():
        job = Import.objects.select_for_update().filter(pk=job_id, due_at__lte=timezone.now()).first()
        if job is None:
            return
        job.update(due_at=timezone.now() + LEASE, attempts=job.attempts + 1)
    try:
        with translation.override(job.language):
            _work(job)
    except Refusal as refusal:
        is_about_dates = isinstance(refusal, OtherDateOrder)
        job.update(state=State.FAILED, due_at=None, failure=str(refusal), asks_date_order=is_about_dates)


def _work(job: Import) -> None:
    if job.attempts > MAX_ATTEMPTS:
        raise Refusal(_("The import stopped part of the way. Send the file again: no row is added twice."))
    with job.file.open("rb") as file:
        reading = Reading(file.read(), job.date_order)
    is_preview = job.state == State.CHECKING
    if not job.total:
        job.update(total=reading.count(), left_out=", ".join(dict.fromkeys(reading.left_out))[:1000])
    saver = Saver(job, is_preview=is_preview)
    for batch in in_batches(islice(reading, job.done, None)):
        with transaction.atomic():
            if not Import.objects.select_for_update().filter(pk=job.pk, attempts=job.attempts).exists():
                return  # another worker has taken over
            saver.save(batch)
            _count(job, batch, is_preview)
    if not is_preview:
        job.file.delete(save=False)
    job.update(state=State.READY if is_preview else State.DONE, due_at=None, file=job.file)


def _count(job: Import, batch: list[Record], is_preview: bool) -> None:
    bad, good = [row for row in batch if row.problem], [row for row in batch if not row.problem]
    ImportProblem.objects.bulk_create(
        ImportProblem(job=job, sheet=row.sheet, line=row.line, name=row.name, text=row.problem) for row in bad
    )
    added = sum(row.is_new for row in good)
    shown = good[: SAMPLE_ROWS - len(job.sample)] if is_preview else []
    job.update(
        added=job.added + added,
        known=job.known + len(good) - added,
        refused=job.refused + len(bad),
        sample=[*job.sample, *map(as_understood, shown)],
        due_at=timezone.now() + LEASE,
    )


def as_understood(record: Record) -> dict[str, Any]:
    facts = {
        "name": record.name,
        "phone": record.phone,
        "birth_date": record.birth_date.isoformat() if record.birth_date else "",
        "plan": record.plan,
        "id": record.external_id,
    }
    if appointment := record.visit:
        facts |= {
            "starts_at": appointment.starts_at.isoformat(timespec="minutes"),
            "minutes": str(appointment.minutes or ""),
            "professional": appointment.professional,
            "service": appointment.service,
            "status": str(appointment.status),
            "notes": appointment.notes,
        }
    return {**facts, "is_new": record.is_new}


def forget_old_imports() -> None:
    """Delete old imports, because their files and lists of problems hold patients' data."""
    with all_clinics():
        for job in Import.objects.filter(created_at__lt=timezone.now() - KEPT_FOR, due_at=None):
            job.file.delete(save=False)
            job.delete()
