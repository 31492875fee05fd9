from datetime import timedelta

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from channels_app.models.instance import Instance
from tenants.models import ClinicOwned


class AgentHook(ClinicOwned):
    """Who answers a number."""

    class Target(models.TextChoices):
        BUILTIN = "builtin", _("The built-in receptionist")
        URL = "url", _("An outside agent")

    instance = models.OneToOneField(Instance, on_delete=models.CASCADE, related_name="hook")
    enabled = models.BooleanField(_("answer automatically"), default=False)
    target = models.CharField(_("who answers"), max_length=8, choices=Target.choices, default=Target.URL)
    human_pause = models.DurationField(
        _("silence after staff answer"),
        default=timedelta(minutes=30),
        validators=[MinValueValidator(timedelta(0)), MaxValueValidator(timedelta(hours=168))],
    )

    class Meta:
        verbose_name = _("assistant")
        verbose_name_plural = _("assistant")

    def __str__(self) -> str:
        return self.get_target_display()

    @classmethod
    def of(cls, instance: Instance) -> "AgentHook":
        """The instance's hook, or an unsaved one with the defaults."""
        return getattr(instance, "hook", None) or cls(instance_id=instance.pk)
