"""Shows that each count of `chaos` can rise: its short run is played once without each guard."""

from dataclasses import replace
from typing import Any

from benchmarks.chaos import SHORT, bad_days, play

COUNTS = {
    "sweeps": ["lost"],
    "lease": ["duplicate_replies"],
    "settling": ["duplicate_replies", "duplicate_reminders"],
    "reservations": ["overlaps"],
    "claims": ["confirmations_with_no_appointment"],
    "takeover": ["sends_after_takeover"],
}
ON_BAD_DAYS = {
    "call_list": ["neither_reminded_nor_on_the_call_list"],
    "being_told": ["deadlines_on_someone_not_told"],
    "backlog": ["deadlines_on_an_unread_answer", "reminders_after_an_opt_out"],
}


def run() -> dict[str, Any]:
    on_codechat = replace(SHORT, providers=("codechat",))  # the one provider whose sends are settled by asking
    without = {guard: play(replace(on_codechat, without=guard))["counts"] for guard in COUNTS}
    without |= {guard: bad_days.play(bad_days.SHORT, guard)["counts"] for guard in ON_BAD_DAYS}
    rose = (without[guard][name] for guard, names in (COUNTS | ON_BAD_DAYS).items() for name in names)
    return {"without": without, "passed": all(rose)}
