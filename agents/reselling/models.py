from datetime import date, datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

from django.db import models

from tenants.clinics.hours import day_start


def month_after(month: date) -> date:
    return (month + timedelta(days=31)).replace(day=1)


class MonthlyUsage(models.Model):
    """One clinic's totals for a month. They are the operator's, and outlive the clinic and all that they count."""

    # A plain id, which stays when the clinic is deleted.
    clinic_number = models.PositiveBigIntegerField()
    name = models.CharField(max_length=120)
    timezone = models.CharField(max_length=64)
    # The month's first day.
    month = models.DateField()
    is_closed = models.BooleanField(default=False)

    conversations = models.PositiveIntegerField(default=0)
    messages_received = models.PositiveIntegerField(default=0)
    messages_sent = models.PositiveIntegerField(default=0)
    visits = models.PositiveIntegerField(default=0)
    call_seconds = models.PositiveBigIntegerField(default=0)
    tokens = models.PositiveBigIntegerField(default=0)
    cost = models.DecimalField(max_digits=16, decimal_places=6, default=Decimal(0))
    # Those of `tokens` that `cost` leaves out, because the operator had given no prices.
    unpriced_tokens = models.PositiveBigIntegerField(default=0)
    own_key_tokens = models.PositiveBigIntegerField(default=0)
    own_key_cost = models.DecimalField(max_digits=16, decimal_places=6, default=Decimal(0))
    # The ids of the conversations counted, until the month closes. Their messages may be deleted before then.
    chats = models.JSONField(default=list)

    # Set when a month is read.
    clinic_is_deleted = False

    class Meta:
        constraints = [models.UniqueConstraint(fields=["month", "clinic_number"], name="one_total_per_month")]
        indexes = [models.Index(fields=["clinic_number"], condition=models.Q(is_closed=False), name="open_months")]

    def __str__(self) -> str:
        return f"{self.name}, {self.month:%Y-%m}"

    @property
    def ends_at(self) -> datetime:
        return day_start(month_after(self.month), ZoneInfo(self.timezone))

    @property
    def call_minutes(self) -> Decimal:
        return round(Decimal(self.call_seconds) / 60, 2)


class UsageMark(models.Model):
    """The last id of each table that the monthly totals include. There is at most one row."""

    message = models.PositiveBigIntegerField(default=0)
    appointment = models.PositiveBigIntegerField(default=0)
    model_request = models.PositiveBigIntegerField(default=0)
    # Grows with each count, so that a reader can tell that one happened while it read.
    counts = models.PositiveBigIntegerField(default=0)

    def __str__(self) -> str:
        return str(self.counts)
