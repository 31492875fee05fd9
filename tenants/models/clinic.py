import uuid
from datetime import time
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.conf import settings
from django.core.validators import RegexValidator
from django.db import models
from django.utils.translation import gettext_lazy as _
from django_scopes import ScopeError, get_scope
from phonenumbers import SUPPORTED_REGIONS

from common.fields import money_field, within
from common.languages import LANGUAGES
from tenants.models.translated import Translated


@cache
def timezone_choices() -> list[tuple[str, str]]:
    return [(name, name.replace("_", " ")) for name in sorted(available_timezones() - {"localtime", "Factory"})]


def country_choices() -> list[tuple[str, str]]:
    return [(code, code) for code in sorted(SUPPORTED_REGIONS)]


class Clinic(Translated):
    TRANSLATED = ("crisis_text", "emergency_text")

    # Names the clinic to outside services, where row numbers of two installs could collide.
    uid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    name = models.CharField(_("name"), max_length=120)
    timezone = models.CharField(_("time zone"), max_length=64, default="America/Sao_Paulo", choices=timezone_choices)
    language = models.CharField(_("language"), max_length=8, default="pt-br", choices=settings.LANGUAGES)
    # Read `offered_languages`, which always has the clinic's own.
    patient_languages = models.JSONField(_("languages for patients"), default=list, blank=True)
    country = models.CharField(
        _("country"),
        max_length=2,
        default="BR",
        choices=country_choices,
        help_text=_("Sets the currency, and the country of phone numbers typed without a country code."),
    )
    address = models.CharField(_("address"), max_length=300, blank=True)
    prices = models.TextField(
        _("prices and payment"),
        max_length=4000,
        blank=True,
        help_text=_("Ways to pay, health plans and anything else that the price of each service does not say."),
    )
    quiet_from = models.TimeField(
        _("quiet hours start"),
        default=time(21),
        help_text=_("No reminder goes out in quiet hours. Patients who write are still answered."),
    )
    quiet_until = models.TimeField(
        _("quiet hours end"), default=time(8), help_text=_("The same time in both fields turns quiet hours off.")
    )
    owner_phone = models.CharField(
        _("owner's WhatsApp"),
        max_length=20,
        blank=True,
        help_text=_("Gets notices. Empty means the clinic's own number."),
    )
    owner_email = models.EmailField(
        _("owner's e-mail"),
        blank=True,
        help_text=_("Is told when a WhatsApp number disconnects, if the operator has set up e-mail."),
    )
    alerts_by_sms = models.BooleanField(
        _("send alerts by SMS"),
        default=False,
        help_text=_("It needs a Twilio number. While this is off, SMS carries only the alerts that WhatsApp cannot."),
    )
    on_call_phone = models.CharField(
        _("WhatsApp of the person on call"),
        max_length=20,
        blank=True,
        help_text=_("Gets crisis alerts at any hour, and handoffs that nobody took. Empty means the owner."),
    )
    escalate_after_minutes = models.PositiveSmallIntegerField(
        _("escalate a handoff after (working minutes)"),
        default=15,
        validators=within(1, 24 * 60),
    )
    end_handoff_after_hours = models.PositiveSmallIntegerField(
        _("end an answered handoff after (hours with no message)"),
        default=24,
        null=True,
        blank=True,
        validators=within(1, 30 * 24),
        help_text=_(
            "The assistant comes back once staff have answered and nobody has written for this long. "
            "It never does after a crisis. Empty means that only staff give a conversation back."
        ),
    )
    crisis_text = models.TextField(
        _("answer to someone in crisis"),
        max_length=1500,
        blank=True,
        help_text=_("Empty means our standard text, with your country's help lines."),
    )
    emergency_text = models.TextField(
        _("answer to a medical emergency"),
        max_length=1500,
        blank=True,
        help_text=_("Empty means our standard text, with your country's help lines."),
    )
    model_allowance = money_field(
        _("monthly allowance on the operator's model (US$)"),
        help_text=_("Empty means no limit. It needs OPENAI_PRICES."),
    )
    max_staff = models.PositiveSmallIntegerField(
        _("limit of staff accounts"), null=True, blank=True, help_text=_("Empty means no limit.")
    )
    max_professionals = models.PositiveSmallIntegerField(
        _("limit of professionals who can be booked"), null=True, blank=True, help_text=_("Empty means no limit.")
    )
    requires_two_factor = models.BooleanField(
        _("require two-factor log-in"),
        default=False,
        help_text=_("Whoever has not set it up is asked to, and sees nothing of the clinic until then."),
    )
    suspended = models.BooleanField(
        _("suspend this clinic"),
        default=False,
        help_text=_(
            "Only the answer to a crisis and its alert are sent. Messages still arrive, and staff can only read."
        ),
    )
    suspension_note = models.CharField(_("what its staff are told meanwhile"), max_length=300, blank=True)
    # Changes with anything that the clinic says of itself, so that a description of it can be kept until then.
    revision = models.UUIDField(default=uuid.uuid4, editable=False)
    restored_at = models.DateTimeField(null=True, editable=False)
    # Set by a restore. Notices wait until someone has checked the agenda and released them.
    notices_held_since = models.DateTimeField(null=True, editable=False)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)

    # Annotations that tasks load with the row, to save a query each. None means "not loaded".
    has_webhooks: bool | None = None
    is_halted: bool | None = None

    class Meta:
        verbose_name = _("clinic")
        verbose_name_plural = _("clinics")
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def in_scope(cls) -> "Clinic":
        """The clinic that the running code works for. `tenants.scope` enters and leaves scopes."""
        clinic = get_scope().get("clinic")
        if clinic is None:
            raise ScopeError("No clinic is in scope.")
        return clinic

    @property
    def offered_languages(self) -> list[str]:
        """The languages in which patients are served, the clinic's own first."""
        others = (code for code in LANGUAGES if code in self.patient_languages and code != self.language)
        return [self.language, *others]

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)


class Install(models.Model):
    """The operator's brand, and switches for every clinic at once. There is at most one row."""

    sending_suspended = models.BooleanField(
        _("suspend all sending"),
        default=False,
        help_text=_("Messages are still received and shown. Queued ones wait, and new ones are refused."),
    )
    # When a worker last ran beat's heartbeat task, which shows that both are alive.
    heartbeat_at = models.DateTimeField(null=True, editable=False)
    name = models.CharField(
        _("name"),
        max_length=40,
        blank=True,
        # A colon would split the name in an authenticator app.
        validators=[RegexValidator(":", _("The name cannot have a colon."), inverse_match=True)],
        help_text=_("Staff see it in place of Balcão: on every page, when they log in and in e-mails."),
    )
    colour = models.CharField(
        _("colour"),
        max_length=7,
        blank=True,
        validators=[RegexValidator(r"^#[0-9a-fA-F]{6}\Z", _("Write the colour as in #7c3aed."))],
        help_text=_("Such as #7c3aed. It is made lighter or darker wherever text needs that to be readable."),
    )
    logo = models.BinaryField(default=b"")
    logo_digest = models.CharField(max_length=16, blank=True, editable=False)

    class Meta:
        verbose_name = _("operator settings")
        verbose_name_plural = _("operator settings")

    def __str__(self) -> str:
        return str(self._meta.verbose_name)
