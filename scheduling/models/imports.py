import uuid

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.db.models.signals import post_delete
from django.utils.translation import gettext_lazy as _

from channels_app.models import Contact
from common.fields import index_where_set
from scheduling.models.appointment import Appointment
from scheduling.models.catalog import Professional
from scheduling.models.patient import Patient
from tenants.files import remove_files
from tenants.models import ClinicOwned, User


class DateOrder(models.TextChoices):
    DAY_FIRST = "day-first", _("Day/month/year")
    MONTH_FIRST = "month-first", _("Month/day/year")


def private_path(job: "Import", name: str) -> str:
    return f"{job.clinic_id}/imports/{uuid.uuid4().hex}"


class Import(ClinicOwned):
    """One uploaded spreadsheet. Its counts are the preview's until the import starts."""

    class State(models.TextChoices):
        CHECKING = "checking", _("Checking the file")
        READY = "ready", _("Waiting for your go-ahead")
        IMPORTING = "importing", _("Importing")
        DONE = "done", _("Imported")
        FAILED = "failed", _("Could not be imported")
        UNDOING = "undoing", _("Undoing the import")
        UNDONE = "undone", _("Undone")

    name = models.CharField(_("file"), max_length=120)
    file = models.FileField(upload_to=private_path, blank=True)
    user = models.ForeignKey(User, on_delete=models.SET_NULL, null=True, related_name="+", verbose_name=_("user"))
    # The language of whoever uploaded the file, in which its problems are written.
    language = models.CharField(max_length=8, default="en")
    # Empty means the order of the clinic's country.
    date_order = models.CharField(max_length=12, choices=DateOrder.choices, blank=True)
    reminds = models.BooleanField(_("send the usual reminders before future visits"), default=False)
    overbooks = models.BooleanField(
        _("fit in future visits even if the time is taken or outside the hours"), default=False
    )
    updates = models.BooleanField(
        _("update the times and statuses of visits that have changed in the other system"), default=False
    )
    # What the owner said that this file's columns and words stand for: see `ImportChoice`.
    choices = models.JSONField(default=dict)

    state = models.CharField(_("status"), max_length=12, choices=State.choices, default=State.CHECKING)
    # Whether the file holds services, professionals and prices, and not patients.
    is_catalog = models.BooleanField(default=False)
    total = models.PositiveIntegerField(_("rows"), default=0)
    added = models.PositiveIntegerField(_("new"), default=0)
    known = models.PositiveIntegerField(_("already on file"), default=0)
    updated = models.PositiveIntegerField(_("updated"), default=0)
    new_patients = models.PositiveIntegerField(_("new patients"), default=0)
    # Of an undo: the records put back as they were, and those that someone has touched since.
    undone = models.PositiveIntegerField(default=0)
    kept = models.PositiveIntegerField(default=0)
    refused = models.PositiveIntegerField(_("with problems"), default=0)
    sample = models.JSONField(default=list)
    # Each column and unknown word that the owner may decide on, as a `Question`.
    questions = models.JSONField(default=list)
    left_out = models.TextField(blank=True)
    failure = models.TextField(blank=True)
    asks_date_order = models.BooleanField(default=False)
    due_at = models.DateTimeField(null=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    created_at = models.DateTimeField(_("when"), auto_now_add=True)

    class Meta:
        verbose_name = _("import")
        verbose_name_plural = _("imports")
        indexes = [index_where_set("due_at", "import_due")]

    def __str__(self) -> str:
        return self.name

    @property
    def done(self) -> int:
        return self.added + self.known + self.updated + self.refused

    @property
    def is_running(self) -> bool:
        return self.state in (self.State.CHECKING, self.State.IMPORTING, self.State.UNDOING)


post_delete.connect(remove_files, Import)


class ImportProblem(ClinicOwned):
    job = models.ForeignKey(Import, on_delete=models.CASCADE, related_name="problems")
    sheet = models.CharField(max_length=40, blank=True)
    line = models.PositiveIntegerField()
    name = models.CharField(max_length=120, blank=True)
    text = models.TextField()
    # A note leaves no row out. One about a visit that the file lacks has line 0.
    is_a_note = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.text


class ImportChoice(ClinicOwned):
    """What a heading or a word of another system's files stands for, remembered for the next file."""

    class Kind(models.TextChoices):
        COLUMN = "column", _("Columns")
        STATUS = "status", _("Statuses")
        PROFESSIONAL = "professional", _("Professionals")
        SERVICE = "service", _("Services")

    kind = models.CharField(max_length=12, choices=Kind.choices)
    key = models.CharField(max_length=200)
    # A field's name, a status, or the id of a professional or service.
    value = models.CharField(max_length=20)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["clinic", "kind", "key"], name="one_import_choice")]

    def __str__(self) -> str:
        return self.key


class ImportedPatient(ClinicOwned):
    """Where a row's patient went, so that the row is still known after the desk has corrected them."""

    patient = models.ForeignKey(Patient, on_delete=models.CASCADE, related_name="imported_as")
    # Of the name, phone, birth date and id, as the file had them.
    digest = models.CharField(max_length=32)
    # Of the rest of the row, if it had more.
    details_digest = models.CharField(max_length=16, blank=True)

    class Meta:
        indexes = [models.Index(fields=["clinic", "digest"])]

    def __str__(self) -> str:
        return self.digest


class ImportedVisit(ClinicOwned):
    """A visit as the last file had it, to tell a change in the other system from one made here."""

    appointment = models.OneToOneField(Appointment, on_delete=models.CASCADE, related_name="imported_as")
    professional = models.ForeignKey(Professional, on_delete=models.CASCADE, related_name="+")
    starts_at = models.DateTimeField()
    status = models.CharField(max_length=16)

    class Meta:
        indexes = [models.Index(fields=["clinic", "starts_at"])]

    def __str__(self) -> str:
        return str(self.starts_at)


class ImportChange(ClinicOwned):
    """One record that an import added or changed, kept to undo that."""

    job = models.ForeignKey(Import, on_delete=models.CASCADE, related_name="changes")
    appointment = models.ForeignKey(Appointment, on_delete=models.CASCADE, null=True, related_name="import_changes")
    patient = models.ForeignKey(Patient, on_delete=models.CASCADE, null=True, related_name="import_changes")
    contact = models.ForeignKey(Contact, on_delete=models.CASCADE, null=True, related_name="import_changes")
    # The fields' earlier values. None if the record was added.
    before = models.JSONField(null=True, encoder=DjangoJSONEncoder)
    # The record's `updated_at` as the import left it.
    left_at = models.DateTimeField()

    def __str__(self) -> str:
        return str(self.left_at)
