from datetime import timedelta

from django.db import models
from django.utils.translation import gettext_lazy as _

from common.fields import within
from tenants.models import ClinicOwned


class Location(ClinicOwned):
    name = models.CharField(_("name"), max_length=120)
    address = models.CharField(_("address"), max_length=300, blank=True)
    latitude = models.FloatField(_("latitude"), null=True, blank=True, validators=within(-90, 90))
    longitude = models.FloatField(_("longitude"), null=True, blank=True, validators=within(-180, 180))

    class Meta:
        verbose_name = _("location")
        verbose_name_plural = _("locations")
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class Resource(ClinicOwned):
    """A room or a piece of equipment, which one visit uses at a time."""

    class Kind(models.TextChoices):
        ROOM = "room", _("Room")
        EQUIPMENT = "equipment", _("Equipment")

    name = models.CharField(_("name"), max_length=120)
    kind = models.CharField(_("kind"), max_length=12, choices=Kind.choices, default=Kind.ROOM)
    location = models.ForeignKey(
        Location,
        on_delete=models.RESTRICT,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("location"),
        help_text=_("Empty means that it serves every location."),
    )
    cleaning_minutes = models.PositiveSmallIntegerField(
        _("cleaning time after each visit (minutes)"), default=0, validators=within(0, 240)
    )
    active = models.BooleanField(_("in use"), default=True)

    class Meta:
        verbose_name = _("room or equipment")
        verbose_name_plural = _("rooms and equipment")
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @property
    def resource(self) -> str:
        return f"room:{self.pk}"

    @property
    def cleaning(self) -> timedelta:
        return timedelta(minutes=self.cleaning_minutes)
