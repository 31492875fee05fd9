from django.db import models

from tenants.models.base import ClinicOwned
from tenants.models.clinic import Clinic


class Topic(models.TextChoices):
    # Appointments by the time at which they take place, and by the time at which they were made.
    VISITS = "visits"
    BOOKINGS = "bookings"
    MESSAGES = "messages"
    CALLS = "calls"
    MODEL_USE = "model_use"


class DayTotal(ClinicOwned):
    """What one `Tally` counted on a day that is over. It can be deleted at any time, and is then counted again."""

    name = models.CharField(max_length=64)
    day = models.DateField()
    # The settings that it was counted under, such as the time zone.
    basis = models.TextField()
    # A `Change` of this topic, between these two times, outdates it.
    topic = models.CharField(max_length=16, choices=Topic.choices)
    since = models.DateTimeField()
    until = models.DateTimeField()
    # None until it is counted.
    rows = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["clinic", "name", "day"], name="one_total_per_day")]
        indexes = [
            models.Index(fields=["clinic", "until"]),
            models.Index(fields=["clinic"], condition=models.Q(rows__isnull=True), name="total_to_count"),
        ]

    def __str__(self) -> str:
        return f"{self.name}, {self.day}"


class Change(ClinicOwned):
    """A note that a row dated `at` was changed. The database's triggers write these."""

    # No constraint, since deleting a clinic's rows writes notes about them.
    clinic = models.ForeignKey(
        Clinic, on_delete=models.DO_NOTHING, related_name="+", editable=False, db_constraint=False, db_index=False
    )
    topic = models.CharField(max_length=16, choices=Topic.choices)
    at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["clinic", "topic", "at"])]

    def __str__(self) -> str:
        return f"{self.topic}, {self.at}"
