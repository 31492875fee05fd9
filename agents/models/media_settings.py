"""A clinic's settings for voice notes and files."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from common.fields import EncryptedField
from tenants.models import ClinicOwned


class Transcriber(models.TextChoices):
    OPENAI = "openai", "OpenAI"
    DEEPGRAM = "deepgram", "Deepgram"
    WHISPER_CPP = "whisper_cpp", _("A whisper.cpp server")
    OFF = "off", _("Off: ask the patient to type")


class MediaSettings(ClinicOwned):
    """Where a clinic lets its patients' voice notes, images and documents go."""

    class Reads(models.TextChoices):
        CAPTIONS = "captions", _("Only their captions")
        PDFS = "pdfs", _("Captions and the text of PDFs")
        IMAGES = "images", _("Captions, the text of PDFs, and images (the model must have vision)")

    transcriber = models.CharField(
        _("transcribed by"), max_length=12, choices=Transcriber.choices, default=Transcriber.OPENAI
    )
    base_url = models.CharField(
        _("service address"),
        max_length=500,
        blank=True,
        help_text=_(
            "Needed for whisper.cpp. For OpenAI and Deepgram, leave it empty unless you use a compatible server."
        ),
    )
    api_key = EncryptedField(
        _("service key"),
        blank=True,
        help_text=_("With no address and no key, OpenAI is reached through the account of the receptionist's model."),
    )
    model = models.CharField(
        _("model"),
        max_length=120,
        blank=True,
        help_text=_("If empty, gpt-transcribe for OpenAI and nova-3 for Deepgram."),
    )
    model_reads = models.CharField(
        _("the receptionist's model gets"),
        max_length=12,
        choices=Reads.choices,
        default=Reads.CAPTIONS,
        help_text=_(
            "Enough to read a plan card or which exam was ordered. Files may hold health data, and this sends them "
            "to the model's provider. Staff always get the file."
        ),
    )

    class Meta:
        verbose_name = _("voice notes and files")
        verbose_name_plural = _("voice notes and files")
        constraints = [models.UniqueConstraint(fields=["clinic"], name="one_media_settings_per_clinic")]

    def __str__(self) -> str:
        return str(_("Voice notes and files"))

    @classmethod
    def current(cls) -> "MediaSettings":
        return cls.objects.first() or cls()

    @property
    def reads_pdfs(self) -> bool:
        return self.model_reads != self.Reads.CAPTIONS

    @property
    def reads_images(self) -> bool:
        return self.model_reads == self.Reads.IMAGES
