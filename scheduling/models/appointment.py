from django.db import models
from django.utils import formats, timezone
from django.utils.translation import gettext_lazy as _

from channels_app.models import Contact
from scheduling.models.catalog import Professional, Service
from scheduling.models.patient import Patient
from tenants.models import ClinicOwned


class Source(models.TextChoices):
    ASSISTANT = "assistant", _("Assistant")
    STAFF = "staff", _("Staff")
    API = "api", _("API")


class Appointment(ClinicOwned):
    class Status(models.TextChoices):
        BOOKED = "booked", _("Booked")
        CONFIRMED = "confirmed", _("Confirmed")
        COMPLETED = "completed", _("Completed")
        NO_SHOW = "no_show", _("No-show")
        CANCELLED = "cancelled", _("Cancelled")

    patient = models.ForeignKey(
        Patient, on_delete=models.RESTRICT, related_name="appointments", verbose_name=_("patient")
    )
    professional = models.ForeignKey(
        Professional, on_delete=models.RESTRICT, related_name="appointments", verbose_name=_("professional")
    )
    service = models.ForeignKey(Service, on_delete=models.RESTRICT, related_name="+", verbose_name=_("service"))
    starts_at = models.DateTimeField(_("starts"))
    ends_at = models.DateTimeField(_("ends"))
    status = models.CharField(_("status"), max_length=12, choices=Status.choices, default=Status.BOOKED)
    source = models.CharField(_("booked by"), max_length=12, choices=Source.choices)
    cancelled_by = models.CharField(_("cancelled by"), max_length=12, choices=Source.choices, blank=True)
    external_id = models.CharField(_("id in another system"), max_length=128, blank=True)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)
    updated_at = models.DateTimeField(_("changed"), auto_now=True)

    class Meta:
        verbose_name = _("appointment")
        verbose_name_plural = _("appointments")
        constraints = [
            models.UniqueConstraint(
                fields=["clinic", "external_id"], condition=~models.Q(external_id=""), name="appointment_external_id"
            )
        ]
        indexes = [
            models.Index(fields=["clinic", "updated_at"]),
            models.Index(fields=["clinic", "external_id"]),
            models.Index(fields=["clinic", "starts_at"]),
            models.Index(fields=["professional", "starts_at"]),
        ]

    def __str__(self) -> str:
        return f"{self.patient}, {formats.date_format(timezone.localtime(self.starts_at), 'SHORT_DATETIME_FORMAT')}"

    @property
    def is_active(self) -> bool:
        return self.status in ACTIVE


# The statuses of a visit that is still going to happen.
ACTIVE = [Appointment.Status.BOOKED, Appointment.Status.CONFIRMED]


class Reservation(ClinicOwned):
    """Time taken on one seat of a resource, by an appointment or by a hold. The database refuses any overlap."""

    resource = models.CharField(max_length=40)
    seat = models.PositiveSmallIntegerField(default=0)
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField()
    appointment = models.ForeignKey(Appointment, on_delete=models.CASCADE, null=True, related_name="reservations")
    held_for = models.ForeignKey(Contact, on_delete=models.CASCADE, null=True, related_name="+")
    held_until = models.DateTimeField(null=True)

    class Meta:
        # By its end, so that a search for overlaps never reads the past.
        indexes = [models.Index(fields=["resource", "ends_at"])]
        constraints = [
            models.CheckConstraint(condition=models.Q(ends_at__gt=models.F("starts_at")), name="reservation_has_length")
        ]

    def __str__(self) -> str:
        return f"{self.resource} at {self.starts_at}"
