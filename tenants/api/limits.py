import logging
import time
from typing import Any

from django.core.cache import cache
from redis import RedisError
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

logger = logging.getLogger(__name__)


def is_within_rate(who: str, per_minute: int) -> bool:
    """Count one request of the current minute."""
    counter = f"requests:{who}:{int(time.time() // 60)}"
    try:
        cache.add(counter, 0, timeout=120)
        return cache.incr(counter) <= per_minute
    except (RedisError, ValueError):
        logger.warning("The request counter is unavailable, so the rate limit is not applied")
        return True


class PerKeyThrottle(BaseThrottle):
    """Counts each key's requests in the current minute. DRF's own throttles keep a list, and lose updates."""

    def allow_request(self, request: Request, view: Any) -> bool:
        return is_within_rate(view.key.digest, view.key.requests_per_minute)

    def wait(self) -> float:
        return 60 - time.time() % 60
