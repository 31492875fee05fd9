"""The record of each turn, and of each request to a model."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from channels_app.models import Chat, Instance, Message
from tenants.models import ClinicOwned


class ModelUsage(ClinicOwned):
    """One request to a model."""

    chat = models.ForeignKey(
        Chat, on_delete=models.SET_NULL, null=True, related_name="+", verbose_name=_("conversation")
    )
    model = models.CharField(_("model"), max_length=120)
    input_tokens = models.PositiveIntegerField(_("input tokens"))
    cached_tokens = models.PositiveIntegerField(_("of which cached"))
    output_tokens = models.PositiveIntegerField(_("output tokens"))
    # Empty if the model's prices were not given.
    cost = models.DecimalField(_("cost (US$)"), max_digits=14, decimal_places=6, null=True)
    # Whether the clinic paid for it, and not the operator.
    on_own_key = models.BooleanField(default=False, editable=False)
    duration_ms = models.PositiveIntegerField(_("time (ms)"))
    created_at = models.DateTimeField(_("when"), auto_now_add=True)

    class Meta:
        verbose_name = _("model request")
        verbose_name_plural = _("model usage")
        indexes = [models.Index(fields=["clinic", "created_at"])]

    def __str__(self) -> str:
        return self.model


class AgentCall(ClinicOwned):
    """What came of one turn, whoever answered it."""

    class Status(models.TextChoices):
        OK = "ok", _("Answered")
        FAILED = "failed", _("Failed")
        SKIPPED = "skipped", _("Not asked")
        PAUSED = "paused", _("Paused")
        DISCARDED = "discarded", _("Discarded: someone stepped in")

    instance = models.ForeignKey(
        Instance, on_delete=models.CASCADE, related_name="+", db_index=False, verbose_name=_("number")
    )
    chat = models.ForeignKey(
        Chat, on_delete=models.CASCADE, related_name="+", db_index=False, verbose_name=_("conversation")
    )
    message = models.ForeignKey(Message, on_delete=models.SET_NULL, null=True, related_name="+")
    status = models.CharField(_("outcome"), max_length=12, choices=Status.choices, default=Status.OK)
    reason = models.CharField(_("reason"), max_length=20, blank=True)
    detail = models.CharField(_("details"), max_length=300, blank=True)
    http_status = models.PositiveSmallIntegerField(_("HTTP status"), null=True)
    duration_ms = models.PositiveIntegerField(_("time (ms)"), default=0)
    reply = models.ForeignKey(Message, on_delete=models.SET_NULL, null=True, related_name="+")
    advances_booking = models.BooleanField(default=False)
    actions = models.JSONField(default=list)
    created_at = models.DateTimeField(_("when"), auto_now_add=True, db_index=True)

    class Meta:
        verbose_name = _("turn")
        verbose_name_plural = _("call log")
        indexes = [
            models.Index(fields=["instance", "id"]),
            models.Index(fields=["chat", "created_at"]),
            models.Index(fields=["clinic", "status", "id"]),
        ]

    def __str__(self) -> str:
        return self.get_status_display()

    @property
    def replied(self) -> bool:
        return self.reply_id is not None
