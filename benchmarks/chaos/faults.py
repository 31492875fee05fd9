"""What goes wrong with the install while patients write."""

import asyncio
import os
import random
from collections import Counter

import redis

from benchmarks.chaos.people import SMALL_TALK
from benchmarks.live.deployment import ROOT, Deployment
from benchmarks.live.outside import Outside, tokens_in

# A freeze outlasts a turn's lease and a send's.
FREEZE_SECONDS, HURRIED_FREEZE_SECONDS = 160, 9
SECONDS_BETWEEN_FAULTS = 15
# How long to wait for the other worker, which may be restarting.
LONGEST_WAIT_FOR_THE_OTHER = 20


class Faults:
    def __init__(self, deployment: Deployment, outside: Outside, *, is_hurried: bool) -> None:
        self.deployment, self.chance, self.done = deployment, random.Random(2), Counter[str]()
        self.outside = outside
        self.freeze_seconds = HURRIED_FREEZE_SECONDS if is_hurried else FREEZE_SECONDS
        self.frozen: int | None = None

    async def spread_over(self, seconds: float) -> None:
        """Spread faults over the run, with every kind at least once."""
        is_embedded = self.deployment.parts == ["start"]
        servers = ["empty redis", "crash redis", "crash postgres"]
        kinds = ["kill start"] if is_embedded else ["kill worker", "kill beat", "kill web", *servers]
        faults = kinds * max(1, int(seconds / SECONDS_BETWEEN_FAULTS / len(kinds)))
        self.chance.shuffle(faults)
        async with asyncio.TaskGroup() as meanwhile:
            if not is_embedded:
                meanwhile.create_task(self._freeze_a_worker(after=seconds / 5))
            for fault in faults:
                await asyncio.sleep(seconds / (len(faults) + 1))
                await self._cause(*fault.split())
                self.done[fault] += 1

    async def _cause(self, verb: str, target: str) -> None:
        if verb == "kill":
            running = [at for at, part in enumerate(self.deployment.parts) if part == target and at != self.frozen]
            self.deployment.kill_and_restart(self.chance.choice(running))
        elif verb == "empty":
            with redis.from_url(os.environ["REDIS_URL"]) as broker:
                broker.flushall()
        else:
            process = await asyncio.create_subprocess_exec(ROOT / "bin/with-servers", "--crash", target)
            assert await process.wait() == 0

    async def _freeze_a_worker(self, *, after: float) -> None:
        """Freeze a worker as it calls the model, so that it holds a lease, until another has answered in its place."""
        await asyncio.sleep(after)
        callers, tokens = asyncio.Queue[tuple[int, str]](), list[str]()
        self.outside.on_model_call = lambda *call: callers.put_nowait(call)
        while not tokens:
            self.frozen, text = await asyncio.wait_for(callers.get(), 120)
            tokens = tokens_in(text) if SMALL_TALK in text else []  # which staff never take over
        assert self.frozen is not None
        self.deployment.freeze(self.frozen)
        await asyncio.sleep(self.freeze_seconds)
        for _second in range(LONGEST_WAIT_FOR_THE_OTHER):
            if any(tokens[0] in tokens_in(each.text) for heard in self.outside.delivered.values() for each in heard):
                break
            await asyncio.sleep(1)
        self.deployment.thaw(self.frozen)
        self.frozen = None
        self.done["freeze worker"] += 1
