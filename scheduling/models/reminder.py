from django.db import models
from django.utils.translation import gettext_lazy as _

from channels_app.models import Message
from scheduling.models.appointment import Appointment
from tenants.models import ClinicOwned


class Reminder(ClinicOwned):
    """A message that the clinic owes a patient about a visit. It waits while it has a `due_at`."""

    class Kind(models.TextChoices):
        BOOKED = "booked", _("Confirmation")
        MOVED = "moved", _("Notice of the new time")
        DAY_BEFORE = "day_before", _("A day before")
        HOUR_BEFORE = "hour_before", _("An hour before")

    class Outcome(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        QUEUED = "queued", _("Queued")
        VISIT_CHANGED = "visit_changed", _("Skipped: the visit changed")
        TOO_LATE = "too_late", _("Skipped: too late")
        QUIET_HOURS = "quiet_hours", _("Skipped: quiet hours")
        OPTED_OUT = "opted_out", _("Skipped: the patient opted out")
        UNREACHABLE = "unreachable", _("Skipped: no way to reach the patient")

    appointment = models.ForeignKey(Appointment, on_delete=models.CASCADE, related_name="reminders")
    kind = models.CharField(_("message"), max_length=12, choices=Kind.choices)
    visit_starts_at = models.DateTimeField()
    planned_for = models.DateTimeField(_("planned for"))
    due_at = models.DateTimeField(null=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    outcome = models.CharField(_("outcome"), max_length=16, choices=Outcome.choices, default=Outcome.WAITING)
    message = models.ForeignKey(Message, on_delete=models.SET_NULL, null=True, related_name="reminders")

    class Meta:
        verbose_name = _("reminder")
        verbose_name_plural = _("reminders")
        ordering = ["planned_for", "id"]
        indexes = [
            models.Index(fields=["due_at"], condition=models.Q(due_at__isnull=False), name="reminder_due"),
            models.Index(
                fields=["clinic", "due_at"], condition=models.Q(due_at__isnull=False), name="clinic_reminders"
            ),
        ]

    def __str__(self) -> str:
        return self.get_kind_display()
