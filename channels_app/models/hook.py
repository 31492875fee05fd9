from datetime import timedelta

from django.db import models
from django.utils.translation import gettext_lazy as _

from channels_app.models.instance import Instance
from common.fields import EncryptedField, within
from tenants.models import ClinicOwned

TIMEOUTS = timedelta(seconds=1), timedelta(minutes=2)
HUMAN_PAUSES = timedelta(0), timedelta(hours=168)
REPLY_WINDOWS = timedelta(minutes=1), timedelta(hours=24)
MAX_IGNORED = 1000


class AgentHook(ClinicOwned):
    """Who answers a number."""

    class Target(models.TextChoices):
        BUILTIN = "builtin", _("The built-in receptionist")
        URL = "url", _("An outside agent")

    instance = models.OneToOneField(Instance, on_delete=models.CASCADE, related_name="hook")
    enabled = models.BooleanField(_("answer automatically"), default=False)
    target = models.CharField(_("who answers"), max_length=8, choices=Target.choices, default=Target.URL)
    url = models.CharField(_("outside agent's address"), max_length=2048, blank=True)
    secret = EncryptedField(blank=True, editable=False)
    timeout = models.DurationField(
        _("time allowed for an answer"), default=timedelta(seconds=30), validators=within(*TIMEOUTS)
    )
    context_messages = models.PositiveSmallIntegerField(
        _("recent messages sent with each call"), default=20, validators=within(0, 100)
    )
    groups_enabled = models.BooleanField(_("answer groups"), default=False)
    human_pause = models.DurationField(
        _("silence after staff answer"), default=timedelta(minutes=30), validators=within(*HUMAN_PAUSES)
    )
    pause_on_api_send = models.BooleanField(_("a message from another system also starts that silence"), default=False)
    ignore = models.JSONField(_("numbers that are never answered"), default=list, blank=True)
    max_replies_per_window = models.PositiveSmallIntegerField(
        _("most replies in a row"),
        default=10,
        validators=within(1, 1000),
        help_text=_("Stops a conversation with another robot. Steps of a booking count only past three times this."),
    )
    reply_window = models.DurationField(
        _("counted over"), default=timedelta(minutes=10), validators=within(*REPLY_WINDOWS)
    )

    class Meta:
        verbose_name = _("assistant")
        verbose_name_plural = _("assistant")

    def __str__(self) -> str:
        return self.get_target_display()

    @property
    def is_outside(self) -> bool:
        return self.target == self.Target.URL

    @property
    def has_responder(self) -> bool:
        return bool(self.url) or not self.is_outside

    @classmethod
    def of(cls, instance: Instance) -> "AgentHook":
        """The instance's hook, or an unsaved one with the defaults."""
        return getattr(instance, "hook", None) or cls(instance_id=instance.pk)
