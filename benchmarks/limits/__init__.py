"""Each limit of docs/operator/limits.md, tried just under and well past, on the real product with capped resources."""

import json
import re
import resource
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import httpx2

from benchmarks.limits import bodies, booking_page, files, sheets
from benchmarks.limits.target import MEGABYTE, Target, Trial
from tests.fakes.codechat import FakeCodeChat
from tests.fakes.speech import FakeSpeech
from tests.running import Product, own_servers

# The cap on each process's writable memory, which counts every thread's whole stack.
MEMORY_CAP_MB = 1024


@contextmanager
def _capped(product: Product) -> Iterator[None]:
    """The product inherits the cap. This process needs more, to make the bombs."""
    before = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP_MB * MEGABYTE, before[1]))
    with product:
        resource.setrlimit(resource.RLIMIT_DATA, before)
        yield


def _processes(product: Product) -> list[Path]:
    pid = product.process.pid
    return [Path(f"/proc/{each}") for each in [pid, *Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]]


def _peak_mb(product: Product) -> int:
    """The peak memory of the product's largest process, since the last call."""
    peaks = [0]
    for process in _processes(product):
        with suppress(OSError):  # the process has just ended
            peaks += map(int, re.findall(r"VmHWM:\s+(\d+)", (process / "status").read_text()))
            (process / "clear_refs").write_text("5")
    return max(peaks) // 1024


def _attempt(product: Product, trial: Trial) -> dict[str, Any]:
    _peak_mb(product)
    started, logged = perf_counter(), len(product.output)
    try:
        status = trial.attempt()
    except (httpx2.TransportError, AssertionError) as error:  # a timeout, or no product left to answer
        status = type(error).__name__
    seconds = perf_counter() - started
    passed = status == trial.expected and seconds <= trial.seconds and "MemoryError" not in product.output[logged:]
    figures = {"status": status, "seconds": round(seconds, 2), "peak_mb": _peak_mb(product), "passed": passed}
    return figures if passed else {**figures, "expected": trial.expected, "seconds_cap": trial.seconds}


def run() -> dict[str, Any]:
    with TemporaryDirectory() as folder, FakeCodeChat() as gateway, FakeSpeech() as speech, own_servers() as servers:
        product = Product(Path(folder), OPENAI_API_KEY="", OPENAI_BASE_URL="", TRUSTED_PROXY="127.0.0.1", **servers)
        with _capped(product):
            target = Target(product, gateway, speech)
            trials = (trial for kind in (bodies, files, sheets, booking_page) for trial in kind.trials(target))
            results = {trial.name: _attempt(product, trial) for trial in trials}
    failed = [name for name, result in results.items() if not result["passed"]]
    figures = {"memory_cap_mb": MEMORY_CAP_MB, "trials": results, "failed": failed}
    if failed:
        sys.exit(json.dumps(figures, indent=2))
    return figures
