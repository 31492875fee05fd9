"""The patients beside a conversation. A template tag, because the inbox may not import this app."""

from dataclasses import dataclass
from typing import Any

from django import template
from django.utils import timezone
from django.utils.translation import gettext as _

from channels_app.models import Contact
from scheduling.booking.queries import appointments
from scheduling.models import Appointment, Patient, PatientField
from scheduling.models.appointment import CHANGEABLE
from scheduling.patients.own_fields import filled_fields
from tenants.accounts.roles import within_role
from tenants.models import User

register = template.Library()

MOST_PATIENTS = 12
APPOINTMENTS_READ = 120
AHEAD_SHOWN = 4
PAST_SHOWN = 3


@dataclass(frozen=True)
class PatientCard:
    patient: Patient
    details: list[tuple[str, str]]
    ahead: list[Appointment]
    past: list[Appointment]


@register.simple_tag
def patient_cards(user: User, contact: Contact) -> list[Any]:
    patients = within_role(user, Patient.objects.filter(contact=contact)).select_related("health_plan").order_by("pk")
    shown = list(patients.prefetch_related("labels")[:MOST_PATIENTS])
    fields = list(PatientField.objects.all()) if any(patient.custom_fields for patient in shown) else []
    latest = list(within_role(user, appointments()).filter(patient__in=shown).reverse()[:APPOINTMENTS_READ])
    now, cards = timezone.now(), []
    for patient in shown:
        own = [appointment for appointment in latest if appointment.patient_id == patient.pk]
        ahead = [appointment for appointment in own if appointment.ends_at > now and appointment.status in CHANGEABLE]
        past = [appointment for appointment in own if appointment not in ahead]
        cards.append(PatientCard(patient, _details(patient, fields), ahead[::-1][:AHEAD_SHOWN], past[:PAST_SHOWN]))
    return cards


def _details(patient: Patient, fields: list[PatientField]) -> list[tuple[str, str]]:
    standard = {
        _("CPF"): patient.shown_cpf,
        _("Card number"): patient.plan_card_number,
        _("E-mail address"): patient.email,
        _("Guardian"): patient.guardian,
    }
    shown = [*standard.items(), *filled_fields(patient, fields)]
    return [(name if name.endswith("?") else f"{name}:", value) for name, value in shown if value]
