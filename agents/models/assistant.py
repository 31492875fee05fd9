"""A clinic's settings for the built-in receptionist and its model."""

from decimal import Decimal
from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from common.fields import EncryptedField, money_field, within
from tenants.models import ClinicOwned
from tenants.models.compiled import compiled

REASONING_EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max"]


def price_field(label: StrOrPromise) -> "models.DecimalField[Any, Decimal | None]":
    return models.DecimalField(label, max_digits=8, decimal_places=4, null=True, blank=True, validators=within(0, 1000))


class Assistant(ClinicOwned):
    """A clinic's settings for the built-in receptionist."""

    class Tone(models.TextChoices):
        WARM = "warm", _("Warm")
        FORMAL = "formal", _("Formal")
        CASUAL = "casual", _("Casual")

    tone = models.CharField(_("tone"), max_length=8, choices=Tone.choices, default=Tone.WARM)
    instructions = models.TextField(
        _("house rules"), max_length=4000, blank=True, help_text=_("Anything else that it should follow.")
    )
    max_future_visits = models.PositiveSmallIntegerField(
        _("most future visits that it books for one phone"),
        default=6,
        validators=within(1, 100),
        help_text=_("A request for more goes to staff."),
    )
    base_url = models.CharField(
        _("model address"),
        max_length=500,
        blank=True,
        help_text=_("Any OpenAI-compatible endpoint. With no address and no key, the operator's model answers."),
    )
    api_key = EncryptedField(_("model key"), blank=True)
    model = models.CharField(_("model"), max_length=120, blank=True)
    temperature = models.FloatField(_("temperature"), null=True, blank=True, validators=within(0, 2))
    reasoning_effort = models.CharField(
        _("reasoning effort"), max_length=8, blank=True, choices=[(name, name) for name in REASONING_EFFORTS]
    )
    fallback_model = models.CharField(
        _("second model"), max_length=120, blank=True, help_text=_("It answers while the first one does not.")
    )
    fallback_base_url = models.CharField(
        _("second model's address"),
        max_length=500,
        blank=True,
        help_text=_("With no address and no key, those of your own model are used."),
    )
    fallback_api_key = EncryptedField(_("second model's key"), blank=True)
    input_price = price_field(_("price of a million input tokens (US$)"))
    cached_price = price_field(_("price of a million cached tokens (US$)"))
    output_price = price_field(_("price of a million output tokens (US$)"))
    monthly_budget = money_field(
        _("monthly budget (US$)"),
        help_text=_("You are warned near its end. Once it is spent, basic mode answers until the month ends."),
    )
    # A running total, so that a turn does not have to add the month up.
    spent = models.DecimalField(max_digits=14, decimal_places=6, default=0, editable=False)
    spent_in = models.DateField(null=True, editable=False)

    class Meta:
        verbose_name = _("receptionist")
        verbose_name_plural = _("receptionist")
        constraints = [models.UniqueConstraint(fields=["clinic"], name="one_assistant_per_clinic")]

    def __str__(self) -> str:
        return str(_("The built-in receptionist"))

    @property
    def has_own_model(self) -> bool:
        return bool(self.base_url or self.api_key)

    @property
    def has_own_fallback(self) -> bool:
        return bool(self.fallback_base_url or self.fallback_api_key)

    @classmethod
    def current(cls) -> "Assistant":
        return _assistants().first() or cls()


@compiled
def _assistants() -> models.QuerySet[Assistant]:
    return Assistant.objects.all()
