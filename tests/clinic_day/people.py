"""Shorthand for setting the scene. The test's clock starts on Tuesday, 10 March, at 10:02."""

from scheduling.catalog.records import save_professional, save_service
from scheduling.models import Appointment, HealthPlan, Patient, Professional, Rate, Service
from scheduling.patients.records import save_patient
from tests.fakes.model import call
from tests.world import weekday_hours

MARINAS_PHONE = "+5511955550101"
OTAVIO = "5511955550102@s.whatsapp.net"
BRUNA = "5511955550103@s.whatsapp.net"


def patient(name, address=MARINAS_PHONE, **fields):
    return save_patient(Patient(name=name, **fields), phone=address.partition("@")[0])


def colleague(name, *services, **hours):
    return save_professional(Professional(name=name), services=services, hours=weekday_hours(**hours))


def service(name, *professionals, **fields):
    made = save_service(Service(name=name, **fields))
    made.professionals.set(professionals)
    return made


def plan(name, *professionals):
    made = HealthPlan.objects.create(name=name)
    for professional in professionals:
        Rate.objects.create(professional=professional, plan=made)
    return made


def propose(day, time, **arguments):
    return call("propose_booking", date=f"2026-03-{day:02}", time=time, **arguments)


def times_on(day, **arguments):
    return call("find_times", date_from=f"2026-03-{day:02}", date_to=f"2026-03-{day:02}", **arguments)


def status_of(appointment):
    return Appointment.objects.get(pk=appointment.pk).status


def agenda():
    """Who is expected when."""
    return [
        (appointment.patient.first_name, appointment.starts_at)
        for appointment in Appointment.objects.order_by("starts_at", "pk")
        if appointment.is_active
    ]


def free(example, day, **query):
    """The clock times that the API offers on a day of March."""
    dates = {"from": f"2026-03-{day:02}", "to": f"2026-03-{day:02}"}
    slots = example.api.get("availability", **{"service": example.service.pk, **dates, **query}).json()["results"]
    return [slot["starts_at"][11:16] for slot in slots]


def post_appointment(example, starts_at, **body):
    usual = {"patient": example.marina.pk, "professional": example.doctor.pk, "service": example.service.pk}
    return example.api.post("appointments", {**usual, "starts_at": starts_at, **body})
