"""Patients who write at random, and how long each waited."""

import asyncio
import random
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import count
from statistics import median, quantiles
from typing import Any

from django.db import connection

from benchmarks.live.clinics import phone
from benchmarks.live.outside import Delivered, Number, Outside, new_token, tokens_in
from channels_app.models import Chat, Message, Origin
from tenants.attention import items_about
from tenants.scope import all_clinics

MODEL_SECONDS = 2
# With the default debounce, the model starts this long after a question.
MODEL_STARTS_MS = 1000
# A linked device's pace with its random part at its mean, so that a wait for it can be worked out.
INTERVAL_MS = 4000
INSTANCE_SETTINGS = {"min_interval_ms": INTERVAL_MS, "jitter_ms": 0}
# What a patient takes to read a reply and answer it.
READING_SECONDS = 5
KNOWN_PHONES = 3
LONGEST_DRAIN_SECONDS = 300


@dataclass(frozen=True)
class Asked:
    at: float
    number: str
    token: str


class Traffic:
    def __init__(self, outside: Outside, *, phones: int = KNOWN_PHONES + 1) -> None:
        """Each number hears from this many phones in turn, of which the last starts as a stranger."""
        self.outside, self.phones, self.chance = outside, phones, random.Random(1)
        self.turns: dict[str, Iterator[int]] = defaultdict(count)

    async def write(self, numbers: Sequence[Number], *, rate: float, seconds: float) -> list[Asked]:
        """Poisson arrivals, which do not slow down when the product does."""
        asked, start = [], time.time()
        at = start
        async with asyncio.TaskGroup() as posts:
            while (at := at + self.chance.expovariate(rate)) < start + seconds:
                await asyncio.sleep(at - time.time())
                number, token = self.chance.choice(numbers), new_token()
                sender = phone(next(self.turns[number.name]) % self.phones)
                row = self.outside.written(number, sender, f"vocês atendem aos sábados? {token}")
                posts.create_task(self.outside.tell(number, row))
                asked.append(Asked(at, number.name, token))
        return asked

    async def waits(self, asked: list[Asked]) -> dict[str, Any]:
        """Wait for the replies. `added` is what is left of each wait without model time, debounce and pacing."""
        give_up_at = time.time() + LONGEST_DRAIN_SECONDS
        while True:
            replies = self._replies()
            unanswered = [each for each in asked if each.token not in replies]
            with_staff = await asyncio.to_thread(_left_to_staff, unanswered)
            if with_staff.total() == len(unanswered) or time.time() > give_up_at:
                break
            await asyncio.sleep(1)
        added, paced, finished = [], [], []
        for each in (each for each in asked if each.token in replies):
            arrived, rested, follows_a_notice = replies[each.token]
            ready = each.at + MODEL_STARTS_MS / 1000 + MODEL_SECONDS
            rested = min(rested, ready + INTERVAL_MS / 1000) if follows_a_notice else rested  # one may go ahead of it
            added.append(arrived - max(ready, rested))
            finished.append(arrived - MODEL_STARTS_MS / 1000 - MODEL_SECONDS)
            paced.append(max(rested - ready, 0))
        last_tenth = added[-len(added) // 10 :]
        return {
            "messages": len(asked),
            # Up to the median reply, since the last few wait for their number's pace.
            "answered_a_second": round(len(added) / 2 / (median(finished) - asked[0].at), 1),
            "left_to_staff": dict(with_staff),
            "lost": len(unanswered) - with_staff.total(),
            "added_ms": {**_spread(added), "median_in_last_tenth": round(median(last_tenth) * 1000)},
            "pacing_ms": _spread(paced),
        }

    def _replies(self) -> dict[str, tuple[float, float, bool]]:
        """For each token, when its reply arrived, when the pace allowed it, and whether a notice had just gone."""
        by_number: dict[str, list[Delivered]] = defaultdict(list)
        replies = {}
        for (number, _phone), messages in self.outside.delivered.items():
            by_number[number] += messages
        for messages in by_number.values():
            rested, was_a_notice = 0.0, False
            for message in sorted(messages, key=lambda message: message.at):
                replies.update(dict.fromkeys(tokens_in(message.text), (message.at, rested, was_a_notice)))
                rested, was_a_notice = message.at + INTERVAL_MS / 1000, not tokens_in(message.text)
        return replies


def _left_to_staff(unanswered: list[Asked]) -> Counter[str]:
    """How many of these have had their turn, and are in a chat that needs attention, by the item's kind."""
    with all_clinics(), closing(connection):
        kinds = dict(items_about(Chat).filter(resolved_at=None).values_list("subject_id", "kind"))
        settled = Message.objects.filter(chat__in=kinds, origin=Origin.CONTACT, awaits_turn=False)
        silent = settled.exclude(chat__messages__due_at__isnull=False).values_list("chat", "text")
        kind_of = {token: kinds[chat] for chat, text in silent for token in tokens_in(text)}
    return Counter(kind_of[each.token] for each in unanswered if each.token in kind_of)


def _spread(seconds: list[float]) -> dict[str, int]:
    return {"median": round(median(seconds) * 1000), "p95": round(quantiles(seconds, n=20)[-1] * 1000)}
