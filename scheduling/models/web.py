"""The clinic's public booking page, and what its visitors ask for."""

from django.core.validators import RegexValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from channels_app.models import Chat, Contact
from common.fields import EncryptedField, index_where_set, money_field, within
from common.languages import language_choices
from scheduling.models.appointment import Appointment
from scheduling.models.catalog import Professional, Service
from scheduling.models.patient import Patient
from scheduling.models.payers import HealthPlan
from scheduling.models.places import Location
from tenants.models import ClinicOwned, Translated
from tenants.scope import forget, read_once


class BookingPage(ClinicOwned, Translated):
    enabled = models.BooleanField(
        _("patients can book on the web"),
        default=False,
        help_text=_("Turning it off also stops the links to visits that patients already have."),
    )
    colour = models.CharField(
        _("colour"),
        max_length=7,
        blank=True,
        validators=[RegexValidator(r"^#[0-9a-fA-F]{6}\Z", _("Write the colour as in #7c3aed."))],
        help_text=_("Such as #7c3aed. It is made lighter or darker wherever text needs that to be readable."),
    )
    TRANSLATED = ("privacy_notice",)
    privacy_notice = models.TextField(
        _("privacy notice"),
        max_length=2000,
        blank=True,
        help_text=_("Shown before a patient sends their details. It may hold a link. Empty means our short one."),
    )
    links_in_notices = models.BooleanField(
        _("put the visit's link in confirmations and reminders"),
        default=True,
        help_text=_("With it, the patient confirms, moves or cancels that one visit."),
    )
    whatsapp_phone = models.CharField(
        _("WhatsApp number that gets the codes"),
        max_length=20,
        blank=True,
        help_text=_("Empty means your first connected number. Fill it in to choose another, or if we ask."),
    )
    texts_per_day = models.PositiveSmallIntegerField(
        _("most codes by SMS in a day"), default=50, validators=within(0, 1000), help_text=_("0 sends none.")
    )

    class Meta:
        verbose_name = _("booking page")
        verbose_name_plural = _("booking page")
        constraints = [models.UniqueConstraint(fields=["clinic"], name="one_booking_page_per_clinic")]

    def __str__(self) -> str:
        return str(_("Booking page"))

    @classmethod
    def current(cls) -> "BookingPage":
        return read_once("_booking_page", lambda: BookingPage.objects.first() or BookingPage())

    @staticmethod
    def forget() -> None:
        forget("_booking_page")


class WebBooking(ClinicOwned):
    """What one visitor asked for. It touches no patient's record until the phone is proved or staff approve."""

    class State(models.TextChoices):
        PROVING = "proving", _("Waiting for the code")
        PROVED = "proved", _("Being booked")
        NEW_PRICE = "new_price", _("Waiting for the patient to accept the price")
        REQUESTED = "requested", _("Waiting for approval")
        DONE = "done", _("Done")
        CLOSED = "closed", _("Not booked")

    # Of the secret in its page's address.
    digest = models.CharField(max_length=64, unique=True, editable=False)
    state = models.CharField(_("status"), max_length=10, choices=State.choices, default=State.PROVING)
    language = models.CharField(_("language"), max_length=8, choices=language_choices)

    service = models.ForeignKey(Service, on_delete=models.CASCADE, related_name="+", verbose_name=_("service"))
    professional = models.ForeignKey(
        Professional, on_delete=models.CASCADE, null=True, related_name="+", verbose_name=_("professional")
    )
    health_plan = models.ForeignKey(
        HealthPlan, on_delete=models.CASCADE, null=True, related_name="+", verbose_name=_("health plan")
    )
    location = models.ForeignKey(
        Location, on_delete=models.CASCADE, null=True, related_name="+", verbose_name=_("location")
    )
    # With no time, it asks for a place on the waitlist.
    starts_at = models.DateTimeField(_("starts"), null=True)
    # The terms that the visitor was shown, and the choices that led there, as the page's query string.
    price = money_field(_("price"))
    deposit = money_field(_("deposit"))
    query = models.CharField(max_length=300)

    name = models.CharField(_("full name"), max_length=120)
    phone = models.CharField(_("phone"), max_length=20)
    # By the key of a patient's detail or of a service's question: the answer. Emptied once it is on the record.
    answers = models.JSONField(default=dict)

    # The visitor sees `code` and sends it to us on WhatsApp. `texted_code` goes the other way, so no page shows it.
    code = models.CharField(max_length=16)
    texted_code = EncryptedField(blank=True)
    texted_at = models.DateTimeField(null=True)
    wrong_codes = models.PositiveSmallIntegerField(default=0)
    expires_at = models.DateTimeField()
    # For the visitor, in their language: why it is closed, or what stands in the way of the proof.
    problem = models.CharField(max_length=500, blank=True)

    # Set by the proof. The chat is the one in which the code came.
    contact = models.ForeignKey(Contact, on_delete=models.CASCADE, null=True, related_name="+")
    chat = models.ForeignKey(Chat, on_delete=models.SET_NULL, null=True, related_name="+")
    patient = models.ForeignKey(Patient, on_delete=models.CASCADE, null=True, related_name="+")
    appointment = models.ForeignKey(Appointment, on_delete=models.CASCADE, null=True, related_name="+")
    # A proved booking is due to be made.
    due_at = models.DateTimeField(null=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    requested_at = models.DateTimeField(_("asked"), null=True)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        verbose_name = _("booking request")
        verbose_name_plural = _("booking requests")
        indexes = [
            index_where_set("due_at", "web_booking_due"),
            models.Index(fields=["clinic", "code"]),
            models.Index(fields=["clinic", "requested_at"]),
        ]

    def __str__(self) -> str:
        return self.name
