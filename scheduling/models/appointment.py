from django.db import models
from django.utils import formats, timezone
from django.utils.translation import gettext_lazy as _

from channels_app.models import Contact
from common.fields import index_where_set, money_field
from scheduling.models.catalog import Professional, Service, TimeOff
from scheduling.models.patient import Patient
from scheduling.models.payers import HealthPlan
from scheduling.models.places import Location, Resource
from tenants.models import ClinicOwned, User
from tenants.scope import current_clinic


class Source(models.TextChoices):
    ASSISTANT = "assistant", _("Assistant")
    PHONE = "phone", _("Assistant, by phone")
    WEB = "web", _("Booking page")
    STAFF = "staff", _("Staff")
    API = "api", _("API")
    WAITLIST = "waitlist", _("Waitlist")
    CLINIC = "clinic", _("The clinic's own decision")
    IMPORT = "import", _("Spreadsheet")
    AGENDA = "agenda", _("Outside agenda")


BY_ASSISTANT = [Source.ASSISTANT, Source.PHONE]
BY_PATIENT = [*BY_ASSISTANT, Source.WEB]


class Series(ClinicOwned):
    """Weekly visits that were booked together."""

    def __str__(self) -> str:
        return str(_("Weekly series"))


class Trip(ClinicOwned):
    """One patient's procedures that were booked together. Those that are still on one day go as one."""

    def __str__(self) -> str:
        return str(_("Several procedures"))


class Appointment(ClinicOwned):
    class Status(models.TextChoices):
        AWAITING_DEPOSIT = "awaiting_deposit", _("Awaiting deposit")
        BOOKED = "booked", _("Booked")
        CONFIRMED = "confirmed", _("Confirmed")
        ARRIVED = "arrived", _("Arrived")
        DISPLACED = "displaced", _("Needs a new time")
        COMPLETED = "completed", _("Completed")
        NO_SHOW = "no_show", _("No-show")
        CANCELLED = "cancelled", _("Cancelled")

    patient = models.ForeignKey(
        Patient, on_delete=models.RESTRICT, related_name="appointments", verbose_name=_("patient")
    )
    professional = models.ForeignKey(
        Professional, on_delete=models.RESTRICT, related_name="appointments", verbose_name=_("professional")
    )
    service = models.ForeignKey(Service, on_delete=models.RESTRICT, related_name="+", verbose_name=_("service"))
    starts_at = models.DateTimeField(_("starts"))
    ends_at = models.DateTimeField(_("ends"))
    status = models.CharField(_("status"), max_length=16, choices=Status.choices, default=Status.BOOKED)
    source = models.CharField(_("booked by"), max_length=12, choices=Source.choices)
    cancelled_by = models.CharField(_("cancelled by"), max_length=12, choices=Source.choices, blank=True)
    confirmed_at = models.DateTimeField(null=True)
    arrived_at = models.DateTimeField(_("time of arrival"), null=True, editable=False)
    cancelled_late = models.BooleanField(_("cancelled late"), default=False)

    location = models.ForeignKey(
        Location, on_delete=models.RESTRICT, null=True, blank=True, related_name="+", verbose_name=_("location")
    )
    health_plan = models.ForeignKey(
        HealthPlan, on_delete=models.RESTRICT, null=True, blank=True, related_name="+", verbose_name=_("health plan")
    )
    price = money_field(_("price"))
    deposit = money_field(_("deposit"))
    deposit_paid_at = models.DateTimeField(_("deposit paid"), null=True, blank=True)
    is_first_visit = models.BooleanField(_("first visit"), default=False)
    in_arrival_order = models.BooleanField(_("in order of arrival"), default=False)
    series = models.ForeignKey(
        Series, on_delete=models.SET_NULL, null=True, db_index=False, related_name="appointments"
    )
    trip = models.ForeignKey(Trip, on_delete=models.SET_NULL, null=True, db_index=False, related_name="appointments")
    notes = models.TextField(_("notes"), max_length=4000, blank=True)
    overbooking_reason = models.CharField(
        _("reason to overbook"),
        max_length=200,
        blank=True,
        help_text=_("With a reason, the visit is fitted in even if the time is taken or outside the hours."),
    )
    overbooked_by = models.ForeignKey(
        User, on_delete=models.SET_NULL, null=True, related_name="+", verbose_name=_("overbooked by")
    )
    displaced_by = models.ForeignKey(
        TimeOff, on_delete=models.SET_NULL, null=True, db_index=False, related_name="displaced"
    )
    # When an unpaid deposit lapses, or when staff are asked to call about a visit that still has no new time.
    due_at = models.DateTimeField(null=True)
    # Set when the visit lives in another system's agenda, and this row is our copy.
    remote_id = models.CharField(_("id in the outside agenda"), max_length=128, blank=True)
    # The `RemoteStatus` that it last had there. Only a change in it is brought over, so that our own marks stay.
    remote_status = models.CharField(_("status in the outside agenda"), max_length=16, blank=True, editable=False)
    external_id = models.CharField(_("id in another system"), max_length=128, blank=True)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)
    updated_at = models.DateTimeField(_("changed"), auto_now=True)

    class Meta:
        verbose_name = _("appointment")
        verbose_name_plural = _("appointments")
        constraints = [
            models.UniqueConstraint(
                fields=["clinic", "external_id"], condition=~models.Q(external_id=""), name="appointment_external_id"
            )
        ]
        indexes = [
            models.Index(fields=["clinic", "updated_at"]),
            models.Index(fields=["clinic", "external_id", "starts_at"]),
            models.Index(fields=["clinic", "remote_id", "starts_at"]),
            models.Index(fields=["clinic", "status", "starts_at"]),
            index_where_set("series", "appointment_of_series"),
            index_where_set("trip", "appointment_of_trip"),
            index_where_set("displaced_by", "appointment_displaced_by"),
            models.Index(fields=["clinic", "starts_at"]),
            models.Index(fields=["clinic", "created_at"]),
            models.Index(fields=["professional", "starts_at"]),
            models.Index(fields=["professional", "patient"], name="patients_of_professional"),
            models.Index(fields=["patient", "starts_at", "status", "clinic"], name="visits_of_patient"),
            index_where_set("due_at", "appointment_due"),
            models.Index(fields=["clinic", "starts_at"], condition=models.Q(status="displaced"), name="displaced"),
        ]

    def __str__(self) -> str:
        return f"{self.patient}, {formats.date_format(timezone.localtime(self.starts_at), 'SHORT_DATETIME_FORMAT')}"

    @property
    def is_active(self) -> bool:
        return self.status in ACTIVE

    @property
    def seen_state(self) -> str:
        """What staff go by when they act on a visit. The patient's confirmation changes none of it."""
        status = self.Status.BOOKED if self.status in EXPECTED else self.status
        return f"{status}-{self.professional_id}-{self.starts_at.timestamp():.0f}"

    @property
    def outing(self) -> tuple[int | None, object]:
        """Equal for the visits that the patient makes in one go: a trip's on one day."""
        return (self.trip_id, timezone.localdate(self.starts_at)) if self.trip_id else (None, self.pk)

    @property
    def is_changeable(self) -> bool:
        return self.status in CHANGEABLE

    @property
    def is_test(self) -> bool:
        return self.patient.is_test

    @property
    def address(self) -> str:
        if self.service.is_remote:
            return ""
        return (self.location.address or self.location.name) if self.location else current_clinic().address


