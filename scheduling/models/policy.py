"""The clinic's rules for booking."""

from datetime import timedelta

from django.core.validators import URLValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from common.fields import within
from scheduling.models.places import Location
from tenants.models import ClinicOwned, Translated
from tenants.models.compiled import compiled
from tenants.scope import current_clinic, forget, read_once

DAY_IN_MINUTES = 24 * 60


def has_pix() -> bool:
    """Pix is Brazil's, and reads every amount as reais."""
    return current_clinic().country == "BR"


class Policy(ClinicOwned, Translated):
    notice_minutes = models.PositiveIntegerField(
        _("minimum notice (minutes)"),
        default=120,
        validators=within(0, 30 * DAY_IN_MINUTES),
        help_text=_("Applies to patients who book for themselves."),
    )
    horizon_days = models.PositiveIntegerField(_("booking horizon (days)"), default=90, validators=within(1, 730))
    hold_minutes = models.PositiveSmallIntegerField(
        _("hold a time while the patient decides (minutes)"), default=10, validators=within(1, DAY_IN_MINUTES)
    )
    waitlist_minutes = models.PositiveSmallIntegerField(
        _("hold a time offered to the waitlist (minutes)"), default=30, validators=within(5, DAY_IN_MINUTES)
    )
    free_return_days = models.PositiveSmallIntegerField(
        _("a return visit is free within (days)"), default=30, validators=within(0, 365)
    )
    series_weeks = models.PositiveSmallIntegerField(
        _("a patient's weekly series lasts (weeks)"), default=12, validators=within(2, 52)
    )

    # The keys of the details that the assistant asks for: see `scheduling.patients.details`.
    collect_for_private = models.JSONField(_("for a private visit"), default=list, blank=True)
    collect_for_plan = models.JSONField(_("for a visit through a health plan"), default=list, blank=True)

    late_change_hours = models.PositiveSmallIntegerField(
        _("a change is late within (hours)"),
        default=24,
        validators=within(0, 24 * 30),
        help_text=_("A late cancellation is marked as such. Charging for it is up to you."),
    )
    TRANSLATED = ("late_change_text",)
    late_change_text = models.CharField(
        _("what to say of late changes"), max_length=500, blank=True, help_text=_("Such as your fee, if there is one.")
    )
    tolerance_minutes = models.PositiveSmallIntegerField(
        _("tolerance for a late patient (minutes)"), default=15, validators=within(0, 240)
    )

    closes_on_holidays = models.BooleanField(_("closed on national and state holidays"), default=True)
    closes_on_optional_holidays = models.BooleanField(
        _("closed on optional holidays"),
        default=False,
        help_text=_("In Brazil: Carnaval, Corpus Christi and the like."),
    )
    state = models.CharField(_("state"), max_length=40, blank=True, help_text=_("For its holidays."))

    first_reminder_hours = models.PositiveSmallIntegerField(
        _("first reminder (hours before)"),
        default=24,
        null=True,
        blank=True,
        validators=within(2, 24 * 14),
        help_text=_("Empty turns it off."),
    )
    last_reminder_minutes = models.PositiveSmallIntegerField(
        _("last reminder (minutes before)"),
        default=60,
        null=True,
        blank=True,
        validators=within(10, DAY_IN_MINUTES),
        help_text=_("Empty turns it off."),
    )
    last_reminder_in_quiet_hours = models.BooleanField(_("send the last reminder even in quiet hours"), default=False)
    follows_up = models.BooleanField(_("follow up someone who did not finish booking"), default=True)
    rebooks_no_shows = models.BooleanField(_("offer a new time after a no-show"), default=False)

    asks_for_rating = models.BooleanField(_("ask for a score after an attended visit"), default=False)
    rating_hours = models.PositiveSmallIntegerField(_("ask after (hours)"), default=2, validators=within(1, 72))
    rating_every_days = models.PositiveSmallIntegerField(
        _("ask one patient at most once in (days)"), default=90, validators=within(7, 730)
    )
    review_link = models.CharField(
        _("review link"),
        max_length=500,
        blank=True,
        validators=[URLValidator(["http", "https"])],
        help_text=_("Everyone who answers gets it, whatever the score: Google forbids asking only happy patients."),
    )

    deposit_minutes = models.PositiveSmallIntegerField(
        _("time to pay (working minutes)"),
        default=120,
        validators=within(5, 7 * DAY_IN_MINUTES),
        help_text=_("Counted while the front desk is open, so that you can mark a payment in time."),
    )
    payment_link = models.CharField(
        _("payment link"), max_length=500, blank=True, validators=[URLValidator(["http", "https"])]
    )
    pix_key = models.CharField(_("Pix key"), max_length=77, blank=True)
    pix_city = models.CharField(_("city of the Pix account"), max_length=60, blank=True)

    class Meta:
        verbose_name = _("booking rules")
        verbose_name_plural = _("booking rules")
        constraints = [models.UniqueConstraint(fields=["clinic"], name="one_policy_per_clinic")]

    def __str__(self) -> str:
        return str(_("Booking rules"))

    @classmethod
    def current(cls) -> "Policy":
        return read_once("_policy", lambda: _policies().first() or Policy())

    @staticmethod
    def forget() -> None:
        forget("_policy")

    @property
    def takes_pix(self) -> bool:
        return bool(self.pix_key) and has_pix()

    @property
    def first_lead(self) -> timedelta:
        return timedelta(hours=self.first_reminder_hours or 0)

    @property
    def last_lead(self) -> timedelta:
        return timedelta(minutes=self.last_reminder_minutes or 0)


class Holiday(ClinicOwned):
    """A day on which the clinic departs from the public calendar."""

    name = models.CharField(_("name"), max_length=120)
    day = models.DateField(_("day"))
    location = models.ForeignKey(
        Location,
        on_delete=models.CASCADE,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("location"),
        help_text=_("Empty means every location."),
    )
    is_closed = models.BooleanField(
        _("closed"), default=True, help_text=_("Turn it off to open on a national or state holiday.")
    )

    class Meta:
        verbose_name = _("holiday")
        verbose_name_plural = _("holidays")
        indexes = [models.Index(fields=["clinic", "day"])]

    def __str__(self) -> str:
        return self.name


@compiled
def _policies() -> models.QuerySet[Policy]:
    return Policy.objects.all()
