"""What patients wait with default settings, through the real processes, with a model that takes 1.5 s."""

import asyncio
import os
import time
import tomllib
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.knowledge import tokens_in
from benchmarks.product import throwaway_install

MODEL_SECONDS, GAP_SECONDS = 1.5, 2
ROOMFUL = 20
QUESTION = "vocês atendem aos sábados?"
ROOT = Path(__file__).parents[1]
# Model-written conversations, by an author who had not seen the code.
TRAFFIC = [
    "benchmarks/wordings/conversations.toml",
    "benchmarks/wordings/large_clinic.toml",
    "operations/evaluation/conversations/messy.toml",
]
NEW_WRITERS_A_SECOND = 4
PHONES = range(100, 1100)
_serials = iter(PHONES)


def _new_writer() -> str:
    from benchmarks.live.clinics import phone

    return phone(next(_serials))


async def _after_an_option(outside: Any, number: Any) -> float:
    from benchmarks.live.traffic import READING_SECONDS
    from benchmarks.stand_in import call

    usual, outside.think, waits = outside.think, lambda _messages: call("find_times"), []
    for _ in range(5):
        patient = _new_writer()
        await outside.wait_after(number, patient, "quero marcar uma consulta")
        await asyncio.sleep(READING_SECONDS)
        waits.append(await outside.wait_after(number, patient, "1"))
    outside.think = usual
    return round(median(waits), 2)


async def _last_of_a_roomful(outside: Any, number: Any) -> float:
    return round(
        max(await asyncio.gather(*(outside.wait_after(number, _new_writer(), QUESTION) for _ in range(ROOMFUL)))), 1
    )


def _what_patients_write() -> Iterator[list[str]]:
    """Each message or burst that needs the model. Picks and yeses are left out, since many of those need none."""
    for name in TRAFFIC:
        for conversation in tomllib.loads((ROOT / name).read_text(encoding="utf-8"))["conversation"]:
            for said in filter(
                None, (turn.get("say") or turn.get("not_yet") for turn in conversation.get("turns", ()))
            ):
                yield [said] if isinstance(said, str) else said


async def _typed(outside: Any, number: Any, bursts: list[list[str]]) -> dict[str, int]:
    """Each burst opens a chat of its own."""

    async def type_out(place: int, burst: list[str]) -> int:
        patient = _new_writer()
        await asyncio.sleep(place / NEW_WRITERS_A_SECOND)
        for text in burst:
            await outside.tell(number, outside.written(number, patient, text))
            await asyncio.sleep(GAP_SECONDS)
        await asyncio.sleep(10)
        return len(outside.delivered[number.name, patient])

    outside.model_requests = []
    answers = await asyncio.gather(*(type_out(place, burst) for place, burst in enumerate(bursts)))
    tokens = sum(tokens_in(body["messages"], body["tools"]) for body in outside.model_requests)
    return {"tokens": tokens, "answered_once": answers.count(1)}


async def _cost_of_starting_early(outside: Any, usual: Any, fixed: Any, bursts: list[list[str]]) -> dict[str, Any]:
    ours, plain = await _typed(outside, usual, bursts), await _typed(outside, fixed, bursts)
    return {
        "written": len(bursts),
        "answered_once": ours["answered_once"],
        "answered_once_with_a_fixed_debounce": plain["answered_once"],
        "tokens_over_a_fixed_debounce": round(ours["tokens"] / plain["tokens"], 2),
    }


async def _after_a_kill(deployment: Any, outside: Any, number: Any) -> float:
    """From the SIGKILL, which comes while the model is answering, to the reply."""
    thinking = asyncio.Event()
    outside.on_model_call = lambda _process, _text: thinking.set()
    answered = asyncio.create_task(outside.wait_after(number, _new_writer(), QUESTION))
    await thinking.wait()
    killed_at = time.time()
    for place in (place for place, part in enumerate(deployment.parts) if part in ("start", "worker")):
        deployment.kill_and_restart(place)
    await answered
    return round(time.time() - killed_at, 1)


async def _measure(deployment: Any, outside: Any, linked: Any, official: Any, fixed: Any) -> dict[str, Any]:
    traffic = list(_what_patients_write())
    async with outside.serving(deployment.url):
        await _last_of_a_roomful(outside, official)  # to warm up
        return {
            "seconds_after_an_option": await _after_an_option(outside, linked),
            "seconds_for_the_last_of_twenty": await _last_of_a_roomful(outside, official),
            "traffic": await _cost_of_starting_early(outside, official, fixed, traffic),
            "bursts_alone": await _cost_of_starting_early(
                outside, official, fixed, [each for each in traffic if each[1:]]
            ),
            "seconds_after_a_kill": await _after_a_kill(deployment, outside, linked),
        }


def run() -> dict[str, Any]:
    with throwaway_install():
        from benchmarks.live.clinics import open_for_business, phone, small_clinics
        from benchmarks.live.deployment import Deployment
        from benchmarks.live.harness import PARTS
        from benchmarks.live.providers import ThreeProviders
        from channels_app.models import Contact

        outside = ThreeProviders(model_seconds=MODEL_SECONDS)
        clinics: list[Any] = []
        for each, provider in zip(small_clinics(3, outside.url), ("codechat", "meta", "meta"), strict=True):
            outside.move_to(provider, each.instance)
            each.instance.update(**each.instance.traits.pace._asdict(), adapts_debounce=len(clinics) < 2)
            # They write faster than a number takes in phones that it does not know.
            Contact.objects.bulk_create(Contact(phone=f"+{phone(serial)}") for serial in PHONES)
            clinics.append(each)
        with Deployment(PARTS if "REDIS_URL" in os.environ else ["start"], model_url=f"{outside.url}/v1") as deployment:
            deployment.wait_until_up()
            open_for_business(clinics)
            return asyncio.run(_measure(deployment, outside, *(each.number for each in clinics)))
