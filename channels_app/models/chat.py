from datetime import timedelta

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from channels_app.models.contact import Contact
from channels_app.models.instance import Instance
from common.fields import index_where_set
from tenants.models import ClinicOwned, Held, Label, User


class Chat(ClinicOwned, Held):
    """One contact on one number. Whatever changes a chat or adds to it locks this row first."""

    instance = models.ForeignKey(Instance, on_delete=models.CASCADE, related_name="chats", verbose_name=_("number"))
    contact = models.ForeignKey(Contact, on_delete=models.CASCADE, related_name="chats", verbose_name=_("contact"))
    # The address exactly as the provider gave it. For a phone that staff typed, it is empty until the first send.
    address = models.CharField(max_length=160, blank=True)

    # The count leaves out messages synced from the phone's history.
    message_count = models.PositiveIntegerField(default=0)
    has_synced_history = models.BooleanField(default=False)
    last_message_at = models.DateTimeField(_("last message"), null=True)
    last_received_at = models.DateTimeField(null=True)
    unread_count = models.PositiveIntegerField(_("unread"), default=0)
    # The last day on which the clinic wrote first to someone who never has. The warm-up ramp counts these.
    approached_on = models.DateField(null=True)

    # Who is responsible for the chat until it is resolved. The contact's next message reopens a resolved chat.
    assignee = models.ForeignKey(User, on_delete=models.SET_NULL, null=True, related_name="+", db_index=False)
    resolved_at = models.DateTimeField(null=True)
    labels = models.ManyToManyField(Label, blank=True, related_name="chats", verbose_name=_("labels"))
    # Once this has passed, the chat is back, and waits for a person until one answers or resolves it.
    snoozed_until = models.DateTimeField(null=True)

    # The assistant answers here even though the number's hook is off. The opposite rule is a Silence.
    assistant_forced_on = models.BooleanField(default=False)
    resumed_at = models.DateTimeField(null=True)
    loop_guard_tripped_at = models.DateTimeField(null=True)
    # When staff answered a question without taking the chat. Cleared by the turn that reads the contact's next words.
    question_answered_at = models.DateTimeField(null=True)

    # When a turn should start. During a turn it is the lease's end, so that a sweep finds a dead worker's chat.
    due_at = models.DateTimeField(null=True)
    # When the contact is taken to have finished writing. A turn may start before that, but sends nothing until then.
    quiet_at = models.DateTimeField(null=True)
    # When the oldest message that no turn has claimed began to wait.
    waiting_since = models.DateTimeField(null=True)
    # Since when the turn has been put off for a file that is still being read.
    held_since = models.DateTimeField(null=True)
    lease_token = models.UUIDField(null=True)
    lease_until = models.DateTimeField(null=True)
    attempts = models.PositiveSmallIntegerField(default=0)

    class Meta:
        verbose_name = _("conversation")
        verbose_name_plural = _("conversations")
        constraints = [models.UniqueConstraint(fields=["instance", "contact"], name="one_chat_per_contact")]
        indexes = [
            index_where_set("due_at", "chat_due"),
            index_where_set("snoozed_until", "chat_snoozed"),
            models.Index(fields=["clinic", "-last_message_at"], name="chat_recent"),
            models.Index(
                fields=["clinic", "-last_message_at"], condition=models.Q(unread_count__gt=0), name="chat_unread"
            ),
            models.Index(fields=["assignee", "clinic", "-last_message_at"], name="chat_assigned"),
            models.Index(fields=["instance", "-last_message_at"], name="chat_recent_on_number"),
            models.Index(fields=["instance", "approached_on"], name="chat_approached"),
            models.Index(fields=["instance"], condition=models.Q(assistant_forced_on=True), name="chat_forced_on"),
        ]

    @property
    def is_test(self) -> bool:
        return self.contact.is_test

    def __str__(self) -> str:
        return str(self.contact)

    @property
    def jid(self) -> str:
        return self.address or f"{self.contact.phone[1:]}@s.whatsapp.net"

    @property
    def is_back_from_snooze(self) -> bool:
        return self.snoozed_until is not None and self.snoozed_until <= timezone.now()

    @property
    def is_warm(self) -> bool:
        """Whether the contact wrote in the last 24 hours."""
        return self.last_received_at is not None and timezone.now() - self.last_received_at < timedelta(hours=24)


class SilenceReason(models.TextChoices):
    STAFF = "staff", _("A person at the clinic answered")
    HANDOFF = "handoff", _("Handed to a person")
    ERROR = "error", _("Handed to a person after an error")
    EXCLUDED = "excluded", _("Turned off for this conversation")
    PATIENT = "patient", _("Paused by the patient")
    ASKED = "asked", _("Paused by staff for a while")
    AGENT = "agent", _("Paused by the outside agent")
    LOOP_GUARD = "loop_guard", _("Stopped after too many replies")
    # The reasons below follow from settings and are never stored.
    NO_RESPONDER = "no_responder", _("This number has no assistant turned on")
    IGNORED = "ignored", _("On the list of numbers that are never answered")
    GROUP = "group", _("Groups are not answered")
    SUSPENDED = "suspended", _("The operator has suspended sending")
    REJECTED = "rejected", _("This contact is not authorized")


class Silence(ClinicOwned):
    """One reason for the assistant not to speak in a chat. A chat may have several, each ending on its own."""

    chat = models.ForeignKey(Chat, on_delete=models.CASCADE, related_name="silences")
    reason = models.CharField(max_length=16, choices=SilenceReason.choices)
    # On a handoff it is set, and past, only while the assistant serves a patient who still waits for a person.
    until = models.DateTimeField(null=True)

    # A handoff by the built-in receptionist, with no danger in it. No other handoff ends by itself.
    is_routine = models.BooleanField(default=False)
    is_answered = models.BooleanField(default=False)
    # When the patient asked for a person, and the booking which that cut short.
    asked_at = models.DateTimeField(null=True)
    unfinished = models.JSONField(default=dict)
    has_offered_booking = models.BooleanField(default=False)
    # When to look at a routine handoff again, to offer a booking or to end it.
    due_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["chat", "reason"], name="one_silence_per_reason")]
        indexes = [index_where_set("due_at", "handoff_due")]

    def __str__(self) -> str:
        return self.get_reason_display()
