"""Durations as Go writes them: 30s, 10m0s, 1h30m0s."""

import re
from datetime import timedelta

SECONDS_IN = {"h": 3600, "m": 60, "s": 1, "ms": 0.001}
PART = re.compile(r"([0-9]{1,9}(?:\.[0-9]{1,9})?)(ms|h|m|s)")


def parse_duration(text: str) -> timedelta:
    """Raises ValueError for anything but such a duration."""
    text = text.strip().lower()
    if text != "0" and (not text or len(text) > 40 or PART.sub("", text)):
        raise ValueError(text)
    return timedelta(seconds=sum(float(amount) * SECONDS_IN[unit] for amount, unit in PART.findall(text)))


def format_duration(duration: timedelta) -> str:
    minutes, seconds = divmod(duration.total_seconds(), 60)
    hours, minutes = divmod(int(minutes), 60)
    text = f"{round(seconds, 3):g}s"
    if hours or minutes:
        text = f"{minutes}m{text}"
    return f"{hours}h{text}" if hours else text
