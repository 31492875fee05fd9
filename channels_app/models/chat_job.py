from django.db import models

from channels_app.models.chat import Chat
from channels_app.models.instance import Instance
from common.fields import index_where_set
from tenants.models import ClinicOwned


class ChatJob(ClinicOwned):
    """A one-off job about a chat.

    It is pending while it has a `due_at`, and is then kept so that a repeated event does nothing.
    """

    class Kind(models.TextChoices):
        MISSED_CALL = "missed_call"
        NEW_NUMBER = "new_number"
        TRANSFER = "transfer"

    instance = models.ForeignKey(Instance, on_delete=models.CASCADE, related_name="+", db_index=False)
    chat = models.ForeignKey(Chat, on_delete=models.CASCADE, related_name="+")
    kind = models.CharField(max_length=16, choices=Kind.choices)
    key = models.CharField(max_length=160)
    due_at = models.DateTimeField(null=True)
    attempts = models.PositiveSmallIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["instance", "kind", "key"], name="one_errand_per_event")]
        indexes = [index_where_set("due_at", "errand_due")]

    def __str__(self) -> str:
        return self.kind
