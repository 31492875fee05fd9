import uuid

from django.db import models
from django.db.models.signals import post_delete
from django.utils.translation import gettext_lazy as _

from common.fields import index_where_set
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

    state = models.CharField(_("status"), max_length=12, choices=State.choices, default=State.CHECKING)
    total = models.PositiveIntegerField(_("rows"), default=0)
    added = models.PositiveIntegerField(_("new"), default=0)
    known = models.PositiveIntegerField(_("already on file"), default=0)
    refused = models.PositiveIntegerField(_("with problems"), default=0)
    sample = models.JSONField(default=list)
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
        return self.added + self.known + self.refused

    @property
    def is_running(self) -> bool:
        return self.state in (self.State.CHECKING, self.State.IMPORTING)


post_delete.connect(remove_files, Import)


class ImportProblem(ClinicOwned):
    job = models.ForeignKey(Import, on_delete=models.CASCADE, related_name="problems")
    sheet = models.CharField(max_length=40, blank=True)
    line = models.PositiveIntegerField()
    name = models.CharField(max_length=120, blank=True)
    text = models.TextField()

    def __str__(self) -> str:
        return self.text
