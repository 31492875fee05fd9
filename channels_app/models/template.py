import re

from django.core.validators import MaxValueValidator, RegexValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from channels_app.models.instance import Instance
from tenants.models import ClinicOwned

VARIABLE = re.compile(r"\{\{ *(\w+) *\}\}")


class Template(ClinicOwned):
    """Which approved template carries one kind of message to someone who has not written in 24 hours."""

    STAFF_ALERT = "staff_alert"
    OTHER = "other"
    # Staff pick it and fill it in. A number may have many.
    CHOSEN = "chosen"

    instance = models.ForeignKey(Instance, on_delete=models.CASCADE, related_name="templates", verbose_name=_("number"))
    # STAFF_ALERT, OTHER, CHOSEN, or the kind of notice, as in a message's `details["notice"]`.
    purpose = models.CharField(_("message"), max_length=16)
    name = models.CharField(
        _("template"),
        max_length=512,
        validators=[RegexValidator(r"^[A-Za-z0-9_-]+\Z", _("Use letters, digits, hyphens and underscores only."))],
        help_text=_("Its name at Meta, or its ID at WTS Chat. It must be approved there first."),
    )
    language = models.CharField(
        _("language code"),
        max_length=8,
        default="pt_BR",
        validators=[RegexValidator(r"^[a-z]{2,3}(_[A-Z]{2})?\Z", _("Use a code such as pt_BR, en or en_US."))],
        help_text=_("As approved, such as pt_BR or en_US."),
    )
    body = models.TextField(
        _("approved text"),
        max_length=1024,
        blank=True,
        help_text=_("For a template that staff choose. Copy it with its variables, such as {{1}}."),
    )
    # Pairs of a parameter's name, which is empty where they go by position, and the fact that fills it.
    parameters = models.JSONField(_("parameters"), default=list, blank=True)
    buttons = models.PositiveSmallIntegerField(
        _("quick-reply buttons"),
        default=0,
        validators=[MaxValueValidator(10)],
        help_text=_(
            "How many it has. They stand for the message's options in order: "
            "in a reminder, confirm, change the time, cannot come."
        ),
    )

    class Meta:
        verbose_name = _("WhatsApp template")
        verbose_name_plural = _("WhatsApp templates")
        ordering = ["instance", "purpose", "language"]
        constraints = [
            models.UniqueConstraint(
                fields=["instance", "purpose", "language"],
                condition=~models.Q(purpose="chosen"),
                name="one_template_per_use",
                violation_error_message=_("This message already has a template in this language."),
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def variables(self) -> list[str]:
        """Those of the approved text. Numbered ones are in the order of their numbers."""
        found = dict.fromkeys(VARIABLE.findall(self.body))
        return sorted(found, key=lambda name: int(name) if name.isdecimal() else 0)
