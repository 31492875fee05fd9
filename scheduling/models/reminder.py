from django.db import models
from django.utils.translation import gettext_lazy as _

from channels_app.models import Message
from common.fields import index_where_set
from common.languages import language_choices
from scheduling.models.appointment import Appointment
from tenants.models import ClinicOwned


class Notice(models.TextChoices):
    """Every kind of message that the clinic starts."""

    BOOKED = "booked", _("Confirmation")
    MOVED = "moved", _("Notice of the new time")
    REASSIGNED = "reassigned", _("Notice of another professional")
    CANCELLED = "cancelled", _("Notice of a cancellation")
    CALLED_OFF = "called_off", _("Confirmation of a cancellation by phone")
    FIRST_REMINDER = "first_reminder", _("First reminder")
    LAST_REMINDER = "last_reminder", _("Last reminder")
    DEPOSIT = "deposit", _("Request for the deposit")
    DEPOSIT_LAPSED = "deposit_lapsed", _("The deposit was not paid")
    DISPLACED = "displaced", _("The visit needs a new time")
    RUNNING_LATE = "running_late", _("The professional is running late")
    REBOOKING = "rebooking", _("After a no-show")
    RECALL = "recall", _("Invitation to come back")
    WAITLIST = "waitlist", _("Offer to the waitlist")
    TEXT_BACK = "text_back", _("After a missed or dropped call")
    FOLLOW_UP = "follow_up", _("Follow-up of an unfinished booking")
    RATING = "rating", _("Question after a visit")


class MessageText(ClinicOwned):
    """A clinic's own wording, in place of ours."""

    kind = models.CharField(_("message"), max_length=16, choices=Notice.choices)
    language = models.CharField(_("language"), max_length=8, choices=language_choices)
    text = models.TextField(_("text"), max_length=1000)

    class Meta:
        verbose_name = _("message text")
        verbose_name_plural = _("message texts")
        constraints = [models.UniqueConstraint(fields=["clinic", "kind", "language"], name="one_text_per_notice")]

    def __str__(self) -> str:
        return str(_("Message texts"))


class Reminder(ClinicOwned):
    """A message that the clinic owes a patient about a visit. It waits while it has a `due_at`."""

    class Outcome(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        QUEUED = "queued", _("Queued")
        VISIT_CHANGED = "visit_changed", _("Skipped: the visit changed")
        TOO_LATE = "too_late", _("Skipped: too late")
        REPLACED = "replaced", _("Skipped: another message says the same")
        WARM_UP = "warm_up", _("Skipped: the number's warm-up limit")
        QUIET_HOURS = "quiet_hours", _("Skipped: quiet hours")
        OPTED_OUT = "opted_out", _("Skipped: the patient opted out")
        HELD = "held", _("Held: news of a death")
        UNREACHABLE = "unreachable", _("Skipped: no way to reach the patient")
        RESTORED = "restored", _("Skipped: it fell due before a restore")

    appointment = models.ForeignKey(Appointment, on_delete=models.CASCADE, related_name="reminders")
    kind = models.CharField(_("message"), max_length=16, choices=Notice.choices)
    visit_starts_at = models.DateTimeField()
    minutes_late = models.PositiveSmallIntegerField(default=0)
    # For the notice of a move: the time that the patient has in mind, and whether they expect someone else.
    was_at = models.DateTimeField(null=True)
    has_new_professional = models.BooleanField(default=False)
    # Staff chose to send it in quiet hours.
    ignores_quiet_hours = models.BooleanField(default=False)
    # When staff were asked to call in its place. They are asked once.
    reported_at = models.DateTimeField(null=True)
    planned_for = models.DateTimeField(_("planned for"))
    due_at = models.DateTimeField(null=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    outcome = models.CharField(_("outcome"), max_length=16, choices=Outcome.choices, default=Outcome.WAITING)
    message = models.ForeignKey(Message, on_delete=models.SET_NULL, null=True, related_name="reminders")
    pix_message = models.ForeignKey(Message, on_delete=models.SET_NULL, null=True, related_name="+")

    class Meta:
        verbose_name = _("reminder")
        verbose_name_plural = _("reminders")
        ordering = ["planned_for", "id"]
        indexes = [
            index_where_set("due_at", "reminder_due"),
            models.Index(
                fields=["clinic", "due_at"], condition=models.Q(due_at__isnull=False), name="clinic_reminders"
            ),
        ]

    def __str__(self) -> str:
        return self.get_kind_display()
