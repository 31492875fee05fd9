"""What can be booked, with whom and when."""

from datetime import date, timedelta

from django.db import models
from django.utils.translation import gettext_lazy as _

from common.fields import money_field, within
from scheduling.models.places import Location, Resource
from tenants.models import ClinicOwned, Translated, WeeklyPeriod

MINUTES = within(5, 12 * 60)
YEARS = within(0, 120)


class AgeLimited(models.Model):
    """Whole years on the day of the visit, both ends included."""

    min_age = models.PositiveSmallIntegerField(_("minimum age"), null=True, blank=True, validators=YEARS)
    max_age = models.PositiveSmallIntegerField(
        _("maximum age"),
        null=True,
        blank=True,
        validators=YEARS,
        help_text=_("In years, on the day of the visit. With 17, a patient is seen until the day before turning 18."),
    )

    class Meta:
        abstract = True

    @property
    def has_age_limit(self) -> bool:
        return bool(self.min_age) or self.max_age is not None

    def admits(self, age: int) -> bool:
        return (self.min_age or 0) <= age and (self.max_age is None or age <= self.max_age)


class Service(ClinicOwned, Translated, AgeLimited):
    name = models.CharField(_("name"), max_length=120)
    category = models.CharField(
        _("category"), max_length=60, blank=True, help_text=_("Such as Ultrasound. It helps patients to choose.")
    )
    other_names = models.CharField(
        _("other names"),
        max_length=300,
        blank=True,
        help_text=_("What patients and doctors also call it, with commas between."),
    )
    code = models.CharField(_("procedure code"), max_length=30, blank=True, help_text=_("Such as its TUSS code."))
    duration_minutes = models.PositiveSmallIntegerField(_("duration (minutes)"), default=30, validators=MINUTES)
    step_minutes = models.PositiveSmallIntegerField(
        _("offer a time every (minutes)"),
        null=True,
        blank=True,
        validators=MINUTES,
        help_text=_("Empty means one visit straight after another."),
    )
    first_visit_minutes = models.PositiveSmallIntegerField(
        _("duration of a first visit (minutes)"),
        null=True,
        blank=True,
        validators=MINUTES,
        help_text=_("For a patient who has never been to the clinic. Empty means the usual duration."),
    )
    price = money_field(_("price"))
    first_visit_price = money_field(
        _("price of a first visit"),
        help_text=_("For a private patient who has never been to the clinic. Empty means the usual price."),
    )
    deposit = money_field(_("deposit"), help_text=_("A private patient's time is held until this much is paid."))
    is_return = models.BooleanField(
        _("it is a return visit"), default=False, help_text=_("Free soon after a visit with the same professional.")
    )
    is_remote = models.BooleanField(
        _("it is remote"), default=False, help_text=_("A patient in another time zone is told both times.")
    )
    is_weekly = models.BooleanField(_("patients may book it weekly"), default=False)
    resources = models.ManyToManyField(
        Resource,
        blank=True,
        related_name="+",
        verbose_name=_("rooms and equipment"),
        help_text=_("A visit takes one of the rooms ticked here, and one of the pieces of equipment."),
    )
    TRANSLATED = ("preparation", "what_to_bring")
    preparation = models.TextField(
        _("preparation"),
        max_length=1500,
        blank=True,
        help_text=_("Sent exactly as written, at booking and with the first reminder."),
    )
    preparation_hours = models.PositiveSmallIntegerField(
        _("time needed to prepare (hours)"), default=0, validators=within(0, 24 * 30)
    )
    what_to_bring = models.CharField(_("what to bring"), max_length=300, blank=True)
    intake = models.TextField(
        _("questions to ask when booking"), max_length=1000, blank=True, help_text=_("One on each line.")
    )
    recall_months = models.PositiveSmallIntegerField(
        _("invite the patient back after (months)"), null=True, blank=True, validators=within(1, 60)
    )
    external_id = models.CharField(_("id in another system"), max_length=128, blank=True)
    active = models.BooleanField(_("can be booked"), default=True)

    class Meta:
        verbose_name = _("service")
        verbose_name_plural = _("services")
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @property
    def aliases(self) -> list[str]:
        return [name.strip() for name in self.other_names.split(",") if name.strip()]

    @property
    def step(self) -> timedelta:
        return timedelta(minutes=self.step_minutes or self.duration_minutes)

    @property
    def intake_questions(self) -> list[str]:
        return [line.strip() for line in self.intake.splitlines() if line.strip()]