# The statuses in which the patient is expected at the appointment's time.
EXPECTED = [Appointment.Status.BOOKED, Appointment.Status.CONFIRMED]
# The statuses in which an appointment holds its time and has not ended.
ACTIVE = [*EXPECTED, Appointment.Status.AWAITING_DEPOSIT, Appointment.Status.ARRIVED]
CHANGEABLE = [*ACTIVE, Appointment.Status.DISPLACED]
ATTENDED = [Appointment.Status.ARRIVED, Appointment.Status.COMPLETED]


# Try it reserves a resource under this prefix. Only trials read those rows, so they take nothing from a real patient.
TRIAL = "trial:"


class Reservation(ClinicOwned):
    """Time taken on a professional or a room. The database refuses any overlap on one seat."""

    resource = models.CharField(max_length=40)
    # A block in order of arrival has many seats. A hold or a deliberate overbooking takes none.
    seat = models.PositiveSmallIntegerField(default=0, null=True)
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField()
    # Who works then, so that the patients of one block can share its room.
    professional = models.ForeignKey(Professional, on_delete=models.CASCADE, related_name="+")
    room = models.ForeignKey(Resource, on_delete=models.CASCADE, null=True, related_name="+")
    appointment = models.ForeignKey(Appointment, on_delete=models.CASCADE, null=True, related_name="reservations")
    offer = models.ForeignKey(
        "WaitlistOffer", on_delete=models.CASCADE, null=True, db_index=False, related_name="holds"
    )
    web_booking = models.ForeignKey(
        "WebBooking", on_delete=models.CASCADE, null=True, db_index=False, related_name="holds"
    )
    held_for = models.ForeignKey(Contact, on_delete=models.CASCADE, null=True, db_index=False, related_name="+")
    held_until = models.DateTimeField(null=True)

    class Meta:
        # Indexed by the end time, so that a search for overlaps never reads the past.
        indexes = [
            models.Index(fields=["resource", "ends_at"]),
            index_where_set("held_for", "hold_of_contact"),
            index_where_set("offer", "hold_of_offer"),
            index_where_set("web_booking", "hold_of_web_booking"),
        ]
        constraints = [
            models.CheckConstraint(condition=models.Q(ends_at__gt=models.F("starts_at")), name="reservation_has_length")
        ]

    def __str__(self) -> str:
        return f"{self.resource} at {self.starts_at}"
