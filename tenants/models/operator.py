"""What belongs to the operator's API, and to no clinic."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from tenants.models.access import Key
from tenants.models.idempotency import KeptAnswer


class OperatorKey(Key):
    class Meta:
        verbose_name = _("operator's key")
        verbose_name_plural = _("operator's keys")


class OperatorRequest(KeptAnswer):
    class Meta:
        constraints = [models.UniqueConstraint(fields=["key"], name="one_answer_per_operators_key")]
