import uuid

from django.db import models
from django.utils.translation import gettext_lazy as _

from agents.voice.models import PhoneCall
from channels_app.models import Chat, Message
from tenants.models import ClinicOwned


class Document(ClinicOwned):
    title = models.CharField(_("title"), max_length=200)
    text = models.TextField(_("text"))
    # Kept so that lists and limits need not read the text.
    characters = models.PositiveIntegerField(_("characters"), default=0, editable=False)
    passages = models.PositiveIntegerField(_("passages"), default=0, editable=False)
    revision = models.UUIDField(default=uuid.uuid4, editable=False)
    updated_at = models.DateTimeField(_("last changed"), auto_now=True)

    class Meta:
        verbose_name = _("document")
        verbose_name_plural = _("documents")
        ordering = ["id"]

    def __str__(self) -> str:
        return self.title


class UnansweredQuestion(ClinicOwned):
    """What a patient asked and the assistant could not answer. It is deleted with its message or its call."""

    chat = models.ForeignKey(Chat, on_delete=models.CASCADE, related_name="+", verbose_name=_("conversation"))
    message = models.OneToOneField(Message, on_delete=models.CASCADE, null=True, related_name="+")
    call = models.ForeignKey(PhoneCall, on_delete=models.CASCADE, null=True, related_name="+")
    text = models.CharField(_("question"), max_length=500)
    created_at = models.DateTimeField(_("when"), auto_now_add=True)

    class Meta:
        verbose_name = _("unanswered question")
        verbose_name_plural = _("unanswered questions")
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.text
