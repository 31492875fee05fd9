"""The cores that it takes to keep checking 10,000 numbers on a shared gateway, when nobody writes."""

import asyncio
from datetime import timedelta
from typing import Any

from benchmarks.product import throwaway_install

CLINICS, EACH, SECONDS = 500, 20, 90


async def _cores(deployment: Any, outside: Any) -> dict[str, float]:
    async with outside.serving(deployment.url):
        await asyncio.sleep(15)  # to warm up
        before = deployment.cpu_seconds()
        await asyncio.sleep(SECONDS)
        return {part: round((cpu - before[part]) / SECONDS, 3) for part, cpu in deployment.cpu_seconds().items()}


def run() -> dict[str, Any]:
    with throwaway_install():
        from django.utils import timezone

        from benchmarks.live.clinics import add_number
        from benchmarks.live.harness import PARTS, small_install
        from channels_app.instances.rounds import time_to_next_check
        from channels_app.models import Instance
        from tenants.scope import all_clinics

        def fill(small: Any) -> None:
            for serial in range(1, EACH):
                add_number(f"{small.instance.name}-{serial}", small.instance.gateway)

        with small_install(PARTS, CLINICS, fill=fill) as (deployment, outside, _numbers), all_clinics():
            Instance.objects.update(due_at=timezone.now() + timedelta(hours=1))
            numbers = list(Instance.objects.order_by("?"))
            period, started = time_to_next_check(numbers[0]), timezone.now()
            for place, number in enumerate(numbers):
                number.due_at = started + period * place / len(numbers)
            Instance.objects.bulk_update(numbers, ["due_at"], 500)
            cores = asyncio.run(_cores(deployment, outside))
            checked = Instance.objects.filter(caught_up_at__gt=started).count()
            due = round(len(numbers) * ((timezone.now() - started) / period))
    figures = {"seconds_between_checks": period.seconds, "fell_due": due, "checked": checked}
    return {**figures, "cores": {**cores, "all": round(sum(cores.values()), 2)}}
