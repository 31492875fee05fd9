from django.db import models

from common.fields import EncryptedField
from tenants.models.base import ClinicOwned


class KeptAnswer(models.Model):
    """The answer given to a request that carried an Idempotency-Key."""

    key = models.CharField(max_length=255)
    fingerprint = models.CharField(max_length=64)
    status = models.PositiveSmallIntegerField(default=0)
    answer = EncryptedField(blank=True)  # it may hold a secret or a patient's data
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.key


class IdempotentRequest(ClinicOwned, KeptAnswer):
    class Meta:
        constraints = [models.UniqueConstraint(fields=["clinic", "key"], name="one_answer_per_key")]
