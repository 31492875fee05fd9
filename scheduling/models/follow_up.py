from django.db import models

from channels_app.models import Contact, Message
from common.fields import index_where_set
from scheduling.models.reminder import Notice
from tenants.models import ClinicOwned


class FollowUp(ClinicOwned):
    """One nudge for someone who began to book and went quiet, or whose call was cut off."""

    contact = models.ForeignKey(Contact, on_delete=models.CASCADE, related_name="follow_ups")
    kind = models.CharField(max_length=16, choices=Notice.choices, default=Notice.FOLLOW_UP)
    patient_name = models.CharField(max_length=120)
    # What a yes to the nudge takes up again.
    resume = models.JSONField()
    due_at = models.DateTimeField(null=True)
    queued_at = models.DateTimeField(null=True)
    message = models.ForeignKey(Message, on_delete=models.SET_NULL, null=True, related_name="+")

    class Meta:
        indexes = [index_where_set("due_at", "follow_up_due")]

    def __str__(self) -> str:
        return self.patient_name
