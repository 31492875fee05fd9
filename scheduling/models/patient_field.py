from django.db import models
from django.utils.translation import gettext_lazy as _

from common.fields import FoldedNameField
from tenants.models import ClinicOwned, Translated

# Begins the key of such a field, where it stands among the patient's own columns.
OWN_FIELD = "field_"


class PatientField(ClinicOwned, Translated):
    """Something more that the clinic records of each patient. The values are in `Patient.custom_fields`."""

    class Kind(models.TextChoices):
        TEXT = "text", _("Text")
        NUMBER = "number", _("Number")
        DATE = "date", _("Date")
        YES_NO = "yes_no", _("Yes or no")
        CHOICE = "choice", _("One of a list")

    TRANSLATED = ("name",)
    name = models.CharField(_("name"), max_length=60, help_text=_("Patients read it if the assistant asks for it."))
    folded_name = FoldedNameField(default="", editable=False)
    kind = models.CharField(_("kind of answer"), max_length=8, choices=Kind.choices, default=Kind.TEXT)
    options = models.JSONField(_("options"), default=list, blank=True)

    class Meta:
        verbose_name = _("field of the patient's record")
        verbose_name_plural = _("fields of the patient's record")
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["clinic", "folded_name"], name="one_patient_field_of_a_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def key(self) -> str:
        return f"{OWN_FIELD}{self.pk}"
