from django.contrib.contenttypes.fields import GenericForeignKey
from django.contrib.contenttypes.models import ContentType
from django.db import models
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _

from common.fields import index_where_set
from tenants.models.access import User
from tenants.models.base import ClinicOwned


class AttentionKind(models.TextChoices):
    CRISIS = "crisis", _("May be in crisis")
    EMERGENCY = "emergency", _("May have a medical emergency")
    HANDOFF = "handoff", _("Asked for a person")
    QUESTION = "question", _("Has a question or request for the team")
    WAITING = "waiting", _("Wrote while the assistant was silent")
    NO_RESPONDER = "no_responder", _("Wrote to a number with no assistant")
    ASSISTANT_FAILED = "assistant_failed", _("The assistant could not answer")
    LOOP_GUARD = "loop_guard", _("The assistant stopped after too many replies")
    AUTO_REPLY = "auto_reply", _("Sent what looks like an automatic reply")
    STALE = "stale", _("A message arrived too late for the assistant")
    ATTACHMENT = "attachment", _("Sent something for staff to open")
    PAIRING = "pairing", _("Waiting for approval")
    BOOKING_REQUEST = "booking_request", _("Asked to book on the booking page")
    SEND_FAILED = "send_failed", _("A message was not delivered")
    CONFIRMATION_UNDELIVERED = "confirmation_undelivered", _("A confirmation was not delivered")
    CALL_PATIENT = "call_patient", _("Call the patient: the reminder could not go")
    NEEDS_NEW_TIME = "needs_new_time", _("Call the patient: the visit needs a new time")
    TEXTED_CANCEL = "texted_cancel", _("Call about the visit: texting CANCEL only stopped our messages")
    RUNNING_LATE = "running_late", _("Is running late")
    SQUEEZE_IN = "squeeze_in", _("Asked to be fitted in")
    WRONG_NUMBER = "wrong_number", _("The phone on file belongs to someone else")
    CHECK_RECORD = "check_record", _("Gave details that do not match our records")
    DEATH = "death", _("Someone wrote of a death: check whether it is the patient's")
    EDITED = "edited", _("Edited an answer after it was acted on")
    FEWER_MESSAGES = "fewer_messages", _("Asked to stop one kind of message")
    LOW_SCORE = "low_score", _("Was not happy with a visit")
    CHECK_DEPOSIT = "check_deposit", _("May have sent the deposit's receipt")
    CHECK_AGENDA = "check_agenda", _("Check this change in the other system's agenda")
    AGENDA_FAILING = "agenda_failing", _("The other system's agenda cannot be read")
    ALERT_FAILED = "alert_failed", _("A booking alert could not be sent")
    MESSAGE_LEFT = "message_left", _("Left a message by phone")
    URGENT_CALL = "urgent_call", _("Phoned with something urgent")
    MISSED_CALL = "missed_call", _("Call back: their call was missed or dropped")
    CHECK_CALL = "check_call", _("Check this call: the transcript shows no yes to a change")
    UNREADABLE_CALL = "unreadable_call", _("Vapi sent something that could not be read")
    BUDGET_LOW = "budget_low", _("Most of this month's budget for the AI model is spent")
    BUDGET_SPENT = "budget_spent", _("The budget is spent, so basic mode answers")
    MODEL_DOWN = "model_down", _("The AI model is not answering")
    NO_NUMBER = "no_number", _("Reminders need a WhatsApp or SMS number")
    GOOGLE_MOVED = "google_moved", _("Moved in Google Calendar")
    GOOGLE_DELETED = "google_deleted", _("Deleted in Google Calendar")
    GOOGLE_CLASH = "google_clash", _("The professional is now busy in Google Calendar at this time")
    GOOGLE_REVOKED = "google_revoked", _("Google Calendar is disconnected: connect it again")
    GOOGLE_FAILING = "google_failing", _("Google Calendar is out of step")
    WEBHOOK_FAILED = "webhook_failed", _("Another system is not receiving its events")
    DISCONNECTED = "disconnected", _("A number is disconnected")
    FLOODED = "flooded", _("A number got far more messages than usual")
    TRANSFER_FAILED = "transfer_failed", _("The conversation could not be transferred to the team")
    NEW_NUMBER = "new_number", _("Moved to another WhatsApp number")
    RESTORED = "restored", _("Check this: a backup was restored")


ABOUT_DANGER = (AttentionKind.CRISIS, AttentionKind.EMERGENCY, AttentionKind.URGENT_CALL)


class AttentionItem(ClinicOwned):
    """Something that only a person can finish. One subject has at most one open item of each kind."""

    kind = models.CharField(_("reason"), max_length=32, choices=AttentionKind.choices)
    subject_type = models.ForeignKey(ContentType, on_delete=models.CASCADE, related_name="+")
    subject_id = models.PositiveBigIntegerField()
    subject = GenericForeignKey("subject_type", "subject_id")
    about = models.CharField(_("about"), max_length=200)
    detail = models.TextField(_("details"), blank=True)
    urgent = models.BooleanField(_("urgent"), default=False)
    created_at = models.DateTimeField(_("since"), auto_now_add=True)
    # When the item is escalated, if nobody has taken it by then.
    due_at = models.DateTimeField(null=True, editable=False)
    alerted_at = models.DateTimeField(null=True, editable=False)
    resolved_at = models.DateTimeField(_("resolved"), null=True, blank=True)
    resolved_by = models.ForeignKey(
        User, on_delete=models.SET_NULL, null=True, blank=True, related_name="+", verbose_name=_("resolved by")
    )

    class Meta:
        verbose_name = _("item that needs attention")
        verbose_name_plural = _("needs attention")
        ordering = ["-urgent", "created_at"]
        indexes = [
            index_where_set("due_at", "escalation_due"),
            models.Index(fields=["clinic", "resolved_at"]),
            models.Index(fields=["clinic", "created_at"]),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["clinic", "subject_type", "subject_id", "kind"],
                condition=models.Q(resolved_at__isnull=True),
                name="one_open_item_per_subject",
            )
        ]

    def __str__(self) -> str:
        return f"{self.about}: {self.get_kind_display()}"

    @property
    def is_about_danger(self) -> bool:
        return self.kind in ABOUT_DANGER

    @property
    def can_be_reopened(self) -> bool:
        """Not one that a decision closed, such as an approval: reopening would not take the decision back."""
        decided = (AttentionKind.PAIRING, AttentionKind.GOOGLE_MOVED, AttentionKind.GOOGLE_DELETED, AttentionKind.DEATH)
        return self.resolved_at is not None and self.kind not in (*decided, AttentionKind.BOOKING_REQUEST)

    @property
    def state(self) -> str:
        """Differs once the item says something else."""
        return salted_hmac("attention", self.detail, algorithm="sha256").hexdigest()[:12]
