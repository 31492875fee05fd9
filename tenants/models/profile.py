"""What a clinic tells patients about itself."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from tenants.models.base import ClinicOwned, WeeklyPeriod


class OpeningHours(WeeklyPeriod):
    class Meta(WeeklyPeriod.Meta):
        verbose_name = _("opening hours")
        verbose_name_plural = _("opening hours")


class FaqEntry(ClinicOwned):
    question = models.CharField(_("question"), max_length=200)
    answer = models.TextField(_("answer"), max_length=2000)

    class Meta:
        verbose_name = _("common question")
        verbose_name_plural = _("common questions")
        ordering = ["id"]

    def __str__(self) -> str:
        return self.question
