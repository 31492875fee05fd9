import secrets
from datetime import datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django.conf import settings
from django.core.validators import MaxValueValidator, RegexValidator
from django.db import models
from django.urls import reverse
from django.utils.timezone import now
from django.utils.translation import gettext_lazy as _

from channels_app.models.contact import LONGEST_UNREADABLE, Channel
from channels_app.models.traits import TRAITS, Traits, providers_with
from common.fields import EncryptedField, EncryptedJSONField, within
from common.http import NOT_A_URL
from tenants.install import is_all_sending_suspended
from tenants.models import ClinicOwned, Translated
from tenants.models.clinic import timezone_choices
from tenants.scope import current_clinic

# The constraints below name this provider, since the database knows no traits.
TRY_IT = "tryit"
# After this long disconnected, a number's notices go by another of the clinic's numbers.
LONG_OUTAGE = timedelta(minutes=10)
# How far each catch-up reaches back past the last: clocks differ, and a gateway stores messages a little late.
OVERLAP = timedelta(minutes=10)


def provider_choices() -> list[tuple[str, str]]:
    return [(key, TRAITS[key].label) for key in providers_with(is_simulated=False)]


def gateway_choices() -> list[tuple[str, str]]:
    return [(key, TRAITS[key].label) for key in providers_with(is_gateway=True)]


def new_webhook_secret() -> str:
    return secrets.token_urlsafe(32)


class Gateway(models.Model):
    """A WhatsApp gateway that the operator runs for every clinic. Clinics pick it and never see its key."""

    name = models.CharField(_("name"), max_length=80, unique=True)
    provider = models.CharField(_("provider"), max_length=16, default="codechat", choices=gateway_choices)
    base_url = models.CharField(
        _("address"),
        max_length=500,
        unique=True,
        validators=[RegexValidator(r"^https?://[^\s/]+", NOT_A_URL)],
    )
    api_key = EncryptedField(_("global key"))

    class Meta:
        verbose_name = _("shared gateway")
        verbose_name_plural = _("shared gateways")

    def __str__(self) -> str:
        return self.name


class ConnectionState(models.TextChoices):
    UNKNOWN = "unknown", _("Not connected yet")
    CONNECTING = "connecting", _("Connecting")
    OPEN = "open", _("Connected")
    CLOSED = "closed", _("Disconnected")
    LOGGED_OUT = "logged_out", _("Logged out")
    BLOCKED = "blocked", _("Stopped by the provider")
    RETIRED = "retired", _("Retired")


