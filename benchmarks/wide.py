"""Every page, API route, voice tool, kind of message and bulk job, with a usual history and with ten times that.

The two installs take turns at each request, so whatever else the machine is doing slows both.
"""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from multiprocessing import Pipe, get_context
from multiprocessing.connection import Connection
from statistics import median
from typing import Any

from benchmarks.in_one_process import stand_ins
from benchmarks.product import throwaway_install

SCALES = (1, 10)
TARGET = 1.3
RUNS = 3
# A ratio near or over the target is measured again with more.
DOUBTFUL = 1.2
MORE_RUNS = 11
CALLS = 9


def _serve(scale: int, is_large: bool, pipe: Connection) -> None:
    with stand_ins() as outside, throwaway_install():
        from benchmarks.sized import Install

        logging.disable(logging.WARNING)  # many addresses refuse a GET
        install = Install(scale, outside, is_large=is_large)
        pipe.send("ready")
        for method, arguments in iter(pipe.recv, None):
            pipe.send(getattr(install, method)(*arguments))


class Remote:
    def __init__(self, pipe: Connection) -> None:
        self.pipe = pipe

    def __call__(self, method: str, *arguments: Any) -> Any:
        self.pipe.send((method, arguments))
        return self.pipe.recv()


@contextmanager
def _install(scale: int, is_large: bool) -> Iterator[Remote]:
    ours, theirs = Pipe()
    process = get_context("fork").Process(target=_serve, args=(scale, is_large, theirs))
    process.start()
    theirs.close()
    try:
        ours.recv()
        yield Remote(ours)
    finally:
        if process.is_alive():
            ours.send(None)
        process.join()


def _compared(pairs: list[list[float]]) -> dict[str, float]:
    usual, large = (round(median(each), 1) for each in zip(*pairs, strict=True))
    return {"usual_ms": usual, "ten_times_ms": large, "ratio": round(median(b / a for a, b in pairs), 2)}


def _pages(both: list[Remote]) -> dict[str, dict[str, float]]:
    usual, large = ({_label(address): address for address in install("addresses")} for install in both)
    figures = {}
    for label in (label for label in usual if label in large):

        def ask(addresses: tuple[str, str] = (usual[label], large[label])) -> list[tuple[int, float]]:
            return [install("get", address) for install, address in zip(both, addresses, strict=True)]

        statuses = {status for status, _ms in ask()}
        if statuses != {HTTPStatus.OK}:  # a button, a redirect, or what nobody may do
            assert len(statuses) == 1 and not label.startswith("/v1/"), (label, statuses)  # noqa: PT018
            continue
        for runs in (RUNS, MORE_RUNS):
            figures[label] = _compared([[ms for _status, ms in ask()] for _ in range(runs)])
            if figures[label]["ratio"] < DOUBTFUL:
                break
    return figures


def _label(address: str) -> str:
    """The address without its ids and secrets, which differ between the installs."""
    own = r"(?<=[/_=])\d+(?=/|&|$)|(?<=cursor=).+|[\w-]+(?=\.ics)|(?:(?<=^/visit/)|(?<=^/book/))[\w-]+"
    return re.sub(own, "N", re.sub(r"^http://[^/]+", "", address))


def _steps(both: list[Remote], script: str) -> dict[str, dict[str, float]]:
    _warm_up, *runs = ([install(script) for install in both] for _ in range(CALLS + 1))
    return {name: _compared([[side[name] for side in run] for run in runs]) for name in runs[0][0]}


def _bulk(both: list[Remote], name: str) -> dict[str, Any]:
    usual, large = (install("bulk", name) for install in both)
    time, memory = (round(large[figure] / usual[figure], 2) for figure in ("seconds", "peak_mb"))
    is_met = time <= TARGET * SCALES[1] and memory <= TARGET
    return {"usual": usual, "ten_times": large, "time_ratio": time, "memory_ratio": memory, "met": is_met}


def _clinic(*, is_large: bool) -> dict[str, Any]:
    """The large clinic also has the example's catalog and documents. Bulk jobs do not depend on those."""
    with _install(SCALES[0], is_large) as usual, _install(SCALES[1], is_large) as longer:
        both = [usual, longer]
        sizes = {"usual": usual("size"), "ten_times": longer("size")}
        figures = _pages(both) | _steps(both, "call") | _steps(both, "change") | _steps(both, "chat")
        bulk = {name: _bulk(both, name) for name in ([] if is_large else [*usual("exports"), "backup", "import"])}
    measured = dict(sorted(figures.items(), key=lambda item: -item[1]["ratio"]))
    return {
        **sizes,
        "measured": len(measured),
        "median_ratio": median(each["ratio"] for each in measured.values()),
        "missed": [label for label, each in measured.items() if each["ratio"] > TARGET],
        "bulk": bulk,
        "pages_and_calls": measured,
    }


def run() -> dict[str, Any]:
    return {"small_clinic": _clinic(is_large=False), "large_clinic": _clinic(is_large=True)}
