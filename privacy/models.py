from django.db import models
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from channels_app.models import Contact
from common.fields import within
from scheduling.models import Patient
from tenants.models import ClinicOwned


class AuditEntry(ClinicOwned):
    """One entry of the audit trail. It copies no value from the record, so an erased person leaves nothing here."""

    class Action(models.TextChoices):
        OPENED = "opened", _("Opened")
        CREATED = "created", _("Created")
        CHANGED = "changed", _("Changed")
        MERGED = "merged", _("Merged")
        EXPORTED = "exported", _("Exported")
        ANONYMISED = "anonymised", _("Anonymised")
        ERASED = "erased", _("Erased")

    action = models.CharField(_("action"), max_length=12, choices=Action.choices)
    patient = models.ForeignKey(Patient, on_delete=models.SET_NULL, null=True, related_name="+")
    contact = models.ForeignKey(Contact, on_delete=models.SET_NULL, null=True, related_name="+")
    # The model's label, and the names of the fields written where they are known.
    part = models.CharField(max_length=64)
    fields = models.JSONField(default=list)
    # A username or a key's name, which outlasts the account. Empty means Balcão itself.
    who = models.CharField(_("who"), max_length=200, blank=True)
    # Of an export or an erasure, to quote to whoever asked for it.
    reference = models.CharField(_("reference"), max_length=16, blank=True)
    # Of an erasure: each place that still names the person, and why.
    remains = models.JSONField(default=list)
    created_at = models.DateTimeField(_("when"), auto_now_add=True)

    class Meta:
        verbose_name = _("audit entry")
        verbose_name_plural = _("audit trail")
        indexes = [
            models.Index(fields=["clinic", "-id"]),
            models.Index(fields=["clinic", "created_at"]),
            models.Index(fields=["clinic", "action", "id"]),
            models.Index(fields=["clinic", "who", "id"]),
        ]

    def __str__(self) -> str:
        return self.get_action_display()


def _days(label: StrOrPromise) -> "models.PositiveSmallIntegerField[int | None, int | None]":
    return models.PositiveSmallIntegerField(label, null=True, blank=True, validators=within(7, 30_000))


class Retention(ClinicOwned):
    """How long a clinic keeps each kind of data. An empty period keeps it for good."""

    file_days = _days(_("keep voice notes and files for (days)"))
    message_days = _days(_("keep messages and calls for (days)"))
    audit_days = _days(_("keep the audit trail for (days)"))

    class Meta:
        verbose_name = verbose_name_plural = _("retention periods")
        constraints = [models.UniqueConstraint(fields=["clinic"], name="one_retention")]

    def __str__(self) -> str:
        return str(self._meta.verbose_name).capitalize()


class PatientRecord(Patient):
    class Meta:
        proxy = True
        verbose_name = _("patient's data")
        verbose_name_plural = _("patients' data")


class ContactRecord(Contact):
    class Meta:
        proxy = True
        verbose_name = _("contact's data")
        verbose_name_plural = _("contacts' data")
