"""What can be booked, with whom and when."""

from datetime import timedelta

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from tenants.models import ClinicOwned, WeeklyPeriod

MINUTES = [MinValueValidator(5), MaxValueValidator(12 * 60)]


class Service(ClinicOwned):
    name = models.CharField(_("name"), max_length=120)
    duration_minutes = models.PositiveSmallIntegerField(_("duration (minutes)"), default=30, validators=MINUTES)
    step_minutes = models.PositiveSmallIntegerField(
        _("offer a time every (minutes)"),
        null=True,
        blank=True,
        validators=MINUTES,
        help_text=_("Empty means one visit straight after another."),
    )
    price = models.DecimalField(
        _("price"), max_digits=9, decimal_places=2, null=True, blank=True, validators=[MinValueValidator(0)]
    )
    active = models.BooleanField(_("can be booked"), default=True)

    class Meta:
        verbose_name = _("service")
        verbose_name_plural = _("services")
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @property
    def duration(self) -> timedelta:
        return timedelta(minutes=self.duration_minutes)

    @property
    def step(self) -> timedelta:
        return timedelta(minutes=self.step_minutes or self.duration_minutes)


class Professional(ClinicOwned):
    name = models.CharField(_("name"), max_length=120)
    services = models.ManyToManyField(Service, related_name="professionals", verbose_name=_("services"), blank=True)
    active = models.BooleanField(_("can be booked"), default=True)

    class Meta:
        verbose_name = _("professional")
        verbose_name_plural = _("professionals")
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @property
    def resource(self) -> str:
        return f"professional:{self.pk}"


class WorkingHours(WeeklyPeriod):
    professional = models.ForeignKey(Professional, on_delete=models.CASCADE, related_name="hours")

    class Meta(WeeklyPeriod.Meta):
        verbose_name = _("working hours")
        verbose_name_plural = _("working hours")


class TimeOff(ClinicOwned):
    professional = models.ForeignKey(
        Professional, on_delete=models.CASCADE, related_name="time_off", verbose_name=_("professional")
    )
    starts_at = models.DateTimeField(_("from"))
    ends_at = models.DateTimeField(_("until"))
    reason = models.CharField(_("reason"), max_length=200, blank=True, help_text=_("Patients never see it."))

    class Meta:
        verbose_name = _("absence")
        verbose_name_plural = _("time off")
        indexes = [models.Index(fields=["professional", "ends_at"])]

    def __str__(self) -> str:
        return str(self.professional)