class Instance(ClinicOwned, Translated):
    """One of the clinic's numbers: for WhatsApp, SMS or calls."""

    name = models.CharField(
        _("instance name"),
        max_length=80,
        validators=[RegexValidator(r"^[A-Za-z0-9][A-Za-z0-9_.-]*\Z", _("Use letters, digits, dots and hyphens only."))],
        help_text=_("What the gateway calls this number, such as clinica-aurora."),
    )
    provider = models.CharField(_("provider"), max_length=16, default="codechat", choices=provider_choices)
    gateway = models.ForeignKey(
        Gateway, on_delete=models.PROTECT, null=True, blank=True, verbose_name=_("shared gateway")
    )
    base_url = models.CharField(_("own gateway's address"), max_length=500, blank=True)
    api_key = EncryptedField(_("own gateway's global key"), blank=True)
    token = EncryptedField(blank=True, editable=False)
    webhook_secret = EncryptedField(default=new_webhook_secret, editable=False)
    # The token sent in a header or a handshake. Unlike `webhook_secret`, it is in no URL, and so in no proxy's log.
    webhook_token = EncryptedField(default=new_webhook_secret, editable=False)
    # What a provider that is not a gateway calls this number.
    phone_number_id = models.CharField(max_length=200, blank=True)
    is_on_gateway = models.BooleanField(default=True, editable=False)
    # The rest of the provider's own settings.
    options: Any = EncryptedJSONField(default=dict, editable=False)

    state = models.CharField(
        _("connection"), max_length=16, choices=ConnectionState.choices, default=ConnectionState.UNKNOWN, editable=False
    )
    qr_code = EncryptedField(blank=True, editable=False)
    own_address = models.CharField(max_length=128, blank=True, editable=False)
    first_connected_at = models.DateTimeField(null=True, editable=False)
    # What the provider last said was wrong.
    problem = models.CharField(max_length=300, blank=True, editable=False)
    paired_at = models.DateTimeField(null=True, editable=False)
    down_since = models.DateTimeField(null=True, editable=False)
    # When the owner is told, if the number is still down. Empty once that is done.
    alert_at = models.DateTimeField(null=True, editable=False)
    caught_up_at = models.DateTimeField(null=True, editable=False)
    # Until then, what patients wrote during an outage may still be on its way. A catch-up clears it.
    behind_until = models.DateTimeField(null=True, editable=False)
    # Ids that a catch-up must not store: those listed at `caught_up_at`, and those of messages erased since.
    caught_up_ids = models.JSONField(default=list, editable=False)
    # Set from a flood's first refusal to its end. The history has been read up to then, and no further.
    unread_since = models.DateTimeField(null=True, editable=False)
    # About when the flood's latest message was refused.
    refused_at = models.DateTimeField(null=True, editable=False)
    # Whether the flood's refusals may hide any patient's opt-out. One busy phone's hold only its own notices.
    holds_notices = models.BooleanField(default=False, editable=False)
    # When the number's next health check is due.
    due_at = models.DateTimeField(null=True, editable=False, db_index=True)

    business_mode = models.BooleanField(
        _("business mode"),
        default=True,
        help_text=_("On: anyone who writes is answered. Off: a new contact waits for your approval."),
    )
    TRANSLATED = ("welcome_message", "missed_call_text")
    welcome_message = models.TextField(
        _("welcome message"), max_length=2000, blank=True, help_text=_("Sent once to each new contact, if filled in.")
    )
    answers_missed_calls = models.BooleanField(_("answer a missed WhatsApp call with a message"), default=True)
    missed_call_text = models.TextField(
        _("message after a missed call"),
        max_length=1000,
        blank=True,
        help_text=_("Empty means ours, which asks the caller to write."),
    )
    debounce_ms = models.PositiveIntegerField(
        _("wait for more messages (ms)"),
        default=2500,
        validators=[MaxValueValidator(60_000)],
        help_text=_("1000 ms is one second. A longer wait joins more messages, and delays the answer."),
    )
    adapts_debounce = models.BooleanField(
        _("wait only when more is likely"),
        default=True,
        help_text=_(
            "On: a button, an option's number or a complete answer gets its reply at once. Off: it always waits."
        ),
    )

    # A new number takes these three from its provider's `pace`.
    min_interval_ms = models.PositiveIntegerField(
        _("least time between messages (ms)"), default=3000, validators=within(0, 600_000)
    )
    jitter_ms = models.PositiveIntegerField(
        _("plus a random wait of up to (ms)"), default=2000, validators=within(0, 600_000)
    )
    max_per_minute = models.PositiveIntegerField(_("most messages a minute"), default=20, validators=within(1, 100_000))
    unsafe_pacing = models.BooleanField(
        _("allow an unsafe pace"),
        default=False,
        help_text=_("WhatsApp may ban a number that sends faster than the safe limits."),
    )
    typing_simulation = models.BooleanField(_("show typing before a message"), default=True)
    timezone = models.CharField(
        _("time zone"), max_length=64, blank=True, choices=timezone_choices, help_text=_("Empty means the clinic's.")
    )
    window_start = models.TimeField(_("other systems may write first from"), null=True, blank=True, default=time(8))
    window_end = models.TimeField(_("until"), null=True, blank=True, default=time(20))
    ramp_enabled = models.BooleanField(
        _("warm the number up"),
        default=True,
        help_text=_("Limits how many people who never wrote are written to each day."),
    )
    ramp_start_per_day = models.PositiveIntegerField(_("on the first day"), default=50, validators=within(1, 100_000))
    ramp_end_per_day = models.PositiveIntegerField(_("once it is warm"), default=150, validators=within(1, 100_000))
    ramp_days = models.PositiveSmallIntegerField(_("days to warm up"), default=14, validators=within(1, 365))
    suspended = models.BooleanField(_("sending suspended by the operator"), default=False)

    recent_sends = models.JSONField(default=list, editable=False)
    # The sender rests until `next_send_at`; `wake_at` is the latest wake-up asked for, so that one timer serves all.
    next_send_at = models.DateTimeField(null=True, editable=False)
    wake_at = models.DateTimeField(null=True, editable=False)
    wake_lane = models.PositiveSmallIntegerField(default=0, editable=False)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)

    class Meta:
        verbose_name = _("number")
        verbose_name_plural = _("numbers")
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["base_url", "name"],
                condition=~models.Q(provider=TRY_IT) & models.Q(is_on_gateway=True),
                name="one_owner_per_gateway_instance",
            ),
            models.UniqueConstraint(
                fields=["provider", "phone_number_id"],
                condition=~models.Q(phone_number_id=""),
                name="one_owner_per_number_id",
            ),
            models.UniqueConstraint(fields=["clinic"], condition=models.Q(provider=TRY_IT), name="one_try_it"),
        ]

    def __str__(self) -> str:
        return str(_("Try it")) if self.traits.is_simulated else self.name

    def setting(self, name: str) -> str:
        return self.phone_number_id if name == "phone_number_id" else self.options.get(name, "")

    def set_setting(self, name: str, value: str) -> None:
        if name == "phone_number_id":
            self.phone_number_id = value
        else:
            self.options = {**self.options, name: value}

    @property
    def own_digits(self) -> str:
        return self.own_address.partition("@")[0]

    @property
    def is_down(self) -> bool:
        return self.state not in (ConnectionState.OPEN, ConnectionState.UNKNOWN)

    @property
    def awaits_reconnecting(self) -> bool:
        """Whether only a person can lift its block. A hosted provider's check passes while it refuses every send."""
        return self.state == ConnectionState.BLOCKED and not self.traits.is_gateway

    @property
    def is_retired(self) -> bool:
        return self.state == ConnectionState.RETIRED

    @property
    def is_long_down(self) -> bool:
        return self.is_retired or (self.down_since is not None and now() - self.down_since > LONG_OUTAGE)

    @property
    def is_behind(self) -> bool:
        # What an outage missed lies behind all that the flood refused.
        had_an_outage = self.traits.can_catch_up and self.behind_until is not None
        if self.unread_since and (self.holds_notices or had_an_outage) and not self._is_history_lost:
            return True
        return self.behind_until is not None and now() < self.behind_until

    @property
    def _is_history_lost(self) -> bool:
        return self.traits.can_catch_up and now() - (self.caught_up_at or self.created_at) > LONGEST_UNREADABLE

    @property
    def catches_up_from(self) -> datetime:
        return self.unread_since or (self.caught_up_at or self.created_at) - OVERLAP

    @property
    def debounce(self) -> timedelta:
        return timedelta(milliseconds=self.debounce_ms)

    @property
    def has_ramp(self) -> bool:
        """Only a linked device is warmed up. An official route has its provider's own limits."""
        return self.ramp_enabled and self.traits.is_gateway

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone) if self.timezone else current_clinic().zone

    @property
    def traits(self) -> type[Traits]:
        return TRAITS[self.provider]

    @property
    def is_sms(self) -> bool:
        return self.channel == Channel.SMS

    @property
    def channel(self) -> Channel:
        return self.traits.channel

    def is_suspended(self, *, urgent: bool = False) -> bool:
        return self.suspended or is_all_sending_suspended(urgent=urgent)

    @property
    def webhook_url(self) -> str:
        secret = [self.webhook_secret] if self.traits.has_secret_in_url else []
        return settings.PUBLIC_BASE_URL + reverse(self.traits.webhook_route, args=[self.pk, *secret])