class Professional(ClinicOwned, AgeLimited):
    name = models.CharField(_("name"), max_length=120)
    services = models.ManyToManyField(Service, related_name="professionals", verbose_name=_("services"), blank=True)
    external_id = models.CharField(_("id in another system"), max_length=128, blank=True)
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
    """A period of the usual week or of the rota. Only `applies_on` says on which days it holds."""

    class Repeat(models.TextChoices):
        WEEKLY = "weekly", _("Every week")
        FORTNIGHTLY = "fortnightly", _("Every second week")
        FIRST = "first", _("First of the month")
        SECOND = "second", _("Second of the month")
        THIRD = "third", _("Third of the month")
        FOURTH = "fourth", _("Fourth of the month")
        FIFTH = "fifth", _("Fifth of the month")
        LAST = "last", _("Last of the month")

    NTH = (Repeat.FIRST, Repeat.SECOND, Repeat.THIRD, Repeat.FOURTH, Repeat.FIFTH)

    class Payer(models.TextChoices):
        ANY = "any", _("Anyone")
        PRIVATE = "private", _("Private only")
        PLAN = "plan", _("Health plans only")

    professional = models.ForeignKey(
        Professional, on_delete=models.CASCADE, related_name="hours", verbose_name=_("professional")
    )
    # With a day, it holds on that date only, and `weekday` is that date's.
    day = models.DateField(_("date"), null=True, blank=True)
    repeat = models.CharField(_("repeats"), max_length=12, choices=Repeat.choices, default=Repeat.WEEKLY)
    first_day = models.DateField(
        _("first day"), null=True, blank=True, help_text=_("Every second week is counted from this day.")
    )
    last_day = models.DateField(_("last day"), null=True, blank=True)
    # The ids of the services that it is kept for, or none for all. A list, so that an unsaved period is complete.
    services = models.JSONField(_("only for"), default=list, blank=True)
    location = models.ForeignKey(
        Location, on_delete=models.RESTRICT, null=True, blank=True, related_name="+", verbose_name=_("location")
    )
    payer = models.CharField(_("who is seen"), max_length=8, choices=Payer.choices, default=Payer.ANY)
    # With a capacity, that many patients book the whole period and are seen in order of arrival.
    capacity = models.PositiveSmallIntegerField(
        _("places, in order of arrival"), null=True, blank=True, validators=within(1, 200)
    )

    class Meta(WeeklyPeriod.Meta):
        verbose_name = _("working hours")
        verbose_name_plural = _("rotas")

    @property
    def is_usual(self) -> bool:
        """Whether it holds every week, with no end, for every service."""
        return self.repeat == self.Repeat.WEEKLY and not (self.day or self.first_day or self.last_day or self.services)

    def applies_on(self, day: date) -> bool:
        if self.day:
            return day == self.day
        if day.weekday() != self.weekday or not (self.first_day or day) <= day <= (self.last_day or day):
            return False
        if self.repeat == self.Repeat.FORTNIGHTLY:
            return (day - (self.first_day or day)).days // 7 % 2 == 0
        if self.repeat == self.Repeat.LAST:
            return (day + timedelta(weeks=1)).month != day.month
        return self.repeat in (self.Repeat.WEEKLY, self.NTH[(day.day - 1) // 7])

    def is_over(self, today: date) -> bool:
        return (self.day or self.last_day or today) < today

    def is_for(self, service_id: int) -> bool:
        return not self.services or service_id in self.services


def not_over(today: date, prefix: str = "") -> models.Q:
    """The periods that may still hold. The prefix is the path to them from another model."""
    day, last_day = f"{prefix}day", f"{prefix}last_day"
    has_no_end = models.Q((f"{day}__isnull", True), (f"{last_day}__isnull", True))
    return has_no_end | models.Q((f"{day}__gte", today)) | models.Q((f"{last_day}__gte", today))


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
