"""Many small clinics, each with one doctor and one connected number on the operator's gateway."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import time
from typing import Any

from django.db import transaction
from django.utils import timezone

from benchmarks.clinics import analyze
from benchmarks.live.outside import OWN_ADDRESS, Number
from channels_app.models import Access, AgentHook, Chat, ConnectionState, Contact, Gateway, Instance
from channels_app.providers.codechat.adapter import CodeChat
from scheduling.catalog.records import save_professional, save_service
from scheduling.models import Patient, Policy, Professional, Service, WorkingHours
from tenants.models import Clinic
from tenants.scope import clinic_scope


@dataclass(frozen=True)
class SmallClinic:
    clinic: Clinic
    instance: Instance
    service: Service
    doctor: Professional

    @property
    def number(self) -> Number:
        return Number.of(self.instance)

    def add_patients(self, phones: list[str]) -> list[Patient]:
        """Add patients, each with a chat from an earlier appointment. Call this in the clinic's scope."""
        contacts = Contact.objects.bulk_create(
            Contact(name="Marina Teles", phone=f"+{phone.partition('@')[0]}", access=Access.AUTHORIZED)
            for phone in phones
        )
        Chat.objects.bulk_create(
            Chat(instance=self.instance, contact=contact, address=phone, last_received_at=self.clinic.created_at)
            for contact, phone in zip(contacts, phones, strict=True)
        )
        return Patient.objects.bulk_create(Patient(name=contact.name, contact=contact) for contact in contacts)


def phone(serial: int) -> str:
    return f"5511955{serial:06}@s.whatsapp.net"


def small_clinics(count: int, gateway_url: str, **number_settings: Any) -> Iterator[SmallClinic]:
    """Yield clinics, each inside its own scope. They have no quiet hours or holidays, so that every run is the same."""
    gateway = Gateway.objects.create(name="Stand-in", base_url=gateway_url, api_key="key")
    for serial in range(count):
        clinic = Clinic.objects.create(name=f"Clínica {serial}", quiet_from=time(0), quiet_until=time(0))
        with clinic_scope(clinic), transaction.atomic():
            Policy.objects.create(closes_on_holidays=False)
            service = save_service(Service(name="Consulta", duration_minutes=30))
            hours = [WorkingHours(weekday=day, start=time(8), end=time(18)) for day in range(7)]
            doctor = save_professional(Professional(name="Dra. Helena"), services=[service], hours=hours)
            yield SmallClinic(clinic, add_number(f"clinic-{serial}", gateway, **number_settings), service, doctor)


def add_number(name: str, gateway: Gateway, **settings: Any) -> Instance:
    """A connected number with the receptionist on. As in the product, a `debounce_ms` that is given is fixed."""
    connected = {"gateway": gateway, "base_url": gateway.base_url, "token": "token", "own_address": OWN_ADDRESS}
    settings["adapts_debounce"] = "debounce_ms" not in settings
    instance = Instance.objects.create(name=name, state=ConnectionState.OPEN, **connected, **settings)
    AgentHook.objects.create(instance=instance, enabled=True, target=AgentHook.Target.BUILTIN)
    return instance


def open_for_business(clinics: list[SmallClinic]) -> None:
    """Spread the regular checks of the numbers over their period, as in an install that has been running."""
    for serial, each in enumerate(clinics):
        with clinic_scope(each.clinic):
            each.instance.update(due_at=timezone.now() + CodeChat.check_every * serial / len(clinics))
    analyze()
