"""Who may act for a clinic: people through memberships, programs through keys."""

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils.translation import gettext_lazy as _

from common.fields import within
from tenants.models.base import ClinicOwned


class User(AbstractUser):
    """A person who logs in. A superuser is the operator of the install, and may enter any clinic."""

    # The hash of the last password that an owner chose for this user. Until it is changed, that owner can log in.
    given_password = models.CharField(max_length=128, blank=True, editable=False)
    # An e-mail address that an owner may control: invited by one, or set while `given_password` was in use. Whoever
    # controls it can reset the password.
    given_email = models.EmailField(blank=True, editable=False)

    def __str__(self) -> str:
        return self.get_full_name() or self.username


class Role(models.TextChoices):
    OWNER = "owner", _("Owner")
    RECEPTIONIST = "receptionist", _("Receptionist")
    PROFESSIONAL = "professional", _("Professional")
    READ_ONLY = "read_only", _("Read-only")


class Membership(ClinicOwned):
    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="memberships", verbose_name=_("user"))
    role = models.CharField(_("role"), max_length=20, choices=Role.choices, default=Role.RECEPTIONIST)
    # The professional whose agenda is this member's. A plain id, because `tenants` may not import `scheduling`.
    professional = models.PositiveBigIntegerField(_("own agenda"), null=True, blank=True)

    class Meta:
        verbose_name = _("staff member")
        verbose_name_plural = _("staff")
        constraints = [models.UniqueConstraint(fields=["clinic", "user"], name="one_membership_per_clinic")]

    def __str__(self) -> str:
        return str(self.user)


class Key(models.Model):
    """What a program sends to prove who it is."""

    name = models.CharField(_("name"), max_length=80)
    prefix = models.CharField(_("starts with"), max_length=12, editable=False)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    can_write = models.BooleanField(_("can make changes"), default=True, help_text=_("Off: it can only read."))
    requests_per_minute = models.PositiveIntegerField(
        _("requests per minute"), default=6000, validators=within(1, 60_000)
    )
    created_at = models.DateTimeField(_("created"), auto_now_add=True)
    revoked_at = models.DateTimeField(_("revoked"), null=True, blank=True, editable=False)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name


class ApiKey(ClinicOwned, Key):
    # A plain id, because numbers live in an app above this one.
    only_instance = models.PositiveBigIntegerField(_("only for this number"), null=True, blank=True)

    class Meta:
        verbose_name = _("API key")
        verbose_name_plural = _("API keys")
