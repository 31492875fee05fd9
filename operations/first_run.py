"""What a new install starts with: an operator account and an example clinic that can take a booking."""

from datetime import time
from decimal import Decimal

from django.db import transaction

from common.languages import LANGUAGES
from scheduling.catalog.records import save_professional, save_service
from scheduling.models import Professional, Service, WorkingHours
from tenants.clinics.records import random_password, set_opening_hours
from tenants.models import Clinic, FaqEntry, OpeningHours, User
from tenants.scope import clinic_scope

OPERATOR = "admin"
WEEKDAYS = range(5)


@transaction.atomic
def set_up_if_new() -> str | None:
    """Return the operator's password if this call made the account."""
    if User.objects.filter(is_superuser=True).exists() or User.objects.filter(username=OPERATOR).exists():
        return None
    password = random_password()
    User.objects.create_superuser(OPERATOR, password=password)
    if not Clinic.objects.exists():
        _make_example_clinic()
    return password


def _make_example_clinic() -> None:
    clinic = Clinic.objects.create(
        name="Clínica Exemplo",
        address="Rua das Flores, 100, São Paulo",
        prices="Aceitamos Pix, cartão e dinheiro.",
        patient_languages=list(LANGUAGES),
    )
    with clinic_scope(clinic):
        set_opening_hours([OpeningHours(weekday=day, start=time(8), end=time(18)) for day in WEEKDAYS])
        FaqEntry.objects.create(question="Tem estacionamento?", answer="Sim, no próprio prédio, sem custo.")
        consultation = save_service(Service(name="Consulta", duration_minutes=30, price=Decimal(250)))
        shifts = [(time(9), time(12)), (time(14), time(18))]
        hours = [WorkingHours(weekday=day, start=start, end=end) for day in WEEKDAYS for start, end in shifts]
        save_professional(Professional(name="Dra. Ana Exemplo"), services=[consultation], hours=hours)
