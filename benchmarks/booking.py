"""The three-message booking beside the baseline: the wait with default settings, and what the model is sent."""

import asyncio
import json
import os
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import pairwise
from os.path import commonprefix
from statistics import median
from time import perf_counter
from types import SimpleNamespace
from typing import Any

import httpx2

from benchmarks.knowledge import tokens_in
from benchmarks.product import throwaway_install
from benchmarks.stand_in import ASKS_FOR_APPOINTMENTS, stand_in_model

BOOKINGS, MODEL_SECONDS = 3, 1.5


def _messages(day: date, what: str = "horário") -> list[str]:
    return [f"tem {what} em {day} à tarde?", "pode ser às 15h", "sim"]


def _weekdays() -> Iterator[date]:
    from django.utils import timezone

    from scheduling.availability.closures import public_holidays

    days = [timezone.localdate() + timedelta(ahead) for ahead in range(2, 50)]
    return (day for day in days if day.weekday() < 5 and day not in public_holidays(days[0], days[-1]))


def _requests(url: str) -> list[dict[str, Any]]:
    return httpx2.get(url, trust_env=False).json()


def _book(side: Any, patient: Any, messages: list[str], url: str) -> dict[str, float]:
    """With no webhook, pause or sending. That is the baseline's whole wait, and only a part of ours."""
    waited = 0.0
    for text in messages:
        with side.turn(patient, text) as work:
            started = perf_counter()
            work()
            waited += perf_counter() - started
    assert patient.appointments.count() == 1
    sent = [tokens_in(body["messages"], body["tools"]) for body in _requests(url)]
    return {"seconds": waited, "model_calls": len(sent), "input_tokens": sum(sent)}


def _medians(runs: list[dict[str, float]]) -> dict[str, float]:
    return {key: round(median(each[key] for each in runs), 2) for key in runs[0]}


def _live_waits(busy: Any, days: Iterator[date], url: str) -> dict[str, float]:
    """From each webhook to its reply at the provider, through the real processes."""
    from benchmarks.live.clinics import add_number
    from benchmarks.live.deployment import Deployment
    from benchmarks.live.harness import PARTS
    from benchmarks.live.providers import ThreeProviders
    from benchmarks.live.traffic import READING_SECONDS
    from channels_app.models import Gateway

    async def wait_over(number: Any, patient: Any, day: date) -> float:
        waited = 0.0
        for text in _messages(day):
            await asyncio.sleep(READING_SECONDS)
            waited += await outside.wait_after(number, f"{patient.contact.phone[1:]}@s.whatsapp.net", text)
        return waited

    async def book_all() -> dict[str, float]:
        async with outside.serving(deployment.url):
            await asyncio.gather(*(wait_over(official, *each) for each in to_warm_up))  # so that every worker has one
            return {
                number.provider: round(median([await wait_over(number, *each) for each in bookings]), 2)
                for number, bookings in planned.items()
            }

    outside = ThreeProviders(model_seconds=MODEL_SECONDS)
    gateway = Gateway.objects.create(name="Stand-in", base_url=outside.url, api_key="key")
    for provider in ("codechat", "meta"):
        outside.move_to(provider, instance := add_number(provider, gateway))
        instance.update(**instance.traits.pace._asdict())
    planned = {each: [(busy.patients.pop(), next(days)) for _ in range(BOOKINGS)] for each in outside.numbers.values()}
    official, to_warm_up = list(planned)[-1], [(busy.patients.pop(), next(days)) for _ in range(4)]
    with Deployment(PARTS, model_url=url) as deployment:
        deployment.wait_until_up()
        waits = asyncio.run(book_all())
    assert all(patient.appointments.count() == 1 for bookings in planned.values() for patient, _day in bookings)
    return waits


def _unchanged_prefix(side: Any, patient: Any, day: date, url: str) -> float:
    """The smallest share of a prompt that repeats the last one.

    It uses a chat in which every message needs the model, since our booking makes no later call.
    """
    for text in (_messages(day)[0], ASKS_FOR_APPOINTMENTS, f"e em {day} mais tarde?", ASKS_FOR_APPOINTMENTS):
        with side.turn(patient, text) as work:
            work()
    prompts = [json.dumps([body["tools"], body["messages"]], ensure_ascii=False) for body in _requests(url)]
    return round(min(len(commonprefix(pair)) / len(pair[1]) for pair in pairwise(prompts)), 3)  # noqa: RUF071


def _small_clinic(url: str) -> dict[str, Any]:
    from benchmarks.clinics import BusyClinic
    from benchmarks.sides import both_sides
    from tenants.scope import clinic_scope

    busy, figures = BusyClinic(professionals=1, patients=20), {}
    with clinic_scope(busy.clinic), both_sides(busy) as sides:
        days = _weekdays()
        for name, side in sides.items():
            runs = [_book(side, busy.patients.pop(), _messages(next(days)), url) for _ in range(BOOKINGS)]
            prefix = _unchanged_prefix(side, busy.patients.pop(), next(days), url)
            figures[name] = {**_medians(runs), "least_unchanged_prefix": prefix}
        waits = _live_waits(busy, days, url)
    ratios = {provider: round(figures["baseline"]["seconds"] / wait, 2) for provider, wait in waits.items()}
    return {**_compared(figures), "seconds_with_default_settings": waits, "wait_ratio": ratios}


def _large_clinic(url: str) -> dict[str, Any]:
    from benchmarks.knowledge.clinic import large_clinic
    from benchmarks.sides import both_sides
    from scheduling.availability.need import Need
    from scheduling.backends import agenda_for
    from scheduling.models import Patient, Service
    from scheduling.patients.records import save_patient
    from tenants.scope import current_clinic

    figures = {}
    with large_clinic():
        service, days = Service.objects.get(name="Ultrassom de abdome total"), list(_weekdays())
        free = agenda_for().find_times(Need(service), days[0], days[20])
        at_three = (slot for slot in free if f"{slot.starts_at.astimezone(current_clinic().zone):%H:%M}" == "15:00")
        httpx2.put(url, json={"service_id": service.pk, "private": True}, trust_env=False)
        _requests(url)
        clinic = SimpleNamespace(service=service, professionals=[])
        with both_sides(clinic) as sides:
            for place, (name, side) in enumerate(sides.items()):
                slot, born = next(at_three), date(1980, 5, 5)
                patient = save_patient(Patient(name="Marina Teles", birth_date=born), phone=f"+551195555010{place}")
                clinic.professionals[:] = [slot.professional]
                messages = _messages(slot.starts_at.date(), "ultrassom de abdome total particular")
                figures[name] = _medians([_book(side, patient, messages, url)])
    return _compared(figures)


def _compared(figures: dict[str, dict[str, float]]) -> dict[str, Any]:
    return {**figures, "token_ratio": round(figures["baseline"]["input_tokens"] / figures["balcao"]["input_tokens"], 2)}


def run() -> dict[str, Any]:
    with stand_in_model(MODEL_SECONDS) as url:
        os.environ["OPENAI_BASE_URL"] = url
        with throwaway_install():
            return {"small_clinic": _small_clinic(url), "large_clinic": _large_clinic(url)}
