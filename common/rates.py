"""Token buckets that all processes share through the cache."""

import threading
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from django.core.cache import BaseCache, cache
from django.core.cache.backends.locmem import LocMemCache
from redis import RedisError

KEPT_SECONDS = 3600
# While Redis is down, each process has buckets of its own.
_own_buckets = LocMemCache("rates", {})
_in_hand: Counter[str] = Counter()
# When a bucket that was found empty has enough again, so that a refusal needs no trip to Redis.
_empty_until: dict[str, int] = {}
_lock = threading.Lock()


@dataclass(frozen=True)
class Rate:
    name: str
    per_minute: int
    burst: int
    # A process draws this many tokens together, so that most of its calls need no trip to Redis.
    drawn_together: int = 1

    def admits(self, who: int) -> bool:
        """Take a token from this one's bucket, if it has any."""
        key = f"rate:{self.name}:{who}"
        with _lock:
            if _in_hand[key]:
                _in_hand[key] -= 1
                return True
        try:
            has_drawn = self._draw(cache, key)
        except RedisError:
            has_drawn = self._draw(_own_buckets, key)
        if has_drawn and self.drawn_together > 1:
            with _lock:
                _in_hand[key] += self.drawn_together - 1
        return has_drawn

    def _draw(self, buckets: BaseCache, key: str) -> bool:
        """A bucket is stored as the millisecond at which it is full again."""
        now, each = int(time.time() * 1000), 60_000 // self.per_minute
        cost = each * self.drawn_together
        if 0 < _empty_until.get(key, 0) - now <= cost:
            return False
        full_at = buckets.get(key, 0)
        if not now < full_at < now + each * self.burst * 2:  # it is full, or the clock was put back
            buckets.set(key, now + cost, KEPT_SECONDS)
        elif full_at + cost > now + each * self.burst:
            _empty_until[key] = full_at + cost - each * self.burst
            return False
        else:
            with suppress(ValueError):  # it has just expired
                buckets.incr(key, cost)
        return True
