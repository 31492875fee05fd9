"""What a later turn needs of an earlier one: its question, and the tools that it used."""

from django.db import models

from channels_app.models import Chat, Message
from tenants.models import ClinicOwned


class Question(ClinicOwned):
    """What one of our messages asked, and what each numbered answer to it means."""

    class Kind(models.TextChoices):
        MENU = "menu"
        CHOICE = "choice"
        OFFER = "offer"
        NAME = "name"
        BIRTH_DATE = "birth_date"
        INTAKE = "intake"
        DETAILS = "details"
        READ_BACK = "read_back"
        # The kinds below come with a notice that the clinic sent first.
        REMINDER = "reminder"
        WAITLIST = "waitlist"
        INVITATION = "invitation"

    chat = models.ForeignKey(Chat, on_delete=models.CASCADE, related_name="questions")
    message = models.OneToOneField(Message, on_delete=models.CASCADE, related_name="question")
    kind = models.CharField(max_length=12, choices=Kind.choices)
    request = models.JSONField()
    options = models.JSONField()
    # The chat's other requests. A read-back covers every change among them.
    others = models.JSONField(default=list)
    # The question about the chat's requests, until it is answered or replaced. A side question is never open.
    is_open = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["chat"], condition=models.Q(is_open=True), name="open_proposal")]

    def __str__(self) -> str:
        return self.kind


class ToolSteps(ClinicOwned):
    """The model's tool calls, each with its result, that led to one reply."""

    message = models.OneToOneField(Message, on_delete=models.CASCADE, related_name="tool_steps")
    steps = models.JSONField()

    def __str__(self) -> str:
        return ", ".join(step["name"] for step in self.steps)
