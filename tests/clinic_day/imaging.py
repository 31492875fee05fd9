"""An imaging clinic, small enough to reason about."""

from types import SimpleNamespace

from scheduling.models import Appointment
from tests.clinic_day.people import colleague, service

ORGANS = "Tireoide Mamas Joelho Ombro Punho Cotovelo Quadril Tornozelo Axila Parótidas Próstata Pescoço"


def imaging_clinic(aurora):
    """Dra. Helena does the ultrasounds, and Dr. Caio the mammography."""
    caio, kind = colleague("Dr. Caio"), {"category": "Ultrassom", "what_to_bring": "Pedido médico"}
    return SimpleNamespace(
        caio=caio,
        abdomen=service(
            "Ultrassom de abdome total",
            aurora.doctor,
            duration_minutes=30,
            price=200,
            preparation="Jejum de 8h.",
            **kind,
        ),
        kidneys=service(
            "Ultrassom de rins e vias urinárias",
            aurora.doctor,
            duration_minutes=20,
            price=150,
            code="4.09.01.76-9",
            **kind,
        ),
        mammography=service(
            "Mamografia", caio, duration_minutes=15, price=120, preparation="Sem desodorante.", other_names="MMG"
        ),
    )


def more_ultrasounds(aurora):
    return [service(f"Ultrassom de {organ}", aurora.doctor, category="Ultrassom") for organ in ORGANS.split()]


def standing():
    visits = Appointment.objects.order_by("starts_at")
    return [(each.service, each.starts_at) for each in visits if each.is_active]
