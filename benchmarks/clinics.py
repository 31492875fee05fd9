"""Busy clinics to measure. Visits are inserted in bulk, as a year of bookings would have left them."""

import random
from datetime import time, timedelta
from itertools import product

from django.db import connection
from django.test import Client
from django.utils import timezone

from channels_app.models import Access, Contact
from scheduling.catalog.records import save_professional, save_service
from scheduling.models import Appointment, Patient, Professional, Reservation, Service, Source, WorkingHours
from tenants.clinics.hours import instant
from tenants.clinics.records import create_clinic
from tenants.scope import clinic_scope

SHIFTS = [(9, 12), (14, 18)]
FIRST_NAMES = ["Ana", "André", "Bruna", "Cecília", "Fábio", "Inês", "João", "José", "Lúcia", "Maria", "Otávio", "Vera"]
SURNAMES = ["Araújo", "Brandão", "Conceição", "Gonçalves", "Lima", "Reis", "Santos", "Silva", "Simões", "Teles"]
HALF_HOUR = timedelta(minutes=30)


class BusyClinic:
    def __init__(self, *, professionals: int = 20, patients: int = 2000) -> None:
        made = create_clinic("Clínica Aurora", timezone="America/Sao_Paulo", language="pt-BR")
        self.clinic, self.username, self.chance = made.clinic, made.username, random.Random(1)
        self.api = Client(headers={"Authorization": f"Bearer {made.api_key}", "Host": "127.0.0.1"})
        with clinic_scope(self.clinic):
            self.service = save_service(Service(name="Consulta", duration_minutes=30))
            self.professionals = [self._hire(number) for number in range(professionals)]
            contacts = Contact.objects.bulk_create(
                (
                    Contact(name=self._name(), phone=f"+55119{number:08}", access=Access.AUTHORIZED)
                    for number in range(patients)
                ),
                2000,
            )
            people = (Patient(name=contact.name, contact=contact) for contact in contacts)
            self.patients = Patient.objects.bulk_create(people, 2000)

    def _name(self) -> str:
        return " ".join([self.chance.choice(FIRST_NAMES), *self.chance.sample(SURNAMES, 2)])

    def _hire(self, number: int) -> Professional:
        hours = [
            WorkingHours(weekday=day, start=time(start), end=time(end)) for day in range(5) for start, end in SHIFTS
        ]
        return save_professional(Professional(name=f"Dra. {number}"), services=[self.service], hours=hours)

    def fill(self, days_from_today: range, share: float) -> int:
        """Book this share of all times on these days. Returns how many visits that made."""
        with clinic_scope(self.clinic):
            days = [day for ahead in days_from_today if (day := timezone.localdate() + timedelta(ahead)).weekday() < 5]
            clocks = [time(hour, minute) for start, end in SHIFTS for hour in range(start, end) for minute in (0, 30)]
            starts = [instant(day, clock, self.clinic.zone) for day, clock in product(days, clocks)]
            status = Appointment.Status.BOOKED if days_from_today[0] >= 0 else Appointment.Status.COMPLETED
            shared = {"service": self.service, "source": Source.API, "status": status}
            appointments = [
                Appointment(
                    patient=self.chance.choice(self.patients),
                    professional=person,
                    starts_at=start,
                    ends_at=start + HALF_HOUR,
                    **shared,
                )
                for start, person in product(starts, self.professionals)
                if self.chance.random() < share
            ]
            Appointment.objects.bulk_create(appointments, 2000)
            Reservation.objects.bulk_create(map(_reservation, appointments), 2000)
        analyze()
        return len(appointments)


def analyze() -> None:
    """Refresh the planner's statistics, as autovacuum or SQLite's hourly tidy-up would have by now."""
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")


def settle() -> None:
    """Do autovacuum's work after a bulk load, so that it does not share the cores with what is then timed."""
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE" if connection.vendor == "postgresql" else "ANALYZE")


def _reservation(appointment: Appointment) -> Reservation:
    person, span = appointment.professional, {"starts_at": appointment.starts_at, "ends_at": appointment.ends_at}
    return Reservation(resource=person.resource, professional=person, appointment=appointment, **span)
