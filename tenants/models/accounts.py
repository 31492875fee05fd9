from django.db import models
from django.utils.translation import gettext_lazy as _

from common.fields import EncryptedField
from tenants.models.access import Role, User
from tenants.models.base import ClinicOwned


class Invitation(ClinicOwned):
    """An invitation to join a clinic, deleted once accepted. Only a hash of its link is stored."""

    email = models.EmailField(_("e-mail"))
    role = models.CharField(_("role"), max_length=20, choices=Role.choices, default=Role.RECEPTIONIST)
    professional = models.PositiveBigIntegerField(_("own agenda"), null=True, blank=True)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    invited_by = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+", verbose_name=_("invited by"))
    expires_at = models.DateTimeField(_("valid until"))

    class Meta:
        verbose_name = _("invitation")
        verbose_name_plural = _("invitations")

    def __str__(self) -> str:
        return self.email


class SecondFactor(models.Model):
    user = models.OneToOneField(User, on_delete=models.CASCADE, related_name="second_factor")
    secret = EncryptedField()
    # The 30-second step of the last code that was accepted, so that none works twice.
    last_step = models.BigIntegerField(default=0)
    recovery_digests = models.JSONField(default=list)

    def __str__(self) -> str:
        return str(self.user)


class AttemptCount(models.Model):
    """A count of attempts, such as log-ins. It is a row so that the limit holds across processes and restarts."""

    key = models.CharField(max_length=160, unique=True)
    count = models.IntegerField(default=0)
    until = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.key
