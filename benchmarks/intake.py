"""The webhook's answer against a bare Django view that makes one insert, from the same web process."""

import asyncio
import sys
from statistics import median
from time import perf_counter
from typing import Any

from benchmarks.product import throwaway_install

CLINICS, PHONES, ROUNDS = 20, 20, 4


async def _timed(deployment: Any, outside: Any, numbers: list[Any]) -> dict[str, float]:
    from benchmarks.live.clinics import phone
    from benchmarks.live.outside import Number

    times: dict[str, list[float]] = {"new_contact": [], "known_contact": [], "bare_view": []}
    async with outside.serving(deployment.url):
        for serial in range(PHONES * ROUNDS):
            for number in numbers:
                row = outside.written(
                    number, phone(100 + serial % PHONES), "Bom dia! Queria marcar uma consulta para quinta"
                )
                kind = "new_contact" if serial < PHONES else "known_contact"
                for name, target in ((kind, number), ("bare_view", Number(number.name, "/bare"))):
                    started = perf_counter()
                    await outside.tell(target, row)
                    times[name].append(perf_counter() - started)
    return {name: round(median(each) * 1000, 2) for name, each in times.items()}


def run() -> dict[str, Any]:
    command = [sys.executable, "-m", "benchmarks.live.with_bare_view"]
    with throwaway_install():
        from benchmarks.live.harness import small_install

        with small_install(["web"], CLINICS, command=command) as (deployment, outside, numbers):
            times = asyncio.run(_timed(deployment, outside, numbers))
    ratios = {name: round(times[name] / times["bare_view"], 2) for name in ("new_contact", "known_contact")}
    return {"median_ms": times, "ratio_to_bare_view": ratios}
