from django.db import models
from django.utils.translation import gettext_lazy as _

from common.fields import FoldedNameField
from tenants.models.base import ClinicOwned


class Label(ClinicOwned):
    """A word by which the clinic groups people. Only staff see it."""

    name = models.CharField(_("name"), max_length=40)
    folded_name = FoldedNameField(default="", editable=False)

    class Meta:
        verbose_name = _("label")
        verbose_name_plural = _("labels")
        ordering = ["folded_name"]
        constraints = [models.UniqueConstraint(fields=["clinic", "folded_name"], name="one_label_of_a_name")]

    def __str__(self) -> str:
        return self.name
