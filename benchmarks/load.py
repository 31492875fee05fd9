"""From webhook to delivered reply, through the real processes: 500 clinics, and a model that takes 2 s."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from benchmarks.product import throwaway_install

CLINICS, RATE, SECONDS = 500, 60, 60
PARTS = ["web", "worker", "worker", "media", "beat"]
# One clinic gets as many messages as all the others together, while the gateway of a tenth of them hangs.
HUNG = CLINICS // 10


@contextmanager
def small_install(
    parts: list[str], count: int, *, fill: Callable[[Any], None] = lambda _clinic: None, **options: Any
) -> Iterator[tuple[Any, Any, list[Any]]]:
    """Inside a throwaway install, give its running processes, the stand-ins and that many clinics."""
    from benchmarks.live.clinics import open_for_business, small_clinics
    from benchmarks.live.deployment import Deployment
    from benchmarks.live.outside import Outside
    from benchmarks.live.traffic import MODEL_SECONDS, NUMBER_SETTINGS

    outside, clinics = Outside(model_seconds=MODEL_SECONDS), []
    for each in small_clinics(count, outside.url, **NUMBER_SETTINGS):
        clinics.append(each)
        fill(each)
    with Deployment(parts, model_url=f"{outside.url}/v1", **options) as deployment:
        deployment.wait_until_up()
        open_for_business(clinics)
        yield deployment, outside, clinics


async def measured(
    deployment: Any, traffic: Any, numbers: list[Any], rate: float, seconds: float = SECONDS
) -> dict[str, Any]:
    before, own = deployment.cpu_seconds(), time.process_time()
    asked = await traffic.write(numbers, rate=rate, seconds=seconds)
    megabytes = deployment.megabytes()
    waits = await traffic.waits(asked)
    spent = {part: cpu - before[part] for part, cpu in deployment.cpu_seconds().items()}
    spent["stand_ins"] = time.process_time() - own
    cpu = {part: round(cpu / len(asked) * 1000, 1) for part, cpu in spent.items()}
    return {
        "rate": rate,
        **waits,
        "cpu_ms_per_message": cpu,
        "megabytes": {**megabytes, "all": sum(megabytes.values())},
    }


async def _phases(deployment: Any, outside: Any, numbers: list[Any]) -> dict[str, Any]:
    from benchmarks.live.traffic import Traffic

    async with outside.serving(deployment.url):
        traffic, flooder = Traffic(outside), Traffic(outside, phones=10**6)
        await traffic.waits(await traffic.write(numbers, rate=RATE / 4, seconds=20))  # to warm up
        calm = {rate: await measured(deployment, traffic, numbers, rate) for rate in (RATE // 4, RATE // 2, RATE)}

        outside.hung, troubled = {number.name for number in numbers[1 : 1 + HUNG]}, {}
        for rate in (RATE // 4, RATE // 2):
            _flood, asked = await asyncio.gather(
                flooder.write(numbers[:1], rate=rate, seconds=SECONDS),
                traffic.write(numbers[1:], rate=rate, seconds=SECONDS),
            )
            others = await traffic.waits([each for each in asked if each.number not in outside.hung])
            troubled[rate] = {
                **others,
                "p95_ratio": round(others["added_ms"]["p95"] / calm[rate]["added_ms"]["p95"], 2),
            }
    return {"by_rate": calm, "others_during_flood_and_hang_by_rate": troubled}


def run() -> dict[str, Any]:
    with throwaway_install(), small_install(PARTS, CLINICS) as (deployment, outside, clinics):
        from django.db import connection

        from benchmarks.live.traffic import DEBOUNCE_MS, MODEL_SECONDS

        figures = asyncio.run(_phases(deployment, outside, [each.number for each in clinics]))
        with connection.cursor() as cursor:
            cursor.execute("SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()")
            connections = cursor.fetchone()[0]
    return {"model_ms": MODEL_SECONDS * 1000, "debounce_ms": DEBOUNCE_MS, **figures, "connections": connections}
