"""The guarantees under faults, judged from what the stand-in gateway saw."""

import asyncio
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from typing import Any

from benchmarks.chaos import bad_days
from benchmarks.product import throwaway_install


@dataclass(frozen=True)
class Plan:
    messages: int
    clinics: int
    rate: float
    # The share of the gateway's sends that fail.
    fault_share: float = 0.03
    most_given_to_staff: float = 0.02
    is_embedded: bool = False
    # The clinics take these in turn.
    providers: tuple[str, ...] = bad_days.PROVIDERS
    # A hurried run has leases, timeouts and sweeps of a few seconds. `without` names the guards to remove.
    is_hurried: bool = False
    without: str = ""


ON_SERVERS = Plan(messages=10_000, clinics=50, rate=25)
EMBEDDED = Plan(messages=1000, clinics=50, rate=10, is_embedded=True)
# The short run has so few messages that one patient is over 1% of them, so its allowances are wider.
SHORT = Plan(messages=300, clinics=10, rate=12, fault_share=0.2, most_given_to_staff=0.1, is_hurried=True)


def _play(plan: Plan) -> dict[str, Any]:
    if plan.is_embedded:
        del os.environ["DATABASE_URL"], os.environ["REDIS_URL"]
    os.environ["PRIVATE_HOSTS_ALLOWED"] = "127.0.0.1"
    with throwaway_install():
        from django.db import connection

        from benchmarks.chaos.day import Day
        from benchmarks.chaos.tally import tally
        from benchmarks.live.deployment import MANAGE, Deployment

        day = Day(plan)
        connection.close()  # or it would be held across the server's crash
        parts = ["start"] if plan.is_embedded else ["web", "worker", "worker", "beat", "beat"]
        command = [sys.executable, "-m", "benchmarks.chaos.altered", plan.without] if plan.is_hurried else MANAGE
        with Deployment(parts, model_url=f"{day.outside.url}/v1", command=command) as deployment:
            deployment.wait_until_up()
            asyncio.run(day.live_through(deployment))
        return tally(day)


def play(plan: Plan) -> dict[str, Any]:
    """Play the plan in a process of its own, since Django is set up once for one database."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_play, plan).result()


def run(short: bool = False) -> dict[str, Any]:
    plans = {"short": SHORT} if short else {"postgresql_and_redis": ON_SERVERS, "embedded": EMBEDDED}
    figures = {name: play(plan) for name, plan in plans.items()}
    days = bad_days.play(bad_days.SHORT if short else bad_days.EVERY_DAY)
    passed = all(_passed(plans[name], each) for name, each in figures.items()) and bad_days.passed(days)
    return {**figures, "bad_days": days, "passed": passed}


def _passed(plan: Plan, figures: dict[str, Any]) -> bool:
    was_tried = figures["confirmations"] and figures["reminders"] and figures["takeovers"]
    is_clean = not any(figures["counts"].values())
    return bool(was_tried and is_clean and figures["given_to_staff_share"] <= plan.most_given_to_staff)
