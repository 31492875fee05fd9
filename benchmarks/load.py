"""From webhook to delivered reply, through the real processes: 500 clinics, and a model that takes 2 s."""

import asyncio
import time
from contextlib import closing
from typing import Any

from benchmarks.product import throwaway_install

CLINICS, RATE, SECONDS = 500, 60, 60
# One clinic gets as many messages as all the others together, while the gateway of a tenth of them hangs.
HUNG = CLINICS // 10
LONGEST_CATCH_UP_SECONDS = 1200


def _is_any_flooded() -> bool:
    from django.db import connection

    from channels_app.models import Instance
    from tenants.scope import all_clinics

    with all_clinics(), closing(connection):
        return Instance.objects.filter(unread_since__isnull=False).exists()


async def _seconds_to_catch_up() -> int:
    """Wait until what the flooded number refused has been fetched from the gateway."""
    started = time.time()
    while time.time() < started + LONGEST_CATCH_UP_SECONDS and await asyncio.to_thread(_is_any_flooded):
        await asyncio.sleep(1)
    return round(time.time() - started)


async def _phases(deployment: Any, outside: Any, numbers: list[Any]) -> dict[str, Any]:
    from benchmarks.live.harness import measured
    from benchmarks.live.traffic import Traffic

    async with outside.serving(deployment.url):
        traffic, flooder = Traffic(outside), Traffic(outside, phones=10**6)
        await traffic.waits(await traffic.write(numbers, rate=RATE / 4, seconds=20))  # to warm up
        rates = RATE // 4, RATE // 2
        calm = {rate: await measured(deployment, traffic, numbers, rate, SECONDS) for rate in (*rates, RATE)}

        outside.receipts_to = {number.name: number for number in numbers}
        with_receipts = await measured(deployment, traffic, numbers, rates[0], SECONDS / 2)
        outside.receipts_to = {}

        outside.hung, troubled = {number.name for number in numbers[1 : 1 + HUNG]}, {}
        for rate in rates:
            _flood, asked = await asyncio.gather(
                flooder.write(numbers[:1], rate=rate, seconds=SECONDS),
                traffic.write(numbers[1:], rate=rate, seconds=SECONDS),
            )
            megabytes = sum(deployment.megabytes().values())
            others = await traffic.waits([each for each in asked if each.number not in outside.hung])
            ratio = round(others["added_ms"]["p95"] / calm[rate]["added_ms"]["p95"], 2)
            troubled[rate] = {**others, "p95_ratio": ratio, "megabytes": megabytes}
        catching_up = await _seconds_to_catch_up()
    return {
        "by_rate": calm,
        "with_echoes_and_receipts": with_receipts,
        "others_during_flood_and_hang": troubled,
        "seconds_to_catch_up": catching_up,
    }


def run() -> dict[str, Any]:
    with throwaway_install():
        from django.db import connection

        from benchmarks.live.harness import TOGETHER, small_install
        from benchmarks.live.traffic import MODEL_SECONDS, MODEL_STARTS_MS
        from channels_app.models import Message, Origin
        from tenants.scope import all_clinics

        with small_install(TOGETHER, CLINICS) as (deployment, outside, numbers), all_clinics():
            figures = asyncio.run(_phases(deployment, outside, numbers))
            written = sum(not row["keyFromMe"] for rows in outside.history.values() for row in rows)
            figures["not_stored"] = written - Message.objects.filter(origin=Origin.CONTACT).count()
            figures["webhooks_refused"] = outside.refusals
            figures["webhooks_over_the_rate"] = outside.over_the_rate
            with connection.cursor() as cursor:  # the pools keep what they have opened for ten minutes
                cursor.execute("SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()")
                figures["connections"] = cursor.fetchone()[0]
    return {"model_ms": MODEL_SECONDS * 1000, "model_starts_ms": MODEL_STARTS_MS, **figures}
