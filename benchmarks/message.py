"""One process's CPU for a message: its webhook, its turn and the sending of the reply, with nothing else running."""

from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import cycle, islice
from statistics import mean
from typing import Any

from benchmarks.in_one_process import stand_ins, web_and_worker
from benchmarks.product import throwaway_install

CLINICS, WARM_UP, MESSAGES = 10, 40, 240
QUESTION = "vocês atendem aos sábados?"
# What a patient writes. The reader greets, shows free times, reads one back, and is told no.
SCRIPTS = {"guided": ["oi", "1", "1", "não"], "model": [QUESTION], "model_with_receipts": [QUESTION]}


def _answered(outside: Any, clinics: list[Any], post: Callable[..., float], script: str) -> Iterator[float]:
    """Answer one message at each step, and give its CPU. One phone in four starts as a stranger."""
    from django.conf import settings

    from benchmarks.live.clinics import phone
    from benchmarks.live.traffic import KNOWN_PHONES
    from channels_app.models import Instance, Message, Status
    from tenants.scope import all_clinics

    if script != "guided":
        settings.OPENAI_BASE_URL, settings.OPENAI_API_KEY = f"{outside.url}/v1", "1"
    for serial, each in enumerate(cycle(clinics)):
        sender = phone((serial + serial // len(clinics)) % (KNOWN_PHONES + 1))
        for text in SCRIPTS[script]:
            row = outside.written(each.number, sender, text)
            spent = post(each.number, "messages.upsert", row)
            with all_clinics():
                reply = Message.objects.latest("pk")
                Instance.objects.filter(pk=each.instance.pk).update(next_send_at=None, recent_sends=[])
            assert reply.status == Status.SENT
            if script == "model_with_receipts":
                spent += post(each.number, "send.message", {**row, "keyId": reply.provider_id, "keyFromMe": True})
                for status in ("DELIVERY_ACK", "READ"):
                    spent += post(each.number, "messages.update", {"id": reply.provider_id, "status": status})
            yield spent


@contextmanager
def conversations() -> Iterator[Callable[[str], Iterator[float]]]:
    with stand_ins() as outside, throwaway_install(), web_and_worker() as post:
        from benchmarks.live.clinics import open_for_business, phone, small_clinics
        from benchmarks.live.traffic import INTERVAL_MS, KNOWN_PHONES

        clinics = []
        for each in small_clinics(CLINICS, outside.url, debounce_ms=0, min_interval_ms=INTERVAL_MS, jitter_ms=0):
            clinics.append(each)
            each.add_patients([phone(serial) for serial in range(KNOWN_PHONES)])
        open_for_business(clinics)
        yield partial(_answered, outside, clinics, post)


def run() -> dict[str, Any]:
    figures = {}
    for script in SCRIPTS:
        # A process each, so that every script starts from a new install.
        with ProcessPoolExecutor(1) as process:
            figures[script] = process.submit(_mean_ms, script).result()
    return {"cpu_ms": figures}


def _mean_ms(script: str) -> float:
    with conversations() as answered:
        return round(mean(islice(answered(script), WARM_UP, WARM_UP + MESSAGES)), 1)
