import uuid

from django.db import models
from django.utils.translation import gettext_lazy as _

from common.fields import EncryptedField
from tenants.models import ClinicOwned


class Connector(ClinicOwned):
    """Another system that keeps the clinic's agenda."""

    enabled = models.BooleanField(
        _("the agenda lives in another system"),
        default=False,
        help_text=_("Free times then come from that system, and each booking is made there first."),
    )
    url = models.CharField(_("address"), max_length=2048, blank=True)
    secret = EncryptedField(editable=False)

    class Meta:
        verbose_name = _("outside agenda")
        verbose_name_plural = _("outside agenda")
        constraints = [models.UniqueConstraint(fields=["clinic"], name="one_connector_per_clinic")]

    def __str__(self) -> str:
        return str(_("Outside agenda"))


class RemoteWrite(ClinicOwned):
    """A change that was asked of the other system and is not yet recorded here. If it stays, staff check it."""

    # A repeat of the same change goes under the same id, so that the other system makes it once.
    uid = models.UUIDField(default=uuid.uuid4)
    digest = models.CharField(max_length=64, db_index=True)
    summary = models.CharField(max_length=400)
    due_at = models.DateTimeField(null=True, db_index=True)

    def __str__(self) -> str:
        return self.summary
