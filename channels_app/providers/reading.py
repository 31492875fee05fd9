"""Reading a provider's JSON, in which any field may be absent, null or mistyped."""

from datetime import UTC, datetime
from typing import Any

from django.utils import timezone

from common.text import storable


def dig(value: Any, *path: str) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_at(value: Any, *path: str, limit: int = 65_536) -> str:
    found = dig(value, *path)
    return storable(found)[:limit] if isinstance(found, str) else ""


def id_at(value: Any, *path: str) -> str:
    return text_at(value, *path, limit=160)


def number(value: Any) -> int | None:
    """A 64-bit value, which arrives as a number, a string or `{low, high}`."""
    try:
        if isinstance(value, dict):
            return (int(value.get("high") or 0) << 32) + (int(value["low"]) & 0xFFFFFFFF)
        return int(value)
    except (TypeError, ValueError, KeyError, OverflowError):
        return None


def moment(value: Any) -> datetime:
    seconds, now = number(value), timezone.now()
    return datetime.fromtimestamp(seconds, UTC) if seconds and 0 < seconds < now.timestamp() else now


def iso_moment(value: Any) -> datetime:
    try:
        parsed = datetime.fromisoformat(text_at(value))
        return moment(parsed.replace(tzinfo=parsed.tzinfo or UTC).timestamp())
    except (ValueError, OverflowError):
        return timezone.now()


def items(value: Any, *path: str) -> list[Any]:
    found = dig(value, *path)
    return found if isinstance(found, list) else []


def first(value: Any, *path: str) -> Any:
    return next(iter(items(value, *path)), None)


def count(value: Any) -> int:
    return min(max(number(value) or 0, 0), 2**31 - 1)


def degrees(value: Any) -> float | None:
    return value if type(value) in (int, float) and abs(value) <= 180 else None
