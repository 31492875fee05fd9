"""How long a deposit may take, and how to pay it."""

from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from scheduling.booking.queries import lock_appointment
from scheduling.models import Appointment, Policy
from scheduling.payments import pix
from tenants.attention import ask_for_attention
from tenants.clinics.hours import after_working_time, quiet_period
from tenants.models import AttentionKind
from tenants.scope import current_clinic


def deposit_deadline(starts_at: datetime, asked_at: datetime | None = None) -> datetime:
    """When an unpaid deposit lapses.

    It counts working time from when the patient can be told, so that none lapses while staff are away.
    """
    clinic, now = current_clinic(), asked_at or timezone.now()
    quiet = quiet_period(clinic, now)
    wait = timedelta(minutes=Policy.current().deposit_minutes)
    return min(after_working_time(clinic, quiet[1] if quiet else now, wait), starts_at)


@transaction.atomic
def note_claim_of_payment(appointment: Appointment, words: str) -> None:
    """The patient says that it is paid, so it no longer lapses: staff check, and mark it paid or cancel it."""
    lock_appointment(appointment)
    if appointment.status == Appointment.Status.AWAITING_DEPOSIT:
        appointment.update(due_at=None)
        ask_for_attention(AttentionKind.CHECK_DEPOSIT, appointment, words)


def how_to_pay() -> str:
    policy = Policy.current()
    link = _("Pay here: %(link)s") % {"link": policy.payment_link} if policy.payment_link else ""
    code = _("To pay by Pix, copy the code in the next message into your bank's app.") if policy.takes_pix else ""
    receipt = _("Once you have paid, send the receipt here or tell us.")
    return "\n".join(filter(None, [link, code, receipt]))


def pix_code(appointment: Appointment) -> str:
    """The deposit's Pix code, which goes in a message of its own so that it can be copied whole."""
    policy = Policy.current()
    if not (policy.takes_pix and appointment.deposit):
        return ""
    name = current_clinic().name
    return pix.payment_code(
        policy.pix_key, appointment.deposit, name=name, city=policy.pix_city, reference=f"V{appointment.pk}"
    )
