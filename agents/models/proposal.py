"""The staff assistant's changes, from read-back to answer."""

from django.db import models

from channels_app.models import Message
from tenants.models import ApiKey, ClinicOwned, User


class Proposal(ClinicOwned):
    """A change that the staff assistant has read back, to a person or through a key."""

    class State(models.TextChoices):
        OPEN = "open"
        DONE = "done"
        DECLINED = "declined"
        REFUSED = "refused"

    user = models.ForeignKey(User, on_delete=models.CASCADE, null=True, related_name="+")
    key = models.ForeignKey(ApiKey, on_delete=models.CASCADE, null=True, related_name="+")
    # In a chat, the message that carries the read-back.
    message = models.OneToOneField(Message, on_delete=models.CASCADE, null=True, related_name="+")
    tool = models.CharField(max_length=40)
    arguments = models.JSONField()
    read_back = models.TextField()
    language = models.CharField(max_length=8)
    state = models.CharField(max_length=8, choices=State.choices, default=State.OPEN)
    outcome = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["clinic"], condition=models.Q(state="open"), name="open_staff_proposal")]

    def __str__(self) -> str:
        return self.tool
