"""The three-message booking, with a model that takes 800 ms."""

import json
import os
from datetime import date, timedelta
from itertools import pairwise
from os.path import commonprefix
from statistics import median
from time import perf_counter
from typing import Any

import httpx2

from benchmarks.product import throwaway_install
from benchmarks.stand_in import ASKS_FOR_APPOINTMENTS, stand_in_model

BOOKINGS = 3


def _book(side: Any, patient: Any, day: date, url: str) -> dict[str, float]:
    waited = 0.0
    for text in (f"tem horário em {day} à tarde?", "pode ser às 15h", "sim"):
        with side.turn(patient, text) as work:
            started = perf_counter()
            work()
            waited += perf_counter() - started
    assert patient.appointments.count() == 1
    requests = httpx2.get(url, trust_env=False).json()
    sent = sum(len(_prompt(body)) for body in requests)
    return {"wait_ms": round(waited * 1000), "model_calls": len(requests), "input_characters": sent}


def _prompt(body: dict[str, Any]) -> str:
    return json.dumps([body["tools"], body["messages"]], ensure_ascii=False, separators=(",", ":"))


def _unchanged_prefix(side: Any, patient: Any, day: date, url: str) -> float:
    """The smallest share of a prompt that repeats the last one.

    It uses a chat in which every message needs the model, since our booking makes no later call.
    """
    for text in (
        f"tem horário em {day} à tarde?",
        ASKS_FOR_APPOINTMENTS,
        f"e em {day} mais tarde?",
        ASKS_FOR_APPOINTMENTS,
    ):
        with side.turn(patient, text) as work:
            work()
    prompts = [_prompt(body) for body in httpx2.get(url, trust_env=False).json()]
    return round(min(len(commonprefix(pair)) / len(pair[1]) for pair in pairwise(prompts)), 3)  # noqa: RUF071


def run() -> dict[str, Any]:
    with stand_in_model(0.8) as url:
        os.environ["OPENAI_BASE_URL"] = url
        with throwaway_install():
            from django.utils import timezone

            from benchmarks.clinics import BusyClinic
            from benchmarks.sides import both_sides
            from tenants.scope import clinic_scope

            busy, figures = BusyClinic(professionals=1, patients=2 * BOOKINGS + 2), {}
            prefixes = {}
            with clinic_scope(busy.clinic), both_sides(busy) as sides:
                days = (day for ahead in range(2, 30) if (day := timezone.localdate() + timedelta(ahead)).weekday() < 5)
                for name, side in sides.items():
                    runs = [_book(side, busy.patients.pop(), next(days), url) for _ in range(BOOKINGS)]
                    figures[name] = {key: median(each[key] for each in runs) for key in runs[0]}
                    prefixes[name] = _unchanged_prefix(side, busy.patients.pop(), next(days), url)
    ratios = {f"{key}_ratio": round(theirs / figures["balcao"][key], 2) for key, theirs in figures["baseline"].items()}
    return {**figures, **ratios, "least_unchanged_prefix": prefixes}
