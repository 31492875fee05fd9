"""A clinic's link to Google Calendar, and the feeds for other calendar apps."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from common.fields import EncryptedField, index_where_set
from scheduling.models.appointment import Appointment
from scheduling.models.catalog import Professional
from tenants.models import ClinicOwned, User


class GoogleAccount(ClinicOwned):
    """A clinic's Google account. The row outlasts a disconnection, since feeds obey `full_names` too."""

    class State(models.TextChoices):
        DISCONNECTED = "disconnected", _("Not connected")
        CONNECTED = "connected", _("Connected to Google")
        REVOKED = "revoked", _("Google withdrew the access")

    state = models.CharField(max_length=12, choices=State.choices, default=State.DISCONNECTED)
    email = models.CharField(max_length=320, blank=True)
    connected_at = models.DateTimeField(null=True)
    refresh_token = EncryptedField(blank=True)
    access_token = EncryptedField(blank=True)
    access_expires_at = models.DateTimeField(null=True)
    # One worker writes a clinic's events at a time: Google may miss two inserts of one id that race.
    busy_until = models.DateTimeField(null=True)
    full_names = models.BooleanField(default=False)

    class Meta:
        verbose_name = _("Google account")
        verbose_name_plural = _("Google accounts")
        constraints = [models.UniqueConstraint(fields=["clinic"], name="one_google_account")]

    def __str__(self) -> str:
        return self.email or str(self._meta.verbose_name)

    @property
    def is_connected(self) -> bool:
        return self.state == self.State.CONNECTED


class LinkedCalendar(ClinicOwned):
    """A Google calendar whose busy time blocks a professional. One of them may also receive the appointments."""

    professional = models.ForeignKey(Professional, on_delete=models.CASCADE, related_name="calendars")
    google_id = models.CharField(max_length=320)
    name = models.CharField(max_length=200)
    gets_appointments = models.BooleanField(default=False)
    sync_token = models.TextField(blank=True)
    # When the last good reading began, and how far ahead the copy reaches.
    synced_at = models.DateTimeField(null=True)
    synced_until = models.DateTimeField(null=True)
    due_at = models.DateTimeField(null=True)
    failures = models.PositiveIntegerField(default=0)
    problem = models.CharField(max_length=16, blank=True)

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["due_at"], name="calendar_due")]
        constraints = [
            models.UniqueConstraint(fields=["professional", "google_id"], name="calendar_linked_once"),
            models.UniqueConstraint(
                fields=["professional"], condition=models.Q(gets_appointments=True), name="one_appointment_calendar"
            ),
        ]

    def __str__(self) -> str:
        return self.name


class BusyTime(ClinicOwned):
    """Time that is taken in Google. What it is taken for is never asked."""

    calendar = models.ForeignKey(LinkedCalendar, on_delete=models.CASCADE, related_name="busy_times")
    event_id = models.TextField(blank=True)
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["calendar", "ends_at"])]

    def __str__(self) -> str:
        return f"Busy at {self.starts_at}"


class MirroredEvent(ClinicOwned):
    """An appointment's event in one Google calendar. While it has a `due_at`, the two may differ."""

    class Change(models.TextChoices):
        MOVED = "moved"
        DELETED = "deleted"

    # Empty once the appointment is deleted, until its event is too.
    appointment = models.ForeignKey(Appointment, on_delete=models.SET_NULL, null=True, related_name="mirrored_events")
    calendar_id = models.CharField(max_length=320)
    event_id = models.CharField(max_length=64)
    # What Google last acknowledged. The times are empty while a write is owed or its outcome is unknown.
    starts_at = models.DateTimeField(null=True)
    ends_at = models.DateTimeField(null=True)
    wording_digest = models.CharField(max_length=64, blank=True)
    # What someone did to the event in Google, until staff accept or undo that.
    change = models.CharField(max_length=8, choices=Change.choices, blank=True)
    moved_to = models.DateTimeField(null=True)
    due_at = models.DateTimeField(null=True)
    # Goes up each time the event is marked due, so that a change made during a write is not taken for done.
    revision = models.PositiveIntegerField(default=0)
    attempts = models.PositiveIntegerField(default=0)
    problem = models.CharField(max_length=16, blank=True)

    class Meta:
        verbose_name = _("change made in Google")
        verbose_name_plural = _("changes made in Google")
        indexes = [
            index_where_set("due_at", "mirrored_event_due"),
            models.Index(fields=["clinic", "calendar_id"]),
        ]
        constraints = [models.UniqueConstraint(fields=["appointment", "calendar_id"], name="mirrored_once")]

    def __str__(self) -> str:
        return str(self.appointment or self.event_id)


class CalendarFeed(ClinicOwned):
    """A professional's private iCalendar address. Only a hash of its secret is stored."""

    professional = models.OneToOneField(Professional, on_delete=models.CASCADE, related_name="feed")
    digest = models.CharField(max_length=64, unique=True)
    # Who saw the address. Not known of a feed from before this was kept.
    issued_by = models.ForeignKey(User, on_delete=models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return str(self.professional)


class ProfessionalCalendars(Professional):
    """Gives a professional's calendars their own pages and permissions."""

    class Meta:
        proxy = True
        verbose_name = _("calendars")
        verbose_name_plural = _("calendars")
