from django.db import models
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from channels_app.models import Contact, Instance, Message
from common.fields import index_where_set, within
from scheduling.models.catalog import Professional
from scheduling.models.patient import Patient
from tenants.models import ClinicOwned, Label, User


class Broadcast(ClinicOwned):
    """One message to a list of patients: those who meet all of its conditions. It goes on while it has a `due_at`."""

    class Asks(models.TextChoices):
        NOTHING = "nothing", _("It only informs")
        BOOKING = "booking", _("It invites them to book")
        CONFIRMATION = "confirmation", _("It asks them to confirm that day's visit")
        STAFF = "staff", _("It asks something else: pass the answers to the team")

    class State(models.TextChoices):
        LISTING = "listing", _("Preparing the list")
        SENDING = "sending", _("Sending")
        FINISHED = "finished", _("Sending finished")
        STOPPED = "stopped", _("Sending stopped")

    instance = models.ForeignKey(Instance, on_delete=models.CASCADE, related_name="+", verbose_name=_("number"))
    day = models.DateField(_("with a visit on"), null=True, blank=True)
    professional = models.ForeignKey(
        Professional, on_delete=models.SET_NULL, null=True, blank=True, related_name="+", verbose_name=_("patients of")
    )
    months_away = models.PositiveSmallIntegerField(
        _("not seen for (months)"),
        null=True,
        blank=True,
        validators=within(1, 120),
        help_text=_("They have an earlier visit on record, and none booked."),
    )
    label = models.ForeignKey(
        Label, on_delete=models.SET_NULL, null=True, blank=True, related_name="+", verbose_name=_("with the label")
    )
    # How many of those it began with. With fewer, its label or professional was removed, and it must not grow.
    conditions = models.PositiveSmallIntegerField(default=0)

    text = models.TextField(_("message"), max_length=1024)
    # The approved template that `text` was filled from, if any: see `approved_templates.fill_in`.
    template = models.JSONField(default=dict)
    asks = models.CharField(_("what it asks"), max_length=12, choices=Asks.choices, default=Asks.NOTHING)
    per_day = models.PositiveIntegerField(
        _("most messages a day"),
        default=200,
        validators=within(1, 100_000),
        help_text=_("Meta lets a new business write first to 250 people a day, reminders included."),
    )

    state = models.CharField(_("status"), max_length=8, choices=State.choices, default=State.LISTING)
    # Why it stopped by itself.
    problem = models.CharField(max_length=400, blank=True)
    due_at = models.DateTimeField(null=True)
    created_by = models.ForeignKey(User, on_delete=models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(_("created"), auto_now_add=True)

    class Meta:
        verbose_name = _("message to a list")
        verbose_name_plural = _("messages to a list")
        indexes = [index_where_set("due_at", "broadcast_due")]

    def __str__(self) -> str:
        return Truncator(" ".join(self.text.split())).chars(60)

    @property
    def is_running(self) -> bool:
        return self.due_at is not None

    def count_conditions(self) -> int:
        return sum(map(bool, [self.day, self.professional_id, self.months_away, self.label_id]))


class Recipient(ClinicOwned):
    """A patient on a list, and whether the message went to their phone."""

    class Outcome(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        QUEUED = "queued", _("Queued")
        DECEASED = "deceased", _("Deceased, or news of a death")
        NO_PHONE = "no_phone", _("No phone on file")
        OPTED_OUT = "opted_out", _("Asked for no more messages")
        BLOCKED = "blocked", _("Blocked contact")
        OTHER_CHANNEL = "other_channel", _("Landline, or prefers another channel")
        SAME_PHONE = "same_phone", _("Shares a phone with someone on the list")
        HAS_IT = "has_it", _("Got this message in the last week, or may have")
        NO_TEMPLATE = "no_template", _("Only a template would reach them")
        IN_DANGER = "in_danger", _("Has an open crisis or emergency")
        LEFT = "left", _("No longer on the list")

    broadcast = models.ForeignKey(Broadcast, on_delete=models.CASCADE, related_name="recipients", db_index=False)
    patient = models.ForeignKey(Patient, on_delete=models.CASCADE, related_name="on_lists")
    outcome = models.CharField(max_length=16, choices=Outcome.choices, default=Outcome.WAITING)
    # The phone that it went to, which outlasts the message and a change of the patient's phone.
    contact = models.ForeignKey(Contact, on_delete=models.SET_NULL, null=True, related_name="+")
    message = models.ForeignKey(Message, on_delete=models.SET_NULL, null=True, related_name="+")
    queued_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["broadcast", "outcome", "id"]),
            models.Index(fields=["broadcast", "queued_at"]),
        ]

    def __str__(self) -> str:
        return str(self.patient)
