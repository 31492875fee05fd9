"""Shows that each count of `chaos` can rise: its short run is played once without each guard."""

from dataclasses import replace
from typing import Any

from benchmarks.chaos import SHORT, play

COUNTS = {
    "sweeps": ["lost"],
    "lease": ["duplicate_replies"],
    "settling": ["duplicate_replies", "duplicate_reminders"],
    "reservations": ["overlaps"],
    "claims": ["confirmations_with_no_appointment"],
    "takeover": ["sends_after_takeover"],
}


def run() -> dict[str, Any]:
    without = {guard: play(replace(SHORT, without=guard))["counts"] for guard in COUNTS}
    return {"without": without, "passed": all(without[guard][name] for guard in COUNTS for name in COUNTS[guard])}
