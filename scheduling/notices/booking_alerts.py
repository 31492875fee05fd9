"""Telling the owner or a professional of each new booking."""

from datetime import timedelta

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from channels_app.contacts.records import contact_with_phone
from channels_app.conversations.chats import open_chat
from channels_app.outbound.routes import best_instance
from channels_app.outbound.staff_alerts import instance_that_reaches, queue_alert
from common.errors import Refusal
from common.phones import display_phone, parse_phone
from common.wakeups import wake
from scheduling.booking.queries import appointments
from scheduling.models import AlertRecipient, Appointment, BookingAlert
from scheduling.wording import spoken_time
from tenants.accounts.mail import mail
from tenants.attention import ask_for_attention
from tenants.models import AttentionKind
from tenants.scope import current_clinic

MAX_ATTEMPTS = 4
RETRY = timedelta(minutes=2)


def save_recipient(recipient: AlertRecipient) -> None:
    if recipient.channel != AlertRecipient.Channel.EMAIL:
        recipient.address = parse_phone(recipient.address, current_clinic().country, field="address")
    elif not settings.EMAIL_IS_SET_UP:
        raise Refusal(_("This install cannot send e-mail until its operator sets EMAIL_URL."), field="channel")
    else:
        try:
            validate_email(recipient.address)
        except ValidationError as error:
            raise Refusal(error.messages[0], field="address") from error
    recipient.save()


def plan_alerts(appointment: Appointment) -> None:
    if appointment.patient.is_test:
        return
    for recipient in AlertRecipient.objects.filter(Q(professional=None) | Q(professional=appointment.professional)):
        alert = BookingAlert.objects.create(recipient=recipient, appointment=appointment, due_at=timezone.now())
        wake("scheduling.tasks.send_booking_alert", alert.clinic_id, alert.pk)


def send_alert(alert_id: int) -> None:
    now = timezone.now()
    if not BookingAlert.objects.filter(pk=alert_id, due_at__lte=now).update(
        due_at=now + RETRY, attempts=F("attempts") + 1
    ):
        return
    alert = BookingAlert.objects.select_related("recipient").get(pk=alert_id)
    recipient, text = alert.recipient, _text(appointments().get(pk=alert.appointment_id))
    is_email = recipient.channel == AlertRecipient.Channel.EMAIL
    if is_email and alert.attempts <= MAX_ATTEMPTS:
        if mail(recipient.address, text.splitlines()[0], text):  # if the mail fails, the sweep retries
            alert.delete()
        return
    with transaction.atomic():
        if instance := best_instance(recipient.channel):
            contact = contact_with_phone(recipient.address)
            queue_alert(open_chat(instance_that_reaches(contact, instance), contact), text)
        else:
            ask_for_attention(AttentionKind.ALERT_FAILED, recipient, text)
        alert.delete()


def _text(appointment: Appointment) -> str:
    facts = [
        _("New booking at %(clinic)s") % {"clinic": current_clinic()},
        f"{appointment.patient} {display_phone(appointment.patient.phone)}".strip(),
        _("%(service)s with %(professional)s")
        % {"service": appointment.service, "professional": appointment.professional},
        spoken_time(appointment.starts_at),
        appointment.location,
        appointment.health_plan,
        appointment.is_first_visit and _("First visit"),
        appointment.series_id and _("Weekly series"),
        appointment.status == Appointment.Status.AWAITING_DEPOSIT and appointment.get_status_display(),
        appointment.notes,
        _("Booked by: %(source)s") % {"source": appointment.get_source_display()},
        settings.PUBLIC_BASE_URL + reverse("admin:scheduling_appointment_change", args=[appointment.pk]),
    ]
    return "\n".join(str(fact) for fact in facts if fact)
