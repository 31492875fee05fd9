"""The patients beside a conversation. A template tag, because the inbox may not import this app."""

from dataclasses import dataclass
from typing import Any

from django import template
from django.utils import timezone

from channels_app.models import Contact
from scheduling.booking.queries import visits
from scheduling.models import Appointment, Patient
from scheduling.models.appointment import CHANGEABLE
from tenants.accounts.roles import within_role
from tenants.models import User

register = template.Library()

MOST_PATIENTS = 12
VISITS_READ = 120
AHEAD_SHOWN = 4
PAST_SHOWN = 3


@dataclass(frozen=True)
class PatientCard:
    patient: Patient
    ahead: list[Appointment]
    past: list[Appointment]


@register.simple_tag
def patient_cards(user: User, contact: Contact) -> list[Any]:
    patients = within_role(user, Patient.objects.filter(contact=contact)).select_related("health_plan").order_by("pk")
    shown = list(patients[:MOST_PATIENTS])
    latest = list(within_role(user, visits()).filter(patient__in=shown).reverse()[:VISITS_READ])
    now, cards = timezone.now(), []
    for patient in shown:
        own = [visit for visit in latest if visit.patient_id == patient.pk]
        ahead = [visit for visit in own if visit.ends_at > now and visit.status in CHANGEABLE]
        past = [visit for visit in own if visit not in ahead]
        cards.append(PatientCard(patient, ahead[::-1][:AHEAD_SHOWN], past[:PAST_SHOWN]))
    return cards
