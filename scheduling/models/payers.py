from django.db import models
from django.utils.translation import gettext_lazy as _

from common.fields import money_field
from scheduling.models.catalog import Professional, Service
from tenants.models import ClinicOwned


class HealthPlan(ClinicOwned):
    name = models.CharField(_("name"), max_length=120)
    active = models.BooleanField(_("accepted"), default=True)

    class Meta:
        verbose_name = _("health plan")
        verbose_name_plural = _("health plans")
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name


class Rate(ClinicOwned):
    """A professional takes this plan or, with no plan, has a private price of their own."""

    professional = models.ForeignKey(
        Professional, on_delete=models.CASCADE, related_name="rates", verbose_name=_("professional")
    )
    service = models.ForeignKey(
        Service,
        on_delete=models.CASCADE,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("service"),
        help_text=_("Empty means all of this professional's services."),
    )
    plan = models.ForeignKey(
        HealthPlan,
        on_delete=models.CASCADE,
        null=True,
        blank=True,
        related_name="rates",
        verbose_name=_("health plan"),
        help_text=_("Empty means the private price."),
    )
    price = money_field(_("price"), help_text=_("What the patient pays. With a health plan it may be empty."))

    class Meta:
        verbose_name = _("plan or price")
        verbose_name_plural = _("plans and prices")
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.professional}: {self.plan or _('Private')}"
