"""GET /v1/trips/availability for three procedures over 30 days, at the large example clinic with its demo agenda."""

from datetime import timedelta
from typing import Any

from benchmarks.product import milliseconds, throwaway_install

TRIPS = [
    ["Mamografia digital", "Ultrassom de mamas", "Densitometria óssea de coluna e fêmur"],
    ["Ultrassom de abdome total", "Ultrassom de tireoide", "Ultrassom transvaginal"],
    ["Eletrocardiograma", "Ecocardiograma", "Consulta de cardiologia"],
    ["Raio-X de joelho", "Ressonância de joelho", "Consulta de ortopedia"],
    ["Raio-X de tórax", "Ultrassom de ombro", "Tomografia de crânio"],
]


def run() -> dict[str, Any]:
    with throwaway_install():
        from django.db import connection
        from django.test import Client
        from django.utils import timezone

        from operations.demo.clinic import load_demo
        from scheduling.models import Appointment, Service
        from tenants.accounts.keys import issue_key
        from tenants.models import ApiKey, Clinic
        from tenants.scope import clinic_scope

        load_demo()
        with clinic_scope(Clinic.objects.get()):
            ids, visits = dict(Service.objects.values_list("name", "pk")), Appointment.objects.count()
            secret = issue_key(ApiKey(name="Benchmark"))
        api = Client(headers={"Authorization": f"Bearer {secret}", "Host": "127.0.0.1"})
        first = timezone.localdate() + timedelta(days=1)

        def timed(names: list[str]) -> dict[str, Any]:
            query = {"services": ",".join(str(ids[name]) for name in names), "limit": "2000"}
            query |= {"from": str(first), "to": str(first + timedelta(days=29))}
            found = api.get("/v1/trips/availability", query).json()["results"]
            return {"times": len(found), "ms": milliseconds(lambda: api.get("/v1/trips/availability", query))}

        figures = {" + ".join(names): timed(names) for names in TRIPS}
        return {"database": connection.vendor, "visits": visits, "trips": figures}
