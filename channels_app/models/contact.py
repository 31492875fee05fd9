from datetime import timedelta

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from common.fields import EncryptedField, FoldedNameField, LandlineField
from common.languages import language_choices
from common.phones import display_phone, is_landline
from tenants.models import ClinicOwned, User
from tenants.scope import current_clinic

# After a flood, notices stop waiting for a history that has been unreadable for this long.
LONGEST_UNREADABLE = timedelta(days=1)


class Access(models.TextChoices):
    NEW = "new", _("New")
    PENDING = "pending", _("Waiting for approval")
    AUTHORIZED = "authorized", _("Authorized")
    REJECTED = "rejected", _("Rejected")


class Channel(models.TextChoices):
    WHATSAPP = "whatsapp", _("WhatsApp")
    SMS = "sms", _("SMS")
    CALL = "call", _("Phone call")


class Contact(ClinicOwned):
    """Whoever holds a phone. Patients are separate: one contact may book for several."""

    name = models.CharField(_("name"), max_length=120, blank=True)
    folded_name = FoldedNameField(default="", editable=False)
    phone = models.CharField(_("phone"), max_length=20, blank=True)
    is_landline = LandlineField(default=False, editable=False)
    language = models.CharField(
        _("language"),
        max_length=8,
        blank=True,
        choices=language_choices,
        help_text=_("Empty means the clinic's language."),
    )
    # The patient or staff picked it, so it takes clearer evidence to change than one that we recognised.
    is_language_chosen = models.BooleanField(default=False, editable=False)
    preferred_channel = models.CharField(
        _("preferred channel"),
        max_length=8,
        blank=True,
        choices=Channel.choices,
        help_text=_("For reminders. Empty means wherever they last wrote."),
    )
    access = models.CharField(_("access"), max_length=12, choices=Access.choices, default=Access.NEW)
    pairing_code = models.CharField(_("pairing code"), max_length=6, blank=True)
    pairing_expires_at = models.DateTimeField(_("code valid until"), null=True, blank=True)
    opted_out_at = models.DateTimeField(_("opted out"), null=True, blank=True)
    # About when a flooded number last refused a message of theirs. The flood's end clears it.
    refused_at = models.DateTimeField(null=True, editable=False)
    is_test = models.BooleanField(_("made in Try it"), default=False)
    is_group = models.BooleanField(_("group"), default=False)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)
    updated_at = models.DateTimeField(_("changed"), auto_now=True)

    class Meta:
        verbose_name = _("contact")
        verbose_name_plural = _("contacts")
        constraints = [
            models.UniqueConstraint(
                fields=["clinic", "phone"], condition=~models.Q(phone=""), name="one_contact_per_phone"
            )
        ]
        indexes = [
            models.Index(fields=["clinic", "phone"]),
            models.Index(fields=["clinic", "updated_at"]),
            models.Index(fields=["clinic", "access", "id"]),
            models.Index(fields=["clinic", "folded_name"]),
            models.Index(fields=["clinic"], condition=models.Q(is_test=True), name="test_contacts"),
            # For a list's preview, which must find those who get no message without reading every contact.
            models.Index(fields=["clinic"], condition=models.Q(is_landline=True), name="landlines"),
            models.Index(fields=["clinic"], condition=models.Q(opted_out_at__isnull=False), name="opted_out"),
            models.Index(fields=["clinic", "preferred_channel"]),
        ]

    def __str__(self) -> str:
        return self.name or display_phone(self.phone) or str(_("Group") if self.is_group else _("Hidden number"))

    @property
    def patient_names(self) -> str:
        """Empty unless a page has loaded the patients whom its user may see."""
        return ", ".join(patient.name for patient in getattr(self, "patients_seen", []))

    @property
    def shown_name(self) -> str:
        return self.name or self.patient_names or str(self)

    @property
    def spoken_language(self) -> str:
        """Their language while the clinic offers it, and otherwise the clinic's."""
        clinic = current_clinic()
        return self.language if self.language in clinic.patient_languages else clinic.language

    @property
    def must_be_phoned(self) -> bool:
        has_landline = self.is_landline if self.pk else is_landline(self.phone)  # the field is set on saving
        return self.preferred_channel == Channel.CALL or has_landline

    @property
    def has_unread_refusals(self) -> bool:
        """One of them may be an opt-out, so their notices wait, on every number."""
        return self.refused_at is not None and timezone.now() - self.refused_at < LONGEST_UNREADABLE

    @property
    def pairing_code_is_valid(self) -> bool:
        return self.pairing_expires_at is not None and timezone.now() < self.pairing_expires_at


class ContactAlias(ClinicOwned):
    """An opaque id under which a provider knows a contact, such as a WhatsApp LID."""

    contact = models.ForeignKey(Contact, on_delete=models.CASCADE, related_name="aliases")
    value = models.CharField(max_length=160)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["clinic", "value"], name="one_contact_per_alias")]

    def __str__(self) -> str:
        return self.value


class ConsentSource(models.TextChoices):
    MESSAGE = "message", _("The contact's message")
    STAFF = "staff", _("Staff")
    API = "api", _("API")
    CARRIER = "carrier", _("The SMS provider")


class ConsentChange(ClinicOwned):
    contact = models.ForeignKey(Contact, on_delete=models.CASCADE, related_name="consent_changes")
    granted = models.BooleanField(_("accepts messages"))
    source = models.CharField(_("source"), max_length=12, choices=ConsentSource.choices)
    by = models.ForeignKey(User, on_delete=models.SET_NULL, null=True, related_name="+", verbose_name=_("user"))
    message = models.ForeignKey("Message", on_delete=models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(_("when"), auto_now_add=True)

    class Meta:
        verbose_name = _("change of consent")
        verbose_name_plural = _("changes of consent")

    def __str__(self) -> str:
        return self.get_source_display()


class ErasedOptOut(ClinicOwned):
    """All that is kept of an erased phone that had opted out."""

    digest = models.CharField(max_length=64)
    # Encrypted, since there are few enough phone numbers to try them all.
    key = EncryptedField()
    opted_out_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["clinic", "digest"], name="one_erased_opt_out")]

    def __str__(self) -> str:
        return self.digest
