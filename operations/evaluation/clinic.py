"""The made-up clinic that every conversation starts from."""

from collections.abc import Sequence
from datetime import time
from decimal import Decimal
from typing import Any

from agents.models import Assistant
from channels_app.conversations.try_it import DEBOUNCE_MS, UNPACED
from channels_app.instances.hooks import turn_on_receptionist
from channels_app.models import ConnectionState, Contact, Instance
from channels_app.models.instance import TRY_IT
from operations.evaluation.script import ZONE, Visit
from scheduling.availability.rules import providers_of
from scheduling.booking.appointments import book_appointment
from scheduling.booking.series import book_series
from scheduling.catalog.policy import save_policy
from scheduling.catalog.records import save_professional, save_rate, save_service
from scheduling.models import HealthPlan, Patient, Policy, Professional, Rate, Service, Source, WorkingHours
from scheduling.patients.records import save_patient
from tenants.clinics.records import save_faq_entry, set_opening_hours
from tenants.models import Clinic, FaqEntry, OpeningHours
from tenants.scope import clinic_scope

WEEKDAYS = range(5)
USUAL_SHIFTS = [(9, 12), (14, 18)]
SERIES_WEEKS = 4
QUESTIONS = {
    "Tem estacionamento?": "Sim, gratuito, no subsolo do prédio.",
    "Tem acesso para cadeirante?": "Sim, há rampa e elevador.",
}


def make_clinic(own_model: dict[str, Any]) -> Clinic:
    """`own_model` holds the receptionist's fields. With none, the operator's model answers."""
    clinic = Clinic.objects.create(
        name="Clínica Aurora",
        timezone=ZONE.key,
        language="pt-br",
        country="BR",
        address="Rua das Acácias, 418, São Paulo",
        prices="Aceitamos Pix, cartão e dinheiro.",
    )
    with clinic_scope(clinic):
        Assistant.objects.create(**own_model)
        set_opening_hours([OpeningHours(weekday=day, start=time(8), end=time(18)) for day in WEEKDAYS])
        save_policy(Policy(series_weeks=SERIES_WEEKS, late_change_text="Nesse caso, a taxa é de R$ 80."))
        for question, answer in QUESTIONS.items():
            save_faq_entry(FaqEntry(question=question, answer=answer))
        _make_catalog()
        # The clinic's only number is Try it, so no message can reach a real phone.
        instance = Instance(
            provider=TRY_IT, name=TRY_IT, state=ConnectionState.OPEN, debounce_ms=DEBOUNCE_MS, **UNPACED
        )
        instance.save()
        turn_on_receptionist(instance)
    return clinic


def _make_catalog() -> None:
    general = _service("Consulta", 250)
    skin, children = _service("Dermatologia", 320), _service("Pediatria", 280)
    scan = _service(
        "Ultrassom de abdome",
        180,
        preparation="Jejum de 8 horas. Beba quatro copos de água uma hora antes.",
        preparation_hours=8,
        what_to_bring="Pedido médico e documento com foto.",
    )
    therapy = _service("Psicoterapia", 200, duration_minutes=60, is_weekly=True, intake="Você já fez terapia antes?")
    unimed, amil = (HealthPlan.objects.create(name=name) for name in ("Unimed", "Amil"))
    save_rate(Rate(professional=_professional("Dra. Helena Prado", [general]), plan=unimed))
    save_rate(Rate(professional=_professional("Dr. Caio Nunes", [general, scan]), plan=amil, service=general))
    _professional("Dra. Beatriz Lemos", [skin], days=[0, 2, 4])
    _professional("Dr. Otávio Reis", [children])
    _professional("Lúcia Amaral", [therapy], shifts=[(14, 20)])


def _service(name: str, price: int, **fields: Any) -> Service:
    return save_service(Service(name=name, price=Decimal(price), **fields))


def _professional(
    name: str, services: list[Service], days: Sequence[int] = WEEKDAYS, shifts: list[tuple[int, int]] = USUAL_SHIFTS
) -> Professional:
    hours = [WorkingHours(weekday=day, start=time(start), end=time(end)) for day in days for start, end in shifts]
    return save_professional(Professional(name=name), services=services, hours=hours)


def register(name: str, contact: Contact | None = None) -> Patient:
    return save_patient(Patient(name=name, contact=contact, seen_before=True))


def book_at_the_desk(appointment: Visit) -> None:
    service = Service.objects.get(name=appointment.service)
    able = providers_of(service)
    facts: dict[str, Any] = {
        "patient": Patient.objects.filter(name=appointment.patient).first() or register(appointment.patient),
        "service": service,
        "professional": able.get(name=appointment.professional) if appointment.professional else able[0],
        "starts_at": appointment.when.start,
        "by": Source.STAFF,
        "notify": False,
    }
    if appointment.weekly:
        book_series(**facts, weeks=SERIES_WEEKS)
    else:
        book_appointment(**facts)
