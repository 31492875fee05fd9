from django.db import models
from django.utils.translation import gettext_lazy as _

from channels_app.models.chat import Chat
from channels_app.models.instance import Instance
from common.logs import current_trace
from tenants.models import ClinicOwned, Held, User


class Origin(models.TextChoices):
    CONTACT = "contact", _("Patient")
    AGENT = "agent", _("Assistant")
    HUMAN = "human", _("Staff")
    AUTOMATIC = "automatic", _("Automatic message")
    API = "api", _("Another system")
    HISTORY = "history", _("From the phone's history")


class Kind(models.TextChoices):
    TEXT = "text", _("Text")
    IMAGE = "image", _("Image")
    VIDEO = "video", _("Video")
    AUDIO = "audio", _("Audio")
    DOCUMENT = "document", _("Document")
    STICKER = "sticker", _("Sticker")
    LOCATION = "location", _("Location")
    CONTACT = "contact", _("Contact card")
    REACTION = "reaction", _("Reaction")
    CALL = "call", _("Phone call")
    UNKNOWN = "unknown", _("Unsupported message")

    @classmethod
    def with_files(cls) -> set[str]:
        return {cls.IMAGE, cls.VIDEO, cls.AUDIO, cls.DOCUMENT, cls.STICKER}


class Status(models.TextChoices):
    RECEIVED = "received", _("Received")
    QUEUED = "queued", _("Queued")
    IN_FLIGHT = "in_flight", _("Sending")
    UNKNOWN = "unknown", _("Checking whether it went")
    SENT = "sent", _("Sent")
    DELIVERED = "delivered", _("Delivered")
    READ = "read", _("Read")
    PLAYED = "played", _("Played")
    FAILED = "failed", _("Failed")
    CANCELLED = "cancelled", _("Cancelled")


class Lane(models.IntegerChoices):
    """A lower lane leaves first, and never waits for a higher one."""

    URGENT = 0
    LIVE = 1
    REMINDER = 2
    # Another system, or staff, writing to someone who has not written in the last 24 hours.
    BULK = 3
    # What nobody is waiting for: a message to a list, or the question after a visit.
    SPARE = 4


class Message(ClinicOwned, Held):
    """A message in either direction. Outgoing ones with a `due_at` are the send queue."""

    # The composite indexes below lead with these two columns.
    instance = models.ForeignKey(Instance, on_delete=models.CASCADE, related_name="+", db_index=False)
    chat = models.ForeignKey(Chat, on_delete=models.CASCADE, related_name="messages", db_index=False)
    provider_id = models.CharField(max_length=160)
    origin = models.CharField(max_length=12, choices=Origin.choices)
    author = models.ForeignKey(User, on_delete=models.SET_NULL, null=True, related_name="+")
    kind = models.CharField(max_length=12, choices=Kind.choices, default=Kind.TEXT)
    text = models.TextField(blank=True)
    details = models.JSONField(default=dict)
    # The provider's id of the message that this one quotes or reacts to.
    refers_to = models.CharField(max_length=160, blank=True)

    trace_id = models.CharField(max_length=16, default=current_trace)
    written_at = models.DateTimeField()
    created_at = models.DateTimeField(auto_now_add=True)
    updated_at = models.DateTimeField(auto_now=True)
    edited_at = models.DateTimeField(null=True)
    deleted_at = models.DateTimeField(null=True)
    # Between a member of staff and their assistant. It stays out of the conversations, the API and the events.
    is_private = models.BooleanField(default=False)
    awaits_turn = models.BooleanField(default=False)

    status = models.CharField(max_length=12, choices=Status.choices)
    client_message_id = models.CharField(max_length=128, blank=True)
    content_digest = models.CharField(max_length=64, blank=True)
    error_code = models.CharField(max_length=32, blank=True)
    error = models.CharField(max_length=300, blank=True)
    lane = models.PositiveSmallIntegerField(choices=Lane.choices, default=Lane.LIVE)
    is_confirmation = models.BooleanField(default=False)
    ignores_quiet_hours = models.BooleanField(default=False)
    # How long to show the typing indicator first. Zero once that is done.
    typing_ms = models.PositiveSmallIntegerField(default=0)
    attempts = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(null=True)
    expires_at = models.DateTimeField(null=True)
    withdrawn = models.BooleanField(default=False)
    # When the latest attempt began: the patient cannot have read the message before this.
    sent_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name = _("message")
        verbose_name_plural = _("messages")
        constraints = [
            models.UniqueConstraint(fields=["instance", "provider_id"], name="one_copy_per_message"),
            models.UniqueConstraint(
                fields=["instance", "client_message_id"],
                condition=~models.Q(client_message_id=""),
                name="one_message_per_client_id",
            ),
        ]
        indexes = [
            models.Index(fields=["chat", "id"], name="message_history"),
            models.Index(fields=["chat", "written_at"], condition=models.Q(origin="history"), name="synced_history"),
            models.Index(
                fields=["clinic", "created_at", "chat"], condition=models.Q(origin="contact"), name="received"
            ),
            models.Index(fields=["clinic", "created_at"], condition=models.Q(origin="human"), name="written_by_staff"),
            models.Index(fields=["clinic", "created_at"], name="message_by_time"),
            models.Index(fields=["chat", "id"], condition=models.Q(awaits_turn=True), name="message_awaiting"),
            models.Index(fields=["lane", "due_at"], condition=models.Q(due_at__isnull=False), name="message_due"),
            models.Index(
                fields=["instance", "lane", "id", "due_at"],
                condition=models.Q(due_at__isnull=False),
                name="queue_of_number",
            ),
            models.Index(fields=["chat", "due_at"], condition=models.Q(due_at__isnull=False), name="queue_of_chat"),
        ]

    def __str__(self) -> str:
        return f"{self.get_origin_display()}, {self.written_at:%Y-%m-%d %H:%M}"

    @property
    def is_in_words(self) -> bool:
        """Whether `text` is all that it says: it was typed, or spoken and transcribed."""
        return self.kind == Kind.TEXT or "transcribed" in self.details

    @property
    def is_from_contact(self) -> bool:
        return self.origin == Origin.CONTACT or self.details.get("from_contact", False)

    @property
    def target(self) -> "Message | None":
        """The message that this one quotes or reacts to, if we have it."""
        if not self.refers_to:
            return None
        return Message.objects.filter(instance=self.instance_id, chat=self.chat_id, provider_id=self.refers_to).first()
