"""What staff keep in the inbox for themselves. None of it is a message, so no sender, model or API can reach it."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from channels_app.models.chat import Chat
from tenants.models import ClinicOwned, User


class Note(ClinicOwned):
    """A private note in a chat, or the record of who took or resolved it."""

    class Kind(models.TextChoices):
        NOTE = "note"
        ASSIGNED = "assigned"
        RESOLVED = "resolved"

    chat = models.ForeignKey(Chat, on_delete=models.CASCADE, related_name="notes")
    kind = models.CharField(max_length=12, choices=Kind.choices, default=Kind.NOTE)
    author = models.ForeignKey(User, on_delete=models.SET_NULL, null=True, related_name="+")
    # For an assignment, the name of whoever got the chat.
    text = models.TextField(blank=True)
    # The id of the chat's newest message at the time, which gives the note its place.
    after_message = models.PositiveBigIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.kind


class QuickReply(ClinicOwned):
    name = models.CharField(_("shortcut"), max_length=40, help_text=_("Type / and part of this in the reply box."))
    text = models.TextField(
        _("text"), max_length=4000, help_text=_("{name} becomes the contact's first name. You can edit before sending.")
    )

    class Meta:
        verbose_name = _("quick reply")
        verbose_name_plural = _("quick replies")
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name
