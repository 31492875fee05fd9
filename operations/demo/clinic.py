"""Clínica Horizonte, from the files in examples/large_clinic."""

import random
from datetime import time
from io import StringIO

from django.conf import settings
from django.core.management import call_command
from django.db import transaction
from django.utils import translation

from agents.knowledge.records import import_documents
from common.languages import LANGUAGES
from operations.demo.agenda import fill_agenda
from operations.demo.inbox import fill_inbox
from scheduling.catalog.policy import save_policy
from scheduling.catalog.records import save_location
from scheduling.models import Location, Policy, Reminder
from tenants.clinics.records import set_opening_hours
from tenants.models import Clinic, OpeningHours
from tenants.scope import clinic_scope

NAME = "Clínica Horizonte"
FILES = settings.BASE_DIR / "examples" / "large_clinic"
# Each names what those before it hold.
CATALOGUE = ["profissionais.csv", "exames.csv", "escalas.csv", "convenios.csv"]
UNITS = {
    "Centro": ("Rua do Exemplo, 100, Centro, Campinas", -22.9056, -47.0608),
    "Taquaral": ("Avenida da Lagoa, 2000, Taquaral, Campinas", -22.8731, -47.0522),
}


@transaction.atomic
def load_demo() -> bool:
    """Return False if the install has it already."""
    if Clinic.objects.filter(name=NAME).exists():
        return False
    clinic = set_up_clinic()
    with clinic_scope(clinic), translation.override(clinic.language):
        call_command("import_patients", FILES / "pacientes.csv", clinic=clinic.pk, stdout=StringIO(), stderr=StringIO())
        fill_agenda(random.Random(1))
        fill_inbox()
        # The patients are made up, but their phones may be someone's: a number connected later must not write to them.
        Reminder.objects.all().delete()
    return True


def set_up_clinic() -> Clinic:
    """With no patient."""
    clinic = Clinic.objects.create(name=NAME, prices="Aceitamos Pix e cartão.", patient_languages=list(LANGUAGES))
    for sheet in CATALOGUE:
        call_command("import_catalog", FILES / sheet, clinic=clinic.pk, stdout=StringIO(), stderr=StringIO())
    with clinic_scope(clinic):
        weekdays = [OpeningHours(weekday=day, start=time(7), end=time(19)) for day in range(5)]
        set_opening_hours([*weekdays, OpeningHours(weekday=5, start=time(8), end=time(12))])
        for unit in Location.objects.all():
            unit.address, unit.latitude, unit.longitude = UNITS[unit.name]
            save_location(unit)
        save_policy(Policy(collect_for_private=["cpf"], collect_for_plan=["birth_date", "cpf", "plan_card_number"]))
        import_documents([("Regras da casa", (FILES / "regras.txt").read_text(encoding="utf-8"))])
    return clinic
