"""Starting an install of small clinics, and measuring it under traffic. Import it inside a throwaway install."""

import gc
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from benchmarks.live.clinics import SmallClinic, open_for_business, phone, small_clinics
from benchmarks.live.deployment import Deployment
from benchmarks.live.outside import Number, Outside
from benchmarks.live.traffic import INSTANCE_SETTINGS, KNOWN_PHONES, MODEL_SECONDS, Traffic

PARTS = ["web", "worker", "worker", "media", "beat"]
# The same from one command, as the manual advises for one machine.
TOGETHER = [" ".join(PARTS)]


@contextmanager
def small_install(
    parts: list[str], count: int, *, fill: Callable[[SmallClinic], None] = lambda _clinic: None, **options: Any
) -> Iterator[tuple[Deployment, Outside, list[Number]]]:
    outside, clinics = Outside(model_seconds=MODEL_SECONDS), []
    for each in small_clinics(count, outside.url, **INSTANCE_SETTINGS):
        clinics.append(each)
        each.add_patients([phone(serial) for serial in range(KNOWN_PHONES)])
        fill(each)
    with Deployment(parts, model_url=f"{outside.url}/v1", **options) as deployment:
        deployment.wait_until_up()
        open_for_business(clinics)
        gc.freeze()  # or a full collection stops the stand-ins for 0.1 s, which would count as the product's delay
        yield deployment, outside, [each.number for each in clinics]


async def measured(
    deployment: Deployment, traffic: Traffic, numbers: list[Number], rate: float, seconds: float
) -> dict[str, Any]:
    before, own = deployment.cpu_seconds(), time.process_time()
    asked = await traffic.write(numbers, rate=rate, seconds=seconds)
    megabytes, waits = deployment.megabytes(), await traffic.waits(asked)
    spent = {part: cpu - before[part] for part, cpu in deployment.cpu_seconds().items()}
    spent["stand_ins"] = time.process_time() - own
    return {
        **waits,
        "cpu_ms_per_message": {part: round(cpu / len(asked) * 1000, 1) for part, cpu in spent.items()},
        "megabytes": {**megabytes, "all": sum(megabytes.values())},
    }
