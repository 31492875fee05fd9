from datetime import datetime, time

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from channels_app.models import Message
from common.fields import index_where_set
from scheduling.models.appointment import Appointment
from scheduling.models.catalog import Professional, Service
from scheduling.models.patient import Patient
from scheduling.models.payers import HealthPlan
from tenants.models import ClinicOwned


class WaitlistEntry(ClinicOwned):
    class Status(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        SERVED = "served", _("Got a time")
        LEFT = "left", _("Left the list")

    patient = models.ForeignKey(Patient, on_delete=models.CASCADE, related_name="+", verbose_name=_("patient"))
    service = models.ForeignKey(Service, on_delete=models.CASCADE, related_name="+", verbose_name=_("service"))
    professional = models.ForeignKey(
        Professional,
        on_delete=models.CASCADE,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("professional"),
        help_text=_("Empty means anyone."),
    )
    health_plan = models.ForeignKey(
        HealthPlan,
        on_delete=models.CASCADE,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("health plan"),
        help_text=_("Empty means a private visit."),
    )
    appointment = models.ForeignKey(
        Appointment, on_delete=models.CASCADE, null=True, related_name="+", verbose_name=_("visit to move")
    )
    weekdays = models.JSONField(_("days of the week"), default=list, blank=True)
    earliest = models.TimeField(_("not before"), null=True, blank=True)
    latest = models.TimeField(_("not after"), null=True, blank=True)
    first_day = models.DateField(_("from"), null=True, blank=True)
    last_day = models.DateField(_("until"), null=True, blank=True)
    status = models.CharField(_("status"), max_length=8, choices=Status.choices, default=Status.WAITING)
    created_at = models.DateTimeField(_("since"), auto_now_add=True)

    class Meta:
        verbose_name = _("place on the waitlist")
        verbose_name_plural = _("waitlist")
        indexes = [models.Index(fields=["clinic", "status", "id"])]

    def __str__(self) -> str:
        return str(self.patient)

    def suits(self, starts_at: datetime) -> bool:
        local = timezone.localtime(starts_at)
        has_preferences = self.weekdays or self.earliest or self.latest or self.first_day
        if (
            self.appointment
            and self.appointment.is_active
            and not has_preferences
            and starts_at >= self.appointment.starts_at
        ):
            return False  # they want to come sooner
        return (
            (not self.weekdays or local.weekday() in self.weekdays)
            and (self.earliest or time.min) <= local.time() <= (self.latest or time.max)
            and (self.first_day or local.date()) <= local.date() <= (self.last_day or local.date())
        )


class FreedTime(ClinicOwned):
    """A time that a visit gave up, or extra hours. It is passed down the waitlist while it has a `due_at`."""

    professional = models.ForeignKey(Professional, on_delete=models.CASCADE, related_name="+")
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField()
    # Extra hours have room for several patients, each of whom is offered the first time that suits them.
    is_extra_hours = models.BooleanField(default=False)
    given_up_by = models.ForeignKey(Patient, on_delete=models.SET_NULL, null=True, related_name="+")
    due_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [index_where_set("due_at", "freed_time_due")]

    def __str__(self) -> str:
        return f"{self.professional} at {self.starts_at}"


class WaitlistOffer(ClinicOwned):
    class Outcome(models.TextChoices):
        OPEN = "open", _("Waiting for an answer")
        TAKEN = "taken", _("Taken")
        DECLINED = "declined", _("Declined")
        LAPSED = "lapsed", _("No answer in time")
        UNSENT = "unsent", _("The offer could not be sent")

    entry = models.ForeignKey(WaitlistEntry, on_delete=models.CASCADE, related_name="offers")
    freed = models.ForeignKey(FreedTime, on_delete=models.CASCADE, related_name="offers")
    starts_at = models.DateTimeField()
    expires_at = models.DateTimeField()
    outcome = models.CharField(max_length=8, choices=Outcome.choices, default=Outcome.OPEN)
    message = models.ForeignKey(Message, on_delete=models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["entry", "freed"], name="one_offer_per_freed_time")]

    def __str__(self) -> str:
        return self.get_outcome_display()
