"""How long the embedded mode takes to start, and how many messages a second it keeps up with."""

import asyncio
import os
import tempfile
from time import perf_counter
from typing import Any

from benchmarks.product import throwaway_install

CLINICS, RATES, SECONDS = 500, range(10, 100, 5), 20
KEEPING_UP_MS = 1000


def _seconds_to_start(folder: str) -> float:
    from benchmarks.live.deployment import Deployment

    deployment, started = Deployment(["start"], model_url=""), perf_counter()
    deployment.environment["BALCAO_DATA_DIR"] = folder
    with deployment:
        deployment.wait_until_up()
        return round(perf_counter() - started, 1)


async def _until_it_falls_behind(deployment: Any, outside: Any, numbers: list[Any]) -> list[dict[str, Any]]:
    from benchmarks.live.harness import measured
    from benchmarks.live.traffic import Traffic

    steps: list[dict[str, Any]] = []
    async with outside.serving(deployment.url):
        traffic = Traffic(outside)
        for rate in RATES:
            steps.append({"rate": rate, **await measured(deployment, traffic, numbers, rate, SECONDS)})
            if not _kept_up(steps[-1]):
                break
    return steps


def _kept_up(step: dict[str, Any]) -> bool:
    return not step["lost"] and step["added_ms"]["median"] < KEEPING_UP_MS


def run() -> dict[str, Any]:
    for name in ("DATABASE_URL", "REDIS_URL", "SERVERS_FOLDER"):
        os.environ.pop(name, None)
    with throwaway_install(), tempfile.TemporaryDirectory() as empty:
        from benchmarks.live.harness import small_install

        starts = {"first": _seconds_to_start(empty), "later": _seconds_to_start(empty)}
        with small_install(["start"], CLINICS) as (deployment, outside, numbers):
            steps = asyncio.run(_until_it_falls_behind(deployment, outside, numbers))
    ceiling = max((step["rate"] for step in steps if _kept_up(step)), default=0)
    return {"seconds_to_start": starts, "messages_a_second": ceiling, "steps": steps}
