"""Ordinary bad days: outages of hours, and settings changed midway. A stepped clock plays each in seconds."""

import logging
import os
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from itertools import product
from multiprocessing import get_context
from typing import Any
from unittest.mock import patch

from benchmarks.product import throwaway_install

PROVIDERS = ("codechat", "evolution", "meta")
TROUBLES = [
    *("downtime", "link_down", "hangs", "resets", "errors", "key_refused", "down_for_good"),
    *("settings", "time_zone", "new_number"),
]
EVERY_DAY = list(product(PROVIDERS, TROUBLES))
# Downtime differs most between providers. Each other trouble is played on one of them.
SHORT = [
    *product(PROVIDERS, ["downtime"]),
    *[("codechat", "link_down"), ("evolution", "resets"), ("meta", "errors"), ("meta", "key_refused")],
    *[("evolution", "down_for_good"), ("codechat", "settings"), ("evolution", "new_number")],
    *[("codechat", "hangs"), ("meta", "time_zone")],
]
GUARDS: dict[str, dict[str, object]] = {
    "": {},
    "call_list": {"scheduling.notices.call_list.report": lambda *_: None},
    "being_told": {"scheduling.booking.overdue._fair_deadline": lambda appointment: appointment.created_at},
    "backlog": {
        "channels_app.inbound.backlog._await_backlog": lambda *_: None,
        "channels_app.inbound.backlog._reading_on": lambda *_: 0,
    },
}


def _play(days: list[tuple[str, str]], without: str) -> dict[str, Any]:
    for name in ("DATABASE_URL", "REDIS_URL"):  # nothing races here, and SQLite is the quicker
        os.environ.pop(name, None)
    os.environ["PRIVATE_HOSTS_ALLOWED"] = "127.0.0.1"
    with throwaway_install(), ExitStack() as altered:
        from django.core.management import call_command
        from django.test.utils import setup_test_environment

        from benchmarks.chaos.bad_days.day import live_through
        from benchmarks.chaos.bad_days.tally import tally

        setup_test_environment()
        logging.disable(logging.WARNING)
        for name, value in GUARDS[without].items():
            altered.enter_context(patch(name, value))
        counts, tried, failed = Counter[str](), Counter[str](), {}
        for provider, trouble in days:
            with live_through(provider, trouble) as day:
                wrong, happened = tally(day)
            counts.update(wrong)
            tried.update(happened)
            if any(wrong.values()):
                failed[f"{provider} {trouble}"] = {name: count for name, count in wrong.items() if count}
            call_command("flush", interactive=False, verbosity=0)
        return {"counts": dict(counts), "days": len(days), **tried, "failed_days": failed}


def play(days: list[tuple[str, str]], without: str = "") -> dict[str, Any]:
    """Play them in a process of its own, since Django is set up once for one database."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_play, days, without).result()


def passed(figures: dict[str, Any]) -> bool:
    was_tried = all(figures[name] for name in ("reminded", "on_the_call_list", "deposits_lapsed", "offers_taken"))
    return was_tried and not any(figures["counts"].values())
