from django.db import models
from django.utils.translation import gettext_lazy as _

from scheduling.models.appointment import Appointment
from scheduling.models.catalog import Professional
from tenants.models import ClinicOwned


class AlertRecipient(ClinicOwned):
    class Channel(models.TextChoices):
        WHATSAPP = "whatsapp", _("WhatsApp")
        SMS = "sms", _("SMS")
        EMAIL = "email", _("E-mail")

    name = models.CharField(_("name"), max_length=120)
    channel = models.CharField(_("sent by"), max_length=8, choices=Channel.choices, default=Channel.WHATSAPP)
    address = models.CharField(_("phone or e-mail"), max_length=254)
    professional = models.ForeignKey(
        Professional,
        on_delete=models.CASCADE,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("only the visits of"),
        help_text=_("Empty means every booking."),
    )

    class Meta:
        verbose_name = _("booking alert")
        verbose_name_plural = _("booking alerts")

    def __str__(self) -> str:
        return self.name


class BookingAlert(ClinicOwned):
    """An alert that is still to be sent."""

    recipient = models.ForeignKey(AlertRecipient, on_delete=models.CASCADE, related_name="+")
    appointment = models.ForeignKey(Appointment, on_delete=models.CASCADE, related_name="+")
    due_at = models.DateTimeField(db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)

    def __str__(self) -> str:
        return str(self.appointment)
