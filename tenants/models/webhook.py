"""Signed events for a clinic's other systems."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from common.fields import EncryptedField, index_where_set
from tenants.models.base import ClinicOwned


class Webhook(ClinicOwned):
    url = models.CharField(_("address"), max_length=2048)
    events = models.JSONField(_("events"), default=list)
    secret = EncryptedField(editable=False)
    enabled = models.BooleanField(_("on"), default=True, help_text=_("While it is off, events wait."))
    # Set when a key limited to one number made the webhook. A plain id: `tenants` may not import numbers.
    only_instance = models.PositiveBigIntegerField(null=True, editable=False)
    # One delivery at a time, so that a receiver that hangs ties up one thread and no more.
    busy_until = models.DateTimeField(null=True, editable=False)
    # Since when every attempt has failed, and how the latest did.
    failing_since = models.DateTimeField(null=True, editable=False)
    last_error = models.CharField(max_length=200, blank=True, editable=False)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)

    class Meta:
        verbose_name = _("webhook")
        verbose_name_plural = _("webhooks")

    def __str__(self) -> str:
        return self.url


class Delivery(ClinicOwned):
    class Status(models.TextChoices):
        PENDING = "pending", _("Waiting")
        DELIVERED = "delivered", _("Delivered")
        FAILED = "failed", _("Failed")

    webhook = models.ForeignKey(Webhook, on_delete=models.CASCADE, related_name="deliveries", verbose_name=_("webhook"))
    event_id = models.CharField(max_length=40)
    event_type = models.CharField(_("event"), max_length=40)
    body = models.TextField()
    status = models.CharField(_("status"), max_length=12, choices=Status.choices, default=Status.PENDING)
    attempts = models.PositiveSmallIntegerField(_("attempts"), default=0)
    due_at = models.DateTimeField(_("next attempt"), null=True)
    gives_up_at = models.DateTimeField(null=True)
    last_status_code = models.PositiveSmallIntegerField(_("last answer"), null=True)
    last_error = models.CharField(_("last error"), max_length=200, blank=True)
    created_at = models.DateTimeField(_("created"), auto_now_add=True, db_index=True)

    class Meta:
        verbose_name = _("event delivery")
        verbose_name_plural = _("event deliveries")
        indexes = [
            index_where_set("due_at", "delivery_due"),
            models.Index(fields=["webhook", "due_at"], condition=models.Q(due_at__isnull=False), name="webhook_queue"),
            models.Index(fields=["clinic", "status", "id"]),
        ]

    def __str__(self) -> str:
        return self.event_type
