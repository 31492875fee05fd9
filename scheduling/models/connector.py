import uuid

from django.db import models
from django.utils.translation import gettext_lazy as _

from common.fields import EncryptedField
from scheduling.models.catalog import Professional, Service
from scheduling.models.patient import Patient
from scheduling.models.payers import HealthPlan
from scheduling.models.places import Location
from tenants.models import ClinicOwned

OWN_SERVER = "server"
# The remote id of an appointment from Try it, which the other system never hears of.
NOT_THERE = "try-it"


class RemoteStatus(models.TextChoices):
    """What the other system says of a visit. All but the last are also statuses of ours."""

    BOOKED = "booked"
    CONFIRMED = "confirmed"
    ARRIVED = "arrived"
    COMPLETED = "completed"
    NO_SHOW = "no_show"
    CANCELLED = "cancelled"
    # Either the visit itself after a move, or what the move left behind at the old time.
    RESCHEDULED = "rescheduled"


STANDING = [RemoteStatus.BOOKED, RemoteStatus.CONFIRMED]


class Connector(ClinicOwned):
    """Another system that keeps the clinic's agenda."""

    enabled = models.BooleanField(
        _("the agenda lives in another system"),
        default=False,
        help_text=_("Free times then come from that system, and each booking is made there first."),
    )
    system = models.CharField(_("system"), max_length=32, default=OWN_SERVER)
    url = models.CharField(_("address"), max_length=2048, blank=True)
    secret = EncryptedField(editable=False)

    # The rest is for a vendor's system.
    token = EncryptedField(editable=False, default="")
    # Whose ids the copies hold. Another account's ids would name other people.
    account = models.CharField(max_length=80, blank=True, editable=False)
    notes = models.JSONField(default=dict, editable=False)
    due_at = models.DateTimeField(null=True, editable=False)
    lease_until = models.DateTimeField(null=True, editable=False)
    catalog_read_at = models.DateTimeField(null=True, editable=False)
    # When the last complete reading of the days that are being reminded began.
    read_at = models.DateTimeField(null=True, editable=False)
    later_days_due_at = models.DateTimeField(null=True, editable=False)
    failing_since = models.DateTimeField(null=True, editable=False)
    problem = models.TextField(blank=True, editable=False)
    # The visits there that could not be copied: each id with its start. Staff hear of each once.
    left_out = models.JSONField(default=dict, editable=False)

    class Meta:
        verbose_name = _("outside agenda")
        verbose_name_plural = _("outside agenda")
        constraints = [models.UniqueConstraint(fields=["clinic"], name="one_connector_per_clinic")]

    def __str__(self) -> str:
        return str(_("Outside agenda"))


class RemoteRecord(ClinicOwned):
    """A row of our catalog that came from a vendor's system. One of the four links is set."""

    remote_id = models.CharField(max_length=128)
    unit = models.ForeignKey(Location, on_delete=models.CASCADE, null=True, related_name="+")
    professional = models.ForeignKey(Professional, on_delete=models.CASCADE, null=True, related_name="+")
    service = models.ForeignKey(Service, on_delete=models.CASCADE, null=True, related_name="+")
    plan = models.ForeignKey(HealthPlan, on_delete=models.CASCADE, null=True, related_name="+")
    # What the vendor last said of it. Only what differs from this is brought over, so that the owner's edits stay.
    seen = models.JSONField(default=dict)

    def __str__(self) -> str:
        return self.remote_id


class RemotePatient(ClinicOwned):
    """A patient's id in a vendor's system. Either side may have two records of one person."""

    patient = models.ForeignKey(Patient, on_delete=models.CASCADE, related_name="remote_records")
    remote_id = models.CharField(max_length=128)
    # Of the phone that the record had there. A phone is brought over only when that changes.
    phone_digest = models.CharField(max_length=16, blank=True)
    read_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["clinic", "remote_id"])]

    def __str__(self) -> str:
        return self.remote_id


class RemoteWrite(ClinicOwned):
    """A change that was asked of the other system and is not yet recorded here. If it stays, staff check it."""

    # A repeat of the same change goes under the same id, so that the other system makes it once.
    uid = models.UUIDField(default=uuid.uuid4)
    digest = models.CharField(max_length=64, db_index=True)
    summary = models.CharField(max_length=400)
    due_at = models.DateTimeField(null=True, db_index=True)
    # What it is about, in the other system's ids. A booking has no visit yet, and a cancellation no time.
    visit_id = models.CharField(max_length=128, blank=True)
    patient_id = models.CharField(max_length=128, blank=True)
    starts_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.summary
