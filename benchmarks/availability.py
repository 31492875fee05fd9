"""GET /v1/availability for 20 professionals over 30 days, half booked, with some past and with ten times that."""

from datetime import timedelta
from typing import Any

from benchmarks.product import milliseconds, throwaway_install


def run() -> dict[str, Any]:
    with throwaway_install():
        from django.db import connection
        from django.utils import timezone

        from benchmarks.clinics import BusyClinic

        busy, first = BusyClinic(), timezone.localdate() + timedelta(days=1)
        query: dict[str, Any] = {
            "service": busy.service.pk,
            "from": first,
            "to": first + timedelta(days=29),
            "limit": 20_000,
        }

        def ask() -> Any:
            return busy.api.get("/v1/availability", query)

        figures = {"database": connection.vendor, "future_visits": busy.fill(range(1, 31), 0.5)}
        figures["free_times"] = len(ask().json()["results"])
        past = busy.fill(range(-70, -1), 0.75)
        usual = {"past_visits": past, "ms": milliseconds(ask)}
        large = {"past_visits": past + busy.fill(range(-700, -70), 0.75), "ms": milliseconds(ask)}
        return {**figures, "usual": usual, "ten_times": large, "ratio": round(large["ms"] / usual["ms"], 2)}
