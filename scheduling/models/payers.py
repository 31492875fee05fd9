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


class Coverage(ClinicOwned):
    """A plan covers a service, with whoever offers it. A professional's `Rate` is an exception to this."""

    service = models.ForeignKey(Service, on_delete=models.CASCADE, related_name="+", verbose_name=_("service"))
    plan = models.ForeignKey(HealthPlan, on_delete=models.CASCADE, related_name="+", verbose_name=_("health plan"))
    price = money_field(_("price"), help_text=_("What the patient pays. With a health plan it may be empty."))

    class Meta:
        verbose_name = _("coverage")
        verbose_name_plural = _("coverage")
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["service", "plan"], name="coverage_once")]

    def __str__(self) -> str:
        return f"{self.service}: {self.plan}"


class Rate(ClinicOwned):
    """Whether a professional takes this plan or, with no plan, a private price of their own.

    One for a service outranks one for all of their services, and either outranks `Coverage`.
    """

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
    accepted = models.BooleanField(
        _("accepted"), default=True, help_text=_("Switch it off if this professional does not take a covered plan.")
    )

    class Meta:
        verbose_name = _("plan or price")
        verbose_name_plural = _("plans and prices")
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.professional}: {self.plan or _('Private')}"
